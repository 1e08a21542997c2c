#include "learners/linear/dense.h"

#include <math.h>

enum { LANES = 16 };

FW_KERNEL float dot(const float *values, const float *weights, size_t size)
{
    float sums[LANES] = {}, rest = 0;
    size_t done = 0;
    for (; done + LANES <= size; done += LANES) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += values[done + lane] * weights[done + lane];
        }
    }
    for (; done < size; done++) {
        rest += values[done] * weights[done];
    }
#pragma GCC unroll 4
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        for (size_t lane = 0; lane < half; lane++) {
            sums[lane] += sums[half + lane];
        }
    }
    return sums[0] + rest;
}

/* The items as floats, with 0 for those that are missing. */
FW_KERNEL void tidy(const fw_column *items, size_t first, size_t size, float *restrict values)
{
    if (items->type == FW_FLOAT) {
        memcpy(values, FW_ITEMS(const float, items->values) + first, size * sizeof *values);
    }
    for (size_t i = 0; items->type == FW_DOUBLE && i < size; i++) {
        values[i] = (float)FW_ITEMS(const double, items->values)[first + i];
    }
    for (size_t i = 0; i < size; i++) {
        values[i] = isnan(values[i]) ? 0 : values[i];
    }
    for (size_t i = 0; items->validity.size && i < size; i++) {
        values[i] = fw_column_is_null(items, first + i) ? 0 : values[i];
    }
}

bool FW_TIERED(fw_score_dense)(const fw_linear *linear, fw_inputs inputs, fw_buffer *room,
                               float *margins)
{
    const fw_featuriser *featuriser = &linear->featuriser;
    const fw_column *lists = inputs.columns[0], *items = lists->children;
    if (linear->width != 1 || featuriser->field_count != 1 || !featuriser->fields[0].direct ||
        lists->type != FW_LIST || (items->type != FW_FLOAT && items->type != FW_DOUBLE) ||
        items->length == 0) {
        return false;
    }
    bool is_plain = items->type == FW_FLOAT && !items->validity.size;
    for (size_t i = 0, row = inputs.first; i < inputs.count; i++, row++) {
        size_t first = fw_column_offset(lists, row),
               size = fw_column_offset(lists, row + 1) - first;
        float *values = fw_buffer_reserve(room, size * sizeof *values);
        if (!values || size > fw_slot_count(featuriser)) {
            return false;
        }
        float sum = is_plain
                        ? dot(FW_ITEMS(const float, items->values) + first, linear->weights, size)
                        : NAN;
        if (!isfinite(sum)) {
            tidy(items, first, size, values);
            sum = dot(values, linear->weights, size);
        }
        if (!isfinite(sum)) {
            return false;
        }
        margins[i] = sum + fw_linear_intercepts(linear)[0];
    }
    return true;
}
