/* One run under way. execution.c decides what happens next; execution_record.c tells the history
 * and the user. */
#pragma once

#include "flow/runner.h"

typedef enum { FW_FINISH_RUNNING, FW_CANCEL_ALL, FW_FINISH_POSSIBLE } fw_failure_action;

typedef struct {
    const fw_runner *runner;
    const fw_run *run;
    fw_graph graph;
    fw_failure_action on_failure;
    size_t free_slots;
    bool failed;
    bool killing;
    bool interrupted;
} fw_execution;

/* Lists the jobs, keeping what an earlier part of the run achieved. */
[[nodiscard]] bool fw_record_start(fw_execution *execution, fw_error *error);
[[nodiscard]] bool fw_record_end(const fw_execution *execution, fw_result result, fw_error *error);

/* Writes the node's result, and says it. `note` may be nullptr. */
[[nodiscard]] bool fw_record_node(const fw_execution *execution, const fw_node *node,
                                  const char *note, fw_error *error);

/* Says the end of the log of the node's attempt. */
[[nodiscard]] bool fw_say_log(const fw_execution *execution, const fw_node *node, bool at_length,
                              fw_error *error);

/* Gives the node the success that it had earlier in this run, unless it or a job before it has
 * changed or run again since. */
[[nodiscard]] bool fw_recall_node(const fw_execution *execution, fw_node *node, fw_error *error);

/* The rows that the job read when it succeeded in the run before; NaN if there was none. */
[[nodiscard]] bool fw_recall_rows(const fw_execution *execution, const fw_node *node, double *rows,
                                  fw_error *error);
