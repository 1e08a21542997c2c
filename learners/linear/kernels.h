/* The inner loops of linear models, over a table with `stride` floats a slot. Every level does the
 * same arithmetic in the same order, so their results are equal to the bit. */
#pragma once

#include "core/cpu.h"
#include "features/vectors.h"

/* The kernels read and write in whole vectors: tables, margins and gradients need this many floats
 * of room after their end. */
enum { FW_KERNEL_PADDING = 32 };

typedef struct {
    float rate;
    float
        floor; /* added to a slot's sum of squared gradients, so that its first steps are modest */
} fw_adagrad_step;

typedef struct {
    /* margins[k] = the sum over the row's entries of value * table[slot * stride + k] */
    void (*multiply)(const float *table, size_t stride, size_t width, const fw_vector *row,
                     float *margins);

    /* A slot is `width` weights, then their shared sum of squared gradients; see fw_adagrad_stride.
     * `gradient` is zero past `width`. */
    void (*adagrad)(float *table, size_t width, const fw_vector *row, const float *gradient,
                    fw_adagrad_step step);
} fw_kernels;

static inline size_t fw_adagrad_stride(size_t width)
{
    return width == 1 ? 2 : (width < 4 ? 4 : (width + 8) / 8 * 8);
}

const fw_kernels *fw_kernels_for(fw_cpu_level level);

/* Call before working on row `now`, when rows come `step` apart. It asks for the slots of a row
 * ahead, where the table is too large for the cache, and for the entries of a row further ahead. */
static inline void fw_prefetch_ahead(const fw_vectors *vectors, size_t now, size_t step,
                                     const float *table, size_t stride, size_t slots)
{
    enum { CACHED_FLOATS = 1 << 19, FLOATS_A_LINE = 16, MOST_ENTRIES = 128 };
    if (now + 3 * step >= vectors->count) {
        return;
    }
    fw_vector far = fw_vectors_row(vectors, now + 3 * step);
    for (size_t i = 0; i < far.size + FLOATS_A_LINE && i < MOST_ENTRIES; i += FLOATS_A_LINE) {
        __builtin_prefetch(far.indices + i);
        __builtin_prefetch(far.values ? far.values + i : table);
    }
    fw_vector near = fw_vectors_row(vectors, now + step);
    size_t count =
        slots * stride <= CACHED_FLOATS ? 0 : (near.size < MOST_ENTRIES ? near.size : MOST_ENTRIES);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(table + near.indices[i] * stride);
    }
}
