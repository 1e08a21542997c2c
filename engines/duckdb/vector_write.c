/* Columns to DuckDB's vectors. */
#include "engines/duckdb/vector.h"

/* DuckDB expects the fields of a null struct to be null too. */
static void write_nulls(duckdb_vector vector, size_t place, const fw_column *shape,
                        const fw_column *nulls, size_t first, size_t count)
{
    uint64_t *validity = NULL;
    for (size_t i = 0; i < count; i++) {
        if (fw_column_is_null(nulls, first + i)) {
            if (!validity) {
                duckdb_vector_ensure_validity_writable(vector);
                validity = duckdb_vector_get_validity(vector);
            }
            validity[(place + i) / 64] &= ~(UINT64_C(1) << (place + i) % 64);
        }
    }
    for (size_t i = 0; validity && shape->type == FW_STRUCT && i < shape->child_count; i++) {
        write_nulls(duckdb_struct_vector_get_child(vector, i), place, &shape->children[i], nulls,
                    first, count);
    }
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
        duckdb_string_t string = {.value.inlined.length = (uint32_t)size};
        if (size <= sizeof string.value.inlined.inlined) {
            memcpy(string.value.inlined.inlined, text, size);
        } else {
            memcpy(string.value.pointer.prefix, text, sizeof string.value.pointer.prefix);
            string.value.pointer.ptr = (char *)text;
        }
        strings[i] = string;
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
