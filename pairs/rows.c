#include "pairs/rows.h"

#include <math.h>

int fw_key_compare(const fw_column *keys, size_t first, size_t second)
{
    bool first_null = fw_column_is_null(keys, first), second_null = fw_column_is_null(keys, second);
    if (first_null || second_null) {
        return first_null - second_null;
    }
    if (keys->type != FW_INT64) {
        return fw_text_compare(fw_column_text(keys, first), fw_column_text(keys, second));
    }
    const int64_t *values = FW_ITEMS(const int64_t, keys->values);
    return (values[first] > values[second]) - (values[first] < values[second]);
}

fw_text fw_key_spell(const fw_column *keys, size_t row, char room[FW_NUMBER_SIZE])
{
    return fw_column_is_null(keys, row) ? FW_TEXT_LITERAL("null")
                                        : fw_column_spell(keys, row, room);
}

static inline void take_items(char *out, const char *from, size_t width, const uint32_t *rows,
                              size_t count)
{
    static const char zeros[8];
    for (size_t i = 0; i < count; i++) {
        memcpy(out + i * width, rows[i] == FW_NO_ROW ? zeros : from + rows[i] * width, width);
    }
}

static void take_fixed(fw_column *column, const fw_column *from, const uint32_t *rows, size_t count)
{
    size_t width = fw_type_width(column->type);
    char *out = fw_buffer_extend(&column->values, count * width);
    if (out && width == 4) {
        take_items(out, from->values.data, 4, rows, count);
    } else if (out) {
        take_items(out, from->values.data, 8, rows, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (rows[i] == FW_NO_ROW || fw_column_is_null(from, rows[i])) {
            fw_column_set_null(column, column->length + i);
        }
    }
    column->length += count;
}

void fw_column_take(fw_column *column, const fw_column *from, const uint32_t *rows, size_t count)
{
    if (fw_type_width(column->type)) {
        take_fixed(column, from, rows, count);
    } else if (column->type == FW_STRUCT && from->validity.size == 0) {
        for (size_t i = 0; i < column->child_count; i++) {
            fw_column_take(&column->children[i], &from->children[i], rows, count);
        }
        column->length += count;
    } else {
        for (size_t i = 0; i < count; i++) {
            if (rows[i] == FW_NO_ROW || fw_column_is_null(from, rows[i])) {
                fw_column_append_null(column);
            } else if (fw_type_is_string(column->type)) {
                fw_column_append_text(column, fw_column_text(from, rows[i]));
            } else {
                fw_column_append_rows(column, from, rows[i], 1);
            }
        }
    }
}

bool fw_column_add_like(fw_column *parent, const fw_column *model, fw_error *error)
{
    fw_column *child = fw_column_add_child(parent, FW_NULL, nullptr, error);
    if (child) {
        fw_column_free(child);
    }
    return child && fw_column_init_like(child, model, error);
}

/* In Pig, a list of numbers is a bag of tuples with one field. */
static const fw_column *items_of(const fw_column *list)
{
    const fw_column *items = list->children;
    return items->type == FW_STRUCT && items->child_count == 1 ? items->children : items;
}

bool fw_check_embedding(const fw_column *column, fw_error *error)
{
    return column->type == FW_NULL ||
           (column->type == FW_LIST && fw_type_is_number(items_of(column)->type)) ||
           fw_fail(error, FW_BAD_INPUT, "a dot product needs lists of numbers, and %s is not one",
                   *fw_column_name(column) ? column->name : "its argument");
}

static inline double item_at(const fw_column *items, size_t index)
{
    if (fw_column_is_null(items, index)) {
        return NAN;
    }
    return items->type == FW_DOUBLE ? FW_ITEMS(const double, items->values)[index]
                                    : fw_column_number(items, index);
}

/* Four running sums, which the processor adds side by side. Both loops add in the same order. */
static double sum_products(const fw_column *a, size_t a_start, const fw_column *b, size_t b_start,
                           size_t size)
{
    double sums[4] = {};
    size_t i = 0;
    if (a->type == FW_FLOAT && b->type == FW_FLOAT && !a->validity.size && !b->validity.size) {
        for (; i + 4 <= size; i += 4) {
            for (size_t lane = 0; lane < 4; lane++) {
                sums[lane] += (double)FW_ITEMS(const float, a->values)[a_start + i + lane] *
                              FW_ITEMS(const float, b->values)[b_start + i + lane];
            }
        }
    }
    for (; i < size; i++) {
        sums[i % 4] += item_at(a, a_start + i) * item_at(b, b_start + i);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

bool fw_dot_product(const fw_column *first, size_t first_row, const fw_column *second,
                    size_t second_row, double *product, fw_error *error)
{
    *product = NAN;
    if (first_row == FW_NO_ROW || second_row == FW_NO_ROW || fw_column_is_null(first, first_row) ||
        fw_column_is_null(second, second_row)) {
        return true;
    }
    size_t first_start = fw_column_offset(first, first_row);
    size_t second_start = fw_column_offset(second, second_row);
    size_t size = fw_column_offset(first, first_row + 1) - first_start;
    size_t second_size = fw_column_offset(second, second_row + 1) - second_start;
    if (size != second_size) {
        return fw_fail(error, FW_BAD_INPUT,
                       "a dot product needs lists of one length, not %zu and %zu", size,
                       second_size);
    }
    *product = sum_products(items_of(first), first_start, items_of(second), second_start, size);
    return true;
}
