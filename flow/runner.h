/* Running flows. The caller must have one thread, and no children of its own. */
#pragma once

#include "flow/graph.h"

typedef struct {
    fw_project *project;
    fw_history *history;
    const char *program; /* farrow itself, as an absolute path */
    json_t *parameters;  /* given at launch */
    size_t parallel;     /* jobs at once; 0 for the flow's own setting */
    bool unchecked;      /* start without looking for errors in the jobs */
    void (*say)(const char *lines);

    size_t failed_runs;
} fw_runner;

void fw_runner_say(const fw_runner *runner, const char *format, ...) FW_PRINTF(2);

/* Finds what can be found without running: undefined parameters, unknown types, script errors. */
[[nodiscard]] bool fw_flow_check(const fw_runner *runner, const fw_flow *flow, const fw_run *run,
                                 fw_error *error);

/* Does the jobs of a recorded run that have not succeeded yet. A job's failure is not a failure of
 * this call, but an interrupt is. */
[[nodiscard]] bool fw_flow_execute(const fw_runner *runner, const fw_flow *flow, const fw_run *run,
                                   bool *succeeded, fw_error *error);

typedef enum {
    FW_START_AFRESH,
    FW_RESUME,   /* go on with each flow's latest run */
    FW_CATCH_UP, /* each period that is due and not done */
    FW_CHECK_ONLY,
} fw_run_mode;

typedef struct {
    fw_run_mode mode;
    const char *flows;     /* names with commas between; nullptr for those that run by default */
    const char *from, *to; /* the first and last period, as dates; either may be nullptr */
} fw_run_request;

/* Counts the runs that fail in runner->failed_runs. */
[[nodiscard]] bool fw_project_run(fw_runner *runner, const fw_run_request *request,
                                  fw_error *error);
