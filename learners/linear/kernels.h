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
     * `gradient` is zero past `width`. The slots of `next` are fetched meanwhile. */
    void (*adagrad)(float *table, size_t width, const fw_vector *row, const float *gradient,
                    fw_adagrad_step step, const fw_vector *next);
} fw_kernels;

static inline size_t fw_adagrad_stride(size_t width)
{
    return width == 1 ? 2 : (width < 4 ? 4 : (width + 8) / 8 * 8);
}

const fw_kernels *fw_kernels_for(fw_cpu_level level);
