/* What the files of `farrow run` share. */
#pragma once

#include "cli/command.h"
#include "engines/duckdb/plan.h"

/* Pig's exit codes [PigRunner.ReturnCode]. */
enum {
    FW_EXIT_ALL_FAILED = 2,
    FW_EXIT_SOME_FAILED = 3,
    FW_EXIT_ILLEGAL_ARGUMENTS = 4,
    FW_EXIT_IO_ERROR = 5,
    FW_EXIT_SCRIPT_ERROR = 6,
    FW_EXIT_BAD_COMMAND_LINE = 7,
};

typedef enum { FW_RUN_LOCAL, FW_RUN_SPARK } fw_run_engine;

typedef struct {
    const char *file;
    const char *statements;
    fw_run_engine engine;
    bool check, dryrun, stop_on_failure, no_multiquery, no_fetch, quiet, version;
    int64_t seed;
    const char *master;
    fw_engine_settings duckdb;

    /* Each is a `const char *` for every time that its flag was given. */
    fw_buffer parameters, parameter_files, properties;
    const char *listed; /* stands for those in the table of options */
} fw_run_options;

extern const fw_option fw_run_option_table[];

/* Reads farrow's flags and Pig's. Either way, release with fw_run_options_free. */
[[nodiscard]] bool fw_run_options_parse(fw_invocation *invocation, fw_run_options *options,
                                        fw_error *error);
void fw_run_options_free(fw_run_options *options);

/* Tells the user, and the file that FARROW_STATS names, of a step. The context is the options. */
void fw_run_report(void *context, const fw_step_report *report);

/* Reads statements from the terminal and runs each, until `quit` or the end of input. */
[[nodiscard]] bool fw_run_shell(fw_script *script, fw_runner *runner, fw_error *error);

/* Prints the lines of fw_session_take_warnings on standard error. */
void fw_print_warnings(fw_text lines);
