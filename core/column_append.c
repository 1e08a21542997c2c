/* Adding rows to a column. */
#include "core/column.h"

static void append_bool(fw_column *column, bool value)
{
    size_t row = column->length;
    if (row % 8 == 0) {
        fw_buffer_append_char(&column->values, 0);
    }
    if (fw_buffer_reserve(&column->values, 0) && !column->values.failed) {
        unsigned char *byte = &FW_ITEMS(unsigned char, column->values)[row / 8];
        *byte = (unsigned char)((*byte & ~(1U << (row % 8))) | (unsigned)value << (row % 8));
    }
}

void fw_column_append_integer(fw_column *column, int64_t value)
{
    if (column->type == FW_BOOL) {
        append_bool(column, value != 0);
    } else if (column->type == FW_INT32) {
        FW_PUSH(int32_t, &column->values, (int32_t)value);
    } else if (column->type == FW_FLOAT) {
        FW_PUSH(float, &column->values, (float)value);
    } else if (column->type == FW_DOUBLE) {
        FW_PUSH(double, &column->values, (double)value);
    } else {
        FW_PUSH(int64_t, &column->values, value);
    }
    column->length++;
}

void fw_column_append_number(fw_column *column, double value)
{
    if (column->type == FW_FLOAT) {
        FW_PUSH(float, &column->values, (float)value);
        column->length++;
    } else if (column->type == FW_DOUBLE) {
        FW_PUSH(double, &column->values, value);
        column->length++;
    } else {
        fw_column_append_integer(column, (int64_t)value);
    }
}

void fw_column_set_null(fw_column *column, size_t row)
{
    fw_buffer *validity = &column->validity;
    while (validity->size <= row / 8 && !validity->failed) {
        fw_buffer_append_char(validity, (char)0xff);
    }
    if (fw_buffer_reserve(validity, 0) && !validity->failed) { /* a borrowed one is copied */
        FW_ITEMS(unsigned char, *validity)[row / 8] &= (unsigned char)~(1U << (row % 8));
    }
}

void fw_column_append_null(fw_column *column)
{
    fw_column_set_null(column, column->length);
    if (column->type == FW_STRUCT) {
        for (size_t i = 0; i < column->child_count; i++) {
            fw_column_append_null(&column->children[i]);
        }
    }
    if (column->type == FW_NULL) {
        column->length++;
    } else if (column->type >= FW_TEXT) {
        fw_column_end_row(column);
    } else {
        fw_column_append_integer(column, 0);
    }
}

static void append_spans(fw_column *column, const fw_column *from, size_t first, size_t count)
{
    size_t start = fw_column_offset(from, first);
    size_t size = fw_column_offset(from, first + count) - start;
    size_t base = column->child_count ? column->children[0].length : column->values.size;
    column->offsets.failed |= base + size > INT32_MAX;
    int32_t *ends = fw_buffer_extend(&column->offsets, count * sizeof *ends);
    for (size_t i = 0; ends && i < count; i++) {
        ends[i] = (int32_t)(base + fw_column_offset(from, first + i + 1) - start);
    }
    for (size_t i = 0; i < column->child_count; i++) {
        fw_column_append_rows(&column->children[i], &from->children[i], start, size);
    }
    if (!column->child_count && size) {
        fw_buffer_append(&column->values, from->values.data + start, size);
    }
}

void fw_column_append_rows(fw_column *column, const fw_column *from, size_t first, size_t count)
{
    size_t base = column->length;
    size_t width = fw_type_width(column->type);
    if (count == 0) {
        return;
    }
    if (width) {
        fw_buffer_append(&column->values, from->values.data + first * width, count * width);
    } else if (fw_type_has_offsets(column->type)) {
        append_spans(column, from, first, count);
    } else if (column->type == FW_BOOL) {
        for (size_t i = 0; i < count; i++) {
            fw_column_append_integer(column, fw_bit(&from->values, first + i));
        }
    } else {
        for (size_t i = 0; i < column->child_count; i++) {
            fw_column_append_rows(&column->children[i], &from->children[i], first, count);
        }
    }
    column->length = base + count;
    for (size_t i = 0; from->validity.size && i < count; i++) {
        if (fw_column_is_null(from, first + i)) {
            fw_column_set_null(column, base + i);
        }
    }
}

bool fw_column_check(const fw_column *column, fw_error *error)
{
    size_t extent = column->child_count ? column->children[0].length : column->values.size;
    if (column->offsets.failed && extent > INT32_MAX) {
        return fw_fail(error, FW_BAD_INPUT,
                       "a batch of values is larger than 2 GB; use smaller batches");
    }
    for (size_t i = 0; i < column->child_count; i++) {
        if (!fw_column_check(&column->children[i], error)) {
            return false;
        }
    }
    return fw_buffer_check(&column->validity, error) && fw_buffer_check(&column->offsets, error) &&
           fw_buffer_check(&column->values, error);
}
