/* A user's delimited files as a table to query. */
#pragma once

#include "engines/duckdb/engine.h"

/* Reads `path` as a command reads DATA with a header, and appends a query for its rows, which the
 * engine then holds under `number`. A column gets a type where that keeps the meaning of every
 * value. `delimiter` may be nullptr. */
[[nodiscard]] bool fw_engine_import_table(fw_engine *engine, size_t number, const char *path,
                                          const char *delimiter, fw_buffer *query, fw_error *error);
