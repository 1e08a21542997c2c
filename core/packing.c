/* How values are packed. Each starts with a varint that is 0 for a null.
 *
 *   boolean        1 or 2
 *   fixed width    1 + the number of bytes, then the value's bytes without those that are zero at
 *                  the end (integers) or the start (floating point)
 *   text, bytes    1 + the size, then the bytes
 *   struct         1, then each field
 *   list, map      1 + the number of items, then a run of each child
 *
 * A run of fixed-width items starts with a byte that says how it is stored, since sparse vectors
 * are most of what is spooled, and mostly have small indices and often equal values. */
#include "core/packing.h"

typedef enum { RUN_OF_VALUES, RUN_RAW, RUN_UNIFORM, RUN_NARROW } run_kind;

enum { LONGEST_VARINT = 10, COPY_STEP = 32 };

static inline void put_varint(fw_buffer *out, size_t value)
{
    char *at = fw_buffer_reserve(out, LONGEST_VARINT);
    if (at) {
        for (; value >= 0x80; value >>= 7) {
            *at++ = (char)(value | 0x80);
        }
        *at++ = (char)value;
        out->size = (size_t)(at - out->data);
    }
}

static inline size_t get_varint(const char **at)
{
    size_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*(*at)++;
        value |= (size_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}

/* Round numbers have their zeros at the low end when they are floating point, so those turn over.
 */
static inline uint64_t zeros_last(uint64_t bits, fw_type type)
{
    return type == FW_DOUBLE  ? __builtin_bswap64(bits)
           : type == FW_FLOAT ? __builtin_bswap32((uint32_t)bits)
                              : bits;
}

static inline bool is_narrow(fw_type type) { return type == FW_INT32 || type == FW_FLOAT; }

static inline void pack_fixed(const fw_column *column, size_t row, fw_buffer *out)
{
    uint64_t bits = 0;
    if (is_narrow(column->type)) {
        memcpy(&bits, column->values.data + row * sizeof(uint32_t), sizeof(uint32_t));
    } else {
        memcpy(&bits, column->values.data + row * sizeof bits, sizeof bits);
    }
    bits = zeros_last(bits, column->type);
    size_t size = 8 - (size_t)__builtin_clzll(bits | 1) / 8;
    char *at = fw_buffer_reserve(out, 1 + sizeof bits);
    if (at) {
        *at = (char)(1 + size);
        memcpy(at + 1, &bits, sizeof bits);
        out->size += 1 + size;
    }
}

static void pack_value(const fw_column *column, size_t row, fw_buffer *out);

static bool has_nulls(const fw_column *column, size_t first, size_t count)
{
    for (size_t row = first; column->validity.size && row < first + count; row++) {
        if (fw_column_is_null(column, row)) {
            return true;
        }
    }
    return false;
}

/* Appends the low halves of 64-bit items, unless one has a high half. */
static bool pack_narrow(const uint64_t *restrict items, size_t count, fw_buffer *out)
{
    char *restrict at = fw_buffer_reserve(out, 1 + count * sizeof(uint32_t));
    if (!at) {
        return false;
    }
    *at++ = RUN_NARROW;
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++) {
        all |= items[i];
        memcpy(at + i * sizeof(uint32_t), &(uint32_t){(uint32_t)items[i]}, sizeof(uint32_t));
    }
    out->size += all <= UINT32_MAX ? 1 + count * sizeof(uint32_t) : 0;
    return all <= UINT32_MAX;
}

static void pack_run(const fw_column *column, size_t first, size_t count, fw_buffer *out)
{
    size_t width = fw_type_width(column->type);
    if (!width || has_nulls(column, first, count)) {
        fw_buffer_append_char(out, RUN_OF_VALUES);
        for (size_t row = first; row < first + count; row++) {
            pack_value(column, row, out);
        }
        return;
    }
    const char *items = column->values.data + first * width;
    if (memcmp(items, items + width, (count - 1) * width) == 0) {
        fw_buffer_append_char(out, RUN_UNIFORM);
        fw_buffer_append(out, items, width);
    } else if (width != sizeof(uint64_t) || column->type == FW_DOUBLE ||
               !pack_narrow((const uint64_t *)(const void *)items, count, out)) {
        fw_buffer_append_char(out, RUN_RAW);
        fw_buffer_append(out, items, count * width);
    }
}

static void pack_nested(const fw_column *column, size_t row, fw_buffer *out)
{
    bool is_struct = column->type == FW_STRUCT;
    size_t first = is_struct ? 0 : fw_column_offset(column, row);
    size_t count = is_struct ? 0 : fw_column_offset(column, row + 1) - first;
    put_varint(out, 1 + count);
    for (size_t i = 0; i < column->child_count; i++) {
        if (is_struct) {
            pack_value(&column->children[i], row, out);
        } else if (count) {
            pack_run(&column->children[i], first, count, out);
        }
    }
}

[[gnu::always_inline]] static inline void pack_inline(const fw_column *column, size_t row,
                                                      fw_buffer *out)
{
    if (fw_column_is_null(column, row) || column->type == FW_NULL) {
        put_varint(out, 0);
    } else if (fw_type_is_string(column->type)) {
        fw_text text = fw_column_text(column, row);
        put_varint(out, 1 + text.size);
        fw_buffer_append_text(out, text);
    } else if (fw_type_is_nested(column->type)) {
        pack_nested(column, row, out);
    } else if (column->type == FW_BOOL) {
        put_varint(out, 1 + (size_t)fw_bit(&column->values, row));
    } else {
        pack_fixed(column, row, out);
    }
}

static void pack_value(const fw_column *column, size_t row, fw_buffer *out)
{
    pack_inline(column, row, out);
}

void fw_pack_row(const fw_column *rows, size_t row, fw_text key, fw_buffer *out)
{
    size_t start = out->size;
    if (!fw_buffer_extend(out, sizeof(uint32_t))) {
        return;
    }
    put_varint(out, key.size);
    fw_buffer_append_text(out, key);
    for (size_t i = 0; i < rows->child_count; i++) {
        pack_inline(&rows->children[i], row, out);
    }
    size_t size = out->size - start - sizeof(uint32_t);
    out->failed |= size > UINT32_MAX;
    memcpy(out->data + start, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
}

fw_text fw_record_key(const char *record)
{
    const char *at = record + sizeof(uint32_t);
    size_t size = get_varint(&at);
    return (fw_text){at, size};
}

static void unpack_values(const char **cursors, size_t count, fw_column *column);

static void unpack_strings(const char **cursors, size_t count, fw_column *column)
{
    for (size_t i = 0; i < count; i++) {
        size_t tag = get_varint(&cursors[i]);
        size_t size = tag - (tag > 0);
        char *room = fw_buffer_extend(&column->values, size);
        if (room && size <= COPY_STEP) { /* both sides have padding */
            memcpy(room, cursors[i], COPY_STEP);
        } else if (room) {
            memcpy(room, cursors[i], size);
        }
        if (tag == 0) {
            fw_column_set_null(column, column->length);
        }
        cursors[i] += size;
        fw_column_end_row(column);
    }
}

static void unpack_fixed(const char **cursors, size_t count, fw_column *column)
{
    const fw_type type = column->type;
    const size_t width = fw_type_width(type);
    char *out = fw_buffer_extend(&column->values, count * width);
    for (size_t i = 0; i < count; i++) {
        size_t tag = (size_t)*cursors[i];
        uint64_t bits = 0;
        if (tag) {
            memcpy(&bits, cursors[i] + 1, sizeof bits);
            bits = zeros_last(bits & UINT64_MAX >> 8 * (9 - tag), type);
        } else {
            fw_column_set_null(column, column->length + i);
        }
        if (out) { /* a narrow value's other half falls on the next, or in the padding */
            memcpy(out + i * width, &bits, sizeof bits);
        }
        cursors[i] += tag ? tag : 1;
    }
    column->length += count;
}

static void widen(const char *restrict narrow, size_t count, uint64_t *restrict items)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t item;
        memcpy(&item, narrow + i * sizeof item, sizeof item);
        items[i] = item;
    }
}

static void repeat(const char *item, size_t width, size_t count, char *out)
{
    uint64_t pattern;
    memcpy(&pattern, item, sizeof pattern);
    pattern = width == sizeof pattern ? pattern : (uint32_t)pattern * (UINT64_C(1) << 32 | 1);
    for (size_t at = 0; at < count * width; at += sizeof pattern) {
        memcpy(out + at, &pattern, sizeof pattern);
    }
}

static void unpack_run(const char **cursor, size_t count, fw_column *column)
{
    run_kind kind = (run_kind) * (*cursor)++;
    if (kind == RUN_OF_VALUES) {
        for (size_t i = 0; i < count; i++) {
            unpack_values(cursor, 1, column);
        }
        return;
    }
    size_t width = fw_type_width(column->type);
    void *items = fw_buffer_extend(&column->values, count * width);
    if (items && kind == RUN_RAW) {
        memcpy(items, *cursor, count * width);
    } else if (items && kind == RUN_NARROW) {
        widen(*cursor, count, items);
    } else if (items) {
        repeat(*cursor, width, count, items);
    }
    *cursor += kind == RUN_UNIFORM ? width : count * (kind == RUN_RAW ? width : sizeof(uint32_t));
    column->length += count;
}

static void unpack_other(const char **cursor, fw_column *column)
{
    size_t tag = get_varint(cursor);
    if (tag == 0) {
        fw_column_append_null(column);
    } else if (column->type == FW_BOOL) {
        fw_column_append_integer(column, tag == 2);
    } else {
        for (size_t i = 0; i < column->child_count; i++) {
            if (column->type == FW_STRUCT) {
                unpack_values(cursor, 1, &column->children[i]);
            } else if (tag > 1) {
                unpack_run(cursor, tag - 1, &column->children[i]);
            }
        }
        fw_column_end_row(column);
    }
}

/* Appends the value at each cursor, and moves the cursor past it. */
static void unpack_values(const char **cursors, size_t count, fw_column *column)
{
    if (fw_type_is_string(column->type)) {
        unpack_strings(cursors, count, column);
    } else if (fw_type_width(column->type)) {
        unpack_fixed(cursors, count, column);
    } else {
        for (size_t i = 0; i < count; i++) {
            unpack_other(&cursors[i], column);
        }
    }
}

void fw_unpack_rows(const char **records, size_t count, fw_column *rows)
{
    for (size_t i = 0; i < count; i++) {
        fw_text key = fw_record_key(records[i]);
        records[i] = key.data + key.size;
    }
    for (size_t i = 0; i < rows->child_count; i++) {
        unpack_values(records, count, &rows->children[i]);
    }
    rows->length += count;
}
