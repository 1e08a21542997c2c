#include "engines/duckdb/table_import.h"

#include "core/sql_text.h"
#include "engines/duckdb/input.h"

#include <stdio.h>

/* Casts alone are too lenient: they round 1.5, and drop the zeros of 007 or a date's time. */
static const struct {
    const char *type;
    const char *pattern;
} guesses[] = {
    {"BIGINT", "[-+]?(0|[1-9]\\d*)"},
    {"DOUBLE", "[-+]?((0|[1-9]\\d{0,14})(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?"},
    {"BOOLEAN", "(?i)true|false"},
    {"DATE", "\\d{4}-\\d\\d-\\d\\d"},
    {"TIMESTAMPTZ", "\\d{4}-\\d\\d-\\d\\d([T ].*)?"},
};

static bool append_column(fw_engine *engine, const char *table, size_t number, fw_buffer *query,
                          fw_error *error)
{
    fw_buffer sql = {0};
    bool ok = true;
    size_t guess = 0;
    for (bool fits = false; ok && !fits && guess < FW_COUNT(guesses); guess += !fits) {
        fw_buffer_clear(&sql);
        fw_buffer_printf(&sql,
                         "FROM (SELECT nullif(trim(#%zu), '') AS text FROM %s) "
                         "WHERE NOT regexp_full_match(text, '%s') "
                         "OR text IS NOT NULL AND try_cast(text AS %s) IS NULL LIMIT 1",
                         number, table, guesses[guess].pattern, guesses[guess].type);
        const char *text = fw_buffer_string(&sql);
        fw_column misfits = {0};
        ok = fw_buffer_check(&sql, error) && fw_engine_fetch(engine, text, &misfits, error);
        fits = misfits.length == 0;
        fw_column_free(&misfits);
    }
    fw_buffer_free(&sql);
    if (guess < FW_COUNT(guesses)) {
        fw_buffer_printf(query, "nullif(trim(#%zu), '')::%s", number, guesses[guess].type);
    } else {
        fw_buffer_printf(query, "#%zu", number);
    }
    return ok;
}

static bool copy_rows(fw_engine *engine, const char *table, fw_stream *rows, fw_error *error)
{
    fw_buffer sql = {0};
    fw_buffer_printf(&sql, "CREATE TABLE %s AS FROM %s()", table, table);
    const char *text = fw_buffer_string(&sql);
    bool ok = fw_buffer_check(&sql, error) && fw_engine_attach_stream(engine, table, rows, error) &&
              fw_engine_execute(engine, text, error);
    fw_buffer_free(&sql);
    return ok;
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
        ok = append_column(engine, table, i + 1, query, error);
        fw_buffer_append_string(query, " AS ");
        fw_sql_append_name(query, FW_DIALECT_DUCKDB, fw_text_of(rows->schema.children[i].name));
    }
    fw_buffer_printf(query, " FROM %s", table);
    fw_stream_destroy(rows);
    return ok;
}
