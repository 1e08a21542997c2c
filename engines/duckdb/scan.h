/* A stream as a DuckDB table function, with projection pushdown. DuckDB decodes its blocks on every
 * thread where the query lets rows arrive in any order, and otherwise runs one task, for which
 * the scan then decodes ahead. */
#pragma once

#include "core/rows.h"
#include "engines/duckdb/api.h"
#include "udf/session.h"

typedef struct {
    void *context;
    /* Called when a statement is bound, and again for each further run of it. */
    fw_stream *(*open)(void *context, fw_error *error);
    /* Hears which columns the query reads, before any row is. May be nullptr. */
    void (*project)(fw_stream *stream, const bool *wanted);
    /* Called after a run's stream is destroyed. May be nullptr. */
    void (*closed)(void *context);
    /* Frees the context. May be nullptr. */
    void (*destroy)(void *context);
    const char *position; /* the name of a last, BIGINT column of the rows' positions; or nullptr */
    size_t threads;       /* for decoding ahead; 0 for as many as the engine has, 1 for none */
    fw_session *session;  /* keeps a failure; the engine sets it for a scan that it defines */
} fw_scan;

/* A table function whose `bind` ends in fw_scan_bind. The caller adds parameters, and registers. */
duckdb_table_function fw_scan_function(const char *name, duckdb_table_function_bind_t bind);

/* Owns the scan's context from here on. */
void fw_scan_bind(duckdb_bind_info info, const fw_scan *scan);

/* Registers the function and destroys it. */
[[nodiscard]] bool fw_scan_register(duckdb_connection connection, duckdb_table_function function,
                                    const char *name, fw_error *error);
