/* A column of values in Arrow's memory layout. A batch of rows is a column of structs.
 *
 * One type serves for reading and for building. Its buffers are owned or borrowed, so wrapping an
 * engine's arrays copies nothing. Appends never fail one by one: call fw_column_check at the end.
 *
 *   fixed width  values[row]                         (FW_BOOL: one bit a row)
 *   text, bytes  values[offsets[row] .. offsets[row + 1]]
 *   list         children[0], rows offsets[row] .. offsets[row + 1]
 *   map          the same, with keys in children[0] and values in children[1]
 *   struct       each child has `length` rows */
#pragma once

#include "core/buffer.h"
#include "core/number.h"

#include <stdint.h>

typedef enum {
    FW_NULL, /* every row is null */
    FW_BOOL,
    FW_INT32,
    FW_INT64,
    FW_UINT64,
    FW_FLOAT,
    FW_DOUBLE,
    FW_TIMESTAMP, /* int64_t microseconds since 1970, UTC */
    FW_TEXT,
    FW_BYTES,
    FW_LIST,
    FW_MAP,
    FW_STRUCT,
} fw_type;

typedef struct fw_column {
    fw_type type;
    char *name; /* owned; nullptr when the column has none */
    size_t length;
    fw_buffer validity; /* a 0 bit is a null; rows past its end are valid */
    fw_buffer offsets;  /* length + 1 of int32_t; the first need not be 0 */
    fw_buffer values;
    size_t child_count;
    struct fw_column *children;
} fw_column;

/* ---- Shape. After any of these, even a failed one, release with fw_column_free. ---- */

/* An empty column with no children. `name` may be nullptr. */
[[nodiscard]] bool fw_column_init(fw_column *column, fw_type type, const char *name,
                                  fw_error *error);

/* An empty column with the name, type and children of `model`. */
[[nodiscard]] bool fw_column_init_like(fw_column *column, const fw_column *model, fw_error *error);

/* An empty column from a type's notation, which the function tables use:
 *   null bool int long ulong float double timestamp text bytes
 *   list<T>  map<K,V>  struct<name:T,...> */
[[nodiscard]] bool fw_column_init_from(fw_column *column, const char *notation, fw_error *error);

/* Adds an empty child and returns it. Earlier pointers to children become invalid. */
[[nodiscard]] fw_column *fw_column_add_child(fw_column *parent, fw_type type, const char *name,
                                             fw_error *error);

/* Appends the column's type in the notation above. */
void fw_column_describe_type(const fw_column *column, fw_buffer *out);

/* Drops the rows, and keeps the shape and the memory. */
void fw_column_clear(fw_column *column);
void fw_column_free(fw_column *column);

/* ---- Reading ---- */

/* Bytes a row, or 0 where the type is not an array of whole items. */
size_t fw_type_width(fw_type type);

static inline bool fw_type_is_integer(fw_type type)
{
    return type >= FW_INT32 && type <= FW_UINT64;
}
static inline bool fw_type_is_number(fw_type type) { return type >= FW_INT32 && type <= FW_DOUBLE; }
static inline bool fw_type_is_string(fw_type type) { return type == FW_TEXT || type == FW_BYTES; }
static inline bool fw_type_is_nested(fw_type type) { return type >= FW_LIST; }
static inline bool fw_type_has_offsets(fw_type type) { return type >= FW_TEXT && type <= FW_MAP; }

static inline const char *fw_column_name(const fw_column *column)
{
    return column->name ? column->name : "";
}

/* What the column's values and offsets occupy. */
size_t fw_column_bytes(const fw_column *column);

/* The child with exactly this name, or nullptr. */
const fw_column *fw_column_child(const fw_column *parent, const char *name);

static inline bool fw_bit(const fw_buffer *bits, size_t index)
{
    return ((unsigned char)bits->data[index / 8] >> (index % 8)) & 1;
}

static inline bool fw_column_is_null(const fw_column *column, size_t row)
{
    return row / 8 < column->validity.size ? !fw_bit(&column->validity, row)
                                           : column->type == FW_NULL;
}

/* Where a row's bytes or items start. They end where the next row's start. */
static inline size_t fw_column_offset(const fw_column *column, size_t row)
{
    return (size_t)FW_ITEMS(const int32_t, column->offsets)[row];
}

static inline fw_text fw_column_text(const fw_column *column, size_t row)
{
    size_t start = fw_column_offset(column, row);
    size_t size = fw_column_offset(column, row + 1) - start;
    return (fw_text){size ? column->values.data + start : "", size};
}

/* A boolean, integer or timestamp. FW_UINT64 keeps its bits. */
int64_t fw_column_integer(const fw_column *column, size_t row);

/* A boolean, number or timestamp. */
double fw_column_number(const fw_column *column, size_t row);

/* Any value that is not nested, as text: a string itself, anything else written into `room`. */
fw_text fw_column_spell(const fw_column *column, size_t row, char room[FW_NUMBER_SIZE]);

/* ---- Building ---- */

/* Ends a row of text or bytes (in `values`), or of a list, map or struct (in the children). */
static inline void fw_column_end_row(fw_column *column)
{
    if (column->type != FW_STRUCT) {
        size_t end = column->child_count ? column->children[0].length : column->values.size;
        column->offsets.failed |= end > INT32_MAX;
        FW_PUSH(int32_t, &column->offsets, (int32_t)end);
    }
    column->length++;
}

static inline void fw_column_append_text(fw_column *column, fw_text text)
{
    fw_buffer_append_text(&column->values, text);
    fw_column_end_row(column);
}

/* These two convert to the column's type: boolean, number or timestamp. */
void fw_column_append_integer(fw_column *column, int64_t value);
void fw_column_append_number(fw_column *column, double value);

void fw_column_append_null(fw_column *column);

/* Makes an existing row null. */
void fw_column_set_null(fw_column *column, size_t row);

/* Copies `count` rows from `first` on, of a column with the same type. */
void fw_column_append_rows(fw_column *column, const fw_column *from, size_t first, size_t count);

/* Fails if an append ran out of memory or passed the 2 GB that offsets can address. */
[[nodiscard]] bool fw_column_check(const fw_column *column, fw_error *error);
