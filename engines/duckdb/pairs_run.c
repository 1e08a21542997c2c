/* One run of the join: load the models, plan, score and write. */
#include "core/file.h"
#include "core/memory.h"
#include "engines/duckdb/pairs_tables.h"
#include "pairs/join.h"

fw_pair_budget fw_pairs_budget(const fw_pair_settings *settings)
{
    size_t bytes = settings->memory_limit ? (size_t)settings->memory_limit : fw_usable_memory() / 2;
    return fw_pair_budget_of(bytes, (size_t)settings->threads);
}

fw_engine *fw_pairs_open_engine(const fw_pair_settings *settings, const fw_monitor *monitor,
                                fw_error *error)
{
    fw_pair_budget budget = fw_pairs_budget(settings);
    fw_engine_settings reading = {
        /* Its join fills all that it is given. Reading takes only what a file's pages do,
         * which it counts as rounded up to powers of two. */
        .memory_limit =
            (int64_t)(settings->plan == FW_PLAN_JOIN ? budget.whole / 2 : budget.whole / 4 * 5),
        .threads = (int64_t)budget.threads,
        .without_functions = !settings->keep_cells,
        .monitor = monitor,
    };
    fw_engine *engine = fw_engine_open(&reading, error);
    if (engine && !fw_engine_execute(engine, "SET enable_external_file_cache = false", error)) {
        fw_engine_close(engine);
        return nullptr;
    }
    return engine;
}

static const char *format_of(const char *path)
{
    if (fw_text_ends_with(fw_text_of(path), ".csv")) {
        return "FORMAT csv";
    }
    return fw_text_ends_with(fw_text_of(path), ".tsv") ? "FORMAT csv, DELIMITER '\t'"
                                                       : "FORMAT parquet, DICTIONARY_SIZE_LIMIT 0";
}

/* Keys that were widened for the join get their own type back. */
static void append_copy(fw_buffer *sql, const fw_pairs_tables *tables, const fw_output *output)
{
    fw_buffer_append_string(sql, "COPY (SELECT ");
    for (size_t i = 0; i < fw_key_count(FW_PAIRS); i++) {
        const fw_column *key = &tables->recipe->scored.children[i];
        fw_type type = fw_column_child(&tables->schemas[FW_PAIRS], key->name)->type;
        const char *name = type == FW_INT32 ? "INTEGER" : type == FW_INT64 ? "BIGINT" : "UBIGINT";
        fw_buffer_printf(sql, "#%zu::%s AS ", i + 1, fw_type_is_integer(type) ? name : "VARCHAR");
        fw_pairs_append_name(sql, key);
        fw_buffer_append_string(sql, ", ");
    }
    fw_buffer_printf(sql, "#3 AS score FROM scored()) TO '/dev/fd/%d' (%s, USE_TMP_FILE false)",
                     output->descriptor, format_of(output->path));
}

/* The writer is a second engine, since the first is busy reading while it runs. Given a second
 * thread, it lets scoring go on while it encodes. */
static bool write_scores(const fw_pairs_tables *tables, fw_pair_join *join, const fw_output *output,
                         fw_error *error)
{
    fw_stream *scored = fw_pair_join_open(join, error);
    fw_engine_settings settings = {.threads = (int64_t)FW_MIN(join->threads, 2),
                                   .without_functions = true};
    fw_engine *writer = scored ? fw_engine_open(&settings, error) : nullptr;
    bool ok = writer && fw_engine_attach_stream(writer, "scored", scored, error);
    if (ok) {
        fw_buffer sql = {};
        append_copy(&sql, tables, output);
        ok = fw_engine_execute_built(writer, &sql, error);
    }
    fw_engine_close(writer);
    fw_stream_destroy(scored);
    /* The writer has no monitor, and reports a cancellation as any other failure. */
    return fw_monitor_report(join->monitor, "writing", -1, error) && ok;
}

/* The default budget is only half the machine's memory, so it is not worth a copy to keep to. */
static bool prepare_tables(fw_pairs_tables *tables, const fw_pair_settings *settings,
                           const fw_pair_strategy *strategy, const fw_pair_sizes *sizes,
                           fw_error *error)
{
    bool ok = !settings->keep_cells || sizes->rows[FW_PAIRS] == 0 ||
              fw_pairs_tables_keep_cells(tables, strategy->grid, settings->keep_cells, error);
    fw_pair_table first = strategy->uses_stored_cells ? FW_VIEWERS : FW_PAIRS;
    for (fw_pair_table table = first; ok && settings->memory_limit && table < FW_PAIR_TABLES;
         table++) {
        ok = fw_pairs_tables_repage(tables, table, sizes->rows[table],
                                    fw_pairs_budget(settings).pages, error);
    }
    return ok && (strategy->plan != FW_PLAN_JOIN || fw_pairs_tables_check_keys(tables, error));
}

static bool run_join(fw_pairs_tables *tables, const fw_pairs_job *job, const fw_output *output,
                     fw_pairs_outcome *outcome, fw_error *error)
{
    const fw_pair_settings *settings = job->settings;
    fw_pair_budget budget = fw_pairs_budget(settings);
    fw_pair_strategy *strategy = &outcome->strategy;
    fw_pair_sizes sizes;
    if (!fw_pairs_tables_measure(tables, budget.slices, &sizes, error) ||
        !fw_pair_strategy_choose(tables->recipe, &sizes, settings, budget.slices, strategy,
                                 error)) {
        return false;
    }
    tables->plan = strategy->plan;
    strategy->uses_stored_cells |= settings->keep_cells && sizes.rows[FW_PAIRS] > 0;
    if (!prepare_tables(tables, settings, strategy, &sizes, error)) {
        return false;
    }
    fw_pair_join join = {
        .recipe = tables->recipe,
        .plan = strategy->plan,
        .grid = strategy->grid,
        .top = (size_t)settings->top,
        .rows = sizes.rows,
        .threads = budget.threads,
        .shuffle_memory = budget.shuffle,
        .monitor = job->monitor,
        .open = fw_pairs_tables_open,
        .context = tables,
        .pairs_are_in_cells = strategy->uses_stored_cells,
    };
    bool ok = write_scores(tables, &join, output, error);
    outcome->counts = join.counts;
    outcome->shuffled_bytes = join.shuffled_bytes;
    return ok;
}

bool fw_pairs_run(fw_engine *engine, const fw_pairs_job *job, fw_pairs_outcome *outcome,
                  fw_error *error)
{
    *outcome = (fw_pairs_outcome){};
    const char *paths[FW_MOST_PAIR_MODELS] = {job->model, job->settings->times};
    fw_model *models[FW_MOST_PAIR_MODELS] = {};
    fw_pair_recipe recipe = {};
    bool ok = true;
    for (size_t i = 0; ok && i < FW_MOST_PAIR_MODELS && paths[i]; i++) {
        recipe.models[recipe.model_count++] = models[i] = fw_model_load(paths[i], error);
        ok = models[i] != nullptr;
    }
    fw_pairs_tables tables = {.engine = engine, .recipe = &recipe};
    memcpy(tables.inputs, job->inputs, sizeof tables.inputs);
    fw_output output = {};
    ok = ok && fw_pairs_tables_describe(&tables, error) &&
         fw_pair_recipe_plan(&recipe, tables.schemas, job->settings, error) &&
         fw_output_open(&output, job->output, error) &&
         run_join(&tables, job, &output, outcome, error) && fw_output_commit(&output, error);
    if (!ok && strstr(error->message, "Possible solutions")) { /* DuckDB's, which do not apply */
        fw_error_set(error, FW_NO_MEMORY,
                     "out of memory while reading the tables; raise memory_limit, or write them in "
                     "smaller Parquet row groups");
    }
    fw_output_close(&output);
    fw_pairs_tables_free(&tables);
    fw_pair_recipe_free(&recipe);
    for (size_t i = 0; i < FW_MOST_PAIR_MODELS; i++) {
        fw_model_destroy(models[i]);
    }
    return ok;
}
