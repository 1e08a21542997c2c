/* One try at a job: its private folder while it runs, and its record afterwards. */
#pragma once

#include "flow/history.h"
#include "flow/job.h"

typedef struct {
    int64_t id;
    double started;
    const char *workspace;
} fw_attempt;

/* Records the start, and makes the workspace. Outputs that the job stored earlier in this run are
 * set aside, since a STORE refuses to replace them; they go once the job has succeeded. */
[[nodiscard]] bool fw_attempt_begin(fw_history *history, int64_t run, const char *job,
                                    fw_arena *arena, fw_attempt *attempt, fw_error *error);

/* Writes the files that the job's processes expect, and starts them. */
[[nodiscard]] bool fw_attempt_launch(const fw_attempt *attempt, fw_job_plan *plan,
                                     pid_t *supervisor, fw_error *error);

/* Puts a message in the log of an attempt that could not be launched. */
[[nodiscard]] bool fw_attempt_log(const fw_attempt *attempt, const char *message, fw_error *error);

/* A new object with the properties that the job wrote for later ones, or nullptr if it wrote none
 * that can be read; *malformed tells whether it wrote something else. */
json_t *fw_attempt_output(const fw_attempt *attempt, bool *malformed);

/* Moves the log and the figures to the history. `ending` is nullptr if no process ended. */
[[nodiscard]] bool fw_attempt_record(fw_history *history, const fw_attempt *attempt,
                                     const char *result, const fw_process_event *ending,
                                     fw_error *error);

/* Removes the workspace, and after a success what was set aside. Commit the record first. */
[[nodiscard]] bool fw_attempt_clean(fw_history *history, const fw_attempt *attempt,
                                    fw_error *error);

/* Records as killed whatever a dead runner left running. */
[[nodiscard]] bool fw_attempts_recover(fw_history *history, fw_error *error);
