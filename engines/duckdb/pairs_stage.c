/* Tables that are not Parquet are copied to it first, since the join reads each several times. */
#include "engines/duckdb/pairs_tables.h"
#include "engines/duckdb/table.h"

/* In these, `text` is the trimmed value. "007" is a code, and stays one. */
static const struct {
    const char *type;
    const char *test;
} guesses[] = {
    {"BIGINT", "try_cast(text AS BIGINT)::VARCHAR = text"},
    {"DOUBLE[]", "text LIKE '[%]' AND try_cast(text AS DOUBLE[]) IS NOT NULL"},
};

static void append_trimmed(fw_buffer *sql, const fw_column *column)
{
    fw_buffer_append_string(sql, "nullif(trim(");
    fw_pairs_append_name(sql, column);
    fw_buffer_append_string(sql, "), '')");
}

static bool append_converted(fw_engine *engine, const char *source, const fw_column *column,
                             fw_buffer *query, fw_error *error)
{
    for (size_t i = 0; column->type == FW_TEXT && i < FW_COUNT(guesses); i++) {
        fw_buffer sql = {0};
        fw_buffer_append_string(&sql, "SELECT 1 FROM (SELECT ");
        append_trimmed(&sql, column);
        fw_buffer_printf(&sql,
                         " AS text FROM %s) WHERE text IS NOT NULL AND (%s) IS NOT TRUE LIMIT 1",
                         source, guesses[i].test);
        fw_column exceptions;
        bool ok = fw_pairs_fetch(engine, &sql, &exceptions, error), fits = exceptions.length == 0;
        fw_column_free(&exceptions);
        if (!ok) {
            return false;
        }
        if (fits) {
            append_trimmed(query, column);
            fw_buffer_printf(query, "::%s AS ", guesses[i].type);
            break;
        }
    }
    fw_pairs_append_name(query, column);
    return true;
}

static bool write_copy(fw_engine *engine, const char *name, fw_stream *stream, const char *path,
                       fw_error *error)
{
    if (!fw_engine_attach_stream(engine, name, stream, error)) {
        return false;
    }
    fw_buffer sql = {0};
    fw_buffer_printf(&sql, "COPY (FROM %s()) TO ", name);
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, fw_text_of(path));
    fw_buffer_append_string(&sql, " (FORMAT parquet, ROW_GROUP_SIZE 32768)");
    return fw_pairs_execute(engine, &sql, error);
}

bool fw_pairs_stage(fw_engine *engine, fw_pair_table table, fw_stream *stream,
                    fw_pairs_input *input, fw_arena *arena, fw_error *error)
{
    const char *name = fw_pair_table_names[table];
    const char *path =
        fw_arena_printf(arena, error, "%s/%s.parquet", fw_engine_scratch_folder(engine), name);
    if (!path || !write_copy(engine, name, stream, path, error)) {
        return false;
    }
    fw_buffer source = {0}, query = {0};
    fw_buffer_append_string(&source, "read_parquet(");
    fw_duckdb_append_path(&source, path);
    fw_buffer_append_char(&source, ')');
    bool ok = true;
    for (size_t i = 0; ok && i < stream->schema.child_count; i++) {
        fw_buffer_append_string(&query, i ? ", " : "SELECT ");
        ok = append_converted(engine, fw_buffer_string(&source), &stream->schema.children[i],
                              &query, error);
    }
    fw_buffer_printf(&query, " FROM %s", fw_buffer_string(&source));
    ok = ok && fw_buffer_check(&source, error) && fw_buffer_check(&query, error);
    *input =
        (fw_pairs_input){.query = ok ? fw_arena_copy(arena, fw_buffer_text(&query), error) : NULL};
    fw_buffer_free(&source);
    fw_buffer_free(&query);
    return input->query != NULL;
}
