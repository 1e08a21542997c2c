/* What the files plan_*.c share. */
#pragma once

#include "engines/direct/reading.h"
#include "engines/duckdb/plan.h"

struct fw_runner {
    fw_runner_settings settings;
    fw_engine *engine;   /* nullptr until it is needed */
    fw_session *session; /* for the steps that need no engine */
    fw_arena arena;
    fw_run_totals totals;
    size_t kernels_defined;
    fw_buffer failed; /* a bool for each step so far */
    bool has_macros;
};

/* The step at hand, and what it has done. */
typedef struct {
    fw_runner *runner;
    const fw_step *step;
    fw_store_outcome outcome;
    _Atomic uint64_t *rows_read;
    fw_input_report *input_reports;
} fw_step_run;

/* Starts the engine if need be. */
[[nodiscard]] fw_engine *fw_runner_engine(fw_runner *runner, fw_error *error);

/* A path in the scratch folder. */
[[nodiscard]] const char *fw_runner_scratch_path(fw_runner *runner, const char *name,
                                                 fw_error *error);

/* ---- plan_scan.c ---- */

/* How to read the step's scan of this number, which is a loader's, as rows with the given names. */
[[nodiscard]] fw_reading *fw_runner_reading(fw_step_run *run, size_t index, const fw_column *names,
                                            fw_error *error);

/* Makes the step's scan of this number readable in SQL. */
[[nodiscard]] bool fw_runner_define_scan(fw_step_run *run, size_t index, fw_error *error);
[[nodiscard]] bool fw_runner_describe_parquet(fw_runner *runner, const fw_plan_scan *scan,
                                              fw_column *shape, fw_error *error);

/* ---- plan_store.c ---- */

[[nodiscard]] bool fw_runner_check_output(const fw_step *step, fw_error *error);
[[nodiscard]] bool fw_runner_store(fw_step_run *run, fw_error *error);
[[nodiscard]] bool fw_runner_dump(fw_step_run *run, fw_error *error);

/* ---- plan_pairs.c ---- */

[[nodiscard]] bool fw_runner_score_pairs(fw_step_run *run, fw_error *error);

/* ---- plan_commands.c ---- */

[[nodiscard]] bool fw_runner_file_command(fw_runner *runner, fw_words words, fw_error *error);

/* Runs a bash program, whose output goes to the descriptor. `argument` may be nullptr. */
[[nodiscard]] bool fw_runner_shell(const char *program, const char *argument, int output,
                                   fw_error *error);
