/* A plan's scans as table functions: farrow's loaders, and DuckDB's for CSV and Parquet. */
#include "engines/duckdb/plan_runner.h"

#include "core/memory.h"
#include "engines/duckdb/csv_copy.h"
#include "engines/duckdb/loan.h"
#include "engines/duckdb/table.h"
#include "loaders/paths.h"

#include <stdio.h>

static bool name_by_position(fw_column *column, char letter, fw_error *error)
{
    bool renames = column->type == FW_STRUCT && (letter == 'c' || !fw_shape_is_big_number(column));
    for (size_t i = 0; i < column->child_count; i++) {
        fw_column *child = &column->children[i];
        if (renames) {
            char name[FW_NUMBER_SIZE];
            snprintf(name, sizeof name, "%c%zu", letter, i);
            free(child->name);
            child->name = fw_copy_text(fw_text_of(name), error);
        }
        if ((renames && !child->name) || !name_by_position(child, 'f', error)) {
            return false;
        }
    }
    return true;
}

fw_reading *fw_runner_reading(fw_step_run *run, size_t index, const fw_column *names,
                              fw_error *error)
{
    fw_runner *runner = run->runner;
    const fw_plan_scan *scan = run->step->scans.items[index];
    fw_reading *reading = fw_arena_allocate(&runner->arena, 1, sizeof *reading, error);
    const char **path = fw_arena_allocate(&runner->arena, 1, sizeof *path, error);
    if (!reading || !path) {
        return nullptr;
    }
    *reading = (fw_reading){*scan, names, runner->session, &run->rows_read[index]};
    reading->scan.settings.report = &run->input_reports[index];
    reading->scan.settings.threads = (size_t)runner->settings.engine.threads;
    if (scan->in_scratch) {
        *path = fw_runner_scratch_path(runner, scan->paths.items[0], error);
        reading->scan.paths.items = path;
    }
    return reading->scan.paths.items[0] ? reading : nullptr;
}

static fw_stream *open_scan(void *reading, fw_error *error)
{
    fw_stream *stream = fw_reading_stream(reading, error);
    if (stream && !name_by_position(&stream->schema, 'c', error)) {
        fw_stream_destroy(stream);
        return nullptr;
    }
    return stream;
}

static void close_pipe(void *loan) { fw_stream_destroy(((fw_loan *)loan)->lender); }

/* Opening a pipe takes its first rows, and DuckDB may bind a statement more than once. */
static bool open_pipe(fw_runner *runner, fw_scan *table, fw_error *error)
{
    fw_loan *loan = fw_arena_allocate(&runner->arena, 1, sizeof *loan, error);
    fw_stream *stream = loan ? open_scan(table->context, error) : nullptr;
    if (!stream) {
        return false;
    }
    fw_loan_init(loan, stream);
    *table = fw_loan_scan(loan);
    table->destroy = close_pipe;
    return true;
}

static bool define_loader(fw_step_run *run, size_t index, fw_error *error)
{
    const fw_plan_scan *scan = run->step->scans.items[index];
    fw_scan table = {fw_runner_reading(run, index, nullptr, error), .open = open_scan};
    if (!table.context || (scan->pipe && !open_pipe(run->runner, &table, error))) {
        return false;
    }
    table.position = scan->with_identity ? FW_PLAN_IDENTITY : nullptr;
    return fw_engine_define_scan(run->runner->engine, scan->name, &table, error);
}

/* Appends a `const char *` for each of the scan's files. */
static bool list_files(fw_runner *runner, const fw_plan_scan *scan, fw_buffer *files,
                       fw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < scan->paths.count; i++) {
        const char *path = scan->paths.items[i];
        path = scan->in_scratch ? fw_runner_scratch_path(runner, path, error) : path;
        ok = path && fw_expand_path(path, files, &runner->arena, error);
    }
    return ok &&
           (files->size || fw_fail(error, FW_IO_ERROR, "%s holds no files", scan->paths.items[0]));
}

/* Without union_by_name, later files are cast to the first one's types, and 0.5 can become 0. */
static bool append_parquet(fw_runner *runner, const fw_plan_scan *scan, fw_buffer *sql,
                           fw_error *error)
{
    fw_buffer files = {};
    bool ok = list_files(runner, scan, &files, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        fw_buffer_append_string(sql, i ? ", " : "read_parquet([");
        fw_duckdb_append_path(sql, FW_ITEMS(const char *, files)[i]);
    }
    fw_buffer_append_string(sql, "], hive_partitioning = false, union_by_name = true)");
    fw_buffer_free(&files);
    return ok;
}

/* The apostrophe that keeps a field from being a spreadsheet's formula is no part of its value. */
static bool append_csv(fw_step_run *run, size_t index, fw_buffer *sql, fw_error *error)
{
    const fw_plan_scan *scan = run->step->scans.items[index];
    fw_input_settings settings = scan->settings;
    settings.report = &run->input_reports[index];
    fw_buffer files = {};
    fw_csv_copy copy = {.descriptor = -1};
    const char *path = fw_runner_scratch_path(run->runner, scan->name, error);
    bool ok = path && list_files(run->runner, scan, &files, error) &&
              fw_csv_copy_start(&copy, path, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        ok = fw_csv_copy_as_pig(&copy, FW_ITEMS(const char *, files)[i], &settings,
                                scan->most_fields, error);
    }
    fw_buffer_free(&files);
    if (!fw_csv_copy_finish(&copy, ok, error)) {
        return false;
    }
    fw_buffer_append_string(sql, "(SELECT CASE WHEN starts_with(COLUMNS(*), chr(39)) THEN "
                                 "regexp_replace(COLUMNS(*), '^''(''*[-=+@\\t\\r])', '\\1') "
                                 "ELSE COLUMNS(*) END FROM ");
    fw_csv_append_reader(sql, path, settings.delimiter[0], scan->shape->child_count, copy.survey,
                         ", header = false, null_padding = true, strict_mode = false, "
                         "parallel = false");
    fw_buffer_append_char(sql, ')');
    return true;
}

bool fw_runner_define_scan(fw_step_run *run, size_t index, fw_error *error)
{
    const fw_plan_scan *scan = run->step->scans.items[index];
    if (scan->format == FW_SCAN_LOADER) {
        return define_loader(run, index, error);
    }
    run->rows_read[index] = UINT64_MAX;
    bool is_csv = scan->format == FW_SCAN_CSV;
    fw_buffer sql = {};
    fw_buffer_printf(&sql, "CREATE TEMPORARY MACRO %s() AS TABLE SELECT ", scan->name);
    for (size_t i = 0; i < scan->shape->child_count; i++) {
        fw_buffer_printf(&sql, "%s#%zu AS c%zu", i ? ", " : "", i + 1, i);
    }
    if (scan->with_identity) {
        fw_buffer_printf(&sql, ", %s AS " FW_PLAN_IDENTITY,
                         is_csv ? "row_number() OVER ()"
                                : "(CAST(file_index AS BIGINT) << 40) + file_row_number");
    }
    fw_buffer_append_string(&sql, " FROM ");
    if (is_csv ? !append_csv(run, index, &sql, error)
               : !append_parquet(run->runner, scan, &sql, error)) {
        fw_buffer_free(&sql);
        return fw_fail_within(error, "%s", scan->place);
    }
    return fw_engine_execute_built(run->runner->engine, &sql, error);
}

bool fw_runner_describe_parquet(fw_runner *runner, const fw_plan_scan *scan, fw_column *shape,
                                fw_error *error)
{
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "FROM ");
    if (!append_parquet(runner, scan, &sql, error) || !fw_runner_engine(runner, error)) {
        fw_buffer_free(&sql);
        return false;
    }
    fw_buffer_append_string(&sql, " LIMIT 0");
    return fw_engine_fetch_built(runner->engine, &sql, shape, error);
}
