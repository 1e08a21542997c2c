/* Runs a user's SQL script, a statement at a time. */
#include "engines/duckdb/result_text.h"
#include "engines/duckdb/sql_scanner.h"
#include "engines/duckdb/statement.h"
#include "loaders/lines.h"

static bool is_word(fw_text token, const char *word)
{
    return fw_text_equal_folded(token, fw_text_of(word));
}

static bool names_our_aggregate(fw_text token)
{
    if (token.size > 2 && token.data[0] == '"') {
        token = (fw_text){token.data + 1, token.size - 2};
    }
    if (token.size < sizeof "farrow" || !is_word((fw_text){token.data, 6}, "farrow")) {
        return false;
    }
    fw_function_cursor cursor = {};
    for (const fw_function *row; (row = fw_function_next(&cursor));) {
        if (row->aggregate && row->sql_name && is_word(token, row->sql_name)) {
            return true;
        }
    }
    return false;
}

/* Reads on from just inside a parenthesis to just past its end. */
static bool has_order_within(fw_text *rest)
{
    bool ordered = false;
    fw_text token;
    for (size_t depth = 1; depth && (token = fw_sql_next_token(rest)).size;) {
        depth += (size_t)(fw_text_is(token, "(") - fw_text_is(token, ")"));
        ordered |= depth == 1 && is_word(token, "order");
    }
    return ordered;
}

/* `rest` follows the function's name. */
static bool is_ordered_call(fw_text rest)
{
    if (!fw_text_is(fw_sql_next_token(&rest), "(")) {
        return false;
    }
    bool ordered = has_order_within(&rest);
    fw_text next = fw_sql_next_token(&rest);
    if (is_word(next, "filter") && fw_text_is(fw_sql_next_token(&rest), "(")) {
        has_order_within(&rest);
        next = fw_sql_next_token(&rest);
    }
    return ordered || is_word(next, "over") || is_word(next, "within");
}

static bool fail_at(const char *name, fw_text script, const char *place, fw_error *error)
{
    size_t line = 1;
    for (const char *at = script.data; at < place; at++) {
        line += *at == '\n';
    }
    return fw_fail_within(error, "%s:%zu", name, line);
}

/* Before any statement runs, so that the refusal wastes no work. */
static bool check_script(const char *name, fw_text script, fw_error *error)
{
    const char *nul = memchr(script.data, '\0', script.size);
    if (nul) {
        fw_error_set(error, FW_BAD_INPUT, "the script holds a NUL byte; save it as UTF-8");
        return fail_at(name, script, nul, error);
    }
    fw_text rest = script;
    for (fw_text token;
         fw_duckdb_breaks_ordered_aggregates() && (token = fw_sql_next_token(&rest)).size;) {
        if (names_our_aggregate(token) && is_ordered_call(rest)) {
            fw_error_set(error, FW_BAD_INPUT, "%.*s: " FW_ORDERED_AGGREGATE_MESSAGE,
                         FW_SHOW(token));
            return fail_at(name, script, token.data, error);
        }
    }
    return true;
}

static bool is_query(fw_text statement)
{
    static const char *const openings[] = {"select",   "from",      "with", "values", "table",  "(",
                                           "describe", "summarize", "show", "pivot",  "unpivot"};
    fw_text first = fw_sql_next_token(&statement);
    for (size_t i = 0; i < FW_COUNT(openings); i++) {
        if (is_word(first, openings[i])) {
            return true;
        }
    }
    return false;
}

/* DuckDB spells each value, of whatever type, if the query will go inside another. If not, for it
 * is wrong or is really an INSERT, it runs as it stands. */
static bool run_as_text(fw_engine *engine, fw_text statement, duckdb_result *result,
                        fw_error *error)
{
    fw_buffer sql = {};
    fw_buffer_append_string(&sql, "SELECT COLUMNS(*)::VARCHAR FROM (");
    size_t start = sql.size;
    fw_buffer_append_text(&sql, statement);
    fw_buffer_append_char(&sql, ')');
    const char *wrapped = fw_buffer_string(&sql);
    bool ok = fw_buffer_check(&sql, error);
    if (ok && is_query(statement) && fw_statement_parses(engine, wrapped)) {
        ok = fw_statement_run(engine, wrapped, true, result, error);
    } else if (ok) {
        sql.data[sql.size - 1] = '\0';
        ok = fw_statement_run(engine, sql.data + start, false, result, error);
    }
    fw_buffer_free(&sql);
    return ok;
}

static bool run_statement(fw_engine *engine, fw_text statement, int output, fw_error *error)
{
    duckdb_result result = {};
    bool ok = run_as_text(engine, statement, &result, error);
    if (ok && duckdb_result_return_type(result) == DUCKDB_RESULT_TYPE_QUERY_RESULT) {
        fw_result_style style =
            duckdb_result_statement_type(result) == DUCKDB_STATEMENT_TYPE_EXPLAIN ? FW_RESULT_PLAN
            : is_query(statement)                                                 ? FW_RESULT_TABLE
                                  : FW_RESULT_TABLE_IF_ANY;
        fw_stream *rows = fw_statement_rows(engine, &result, error);
        ok = rows && fw_write_result(rows, style, output, error);
        fw_stream_destroy(rows);
    }
    duckdb_destroy_result(&result);
    return ok;
}

bool fw_engine_run_script(fw_engine *engine, const char *name, fw_text script, int output,
                          fw_error *error)
{
    script = fw_without_byte_order_mark(script);
    if (script.size == 0 || !check_script(name, script, error)) {
        return script.size == 0;
    }
    for (fw_text rest = script, statement; fw_sql_next_statement(&rest, &statement);) {
        if (!run_statement(engine, statement, output, error)) {
            return fail_at(name, script, statement.data, error);
        }
    }
    return true;
}

bool fw_engine_check_script(fw_engine *engine, const char *name, fw_text script, fw_error *error)
{
    script = fw_without_byte_order_mark(script);
    fw_buffer sql = {};
    bool ok = script.size == 0 || check_script(name, script, error);
    for (fw_text rest = script, statement; ok && fw_sql_next_statement(&rest, &statement);) {
        fw_buffer_clear(&sql);
        fw_buffer_append_text(&sql, statement);
        const char *text = fw_buffer_string(&sql);
        ok = fw_buffer_check(&sql, error);
        if (ok && !fw_statement_parses(engine, text)) {
            fw_error_set(error, FW_BAD_INPUT, "this statement is not valid SQL");
            ok = fail_at(name, script, statement.data, error);
        }
    }
    fw_buffer_free(&sql);
    return ok;
}
