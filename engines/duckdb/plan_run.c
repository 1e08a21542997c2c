/* The runner's life, and the walk through a plan's steps. */
#include "engines/duckdb/plan_runner.h"

#include "core/clock.h"
#include "core/cpu.h"
#include "core/file.h"
#include "core/memory.h"

/* With less than about this, DuckDB runs out of memory before it spills. */
enum { MEMORY_A_THREAD = 100 << 20 };

/* A table that cannot be made at once is made in partitions, each a range of slices. */
enum { SLICES = 4096, FIRST_PARTITIONS = 8 };

fw_runner *fw_runner_create(const fw_runner_settings *settings, fw_error *error)
{
    fw_runner *runner = fw_allocate(1, sizeof *runner, error);
    if (!runner) {
        return nullptr;
    }
    runner->settings = *settings;
    runner->settings.engine.without_functions = true; /* a plan names the few that it needs */
    runner->session = fw_session_create(settings->engine.monitor, error);
    if (!runner->session) {
        free(runner);
        return nullptr;
    }
    fw_session_limit_threads(runner->session, (size_t)settings->engine.threads);
    return runner;
}

void fw_runner_destroy(fw_runner *runner)
{
    if (runner) {
        fw_engine_close(runner->engine);
        fw_session_release(runner->session);
        fw_arena_free(&runner->arena);
        fw_buffer_free(&runner->failed);
        free(runner);
    }
}

uint64_t fw_runner_memory(const fw_runner *runner)
{
    int64_t limit = runner->settings.engine.memory_limit;
    return limit ? (uint64_t)limit : fw_usable_memory() / 5 * 4;
}

const fw_run_totals *fw_runner_totals(const fw_runner *runner) { return &runner->totals; }

fw_engine *fw_runner_engine(fw_runner *runner, fw_error *error)
{
    if (runner->engine) {
        return runner->engine;
    }
    fw_engine_settings settings = runner->settings.engine;
    size_t affordable = FW_MAX(fw_runner_memory(runner) / MEMORY_A_THREAD, 1);
    settings.threads =
        settings.threads ? settings.threads : (int64_t)FW_MIN(fw_cpu_count(), affordable);
    runner->engine = fw_engine_open(&settings, error);
    bool ok = runner->engine &&
              fw_engine_execute(runner->engine, "SET max_expression_depth = 5000", error);
    return ok ? runner->engine : nullptr;
}

const char *fw_runner_scratch_path(fw_runner *runner, const char *name, fw_error *error)
{
    return fw_runner_engine(runner, error)
               ? fw_arena_printf(&runner->arena, error, "%s/%s",
                                 fw_engine_scratch_folder(runner->engine), name)
               : nullptr;
}

/* Defines what the step's SQL reads and calls. */
static bool prepare_engine(fw_step_run *run, const fw_plan *plan, fw_error *error)
{
    fw_runner *runner = run->runner;
    fw_engine *engine = fw_runner_engine(runner, error);
    bool ok =
        engine && fw_engine_execute(engine,
                                    run->step->any_order ? "SET preserve_insertion_order = false"
                                                         : "SET preserve_insertion_order = true",
                                    error);
    while (ok && runner->kernels_defined < plan->kernels.count) {
        const fw_plan_kernel *kernel = plan->kernels.items[runner->kernels_defined++];
        ok = fw_engine_define_function(engine, kernel->name, kernel->function, kernel->result,
                                       kernel->place, error);
    }
    for (size_t i = 0; ok && i < run->step->scans.count; i++) {
        ok = fw_runner_define_scan(run, i, error);
    }
    return ok;
}

static bool lacks_memory(const fw_error *error)
{
    return error->status == FW_NO_MEMORY || strstr(error->message, "Out of Memory");
}

/* A partition that does not fit is split in two. */
static bool add_partition(fw_runner *runner, const char *insert, size_t first, size_t count,
                          fw_error *error)
{
    fw_buffer sql = {};
    fw_buffer_printf(&sql, "SET VARIABLE first_slice = %zu; SET VARIABLE last_slice = %zu;\n%s",
                     first, first + count - 1, insert);
    if (fw_engine_execute_built(runner->engine, &sql, error)) {
        return true;
    }
    if (lacks_memory(error) && count == 1) {
        return fw_fail(error, FW_NO_MEMORY,
                       "one group's bag, or 1/%d of a sort, does not fit in memory; keep fewer "
                       "fields, or raise --memory-limit",
                       SLICES);
    }
    return lacks_memory(error) && add_partition(runner, insert, first, count / 2, error) &&
           add_partition(runner, insert, first + count / 2, count / 2, error);
}

static bool run_sql(fw_step_run *run, fw_error *error)
{
    const fw_step *step = run->step;
    if (fw_engine_execute(run->runner->engine, step->sql, error)) {
        return true;
    }
    if (!step->spill_sql || !lacks_memory(error)) {
        return false;
    }
    fw_buffer sql = {};
    fw_buffer_printf(&sql, "SET VARIABLE slices = %d;\n%s", SLICES, step->spill_sql);
    bool ok = fw_engine_execute_built(run->runner->engine, &sql, error);
    for (size_t first = 0; ok && first < SLICES; first += SLICES / FIRST_PARTITIONS) {
        ok = add_partition(run->runner, step->partition_sql, first, SLICES / FIRST_PARTITIONS,
                           error);
    }
    return ok;
}

static bool perform(fw_step_run *run, const fw_plan *plan, fw_error *error)
{
    fw_runner *runner = run->runner;
    const fw_step *step = run->step;
    fw_remote_engine *remote = runner->settings.remote;
    if (remote && step->kind != FW_STEP_PRINT && step->kind != FW_STEP_SHELL) {
        for (size_t i = 0; i < step->scans.count; i++) {
            run->rows_read[i] = UINT64_MAX;
        }
        return remote->perform(remote, plan, step, &run->outcome, runner->session, error);
    }
    if (step->sql && !prepare_engine(run, plan, error)) {
        return false;
    }
    switch (step->kind) {
    case FW_STEP_SQL:
        return run_sql(run, error);
    case FW_STEP_STORE:
        return fw_runner_store(run, error);
    case FW_STEP_DUMP:
        return fw_runner_dump(run, error);
    case FW_STEP_PRINT:
        return fw_write_all(runner->settings.output, fw_text_of(step->text), "standard output",
                            error);
    case FW_STEP_SHELL:
        return fw_runner_shell(step->text,
                               runner->engine ? fw_engine_scratch_folder(runner->engine) : nullptr,
                               runner->settings.output, error);
    case FW_STEP_COMMAND:
        return fw_runner_file_command(runner, step->words, error);
    case FW_STEP_PAIRS:
        return fw_runner_score_pairs(run, error);
    case FW_STEP_SET: /* Pig's properties tune a cluster */
        break;
    }
    return true;
}

static void gather_warnings(const fw_step_run *run, size_t scan_count, fw_buffer *warnings)
{
    fw_session *session = run->runner->session;
    for (size_t i = 0; i < scan_count; i++) {
        const fw_input_report *report = &run->input_reports[i];
        fw_session_count(session, "NaN values were read as absent", report->missing_values);
        fw_session_count(session, "corrupt records were skipped", report->skipped_rows);
        fw_session_count(session, "inputs had bytes that are not UTF-8, which were read as U+FFFD",
                         report->replaced_bytes);
    }
    fw_session_take_warnings(session, warnings);
    if (run->runner->engine) {
        fw_session_take_warnings(fw_engine_session(run->runner->engine), warnings);
    }
}

/* A kernel's message has its own place, which is nearer the cause than the step's. */
static void blame(const fw_step *step, const fw_plan *plan, fw_error *error)
{
    if (error->status == FW_NO_MEMORY && strstr(error->message, "SET ")) { /* DuckDB's advice */
        fw_error_set(error, FW_NO_MEMORY,
                     "out of memory; raise --memory-limit, or lower --threads");
    }
    fw_text message = fw_text_of(error->message);
    bool placed = error->status == FW_CANCELLED;
    for (size_t i = 0; i < plan->kernels.count; i++) {
        placed |= fw_text_starts_with(message, plan->kernels.items[i]->place);
    }
    for (size_t i = 0; i < step->scans.count; i++) {
        const fw_plan_scan *scan = step->scans.items[i];
        placed |= fw_text_starts_with(message, scan->place);
        for (size_t j = 0; scan->program && j < scan->program->instructions.count; j++) {
            const char *place = scan->program->instructions.items[j].place;
            placed |= place && fw_text_starts_with(message, place);
        }
    }
    if (!placed) {
        fw_error_prefix(error, "%s", step->place);
    }
}

/* A step that only feeds others takes them down with it, and they decide. */
static bool can_go_on_without(const fw_runner *runner, const fw_step *step, const fw_error *error)
{
    bool feeds = step->kind == FW_STEP_SQL || step->in_scratch;
    bool spared = step->kind == FW_STEP_STORE && !runner->settings.stop_on_failure;
    return error->status != FW_CANCELLED && (feeds || spared);
}

static bool run_step(fw_runner *runner, const fw_plan *plan, const fw_step *step, fw_error *error)
{
    size_t scan_count = step->scans.count;
    fw_step_run run = {.runner = runner, .step = step};
    run.rows_read = fw_arena_allocate(&runner->arena, scan_count + 1, sizeof *run.rows_read, error);
    run.input_reports =
        fw_arena_allocate(&runner->arena, scan_count + 1, sizeof *run.input_reports, error);
    if (!run.rows_read || !run.input_reports) {
        return false;
    }
    double start = fw_seconds();
    bool ok = fw_monitor_report(runner->settings.engine.monitor, "running", -1, error) &&
              perform(&run, plan, error);
    if (!ok) {
        blame(step, plan, error);
    }
    fw_buffer warnings = {};
    gather_warnings(&run, scan_count, &warnings);
    runner->settings.report(
        runner->settings.context,
        &(fw_step_report){step, ok ? nullptr : error, !ok && can_go_on_without(runner, step, error),
                          fw_seconds() - start, run.outcome.rows, (const uint64_t *)run.rows_read,
                          fw_buffer_text(&run.outcome.notes), fw_buffer_text(&warnings)});
    fw_buffer_free(&warnings);
    fw_buffer_free(&run.outcome.notes);
    return ok;
}

static bool check_batch(fw_remote_engine *remote, const fw_plan *plan, size_t first,
                        fw_error *error)
{
    const fw_step *steps = plan->steps.items;
    bool ok = true;
    for (size_t i = first; ok && i < plan->steps.count && steps[i].batch == steps[first].batch;
         i++) {
        ok = remote && steps[i].kind == FW_STEP_STORE
                 ? remote->check_output(remote, &steps[i], error)
                 : fw_runner_check_output(&steps[i], error);
    }
    return ok;
}

static bool needs_failed_step(const fw_runner *runner, const fw_step *step)
{
    bool failed = false;
    for (size_t i = 0; i < step->needs.count; i++) {
        failed |= FW_ITEMS(bool, runner->failed)[step->needs.items[i]];
    }
    return failed;
}

bool fw_runner_run(fw_runner *runner, const fw_plan *plan, fw_error *error)
{
    size_t first = runner->failed.size;
    if (first < plan->steps.count &&
        !fw_buffer_extend(&runner->failed, plan->steps.count - first)) {
        return fw_fail_memory(error);
    }
    fw_remote_engine *remote = runner->settings.remote;
    if (remote && !remote->admit(remote, plan, first, error)) {
        return false;
    }
    for (size_t i = first; i < plan->steps.count; i++) {
        const fw_step *step = &plan->steps.items[i];
        if ((i == first || step->batch != step[-1].batch) && !check_batch(remote, plan, i, error)) {
            return false;
        }
        bool ok =
            needs_failed_step(runner, step)
                ? fw_fail(error, FW_BAD_INPUT, "%s: not run, as its input failed", step->place)
                : run_step(runner, plan, step, error);
        FW_ITEMS(bool, runner->failed)[i] = !ok;
        if (step->kind == FW_STEP_STORE && !step->in_scratch) {
            ++*(ok ? &runner->totals.stored : &runner->totals.not_stored);
        }
        if (!ok && !can_go_on_without(runner, step, error)) {
            runner->totals.command_failed =
                step->kind == FW_STEP_COMMAND || step->kind == FW_STEP_SHELL;
            return false;
        }
    }
    return true;
}
