/* The step of a SCORE. It has an engine of its own, which keeps to the join's budget. */
#include "engines/duckdb/pairs.h"
#include "engines/duckdb/plan_runner.h"

static bool find_input(const fw_step_run *run, fw_pair_table table, const char *output,
                       fw_buffer *files, fw_pairs_input *input, fw_error *error)
{
    fw_arena *arena = &run->runner->arena;
    const char *path = run->step->words.items[table];
    path =
        *path ? path : fw_arena_printf(arena, error, "%s-%s", output, fw_pair_table_names[table]);
    return path && fw_pairs_find_files(path, files, input, arena, error);
}

static void report(fw_step_run *run, const fw_pairs_outcome *outcome)
{
    fw_session *session = run->runner->session;
    fw_session_count(session, "pairs had no viewer row", outcome->counts.without_viewer);
    fw_session_count(session, "pairs had no entity row", outcome->counts.without_entity);
    run->outcome.rows = outcome->counts.pairs;
    fw_buffer_append_string(&run->outcome.notes, "plan\t");
    fw_pair_strategy_describe(&outcome->strategy, &run->outcome.notes);
    fw_buffer_append_char(&run->outcome.notes, '\n');
}

bool fw_runner_score_pairs(fw_step_run *run, fw_error *error)
{
    fw_runner *runner = run->runner;
    const fw_engine_settings *usual = &runner->settings.engine;
    fw_pair_settings settings = {.memory_limit = usual->memory_limit, .threads = usual->threads};
    fw_pairs_job job = {run->step->models.items[0], &settings, .monitor = usual->monitor,
                        .output = fw_runner_scratch_path(runner, run->step->path, error)};
    fw_buffer files[FW_PAIR_TABLES] = {};
    bool ok = job.output && fw_options_parse((fw_option_group[]){{fw_pair_options, &settings}, {}},
                                             fw_text_of(run->step->text), &runner->arena, error);
    for (fw_pair_table table = 0; ok && table < FW_PAIR_TABLES; table++) {
        ok = find_input(run, table, job.output, &files[table], &job.inputs[table], error);
    }
    fw_engine *engine = ok ? fw_pairs_open_engine(&settings, job.monitor, error) : nullptr;
    fw_pairs_outcome outcome;
    ok = engine && fw_pairs_run(engine, &job, &outcome, error);
    if (ok) {
        report(run, &outcome);
    }
    fw_engine_close(engine);
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_buffer_free(&files[table]);
    }
    return ok;
}
