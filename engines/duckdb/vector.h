/* The one adapter between DuckDB's vectors and columns.
 *
 *   BOOLEAN                                  bool       VARCHAR, ENUM, UUID    text
 *   INTEGER and narrower                     int        BLOB                   bytes
 *   BIGINT, UINTEGER, DECIMAL(up to 18, 0)   long       LIST, ARRAY            list
 *   UBIGINT                                  ulong      MAP                    map
 *   FLOAT                                    float      STRUCT                 struct
 *   DOUBLE, HUGEINT, other DECIMALs          double     nullptr                   null
 *   DATE, every TIMESTAMP                    timestamp
 *
 * The first type of each line is the one that a column becomes; a null column becomes INTEGER. */
#pragma once

#include "core/column.h"
#include "engines/duckdb/api.h"

/* Gives `column`, which is `{}` or has any shape, the shape of `type` and no rows. It keeps its
 * name, and its memory where the shape is the same. */
[[nodiscard]] bool fw_duckdb_shape(fw_column *column, duckdb_logical_type type, fw_error *error);

/* The caller destroys it. */
[[nodiscard]] duckdb_logical_type fw_duckdb_type(const fw_column *shape, fw_error *error);

/* Appends the vector's first `count` rows to a column that has its shape. With `borrow`, the
 * column may point into the vector, and must be cleared before the vector goes. */
[[nodiscard]] bool fw_duckdb_read(fw_column *column, duckdb_vector vector, size_t count,
                                  bool borrow, fw_error *error);

/* Writes `count` rows, from `first` on, at row `place` of a vector that has the column's type. */
[[nodiscard]] bool fw_duckdb_write(duckdb_vector vector, size_t place, const fw_column *column,
                                   size_t first, size_t count, fw_error *error);

static inline bool fw_duckdb_is_valid(const uint64_t *validity, size_t row)
{
    return !validity || (validity[row / 64] >> (row % 64) & 1);
}

static inline fw_text fw_duckdb_text(const duckdb_string_t *string)
{
    size_t size = string->value.inlined.length;
    bool is_inline = size <= sizeof string->value.inlined.inlined;
    return (fw_text){is_inline ? string->value.inlined.inlined : string->value.pointer.ptr, size};
}
