/* The inside of an engine, and running one statement on it. */
#pragma once

#include "engines/duckdb/api.h"
#include "engines/duckdb/engine.h"
#include "storefuncs/folder.h"

struct fw_engine {
    duckdb_database database;
    duckdb_connection connection;
    fw_session *session;
    fw_folder scratch;
    fw_buffer rehearsal; /* SQL that runs the streaming query again, and drops its rows; or empty */
};

/* Sets the error from DuckDB's message, without its echo of the SQL. */
[[nodiscard]] bool fw_statement_fail(fw_engine *engine, const char *message, fw_error *error);

/* The same for a failure while rows were being fetched. */
[[nodiscard]] bool fw_statement_fail_fetch(fw_engine *engine, const char *message, fw_error *error);

/* Runs the last statement of `sql` as far as its first rows, and all before it to their ends.
 * Either way, release `result` with duckdb_destroy_result. */
[[nodiscard]] bool fw_statement_run(fw_engine *engine, const char *sql, bool streaming,
                                    duckdb_result *result, fw_error *error);

bool fw_statement_parses(fw_engine *engine, const char *sql);

/* Tells the monitor how far the running statement is. */
[[nodiscard]] bool fw_statement_report(fw_engine *engine, fw_error *error);

/* A stream that takes over the result, even if this fails. */
[[nodiscard]] fw_stream *fw_statement_rows(fw_engine *engine, duckdb_result *result,
                                           fw_error *error);
