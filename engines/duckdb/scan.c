#include "engines/duckdb/scan.h"

#include "core/column_compare.h"
#include "core/cpu.h"
#include "core/memory.h"
#include "core/read_ahead.h"
#include "engines/duckdb/binding.h"

#include <stdatomic.h>

/* A bound statement. The stream that gave the schema serves the first run, so a pipe works. */
typedef struct {
    fw_scan scan;
    fw_column schema;
    _Atomic(fw_stream *) unused_stream;
    atomic_size_t owners; /* DuckDB may drop a statement before its run */
} bound_scan;

/* One run of the statement. */
typedef struct {
    bound_scan *bound;
    fw_stream *stream;
    size_t *columns; /* the stream's number for each of the output's */
    size_t column_count;
    pthread_mutex_t lock;
    bool finished;
    size_t task_count;
    size_t batch_count;
    fw_read_ahead *ahead;
} scan_run;

typedef struct {
    fw_batch batch;
    size_t next_row;
} scan_task;

static void release_bound(void *data)
{
    bound_scan *bound = data;
    if (atomic_fetch_sub(&bound->owners, 1) == 1) {
        fw_stream_destroy(bound->unused_stream);
        fw_column_free(&bound->schema);
        if (bound->scan.destroy) {
            bound->scan.destroy(bound->scan.context);
        }
        free(bound);
    }
}

static bool declare_column(duckdb_bind_info info, const fw_column *column, const char *name,
                           fw_error *error)
{
    duckdb_logical_type type = fw_duckdb_type(column, error);
    if (!type) {
        return false;
    }
    duckdb_bind_add_result_column(info, name, type);
    duckdb_destroy_logical_type(&type);
    return true;
}

static bool declare_columns(duckdb_bind_info info, bound_scan *bound, fw_error *error)
{
    enum { BYTES_A_ROW = 100 }; /* a guess, which lets a join put the smaller file in memory */
    fw_stream *stream = bound->scan.open(bound->scan.context, error);
    bound->unused_stream = stream;
    bool ok = stream && fw_column_init_like(&bound->schema, &stream->schema, error);
    for (size_t i = 0; ok && i < bound->schema.child_count; i++) {
        const fw_column *column = &bound->schema.children[i];
        ok = declare_column(info, column, *fw_column_name(column) ? column->name : "value", error);
    }
    if (ok && stream->size) {
        duckdb_bind_set_cardinality(info, stream->size / BYTES_A_ROW + 1, false);
    }
    return ok && (!bound->scan.position || declare_column(info, &(fw_column){.type = FW_INT64},
                                                          bound->scan.position, error));
}

void fw_scan_bind(duckdb_bind_info info, const fw_scan *scan)
{
    fw_error error;
    bound_scan *bound = fw_allocate(1, sizeof *bound, &error);
    if (bound) {
        bound->scan = *scan;
        bound->owners = 1;
        duckdb_bind_set_bind_data(info, bound, release_bound);
    } else if (scan->destroy) {
        scan->destroy(scan->context);
    }
    if (!bound || !declare_columns(info, bound, &error)) {
        duckdb_bind_set_error(info, fw_duckdb_message(&error));
    }
}

static void destroy_run(void *data)
{
    scan_run *run = data;
    fw_read_ahead_stop(run->ahead);
    fw_stream_destroy(run->stream);
    if (run->bound->scan.closed) {
        run->bound->scan.closed(run->bound->scan.context);
    }
    release_bound(run->bound);
    pthread_mutex_destroy(&run->lock);
    free(run->columns);
    free(run);
}

static bool open_run(scan_run *run, fw_error *error)
{
    bound_scan *bound = run->bound;
    run->stream = atomic_exchange(&bound->unused_stream, nullptr);
    if (!run->stream) {
        run->stream = bound->scan.open(bound->scan.context, error);
    }
    return run->stream &&
           (fw_column_same_type(&run->stream->schema, &bound->schema) ||
            fw_fail(error, FW_BAD_INPUT,
                    "the input's columns have changed; prepare the statement again"));
}

static bool project_run(duckdb_init_info info, scan_run *run, fw_error *error)
{
    run->column_count = duckdb_init_get_column_count(info);
    run->columns = fw_allocate(run->column_count + 1, sizeof *run->columns, error);
    size_t available = run->bound->schema.child_count;
    bool *wanted = run->columns ? fw_allocate(available + 1, sizeof *wanted, error) : nullptr;
    if (!wanted) {
        return false;
    }
    for (size_t i = 0; i < run->column_count; i++) {
        run->columns[i] = FW_MIN(duckdb_init_get_column_index(info, i), available);
        wanted[run->columns[i]] = true;
    }
    if (run->bound->scan.project) {
        run->bound->scan.project(run->stream, wanted);
    }
    free(wanted);
    return true;
}

static void start_run(duckdb_init_info info)
{
    fw_error error;
    scan_run *run = fw_allocate(1, sizeof *run, &error);
    if (run) {
        run->bound = duckdb_init_get_bind_data(info);
        run->bound->owners++;
        pthread_mutex_init(&run->lock, nullptr);
        duckdb_init_set_init_data(info, run, destroy_run);
        duckdb_init_set_max_threads(info, fw_cpu_count());
    }
    if (!run || !open_run(run, &error) || !project_run(info, run, &error)) {
        duckdb_init_set_error(info, fw_duckdb_message(&error));
    }
}

static void destroy_task(void *data)
{
    scan_task *task = data;
    fw_batch_free(&task->batch);
    free(task);
}

static void start_task(duckdb_init_info info)
{
    fw_error error;
    scan_task *task = fw_allocate(1, sizeof *task, &error);
    if (task) {
        duckdb_init_set_init_data(info, task, destroy_task);
    } else {
        duckdb_init_set_error(info, error.message);
    }
}

/* A task that is still alone after a few batches will stay so, and is given help. */
static bool take_batch(scan_run *run, fw_batch *batch, fw_error *error)
{
    enum { BATCHES_BEFORE_HELP = 8 };
    size_t threads = run->bound->scan.threads;
    if (run->batch_count++ == BATCHES_BEFORE_HELP && run->task_count == 1 && threads > 1) {
        run->ahead = fw_read_ahead_start(run->stream, threads - 1, error);
        if (!run->ahead) {
            return false;
        }
    }
    return run->ahead ? fw_read_ahead_next(run->ahead, batch, &run->finished, error)
                      : run->stream->take(run->stream, batch, &run->finished, error);
}

/* Leaves the task with rows to give, unless the stream has finished. */
static bool refill(scan_run *run, scan_task *task, fw_error *error)
{
    fw_batch *batch = &task->batch;
    bool is_new = batch->rows.type != FW_STRUCT;
    if (is_new && !fw_batch_init(batch, &run->stream->schema, error)) {
        return false;
    }
    for (; task->next_row == batch->rows.length; is_new = false) {
        pthread_mutex_lock(&run->lock);
        run->task_count += is_new;
        bool ok = run->finished || take_batch(run, batch, error);
        bool finished = run->finished |= !ok;
        bool decoded = run->ahead != nullptr;
        pthread_mutex_unlock(&run->lock);
        if (finished) {
            task->next_row = batch->rows.length;
            return ok;
        }
        task->next_row = 0;
        if (!decoded && !run->stream->decode(run->stream, batch, error)) {
            return false;
        }
    }
    return true;
}

static bool write_chunk(const scan_run *run, scan_task *task, duckdb_data_chunk output,
                        fw_error *error)
{
    const fw_column *rows = &task->batch.rows;
    const fw_column positions = {.type = FW_INT64, .values = task->batch.positions};
    size_t count = FW_MIN(rows->length - task->next_row, duckdb_vector_size());
    for (size_t i = 0; i < run->column_count; i++) {
        size_t column = run->columns[i];
        if (!fw_duckdb_write(duckdb_data_chunk_get_vector(output, i), 0,
                             column < rows->child_count ? &rows->children[column] : &positions,
                             task->next_row, count, error)) {
            return false;
        }
    }
    duckdb_data_chunk_set_size(output, count);
    task->next_row += count;
    return true;
}

static void produce(duckdb_function_info info, duckdb_data_chunk output)
{
    scan_run *run = duckdb_function_get_init_data(info);
    scan_task *task = duckdb_function_get_local_init_data(info);
    fw_error error;
    if (!refill(run, task, &error) || !write_chunk(run, task, output, &error)) {
        fw_session_keep_failure(run->bound->scan.session, &error);
        duckdb_function_set_error(info, fw_duckdb_message(&error));
    }
}

duckdb_table_function fw_scan_function(const char *name, duckdb_table_function_bind_t bind)
{
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_table_function_set_name(function, name);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start_run);
    duckdb_table_function_set_local_init(function, start_task);
    duckdb_table_function_set_function(function, produce);
    duckdb_table_function_supports_projection_pushdown(function, true);
    return function;
}

bool fw_scan_register(duckdb_connection connection, duckdb_table_function function,
                      const char *name, fw_error *error)
{
    bool ok = duckdb_register_table_function(connection, function) == DuckDBSuccess;
    duckdb_destroy_table_function(&function);
    return ok || fw_fail(error, FW_BAD_USAGE, "DuckDB refused the table function %s", name);
}
