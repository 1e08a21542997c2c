/* Parquet, whose columns keep their types where ours can hold them exactly. */
#include "engines/duckdb/table_reader.h"

#include <stdlib.h>

/* Otherwise later files would be cast to the first one's types, and 0.5 could become 1. */
static void append_parquet_call(const fw_table_reader *reader, fw_buffer *sql)
{
    fw_buffer_append_string(sql, "read_parquet(");
    fw_table_append_paths(reader, sql);
    fw_buffer_append_string(sql, ", union_by_name = true)");
}

/* The types that a column cannot hold, or not exactly. */
static bool is_read_as_text(fw_text type)
{
    static const char *const names[] = {"TIME",     "TIME_NS", "TIME WITH TIME ZONE",
                                        "INTERVAL", "BIT",     "HUGEINT",
                                        "UHUGEINT", "VARIANT", "GEOMETRY",
                                        nullptr};
    enum { DIGITS_IN_A_DOUBLE = 15 };
    return fw_table_type_is_among(type, names) ||
           (fw_text_starts_with(type, "DECIMAL(") && fw_text_ends_with(type, ")") &&
            strtol(type.data + strlen("DECIMAL("), nullptr, 10) > DIGITS_IN_A_DOUBLE);
}

static bool plan_parquet(fw_table_reader *reader, fw_buffer *sql, fw_error *error)
{
    fw_column columns;
    fw_buffer call = {};
    append_parquet_call(reader, &call);
    bool ok = fw_table_describe(reader, &call, &columns, error);
    for (size_t row = 0; ok && row < columns.length; row++) {
        bool as_text = is_read_as_text(fw_column_text(&columns.children[1], row));
        fw_buffer_printf(sql, "%s #%zu%s AS ", row ? "," : "SELECT", row + 1,
                         as_text ? "::VARCHAR" : "");
        fw_sql_append_name(sql, FW_DIALECT_DUCKDB, fw_column_text(&columns.children[0], row));
    }
    fw_buffer_append_string(sql, " FROM ");
    append_parquet_call(reader, sql);
    fw_column_free(&columns);
    return ok;
}

const fw_table_format fw_parquet_format = {.copy = fw_table_copy_bytes, .plan = plan_parquet};
