#include "engines/duckdb/pairs_tables.h"

#include "core/column_compare.h"
#include "core/memory.h"
#include "engines/duckdb/table.h"
#include "loaders/paths.h"
#include "storefuncs/folder.h"

void fw_pairs_tables_free(fw_pairs_tables *tables)
{
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_column_free(&tables->schemas[table]);
    }
    fw_arena_free(&tables->arena);
    fw_buffer_free(&tables->files);
}

bool fw_pairs_find_files(const char *path, fw_buffer *files, fw_pairs_input *input, fw_arena *arena,
                         fw_error *error)
{
    bool ok = fw_expand_path(path, files, arena, error);
    *input = (fw_pairs_input){FW_ITEMS(const char *, *files), FW_ITEM_COUNT(const char *, *files),
                              nullptr};
    return ok && (input->file_count > 0 || fw_fail(error, FW_BAD_INPUT, "%s holds no files", path));
}

/* ---- Pairs that are stored by cell ---- */

/* The rest of the folder's name that starts with `prefix`, in a file's path; or empty. */
static fw_text folder_value(const char *path, const char *prefix)
{
    fw_text rest = fw_text_of(path), name, value = FW_TEXT_LITERAL("");
    while (fw_text_next_item(&rest, '/', &name)) {
        if (fw_text_starts_with(name, prefix)) {
            value = (fw_text){name.data + strlen(prefix), name.size - strlen(prefix)};
        }
    }
    return value;
}

static size_t cell_of_file(const char *path)
{
    int64_t cell;
    return fw_parse_integer(folder_value(path, "cell="), &cell) ? (size_t)cell : FW_NOT_FOUND;
}

/* The grid that every file is in a cell of, or {0}. */
static fw_pair_grid stored_grid(const fw_pairs_input *pairs)
{
    fw_pair_grid grid = {};
    for (size_t i = 0; i < pairs->file_count; i++) {
        fw_error not_a_grid;
        fw_text spelling = folder_value(pairs->files[i], "grid=");
        if (!fw_text_equal(spelling, folder_value(pairs->files[0], "grid=")) ||
            !fw_pair_grid_parse(spelling, &grid, &not_a_grid) ||
            cell_of_file(pairs->files[i]) >= fw_pair_grid_cells(grid)) {
            return (fw_pair_grid){};
        }
    }
    return grid;
}

/* ---- Queries ---- */

void fw_pairs_append_source(fw_buffer *sql, const fw_pairs_input *input, size_t cell)
{
    if (input->file_count == 0) {
        fw_buffer_printf(sql, "(%s)", input->query);
        return;
    }
    size_t listed = 0;
    fw_buffer_append_string(sql, "(FROM read_parquet([");
    for (size_t i = 0; i < input->file_count; i++) {
        if (cell == FW_NOT_FOUND || cell_of_file(input->files[i]) == cell) {
            fw_buffer_append_string(sql, listed++ ? ", " : "");
            fw_duckdb_append_path(sql, input->files[i]);
        }
    }
    if (listed == 0) {
        fw_duckdb_append_path(sql, input->files[0]);
    }
    fw_buffer_printf(sql, "], union_by_name = true)%s)", listed ? "" : " LIMIT 0");
}

static void append_key(fw_buffer *sql, const fw_column *key)
{
    fw_pairs_append_name(sql, key);
    fw_buffer_append_string(sql, key->type == FW_TEXT ? "::VARCHAR" : "::BIGINT");
}

/* What the recipe reads, as c0, c1, ... */
static void append_read(fw_buffer *sql, const fw_pairs_tables *tables, fw_pair_table table,
                        size_t cell)
{
    const fw_column *read = &tables->recipe->reads[table];
    for (size_t i = 0; i < read->child_count; i++) {
        fw_buffer_append_string(sql, i ? ", " : "(SELECT ");
        (i < fw_key_count(table) ? append_key : fw_pairs_append_name)(sql, &read->children[i]);
        fw_buffer_printf(sql, " AS c%zu", i);
    }
    fw_buffer_append_string(sql, " FROM ");
    fw_pairs_append_source(sql, &tables->inputs[table], cell);
    fw_buffer_append_char(sql, ')');
}

/* The files of one cell could lack a type that those of another have. */
static bool check_types(const fw_column *found, const fw_column *expected, fw_error *error)
{
    for (size_t i = 0; i < expected->child_count; i++) {
        if (!fw_column_same_type(&found->children[i], &expected->children[i])) {
            return fw_fail(error, FW_BAD_INPUT, "the files do not agree on the type of \"%s\"",
                           expected->children[i].name);
        }
    }
    return true;
}

fw_stream *fw_pairs_tables_open(void *tables, fw_pair_table table, size_t cell, fw_error *error)
{
    const fw_pairs_tables *self = tables;
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "FROM ");
    append_read(&sql, self, table, cell);
    fw_buffer_append_string(&sql, " t0");
    for (fw_pair_table side = FW_VIEWERS; self->plan == FW_PLAN_JOIN && side < FW_PAIR_TABLES;
         side++) {
        fw_buffer_append_string(&sql, " LEFT JOIN ");
        append_read(&sql, self, side, FW_NOT_FOUND);
        fw_buffer_printf(&sql, " t%u ON t0.c%u = t%u.c0", side, side - FW_VIEWERS, side);
    }
    fw_stream *stream = fw_engine_query_built(self->engine, &sql, error);
    if (stream && !check_types(&stream->schema, &self->recipe->reads[table], error)) {
        fw_stream_destroy(stream);
        return nullptr;
    }
    return stream;
}

bool fw_pairs_tables_describe(fw_pairs_tables *tables, fw_error *error)
{
    for (fw_pair_table table = 0; table < FW_PAIR_TABLES; table++) {
        fw_buffer sql = {};
        fw_buffer_append_string(&sql, "FROM ");
        fw_pairs_append_source(&sql, &tables->inputs[table], FW_NOT_FOUND);
        fw_buffer_append_string(&sql, " LIMIT 0");
        if (!fw_engine_fetch_built(tables->engine, &sql, &tables->schemas[table], error)) {
            return fw_fail_within(error, "%s", fw_pair_table_names[table]);
        }
    }
    return true;
}

bool fw_pairs_tables_check_keys(const fw_pairs_tables *tables, fw_error *error)
{
    bool ok = true;
    for (fw_pair_table table = FW_VIEWERS; ok && table < FW_PAIR_TABLES; table++) {
        fw_buffer sql = {};
        fw_buffer_append_string(&sql, "SELECT c0 FROM ");
        append_read(&sql, tables, table, FW_NOT_FOUND);
        fw_buffer_append_string(&sql, " GROUP BY c0 HAVING count(c0) > 1 ORDER BY c0 LIMIT 1");
        fw_column repeated;
        ok = fw_engine_fetch_built(tables->engine, &sql, &repeated, error) &&
             (repeated.length == 0 ||
              fw_fail_repeated_key(fw_pair_table_names[table], repeated.children, 0, error));
        fw_column_free(&repeated);
    }
    return ok;
}

/* ---- Sizes ---- */

static bool count_rows(const fw_pairs_tables *tables, fw_pair_table table, uint64_t *count,
                       fw_error *error)
{
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "SELECT count(*) FROM ");
    fw_pairs_append_source(&sql, &tables->inputs[table], FW_NOT_FOUND);
    fw_column rows;
    bool ok = fw_engine_fetch_built(tables->engine, &sql, &rows, error);
    *count = ok ? (uint64_t)fw_column_integer(rows.children, 0) : 0;
    fw_column_free(&rows);
    return ok;
}

static bool is_variable(const fw_column *column) { return fw_type_width(column->type) == 0; }

/* Reads the key and the columns of strings and lists: some rows, or all. */
static fw_stream *open_variable_columns(const fw_pairs_tables *tables, fw_pair_table table,
                                        bool is_sample, fw_error *error)
{
    const fw_column *read = &tables->recipe->reads[table];
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "SELECT c0");
    for (size_t i = 1; i < read->child_count; i++) {
        if (is_variable(&read->children[i])) {
            fw_buffer_printf(&sql, ", c%zu", i);
        }
    }
    fw_buffer_append_string(&sql, " FROM ");
    append_read(&sql, tables, table, FW_NOT_FOUND);
    fw_buffer_append_string(&sql, is_sample ? " LIMIT 2048" : "");
    return fw_engine_query_built(tables->engine, &sql, error);
}

static bool measure_variable_columns(const fw_pairs_tables *tables, fw_pair_table table,
                                     bool is_sample, fw_pair_sizes *sizes, fw_error *error)
{
    fw_stream *stream = open_variable_columns(tables, table, is_sample, error);
    fw_batch batch = {};
    size_t rows = 0, key_bytes = 0, all_bytes = 0;
    bool finished = false, ok = stream && fw_batch_init(&batch, &stream->schema, error);
    while (ok && (ok = stream->take(stream, &batch, &finished, error)) && !finished) {
        ok = stream->decode(stream, &batch, error);
        rows += batch.rows.length;
        key_bytes += fw_column_bytes(batch.rows.children);
        all_bytes += fw_column_bytes(&batch.rows);
    }
    double scale = (double)sizes->rows[table] / (double)FW_MAX(rows, 1);
    bool has_text_key = is_variable(tables->recipe->reads[table].children);
    sizes->key_bytes[table] = has_text_key ? scale * (double)key_bytes : 0;
    sizes->variable_bytes[table] = scale * (double)(all_bytes - key_bytes);
    fw_batch_free(&batch);
    fw_stream_destroy(stream);
    return ok;
}

static bool measure_table(const fw_pairs_tables *tables, fw_pair_table table, size_t memory,
                          fw_pair_sizes *sizes, fw_error *error)
{
    enum { SAFETY = 16 }; /* how far the first rows may understate the rest */
    const fw_column *read = &tables->recipe->reads[table];
    bool has_variable = false;
    for (size_t i = 0; table != FW_PAIRS && i < read->child_count; i++) {
        has_variable |= is_variable(&read->children[i]);
    }
    if (!count_rows(tables, table, &sizes->rows[table], error) ||
        (has_variable && !measure_variable_columns(tables, table, true, sizes, error))) {
        return false;
    }
    return SAFETY * (sizes->key_bytes[table] + sizes->variable_bytes[table]) <= (double)memory ||
           measure_variable_columns(tables, table, false, sizes, error);
}

/* Integer keys that have to be compared as text no longer hash to the cells that they are in. */
static bool keys_keep_their_types(const fw_pairs_tables *tables)
{
    for (size_t i = 0; i < fw_key_count(FW_PAIRS); i++) {
        const fw_column *key = &tables->recipe->reads[FW_PAIRS].children[i];
        if (key->type == FW_TEXT && fw_column_child(tables->schemas, key->name)->type != FW_TEXT) {
            return false;
        }
    }
    return true;
}

bool fw_pairs_tables_measure(const fw_pairs_tables *tables, size_t memory, fw_pair_sizes *sizes,
                             fw_error *error)
{
    *sizes = (fw_pair_sizes){};
    if (keys_keep_their_types(tables)) {
        sizes->cells = stored_grid(&tables->inputs[FW_PAIRS]);
    }
    for (fw_pair_table table = 0; table < FW_PAIR_TABLES; table++) {
        if (!measure_table(tables, table, memory, sizes, error)) {
            return fw_fail_within(error, "%s", fw_pair_table_names[table]);
        }
    }
    return true;
}

/* ---- Keeping cells ---- */

static bool write_cells(const fw_pairs_tables *tables, fw_pair_grid grid, const char *folder,
                        fw_error *error)
{
    const fw_column *keys = tables->recipe->reads[FW_PAIRS].children;
    fw_buffer sql = {};
    bool has_cells = stored_grid(&tables->inputs[FW_PAIRS]).viewer_slices > 0;
    if (!has_cells &&
        (fw_column_child(tables->schemas, "grid") || fw_column_child(tables->schemas, "cell"))) {
        return fw_fail(error, FW_BAD_INPUT, "to keep cells, rename the pairs' column grid or cell");
    }
    fw_buffer_printf(&sql, "COPY (SELECT *%s, '%zux%zu' AS grid, farrow_pair_cell('%zux%zu', ",
                     has_cells ? " EXCLUDE (grid, cell)" : "", grid.viewer_slices,
                     grid.entity_slices, grid.viewer_slices, grid.entity_slices);
    append_key(&sql, &keys[0]);
    fw_buffer_append_string(&sql, ", ");
    append_key(&sql, &keys[1]);
    fw_buffer_append_string(&sql, ") AS cell FROM ");
    fw_pairs_append_source(&sql, &tables->inputs[FW_PAIRS], FW_NOT_FOUND);
    fw_buffer_append_string(&sql, ") TO ");
    fw_sql_append_literal(&sql, FW_DIALECT_DUCKDB, fw_text_of(folder));
    fw_buffer_append_string(&sql,
                            " (FORMAT parquet, PARTITION_BY (grid, cell), OVERWRITE_OR_IGNORE)");
    return fw_engine_execute_built(tables->engine, &sql, error);
}

bool fw_pairs_tables_keep_cells(fw_pairs_tables *tables, fw_pair_grid grid, const char *folder,
                                fw_error *error)
{
    fw_folder cells = {};
    bool ok = fw_folder_open(&cells, folder, error) &&
              write_cells(tables, grid, cells.temporary, error) &&
              fw_folder_commit(&cells, error) &&
              fw_pairs_find_files(folder, &tables->files, &tables->inputs[FW_PAIRS], &tables->arena,
                                  error);
    fw_folder_close(&cells);
    return ok;
}
