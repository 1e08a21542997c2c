/* Names and values inside generated SQL. Whatever they hold, they stay one name or one value. */
#pragma once

#include "core/buffer.h"

typedef enum { FW_DIALECT_DUCKDB, FW_DIALECT_SPARK, FW_DIALECT_COUNT } fw_dialect;

/* A quoted identifier. A NUL, which no engine takes in a name, becomes a space. */
void fw_sql_append_name(fw_buffer *sql, fw_dialect dialect, fw_text name);

/* An expression whose value is `text`, which is UTF-8. */
void fw_sql_append_literal(fw_buffer *sql, fw_dialect dialect, fw_text text);

/* An expression whose value is `bytes`, as a BLOB or BINARY. */
void fw_sql_append_bytes(fw_buffer *sql, fw_dialect dialect, fw_text bytes);
