#include "core/sql_text.h"

void fw_sql_append_name(fw_buffer *sql, fw_dialect dialect, fw_text name)
{
    char quote = dialect == FW_DIALECT_SPARK ? '`' : '"';
    fw_buffer_append_char(sql, quote);
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == quote) {
            fw_buffer_append_char(sql, quote);
        }
        fw_buffer_append(sql, name.data[i] ? &name.data[i] : " ", 1);
    }
    fw_buffer_append_char(sql, quote);
}

/* DuckDB has no escapes, so a NUL is spliced in. */
static void append_duckdb_literal(fw_buffer *sql, fw_text text)
{
    bool spliced = text.size && memchr(text.data, '\0', text.size);
    fw_buffer_append_string(sql, spliced ? "('" : "'");
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\0') {
            fw_buffer_append_string(sql, "' || chr(0) || '");
        } else if (text.data[i] == '\'') {
            fw_buffer_append_string(sql, "''");
        } else {
            fw_buffer_append_char(sql, text.data[i]);
        }
    }
    fw_buffer_append_string(sql, spliced ? "')" : "'");
}

/* Spark expands ${name} before it parses, so a dollar sign is escaped too. */
static void append_spark_literal(fw_buffer *sql, fw_text text)
{
    fw_buffer_append_char(sql, '\'');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' || c == '\'' || c == '\\' || c == '$') {
            fw_buffer_printf(sql, "\\u%04x", c);
        } else {
            fw_buffer_append_char(sql, text.data[i]);
        }
    }
    fw_buffer_append_char(sql, '\'');
}

void fw_sql_append_literal(fw_buffer *sql, fw_dialect dialect, fw_text text)
{
    if (dialect == FW_DIALECT_SPARK) {
        append_spark_literal(sql, text);
    } else {
        append_duckdb_literal(sql, text);
    }
}

void fw_sql_append_bytes(fw_buffer *sql, fw_dialect dialect, fw_text bytes)
{
    static const char digits[] = "0123456789abcdef";
    fw_buffer_append_string(sql, dialect == FW_DIALECT_SPARK ? "X'" : "unhex('");
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        fw_buffer_append(sql, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    fw_buffer_append_string(sql, dialect == FW_DIALECT_SPARK ? "'" : "')");
}
