/* The entry point of farrow.duckdb_extension. */
#define DUCKDB_EXTENSION_NAME farrow

#include "engines/duckdb/register.h"

bool farrow_init_c_api(duckdb_extension_info info, struct duckdb_extension_access *access);

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_connection connection, duckdb_extension_info info,
                            struct duckdb_extension_access *access)
{
    fw_error error;
    fw_session *session = fw_session_create(nullptr, &error);
    bool ok = session && fw_duckdb_register_all(connection, session, &error);
    fw_session_release(session);
    if (!ok) {
        access->set_error(info, error.message);
    }
    return ok;
}
