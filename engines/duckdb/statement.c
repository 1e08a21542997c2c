/* Statements run a task at a time on the caller's thread, beside DuckDB's own, so that the monitor
 * is heard between tasks with no thread to watch it. */
#include "engines/duckdb/statement.h"

#include "core/memory.h"

#include <time.h>

bool fw_statement_report(fw_engine *engine, fw_error *error)
{
    double percentage = duckdb_query_progress(engine->connection).percentage;
    return fw_monitor_report(fw_session_monitor(engine->session), "running",
                             percentage > 0 ? percentage / 100 : -1, error);
}

bool fw_statement_fail(fw_engine *engine, const char *message, fw_error *error)
{
    /* In the order in which one may wrap another. */
    static const struct {
        const char *prefix;
        fw_status status;
    } kinds[] = {
        {"Invalid Input Error: ", FW_BAD_INPUT},
        {"Attempting to execute an unsuccessful or closed pending query result\nError: ",
         FW_BAD_INPUT},
        {"Invalid Input Error: ", FW_BAD_INPUT},
        {"Binder Error: ", FW_BAD_INPUT},
        {"IO Error: ", FW_IO_ERROR},
        {"Out of Memory Error: ", FW_NO_MEMORY},
    };
    if (!fw_statement_report(engine, error)) {
        return false;
    }
    fw_text text = fw_text_of(message ? message : "DuckDB failed, and gave no reason");
    const char *echo = strstr(text.data, "\nLINE ");
    text.size = echo ? (size_t)(echo - text.data) : text.size;
    fw_status status = FW_BAD_INPUT;
    for (size_t i = 0; i < FW_COUNT(kinds); i++) {
        if (fw_text_starts_with(text, kinds[i].prefix)) {
            size_t skipped = strlen(kinds[i].prefix);
            text = (fw_text){text.data + skipped, text.size - skipped};
            status = kinds[i].status;
        }
    }
    text = fw_text_trim(text);
    return fw_fail(error, status, "%s%.*s", status == FW_NO_MEMORY ? "out of memory: " : "",
                   (int)FW_MIN(text.size, sizeof error->message), text.data);
}

/* When another thread fails between two fetches, DuckDB 1.5 reports only that it was interrupted.
 * The session has the cause if it was ours. If it was DuckDB's, running the query again finds it.
 */
bool fw_statement_fail_fetch(fw_engine *engine, const char *message, fw_error *error)
{
    if (!message || !strstr(message, "INTERRUPT Error")) {
        return fw_statement_fail(engine, message, error);
    }
    if (!fw_statement_report(engine, error) || fw_session_take_failure(engine->session, error)) {
        return false;
    }
    const char *sql = fw_buffer_string(&engine->rehearsal);
    if (fw_engine_execute(engine, sql, error) || fw_session_take_failure(engine->session, error)) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the query failed, and DuckDB lost the reason; --threads 1 will show it");
    }
    return false;
}

static bool run_tasks(fw_engine *engine, duckdb_pending_result pending, fw_error *error)
{
    enum { FIRST_PAUSE = 20000, LONGEST_PAUSE = 1000000 }; /* nanoseconds */
    for (long pause = FIRST_PAUSE;;) {
        duckdb_pending_state state = duckdb_pending_execute_task(pending);
        if (state == DUCKDB_PENDING_ERROR) {
            return fw_statement_fail(engine, duckdb_pending_error(pending), error);
        }
        if (state == DUCKDB_PENDING_RESULT_READY) {
            return true;
        }
        if (!fw_statement_report(engine, error)) {
            duckdb_interrupt(engine->connection);
            return false;
        }
        if (state == DUCKDB_PENDING_NO_TASKS_AVAILABLE) {
            nanosleep(&(struct timespec){.tv_nsec = pause}, nullptr);
            pause = FW_MIN(pause + pause / 4, LONGEST_PAUSE);
        } else {
            pause = FIRST_PAUSE;
        }
    }
}

static bool run_prepared(fw_engine *engine, duckdb_prepared_statement statement, bool streaming,
                         duckdb_result *result, fw_error *error)
{
    *result = (duckdb_result){};
    duckdb_pending_result pending = nullptr;
    duckdb_state state = streaming ? fw_duckdb_start_streaming(statement, &pending)
                                   : duckdb_pending_prepared(statement, &pending);
    bool ok = (state == DuckDBSuccess ||
               fw_statement_fail(engine, duckdb_pending_error(pending), error)) &&
              run_tasks(engine, pending, error) &&
              (duckdb_execute_pending(pending, result) == DuckDBSuccess ||
               (streaming ? fw_statement_fail_fetch
                          : fw_statement_fail)(engine, duckdb_result_error(result), error));
    duckdb_destroy_pending(&pending);
    return ok;
}

bool fw_statement_run(fw_engine *engine, const char *sql, bool streaming, duckdb_result *result,
                      fw_error *error)
{
    *result = (duckdb_result){};
    duckdb_extracted_statements statements = nullptr;
    size_t count = duckdb_extract_statements(engine->connection, sql, &statements);
    const char *problem = count ? nullptr : duckdb_extract_statements_error(statements);
    fw_error earlier;
    fw_session_take_failure(engine->session, &earlier);
    if (streaming) {
        fw_buffer_clear(&engine->rehearsal);
        fw_buffer_append_string(&engine->rehearsal, count == 1 ? "EXPLAIN ANALYZE " : "");
        fw_buffer_append_string(&engine->rehearsal, count == 1 ? sql : "");
    }
    bool ok = !problem || fw_statement_fail(engine, problem, error);
    for (size_t i = 0; ok && i < count; i++) {
        duckdb_destroy_result(result);
        duckdb_prepared_statement statement = nullptr;
        ok = (duckdb_prepare_extracted_statement(engine->connection, statements, i, &statement) ==
                  DuckDBSuccess ||
              fw_statement_fail(engine, duckdb_prepare_error(statement), error)) &&
             run_prepared(engine, statement, streaming && i + 1 == count, result, error);
        duckdb_destroy_prepare(&statement);
    }
    duckdb_destroy_extracted(&statements);
    return ok;
}

bool fw_statement_parses(fw_engine *engine, const char *sql)
{
    duckdb_extracted_statements statements = nullptr;
    size_t count = duckdb_extract_statements(engine->connection, sql, &statements);
    duckdb_destroy_extracted(&statements);
    return count > 0;
}

bool fw_engine_execute(fw_engine *engine, const char *sql, fw_error *error)
{
    duckdb_result result;
    bool ok = fw_statement_run(engine, sql, false, &result, error);
    duckdb_destroy_result(&result);
    return ok;
}

bool fw_engine_execute_built(fw_engine *engine, fw_buffer *sql, fw_error *error)
{
    const char *text = fw_buffer_string(sql);
    bool ok = fw_buffer_check(sql, error) && fw_engine_execute(engine, text, error);
    fw_buffer_free(sql);
    return ok;
}
