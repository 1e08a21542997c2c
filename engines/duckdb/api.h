/* DuckDB's stable C API, v1.2.0. Every call goes through one table of function pointers, which a
 * host fills when it loads the extension, and fw_duckdb_load fills from libduckdb. */
#pragma once

#include "core/error.h"

#include <duckdb_extension.h>

DUCKDB_EXTENSION_EXTERN

/* Loads libduckdb, once. Safe on any thread. */
[[nodiscard]] bool fw_duckdb_load(fw_error *error);

/* duckdb_pending_prepared_streaming, which is outside the stable API. Only after fw_duckdb_load. */
duckdb_state fw_duckdb_start_streaming(duckdb_prepared_statement statement,
                                       duckdb_pending_result *pending);

/* Before 2.0, DuckDB gives a C aggregate too few states under ORDER BY and some OVER clauses. */
static inline bool fw_duckdb_breaks_ordered_aggregates(void)
{
    const char *version = duckdb_library_version();
    return version[0] == 'v' && version[1] == '1' && version[2] == '.';
}

#define FW_ORDERED_AGGREGATE_MESSAGE                                                               \
    "DuckDB 1.5 cannot run this aggregate with ORDER BY or OVER; use GROUP BY, and to train in "   \
    "order pass the option 'order_by=COLUMN'"
