/* Columns to DuckDB's vectors. */
#include "engines/duckdb/vector.h"

#include "core/memory.h"

/* A bit for each null among the `count` rows from `first` on, which are at most 56. */
static uint64_t null_bits(const fw_column *column, size_t first, size_t count)
{
    uint64_t valid = column->type == FW_NULL ? 0 : UINT64_MAX;
    if (first / 8 + sizeof valid <= column->validity.size) {
        memcpy(&valid, column->validity.data + first / 8, sizeof valid);
    } else if (first / 8 < column->validity.size) {
        memcpy(&valid, column->validity.data + first / 8, column->validity.size - first / 8);
    }
    return ~valid >> first % 8 & ((UINT64_C(1) << count) - 1);
}

/* DuckDB expects the fields of a null struct to be null too. */
static void write_nulls(duckdb_vector vector, size_t place, const fw_column *shape,
                        const fw_column *nulls, size_t first, size_t count)
{
    uint64_t *validity = nullptr;
    for (size_t i = 0, step; i < count; i += step) {
        step = FW_MIN(count - i, 32 - (place + i) % 32);
        uint64_t bits = null_bits(nulls, first + i, step);
        if (bits && !validity) {
            duckdb_vector_ensure_validity_writable(vector);
            validity = duckdb_vector_get_validity(vector);
        }
        if (bits) {
            validity[(place + i) / 64] &= ~(bits << (place + i) % 64);
        }
    }
    for (size_t i = 0; validity && shape->type == FW_STRUCT && i < shape->child_count; i++) {
        write_nulls(duckdb_struct_vector_get_child(vector, i), place, &shape->children[i], nulls,
                    first, count);
    }
}

/* A size, then 12 bytes padded with zeros, or else 4 and a pointer. `readable` bytes follow `text`.
 * It is built in registers, as copying a varying number of bytes would take most of the time. */
static inline void write_string(duckdb_string_t *string, const char *text, size_t size,
                                size_t readable)
{
    enum { PREFIX = 4, INLINED = 12 };
    static const unsigned char masks[2 * INLINED] = {[0 ... INLINED - 1] = 0xff};
    char last[INLINED] = {};
    const char *bytes = readable >= INLINED ? text : memcpy(last, text, readable);
    const unsigned char *mask = masks + INLINED - FW_MIN(size, INLINED);
    uint32_t prefix, prefix_mask;
    uint64_t rest, rest_mask;
    memcpy(&prefix, bytes, PREFIX);
    memcpy(&prefix_mask, mask, PREFIX);
    memcpy(&rest, bytes + PREFIX, sizeof rest);
    memcpy(&rest_mask, mask + PREFIX, sizeof rest);
    uint64_t words[] = {size | (uint64_t)(prefix & prefix_mask) << 32,
                        size <= INLINED ? rest & rest_mask : (uintptr_t)text};
    memcpy(string, words, sizeof words);
}

/* All the bytes go to the vector's heap as one string, and each row then points into that. */
static bool write_strings(duckdb_vector vector, size_t place, const fw_column *column, size_t first,
                          size_t count, fw_error *error)
{
    size_t start = fw_column_offset(column, first);
    size_t total = fw_column_offset(column, first + count) - start;
    duckdb_string_t *strings = (duckdb_string_t *)duckdb_vector_get_data(vector) + place;
    strings[0] = (duckdb_string_t){0};
    if (total) {
        duckdb_vector_assign_string_element_len(vector, place, column->values.data + start, total);
    }
    duckdb_string_t whole = strings[0];
    const char *bytes = fw_duckdb_text(&whole).data;
    bool is_utf8 = whole.value.inlined.length == total; /* DuckDB assigns nothing else to text */
    for (size_t i = 0; is_utf8 && i < count; i++) {
        size_t offset = fw_column_offset(column, first + i);
        size_t size = fw_column_offset(column, first + i + 1) - offset;
        const char *text = bytes + (offset - start);
        write_string(&strings[i], text, size, total - (offset - start));
        is_utf8 = column->type == FW_BYTES || size == 0 || (text[0] & 0xc0) != 0x80;
    }
    return is_utf8 || fw_fail(error, FW_BAD_INPUT, "a text is not UTF-8, which DuckDB requires");
}

static bool write_fields(duckdb_vector vector, size_t place, const fw_column *column, size_t first,
                         size_t count, fw_error *error)
{
    for (size_t i = 0; i < column->child_count; i++) {
        if (!fw_duckdb_write(duckdb_struct_vector_get_child(vector, i), place, &column->children[i],
                             first, count, error)) {
            return false;
        }
    }
    return true;
}

static bool write_lists(duckdb_vector vector, size_t place, const fw_column *column, size_t first,
                        size_t count, fw_error *error)
{
    size_t start = fw_column_offset(column, first);
    size_t total = fw_column_offset(column, first + count) - start;
    size_t base = duckdb_list_vector_get_size(vector);
    if (duckdb_list_vector_reserve(vector, base + total) != DuckDBSuccess ||
        duckdb_list_vector_set_size(vector, base + total) != DuckDBSuccess) {
        return fw_fail_memory(error);
    }
    duckdb_list_entry *lists = (duckdb_list_entry *)duckdb_vector_get_data(vector) + place;
    for (size_t i = 0; i < count; i++) {
        size_t offset = fw_column_offset(column, first + i);
        lists[i] = (duckdb_list_entry){base + offset - start,
                                       fw_column_offset(column, first + i + 1) - offset};
    }
    duckdb_vector items = duckdb_list_vector_get_child(vector);
    return column->type == FW_MAP
               ? write_fields(items, base, column, start, total, error)
               : fw_duckdb_write(items, base, &column->children[0], start, total, error);
}

static bool write_values(duckdb_vector vector, size_t place, const fw_column *column, size_t first,
                         size_t count, fw_error *error)
{
    size_t width = fw_type_width(column->type);
    if (width) {
        memcpy((char *)duckdb_vector_get_data(vector) + place * width,
               column->values.data + first * width, count * width);
    } else if (column->type == FW_BOOL) {
        bool *values = (bool *)duckdb_vector_get_data(vector) + place;
        for (size_t i = 0; i < count; i++) {
            values[i] = fw_bit(&column->values, first + i);
        }
    } else if (fw_type_is_string(column->type)) {
        return write_strings(vector, place, column, first, count, error);
    } else if (column->type == FW_STRUCT) {
        return write_fields(vector, place, column, first, count, error);
    } else if (column->type != FW_NULL) {
        return write_lists(vector, place, column, first, count, error);
    }
    return true;
}

bool fw_duckdb_write(duckdb_vector vector, size_t place, const fw_column *column, size_t first,
                     size_t count, fw_error *error)
{
    if (count && !write_values(vector, place, column, first, count, error)) {
        return false;
    }
    if (column->validity.size > first / 8 || column->type == FW_NULL) {
        write_nulls(vector, place, column, column, first, count);
    }
    return true;
}
