/* Copies of tables in the scratch folder: of those that are not Parquet, since the join reads each
 * several times, and of those that are too wide to read within the budget. */
#include "core/memory.h"
#include "engines/duckdb/column_guess.h"
#include "engines/duckdb/pairs_tables.h"
#include "engines/duckdb/table.h"

static const fw_type_guess guesses[] = {FW_GUESS_INTEGER, {"DOUBLE[]", "(?s)\\[.*\\]"}, {}};

static bool write_copy(fw_engine *engine, const char *name, fw_stream *stream, const char *path,
                       fw_error *error)
{
    if (!fw_engine_attach_stream(engine, name, stream, error)) {
        return false;
    }
    fw_buffer sql = {};
    fw_buffer_printf(&sql, "COPY (FROM %s()) TO ", name);
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, fw_text_of(path));
    fw_buffer_append_string(&sql, " (FORMAT parquet, ROW_GROUP_SIZE 32768)");
    return fw_engine_execute_built(engine, &sql, error);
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
    fw_buffer source = {}, query = {};
    fw_buffer_append_string(&source, "read_parquet(");
    fw_duckdb_append_path(&source, path);
    fw_buffer_append_char(&source, ')');
    bool ok = true;
    for (size_t i = 0; ok && i < stream->schema.child_count; i++) {
        fw_buffer_append_string(&query, i ? ", " : "SELECT ");
        ok = fw_engine_append_guessed(engine, fw_buffer_string(&source),
                                      &stream->schema.children[i], guesses, &query, error);
    }
    fw_buffer_printf(&query, " FROM %s", fw_buffer_string(&source));
    ok = ok && fw_buffer_check(&source, error) && fw_buffer_check(&query, error);
    *input = (fw_pairs_input){.query = ok ? fw_arena_copy(arena, fw_buffer_text(&query), error)
                                          : nullptr};
    fw_buffer_free(&source);
    fw_buffer_free(&query);
    return input->query != nullptr;
}

/* A key that is also a feature is listed twice. */
static bool repeats_a_key(const fw_column *read, size_t column)
{
    return fw_column_child(read, read->children[column].name) != &read->children[column];
}

static bool copy_columns(const fw_pairs_tables *tables, fw_pair_table table, fw_range columns,
                         const char *path, fw_error *error)
{
    const fw_column *read = &tables->recipe->reads[table];
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "COPY (SELECT ");
    for (size_t i = columns.start; i < columns.end; i++) {
        fw_pairs_append_name(&sql, &read->children[i]);
        if (repeats_a_key(read, i)) {
            fw_buffer_printf(&sql, " AS \"farrow unused %zu\"", i);
        }
        fw_buffer_append_string(&sql, ", ");
    }
    fw_buffer_append_string(&sql, "FROM ");
    fw_pairs_append_source(&sql, &tables->inputs[table], FW_NOT_FOUND);
    fw_buffer_append_string(&sql, ") TO ");
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, fw_text_of(path));
    fw_buffer_append_string(&sql,
                            " (FORMAT parquet, ROW_GROUP_SIZE 16384, COMPRESSION uncompressed, "
                            "DICTIONARY_SIZE_LIMIT 0)");
    return fw_engine_execute_built(tables->engine, &sql, error);
}

bool fw_pairs_tables_repage(fw_pairs_tables *tables, fw_pair_table table, uint64_t rows,
                            size_t memory, fw_error *error)
{
    enum { MOST_A_COLUMN = 2 << 20, BYTES_A_VALUE = 16 };
    size_t width = tables->recipe->reads[table].child_count;
    size_t step = FW_MAX(memory / FW_MIN(rows * BYTES_A_VALUE + 1, MOST_A_COLUMN), 1);
    if (width <= step) {
        return true;
    }
    fw_buffer query = {};
    bool ok = true;
    for (size_t first = 0; ok && first < width; first += step) {
        const char *path = fw_arena_printf(&tables->arena, error, "%s/%s-%zu.parquet",
                                           fw_engine_scratch_folder(tables->engine),
                                           fw_pair_table_names[table], first);
        ok = path && copy_columns(tables, table, (fw_range){first, FW_MIN(first + step, width)},
                                  path, error);
        fw_buffer_append_string(&query,
                                first ? " POSITIONAL JOIN read_parquet(" : "FROM read_parquet(");
        fw_duckdb_append_path(&query, ok ? path : "");
        fw_buffer_printf(&query, ", hive_partitioning = false) part%zu", first);
    }
    ok = ok && fw_buffer_check(&query, error);
    const char *text = ok ? fw_arena_copy(&tables->arena, fw_buffer_text(&query), error) : nullptr;
    tables->inputs[table] = (fw_pairs_input){.query = text};
    fw_buffer_free(&query);
    return text != nullptr;
}
