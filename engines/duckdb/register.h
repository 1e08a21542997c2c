/* Adds farrow's functions to a database's system catalog, which is never written to disk. */
#pragma once

#include "engines/duckdb/api.h"
#include "udf/function.h"

/* Every function and loader that has a SQL name. */
[[nodiscard]] bool fw_duckdb_register_all(duckdb_connection connection, fw_session *session,
                                          fw_error *error);

/* The rows of one table that have a SQL name. */
[[nodiscard]] bool fw_duckdb_register_table(duckdb_connection connection, fw_session *session,
                                            const fw_function *table, fw_error *error);

[[nodiscard]] bool fw_duckdb_register_loaders(duckdb_connection connection, fw_session *session,
                                              fw_error *error);

/* A function whose result is a list of structs, as a table function of one constant. */
[[nodiscard]] bool fw_duckdb_register_listing(duckdb_connection connection, fw_session *session,
                                              const fw_function *function, fw_error *error);
