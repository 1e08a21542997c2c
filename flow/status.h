/* The history, read back: recent runs, and one of them in detail. */
#pragma once

#include "core/grid.h"
#include "flow/history.h"

typedef struct {
    const char *flows; /* names with commas between, or nullptr for all */
    int64_t run;       /* the one to detail; 0 for the latest */
    int64_t count;     /* of recent runs */
} fw_status_request;

/* A new object with the arrays `runs`, `jobs`, `attempts`, `paths`, `tasks` and `waste`, and the
 * object `run`, which is empty where nothing has run. */
[[nodiscard]] json_t *fw_status_read(fw_history *history, const fw_status_request *request,
                                     fw_error *error);

/* A new array of the job's attempts in that run, each with its `number`, `result` and `log`. */
[[nodiscard]] json_t *fw_status_logs(fw_history *history, const fw_status_request *request,
                                     const char *job, fw_error *error);

void fw_status_text(const json_t *status, fw_buffer *out);

/* `logs` is from fw_status_logs, for every job. */
void fw_status_page(const json_t *status, const json_t *logs, fw_text title, fw_buffer *page);

/* ---- Parts of those ---- */

/* A new array of objects with a `job` and a `finding`. */
[[nodiscard]] json_t *fw_find_waste(fw_history *history, int64_t run, fw_error *error);

void fw_status_heading(const json_t *run, fw_buffer *out);
fw_grid fw_status_runs(const json_t *status);
fw_grid fw_status_jobs(const json_t *status);
fw_grid fw_status_paths(const json_t *status);

/* "0.25 s", "3 min 20 s" */
void fw_append_duration(fw_buffer *out, double seconds);
