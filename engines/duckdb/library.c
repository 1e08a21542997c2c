/* Loads libduckdb when a job first needs it, which spares every other job 5 to 10 ms. */
#include "engines/duckdb/api.h"

#include "core/library.h"

#include <pthread.h>

DUCKDB_EXTENSION_GLOBAL

#undef duckdb_pending_prepared_streaming

typedef struct {
    duckdb_ext_api_v1 stable;
    duckdb_state (*duckdb_pending_prepared_streaming)(duckdb_prepared_statement,
                                                      duckdb_pending_result *);
} library_functions;

static const fw_symbol symbols[] = {
#include "duckdb_symbols.inc" /* each function that this folder calls; see meson.build */
    FW_SYMBOL(library_functions, duckdb_pending_prepared_streaming),
    {},
};

static library_functions functions;
static fw_error load_error;

static void load(void)
{
    static const fw_library library = {
        .files = {"libduckdb.so"},
        .variable = "FARROW_LIBDUCKDB",
        .remedy = "install libduckdb 1.5 or later",
        .symbols = symbols,
    };
    if (fw_library_load(&library, &functions, &load_error)) {
        duckdb_ext_api = functions.stable;
        load_error.status = FW_OK;
    }
}

bool fw_duckdb_load(fw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *error = load_error;
    return load_error.status == FW_OK;
}

duckdb_state fw_duckdb_start_streaming(duckdb_prepared_statement statement,
                                       duckdb_pending_result *pending)
{
    return functions.duckdb_pending_prepared_streaming(statement, pending);
}
