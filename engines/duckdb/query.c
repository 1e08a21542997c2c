/* A query's result as a stream. */
#include "core/memory.h"
#include "engines/duckdb/statement.h"
#include "engines/duckdb/vector.h"

#include <inttypes.h>

/* A batch ends with the chunk that takes it past either. */
enum { BATCH_ROWS = 8192, BATCH_BYTES = 1 << 20 };

typedef struct {
    fw_stream stream;
    fw_engine *engine;
    duckdb_result result;
    uint64_t rows_taken;
    bool finished;
} query_stream;

/* An interrupted or failed query ends as a finished one does, but for the result's error. */
static bool append_chunk(query_stream *self, fw_column *rows, fw_error *error)
{
    duckdb_data_chunk chunk = duckdb_fetch_chunk(self->result);
    if (!chunk) {
        self->finished = true;
        const char *problem = duckdb_result_error(&self->result);
        return !problem || fw_statement_fail_fetch(self->engine, problem, error);
    }
    size_t count = duckdb_data_chunk_get_size(chunk);
    bool ok = true;
    for (size_t i = 0; ok && i < rows->child_count; i++) {
        ok = fw_duckdb_read(&rows->children[i], duckdb_data_chunk_get_vector(chunk, i), count,
                            false, error);
    }
    rows->length += count;
    duckdb_destroy_data_chunk(&chunk);
    return ok && fw_statement_report(self->engine, error);
}

/* Copying a chunk costs little beside making it, so it is done here, while it is in the cache. */
static bool take_rows(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    query_stream *self = (query_stream *)stream;
    fw_column *rows = &batch->rows;
    fw_column_clear(rows);
    while (!self->finished && rows->length < BATCH_ROWS && fw_column_bytes(rows) < BATCH_BYTES) {
        if (!append_chunk(self, rows, error)) {
            return false;
        }
    }
    *finished = rows->length == 0;
    uint64_t *positions =
        fw_buffer_scratch(&batch->positions, rows->length * sizeof *positions, error);
    for (size_t i = 0; positions && i < rows->length; i++) {
        positions[i] = self->rows_taken++;
    }
    return positions != nullptr;
}

static bool decode_nothing(fw_stream *, fw_batch *, fw_error *) { return true; }

static void locate_row(const fw_stream *, uint64_t position, fw_buffer *place)
{
    fw_buffer_printf(place, "row %" PRIu64, position + 1);
}

static void destroy_query(fw_stream *stream)
{
    duckdb_destroy_result(&((query_stream *)stream)->result);
    fw_column_free(&stream->schema);
    free(stream);
}

static bool read_schema(duckdb_result *result, fw_column *schema, fw_error *error)
{
    bool ok = fw_column_init(schema, FW_STRUCT, nullptr, error);
    for (size_t i = 0; ok && i < duckdb_column_count(result); i++) {
        fw_column *column =
            fw_column_add_child(schema, FW_NULL, duckdb_column_name(result, i), error);
        duckdb_logical_type type = duckdb_column_logical_type(result, i);
        ok = column && fw_duckdb_shape(column, type, error);
        duckdb_destroy_logical_type(&type);
    }
    return ok;
}

fw_stream *fw_statement_rows(fw_engine *engine, duckdb_result *result, fw_error *error)
{
    query_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        duckdb_destroy_result(result);
        return nullptr;
    }
    *self = (query_stream){
        .stream = {.take = take_rows,
                   .decode = decode_nothing,
                   .locate = locate_row,
                   .destroy = destroy_query},
        .engine = engine,
        .result = *result,
    };
    *result = (duckdb_result){};
    if (!read_schema(&self->result, &self->stream.schema, error)) {
        destroy_query(&self->stream);
        return nullptr;
    }
    return &self->stream;
}

fw_stream *fw_engine_query(fw_engine *engine, const char *sql, fw_error *error)
{
    duckdb_result result;
    if (!fw_statement_run(engine, sql, true, &result, error)) {
        duckdb_destroy_result(&result);
        return nullptr;
    }
    return fw_statement_rows(engine, &result, error);
}

bool fw_engine_fetch(fw_engine *engine, const char *sql, fw_column *rows, fw_error *error)
{
    *rows = (fw_column){};
    query_stream *self = (query_stream *)fw_engine_query(engine, sql, error);
    bool ok = self && fw_column_init_like(rows, &self->stream.schema, error);
    while (ok && !self->finished) {
        ok = append_chunk(self, rows, error);
    }
    fw_stream_destroy((fw_stream *)self);
    return ok;
}

fw_stream *fw_engine_query_built(fw_engine *engine, fw_buffer *sql, fw_error *error)
{
    const char *text = fw_buffer_string(sql);
    fw_stream *rows = fw_buffer_check(sql, error) ? fw_engine_query(engine, text, error) : nullptr;
    fw_buffer_free(sql);
    return rows;
}

bool fw_engine_fetch_built(fw_engine *engine, fw_buffer *sql, fw_column *rows, fw_error *error)
{
    *rows = (fw_column){};
    const char *text = fw_buffer_string(sql);
    bool ok = fw_buffer_check(sql, error) && fw_engine_fetch(engine, text, rows, error);
    fw_buffer_free(sql);
    return ok;
}
