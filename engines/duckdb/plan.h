/* Runs a Pig plan on an embedded DuckDB, which is started by the first step that needs it. */
#pragma once

#include "engines/duckdb/engine.h"
#include "pig/remote.h"
#include "pig/script.h"

typedef struct fw_runner fw_runner;

typedef struct {
    const fw_step *step;
    const fw_error *failure; /* nullptr where it succeeded */
    bool survived;           /* the run goes on in spite of the failure */
    double seconds;
    uint64_t rows;             /* stored or dumped */
    const uint64_t *rows_read; /* for each of its scans; UINT64_MAX if unknown */
    fw_text notes;             /* a builder's "name\tvalue" lines */
    fw_text warnings;          /* "count\twarning" lines */
} fw_step_report;

typedef struct {
    fw_engine_settings engine;
    fw_remote_engine *remote; /* to run on in place of DuckDB, or nullptr */
    int64_t seed;
    bool stop_on_failure; /* otherwise the other STOREs of a batch carry on */
    bool only_checking;   /* so a parameter's command is not run */
    int output;           /* the descriptor for DUMP and the like */

    /* Hears of each step that was tried. */
    void (*report)(void *context, const fw_step_report *report);
    void *context;
} fw_runner_settings;

typedef struct {
    size_t stored, not_stored;
    bool command_failed; /* such as rm or sh */
} fw_run_totals;

[[nodiscard]] fw_runner *fw_runner_create(const fw_runner_settings *settings, fw_error *error);

/* Accepts nullptr. Call it before destroying the script whose plan it ran. */
void fw_runner_destroy(fw_runner *runner);

/* The bytes that the engine may use. */
uint64_t fw_runner_memory(const fw_runner *runner);

/* What the compiler needs to make a plan for this runner. */
fw_script_host fw_runner_host(fw_runner *runner);

/* Runs the steps that it has not yet seen. A failed STORE is reported and counted, and the run goes
 * on; any other failure ends it, as does an output that already exists. */
[[nodiscard]] bool fw_runner_run(fw_runner *runner, const fw_plan *plan, fw_error *error);

const fw_run_totals *fw_runner_totals(const fw_runner *runner);
