/* STORE and DUMP: a query's rows, under Pig's names, to a store function, Parquet or the screen. */
#include "engines/duckdb/plan_runner.h"

#include "core/file.h"
#include "core/memory.h"
#include "storefuncs/folder.h"
#include "udf/pig/text_form.h"

#include <sys/stat.h>

bool fw_runner_check_output(const fw_step *step, fw_error *error)
{
    if (step->kind != FW_STEP_STORE || step->in_scratch) {
        return true;
    }
    if (strstr(step->path, "://")) {
        return fw_fail(error, FW_BAD_USAGE, "%s: %s is not a local path; run with -x spark",
                       step->place, step->path);
    }
    fw_store_job job = fw_step_job(step);
    bool replaces = step->store && step->store->overwrites && step->store->overwrites(&job);
    return replaces || lstat(step->path, &(struct stat){}) != 0 ||
           fw_fail(error, FW_BAD_USAGE, "%s: %s already exists; remove it first, as with `rmf %s`",
                   step->place, step->path, step->path);
}

static bool take_names(fw_column *column, const fw_column *named, fw_error *error)
{
    free(column->name);
    column->name = named->name ? fw_copy_text(fw_text_of(named->name), error) : nullptr;
    bool ok = column->name || !named->name;
    for (size_t i = 0; ok && i < FW_MIN(column->child_count, named->child_count); i++) {
        ok = take_names(&column->children[i], &named->children[i], error);
    }
    return ok;
}

static fw_stream *open_rows(fw_step_run *run, fw_error *error)
{
    if (!run->step->sql) {
        const fw_reading *reading = fw_runner_reading(run, 0, run->step->shape, error);
        return reading ? fw_reading_stream(reading, error) : nullptr;
    }
    fw_stream *rows = fw_engine_query(run->runner->engine, run->step->sql, error);
    if (rows && !take_names(&rows->schema, run->step->shape, error)) {
        fw_stream_destroy(rows);
        return nullptr;
    }
    return rows;
}

static const fw_monitor *monitor_of(const fw_step_run *run)
{
    fw_runner *runner = run->runner;
    return fw_session_monitor(run->step->sql ? fw_engine_session(runner->engine) : runner->session);
}

static bool print_rows(fw_step_run *run, const fw_column *rows, fw_buffer *lines, fw_error *error)
{
    fw_buffer_clear(lines);
    for (size_t row = 0; row < rows->length; row++) {
        fw_pig_append_row(rows, row, lines);
        fw_buffer_append_char(lines, '\n');
    }
    run->outcome.rows += rows->length;
    return fw_buffer_check(lines, error) &&
           fw_write_all(run->runner->settings.output, fw_buffer_text(lines), "standard output",
                        error);
}

bool fw_runner_dump(fw_step_run *run, fw_error *error)
{
    fw_stream *rows = open_rows(run, error);
    fw_batch batch = {};
    fw_buffer lines = {};
    bool finished = false;
    bool ok = rows && fw_batch_init(&batch, &rows->schema, error);
    while (ok && (ok = rows->take(rows, &batch, &finished, error)) && !finished) {
        ok = fw_monitor_report(monitor_of(run), "running", -1, error) &&
             rows->decode(rows, &batch, error) && print_rows(run, &batch.rows, &lines, error);
    }
    fw_buffer_free(&lines);
    fw_batch_free(&batch);
    fw_stream_destroy(rows);
    return ok;
}

static void append_field_name(fw_buffer *sql, const fw_column *tuple, size_t index)
{
    const char *name = tuple->children[index].name;
    if (name) {
        fw_sql_append_name(sql, FW_DIALECT_DUCKDB, fw_text_of(name));
    } else {
        fw_buffer_printf(sql, "value_%zu", index);
    }
}

/* Appends an expression for `value` as other programs would want it: with Pig's names within it,
 * and a datetime without its zone. */
static void append_portable(fw_buffer *sql, const fw_column *shape, const char *value, size_t depth)
{
    fw_buffer inner = {};
    if (shape->type == FW_STRUCT && !fw_shape_is_big_number(shape)) {
        fw_buffer_printf(sql, "CASE WHEN %s IS NOT NULL THEN struct_pack(", value);
        for (size_t i = 0; i < shape->child_count; i++) {
            fw_buffer_append_string(sql, i ? ", " : "");
            append_field_name(sql, shape, i);
            fw_buffer_append_string(sql, " := ");
            fw_buffer_clear(&inner);
            fw_buffer_printf(&inner, "(%s).f%zu", value, i);
            append_portable(sql, &shape->children[i], fw_buffer_string(&inner), depth);
        }
        fw_buffer_append_string(sql, ") END");
    } else if (shape->type == FW_LIST) {
        fw_buffer_printf(sql, "list_transform(%s, lambda t%zu: ", value, depth);
        fw_buffer_printf(&inner, "t%zu", depth);
        append_portable(sql, shape->children, fw_buffer_string(&inner), depth + 1);
        fw_buffer_append_char(sql, ')');
    } else if (shape->type == FW_MAP && fw_type_is_nested(shape->children[1].type)) {
        fw_buffer_printf(sql, "map(map_keys(%s), ", value);
        fw_buffer_printf(&inner, "map_values(%s)", value);
        append_portable(sql, &(fw_column){.type = FW_LIST, .children = &shape->children[1]},
                        fw_buffer_string(&inner), depth);
        fw_buffer_append_char(sql, ')');
    } else {
        fw_buffer_printf(sql, shape->type == FW_TIMESTAMP ? "date_trunc('millisecond', %s)" : "%s",
                         value);
    }
    sql->failed |= inner.failed;
    fw_buffer_free(&inner);
}

static bool copy_to_parquet(fw_step_run *run, const char *folder, fw_error *error)
{
    const fw_column *shape = run->step->shape;
    fw_arena *arena = &run->runner->arena;
    const char *file = fw_arena_printf(arena, error, "%s/part-m-00000.parquet", folder);
    fw_buffer sql = {};
    bool ok = file != nullptr;
    for (size_t i = 0; ok && i < shape->child_count; i++) {
        const char *column = fw_arena_printf(arena, error, "stored.c%zu", i);
        ok = column != nullptr;
        fw_buffer_append_string(&sql, i ? ", " : "COPY (SELECT ");
        append_portable(&sql, &shape->children[i], ok ? column : "", 0);
        fw_buffer_append_string(&sql, " AS ");
        append_field_name(&sql, shape, i);
    }
    fw_buffer_printf(&sql, " FROM (%s) AS stored) TO ", run->step->sql);
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, fw_text_of(ok ? file : ""));
    fw_buffer_append_string(&sql, " (FORMAT parquet)");
    const char *copy = fw_buffer_string(&sql);
    fw_column count = {};
    ok = ok && fw_buffer_check(&sql, error) &&
         fw_engine_fetch(run->runner->engine, copy, &count, error);
    run->outcome.rows = ok && count.length ? (uint64_t)fw_column_integer(count.children, 0) : 0;
    fw_column_free(&count);
    fw_buffer_free(&sql);
    return ok;
}

static bool store_parquet(fw_step_run *run, fw_error *error)
{
    fw_folder folder = {};
    const fw_step *step = run->step;
    const char *path =
        step->in_scratch ? fw_runner_scratch_path(run->runner, step->path, error) : step->path;
    bool ok = path && fw_folder_open(&folder, path, error) &&
              copy_to_parquet(run, folder.temporary, error) && fw_folder_commit(&folder, error);
    fw_folder_close(&folder);
    return ok;
}

typedef struct {
    fw_step_run *run;
    fw_store_job job;
} storing;

static bool store_source(void *context, const fw_source *source, fw_error *error)
{
    storing *self = context;
    self->job.source = source;
    return fw_store(self->run->step->store, &self->job, &self->run->outcome, error);
}

static bool train_on_scan(fw_step_run *run, fw_store_job job, fw_error *error)
{
    const fw_reading *reading = fw_runner_reading(run, 0, run->step->shape, error);
    bool ok = reading && fw_reading_as_source(reading, store_source, &(storing){run, job}, error);
    if (ok && !reading->scan.program->drops_rows) {
        run->rows_read[0] = run->outcome.rows;
    }
    return ok;
}

bool fw_runner_store(fw_step_run *run, fw_error *error)
{
    const fw_step *step = run->step;
    fw_runner *runner = run->runner;
    if (!step->store) {
        return store_parquet(run, error);
    }
    fw_store_job job = fw_step_job(step);
    job.path = step->in_scratch ? fw_runner_scratch_path(runner, step->path, error) : step->path;
    job.seed = runner->settings.seed;
    job.threads = (size_t)runner->settings.engine.threads;
    job.session = runner->session;
    job.monitor = monitor_of(run);
    if (step->store->builds_model && !step->sql) {
        return train_on_scan(run, job, error);
    }
    job.stream = job.path ? open_rows(run, error) : nullptr;
    bool ok = job.stream && fw_store(step->store, &job, &run->outcome, error);
    fw_stream_destroy(job.stream);
    return ok;
}
