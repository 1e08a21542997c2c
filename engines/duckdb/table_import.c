#include "engines/duckdb/table_import.h"

#include "engines/duckdb/column_guess.h"
#include "engines/duckdb/input.h"

#include <stdio.h>

static const fw_type_guess guesses[] = {
    FW_GUESS_INTEGER,
    {"DOUBLE", "[-+]?((0|[1-9]\\d{0,14})(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?"},
    {"BOOLEAN", "(?i)true|false"},
    {"DATE", "\\d{4}-\\d\\d-\\d\\d"},
    {"TIMESTAMPTZ", "\\d{4}-\\d\\d-\\d\\d([T ].*)?"},
    {},
};

static bool copy_rows(fw_engine *engine, const char *table, fw_stream *rows, fw_error *error)
{
    if (!fw_engine_attach_stream(engine, table, rows, error)) {
        return false;
    }
    fw_buffer sql = {};
    fw_buffer_printf(&sql, "CREATE TABLE %s AS FROM %s()", table, table);
    return fw_engine_execute_built(engine, &sql, error);
}

bool fw_engine_import_table(fw_engine *engine, size_t number, const char *path,
                            const char *delimiter, fw_buffer *query, fw_error *error)
{
    char table[2 * FW_NUMBER_SIZE];
    snprintf(table, sizeof table, "farrow_import_%zu", number);
    fw_input_settings settings = {.header = FW_HEADER_YES, .delimiter = delimiter};
    fw_stream *rows = fw_input_open_stream((char *const *)&path, 1, &settings, error);
    bool ok = rows && copy_rows(engine, table, rows, error);
    for (size_t i = 0; ok && i < rows->schema.child_count; i++) {
        fw_buffer_append_string(query, i ? ", " : "SELECT ");
        ok = fw_engine_append_guessed(engine, table, &rows->schema.children[i], guesses, query,
                                      error);
    }
    fw_buffer_printf(query, " FROM %s", table);
    fw_stream_destroy(rows);
    return ok;
}
