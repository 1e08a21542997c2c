/* All the rows' entries are copied and checked as one array, in loops with no branch that the
 * compiler can vectorise. Shuffling then moves only the rows' extents. */
#include "features/sparse.h"

#include <float.h>
#include <math.h>

static bool is_plain_map(const fw_column *column)
{
    if (column->type != FW_MAP) {
        return false;
    }
    const fw_column *keys = &column->children[0];
    const fw_column *values = &column->children[1];
    return fw_type_is_integer(keys->type) &&
           (values->type == FW_FLOAT || values->type == FW_DOUBLE) && !column->validity.size &&
           !keys->validity.size && !values->validity.size;
}

static bool copy_keys(const fw_column *keys, size_t first, size_t size, uint32_t bits,
                      uint32_t *restrict slots)
{
    uint64_t all_bits = 0;
    if (keys->type == FW_INT32) {
        const uint32_t *narrow = FW_ITEMS(const uint32_t, keys->values) + first;
        for (size_t i = 0; i < size; i++) {
            all_bits |= slots[i] = narrow[i];
        }
    } else {
        const uint64_t *wide = FW_ITEMS(const uint64_t, keys->values) + first;
        for (size_t i = 0; i < size; i++) {
            all_bits |= wide[i];
            slots[i] = (uint32_t)wide[i];
        }
    }
    return all_bits >> bits == 0;
}

/* Keys may fail to rise only where a row starts. */
static bool keys_rise(const fw_column *map, size_t first_row, size_t end_row, const uint32_t *slots)
{
    size_t first = fw_column_offset(map, first_row);
    size_t size = fw_column_offset(map, end_row) - first;
    uint32_t falls = 0;
    for (size_t i = 1; i < size; i++) {
        falls += (int32_t)slots[i] <= (int32_t)slots[i - 1];
    }
    for (size_t row = first_row; row < end_row; row++) {
        size_t start = fw_column_offset(map, row) - first;
        if (start > 0 && start < fw_column_offset(map, row + 1) - first) {
            falls -= slots[start] <= slots[start - 1];
        }
    }
    return falls == 0;
}

static bool copy_values(const fw_column *from, size_t first, size_t size, float *restrict values,
                        bool *all_ones)
{
    if (from->type == FW_FLOAT) {
        memcpy(values, FW_ITEMS(const float, from->values) + first, size * sizeof *values);
    } else {
        const double *wide = FW_ITEMS(const double, from->values) + first;
        for (size_t i = 0; i < size; i++) {
            values[i] = (float)wide[i];
        }
    }
    int32_t usual = -1;
    int32_t ones = -1;
    for (size_t i = 0; i < size; i++) {
        usual &= -(fabsf(values[i]) <= FLT_MAX) & -(values[i] != 0);
        ones &= -(values[i] == 1);
    }
    *all_ones = ones;
    return usual;
}

bool fw_copy_sparse_rows(const fw_featuriser *featuriser, fw_selection rows, fw_vectors *vectors)
{
    const fw_column *map = rows.columns[0];
    bool is_a_range = !rows.order || rows.count == map->length;
    if (featuriser->field_count != 1 || !featuriser->fields[0].direct || !is_plain_map(map) ||
        !is_a_range) {
        return false;
    }
    size_t first_row = rows.order ? 0 : rows.first;
    size_t first = fw_column_offset(map, first_row);
    size_t size = fw_column_offset(map, first_row + rows.count) - first;
    fw_vectors_clear(vectors);
    fw_vector_extent *extents = fw_buffer_extend(&vectors->rows, rows.count * sizeof *extents);
    uint32_t *slots = fw_buffer_extend(&vectors->indices, size * sizeof *slots);
    float *values = fw_buffer_extend(&vectors->values, size * sizeof *values);
    bool all_ones;
    if (!size || !extents || !slots || !values ||
        !copy_keys(&map->children[0], first, size, featuriser->bits, slots) ||
        !keys_rise(map, first_row, first_row + rows.count, slots) ||
        !copy_values(&map->children[1], first, size, values, &all_ones)) {
        return false;
    }
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rows.order ? rows.order[i] : first_row + i;
        uint32_t start = (uint32_t)(fw_column_offset(map, row) - first);
        extents[i] = (fw_vector_extent){start, all_ones ? 0 : start,
                                        (uint32_t)(fw_column_offset(map, row + 1) - first) - start,
                                        all_ones};
    }
    vectors->values.size = all_ones ? 0 : vectors->values.size;
    vectors->count = rows.count;
    return true;
}
