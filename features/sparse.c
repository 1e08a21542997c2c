/* All the rows' entries are copied and checked as one array, in loops with no branch that the
 * compiler can vectorise. */
#include "features/sparse.h"

#include <float.h>
#include <math.h>

static const fw_column *values_of(const fw_column *column)
{
    return &column->children[column->type == FW_MAP];
}

static bool is_plain(const fw_column *column)
{
    if (column->type != FW_LIST &&
        (column->type != FW_MAP || !fw_type_is_integer(column->children->type))) {
        return false;
    }
    const fw_column *values = values_of(column);
    return (values->type == FW_FLOAT || values->type == FW_DOUBLE) && !column->validity.size &&
           !column->children->validity.size && !values->validity.size;
}

/* Some neighbouring rows of a list or map, and their entries. */
typedef struct {
    const int32_t *offsets;
    size_t row_count;
    size_t first;
    size_t size;
} span;

/* This and copy_keys return a number with as many bits as the greatest key. */
static uint64_t number_positions(span rows, uint32_t *slots)
{
    uint32_t longest = 0;
    for (size_t row = 0; row < rows.row_count; row++) {
        uint32_t size = (uint32_t)(rows.offsets[row + 1] - rows.offsets[row]);
        for (uint32_t i = 0; i < size; i++) {
            slots[i] = i;
        }
        slots += size;
        longest = size > longest ? size : longest;
    }
    return longest - 1;
}

/* Keys may fail to rise only where a row starts. */
static bool keys_rise(span rows, const uint32_t *slots)
{
    uint32_t falls = 0;
    for (size_t i = 1; i < rows.size; i++) {
        falls += (int32_t)slots[i] <= (int32_t)slots[i - 1];
    }
    for (size_t row = 0; row < rows.row_count; row++) {
        size_t start = (size_t)rows.offsets[row] - rows.first;
        if (start > 0 && rows.offsets[row] < rows.offsets[row + 1]) {
            falls -= slots[start] <= slots[start - 1];
        }
    }
    return falls == 0;
}

static uint64_t copy_keys(const fw_column *keys, span rows, uint32_t *restrict slots)
{
    uint64_t all_bits = 0;
    if (keys->type == FW_INT32) {
        const uint32_t *narrow = FW_ITEMS(const uint32_t, keys->values) + rows.first;
        for (size_t i = 0; i < rows.size; i++) {
            all_bits |= slots[i] = narrow[i];
        }
    } else {
        const uint64_t *wide = FW_ITEMS(const uint64_t, keys->values) + rows.first;
        for (size_t i = 0; i < rows.size; i++) {
            all_bits |= wide[i];
            slots[i] = (uint32_t)wide[i];
        }
    }
    return keys_rise(rows, slots) ? all_bits : UINT64_MAX;
}

/* Of the values' bits, which order their magnitudes as integers do. */
typedef struct {
    uint32_t least_size;
    uint32_t most_size;
    uint32_t unlike_one;
} value_range;

FW_KERNEL uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FW_KERNEL value_range copy_as(fw_type type, const fw_buffer *from, span rows,
                              float *restrict values)
{
    const float *narrow = FW_ITEMS(const float, *from);
    const double *wide = FW_ITEMS(const double, *from);
    value_range range = {.least_size = UINT32_MAX};
    for (size_t i = 0; i < rows.size; i++) {
        values[i] = type == FW_FLOAT ? narrow[rows.first + i] : (float)wide[rows.first + i];
        uint32_t size = bits_of(fabsf(values[i]));
        range.least_size = size < range.least_size ? size : range.least_size;
        range.most_size = size > range.most_size ? size : range.most_size;
        range.unlike_one |= bits_of(values[i]) ^ bits_of(1);
    }
    return range;
}

/* Closes each row up over its zeros, and the rows up over the gaps. Returns the keys left, ORed. */
static uint32_t drop_zeros(fw_vectors *vectors, fw_vector_extent *extents, size_t count)
{
    uint32_t *slots = FW_ITEMS(uint32_t, vectors->indices);
    float *values = FW_ITEMS(float, vectors->values);
    uint32_t kept = 0;
    for (fw_vector_extent *row = extents; row < extents + count; row++) {
        uint32_t start = kept;
        for (size_t i = row->first_index, end = i + row->size; i < end; i++) {
            slots[kept] = slots[i];
            values[kept] = values[i];
            kept += values[i] != 0;
        }
        *row = (fw_vector_extent){start, start, kept - start, 0};
    }
    vectors->indices.size = kept * sizeof *slots;
    vectors->values.size = kept * sizeof *values;
    uint32_t all_bits = 0;
    for (size_t i = 0; i < kept; i++) {
        all_bits |= slots[i];
    }
    return all_bits;
}

bool FW_TIERED(fw_copy_sparse_rows)(const fw_featuriser *featuriser, fw_selection selection,
                                    uint64_t *key_bits, fw_vectors *vectors)
{
    const fw_column *column = selection.columns[0];
    size_t count = selection.count;
    if (featuriser->field_count != 1 || !featuriser->fields[0].direct || !is_plain(column) ||
        count == 0) {
        return false;
    }
    const int32_t *offsets = FW_ITEMS(const int32_t, column->offsets) + selection.first;
    span rows = {offsets, count, (size_t)offsets[0], (size_t)(offsets[count] - offsets[0])};
    fw_vectors_clear(vectors);
    fw_vector_extent *extents = fw_buffer_extend(&vectors->rows, count * sizeof *extents);
    uint32_t *slots = fw_buffer_extend(&vectors->indices, rows.size * sizeof *slots);
    float *values = fw_buffer_extend(&vectors->values, rows.size * sizeof *values);
    if (!rows.size || !extents || !slots || !values) {
        return false;
    }
    uint64_t keys = column->type == FW_MAP ? copy_keys(column->children, rows, slots)
                                           : number_positions(rows, slots);
    const fw_column *from = values_of(column);
    value_range range = from->type == FW_FLOAT ? copy_as(FW_FLOAT, &from->values, rows, values)
                                               : copy_as(FW_DOUBLE, &from->values, rows, values);
    if (keys >> featuriser->bits || range.most_size > bits_of(FLT_MAX)) {
        return false;
    }
    bool all_ones = !range.unlike_one;
    for (size_t row = 0; row < count; row++) {
        uint32_t start = (uint32_t)(offsets[row] - offsets[0]);
        extents[row] = (fw_vector_extent){start, all_ones ? 0 : start,
                                          (uint32_t)(offsets[row + 1] - offsets[row]), all_ones};
    }
    if (range.least_size == 0) {
        keys = drop_zeros(vectors, extents, count);
    }
    *key_bits |= keys;
    vectors->values.size = all_ones ? 0 : vectors->values.size;
    vectors->count = count;
    return true;
}
