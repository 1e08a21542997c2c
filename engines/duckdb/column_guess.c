#include "engines/duckdb/column_guess.h"

#include "core/sql_text.h"

static void append_trimmed(fw_buffer *sql, fw_text name)
{
    fw_buffer_append_string(sql, "nullif(trim(");
    fw_sql_append_name(sql, FW_DIALECT_DUCKDB, name);
    fw_buffer_append_string(sql, "), '')");
}

static bool try_guess(fw_engine *engine, const char *source, fw_text name, fw_type_guess guess,
                      bool *fits, fw_error *error)
{
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "FROM (SELECT ");
    append_trimmed(&sql, name);
    fw_buffer_printf(&sql,
                     " AS text FROM %s) WHERE text IS NOT NULL AND "
                     "(try_cast(text AS %s) IS NULL OR NOT regexp_full_match(text, '%s')) LIMIT 1",
                     source, guess.type, guess.pattern);
    fw_column misfits;
    bool ok = fw_engine_fetch_built(engine, &sql, &misfits, error);
    *fits = misfits.length == 0;
    fw_column_free(&misfits);
    return ok;
}

bool fw_engine_append_guessed(fw_engine *engine, const char *source, const fw_column *column,
                              const fw_type_guess *guesses, fw_buffer *query, fw_error *error)
{
    fw_text name = fw_text_of(fw_column_name(column));
    bool fits = false;
    for (; column->type == FW_TEXT && guesses->type && !fits; guesses++) {
        if (!try_guess(engine, source, name, *guesses, &fits, error)) {
            return false;
        }
        if (fits) {
            append_trimmed(query, name);
            fw_buffer_printf(query, "::%s AS ", guesses->type);
        }
    }
    fw_sql_append_name(query, FW_DIALECT_DUCKDB, name);
    return true;
}
