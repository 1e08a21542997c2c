/* The inner loops of linear models, over a table with `stride` floats a slot. Every level does the
 * same arithmetic in the same order, so their results are equal to the bit. */
#pragma once

#include "core/tiers.h"
#include "features/vectors.h"

/* The kernels read and write in whole vectors: tables, margins and gradients need this many floats
 * of room after their end. */
enum { FW_KERNEL_PADDING = 16 };

typedef struct {
    float rate;
    float floor; /* added to a slot's sum of squares, so that its first steps are modest */
} fw_adagrad_step;

/* A value x is learned from as (x - shift) * factor. */
typedef struct {
    float shift;
    float factor;
} fw_unit;

/* A value that the sample did not foresee is cut to this, so that no square overflows. */
static constexpr float FW_LARGEST_SCALED = 1e6F;

typedef struct {
    /* margins[k] = the sum over the row's entries of value * table[slot * stride + k] */
    void (*multiply)(const float *table, size_t stride, size_t width, const fw_vector *row,
                     float *margins);

    /* table[slot * stride + k] += value * factors[k], for each of the row's entries */
    void (*add)(float *table, size_t stride, size_t width, const fw_vector *row,
                const float *factors);

    /* A slot is `width` weights, then their shared sum of squared gradients; see fw_adagrad_stride.
     * `gradient` is zero past `width`. */
    void (*adagrad)(float *table, size_t width, const fw_vector *row, const float *gradient,
                    fw_adagrad_step step);

    /* Puts each value in the units of its slot. Slots from `last` on share one. */
    void (*scale)(const fw_unit *units, uint32_t last, const uint32_t *slots, float *values,
                  size_t size);
} fw_kernels;

FW_DECLARE_TIERS(const fw_kernels, fw_linear_kernels);

static inline size_t fw_adagrad_stride(size_t width)
{
    return width == 1 ? 2 : (width < 4 ? 4 : (width + 8) / 8 * 8);
}

static inline const fw_kernels *fw_kernels_for(fw_cpu_level level)
{
    return FW_TIER_FOR(fw_linear_kernels, level);
}

/* Asks for memory some rows before it is needed: a row's entries, and later the slots that they
 * name, where the table is too large for the cache. */
typedef struct {
    const fw_vectors *vectors;
    const float *table; /* or nullptr */
    size_t stride;
    size_t distance; /* in rows */
} fw_prefetcher;

/* For rows that are taken `step` apart. */
static inline fw_prefetcher fw_prefetcher_for(const fw_vectors *vectors, size_t step,
                                              const float *table, size_t stride, size_t slots)
{
    enum { CACHED_FLOATS = 1 << 18, ENTRIES_AHEAD = 192 };
    size_t entries = FW_ITEM_COUNT(uint32_t, vectors->indices) * (1 + stride / 16);
    return (fw_prefetcher){
        vectors, slots * stride > CACHED_FLOATS ? table : nullptr, stride,
        step * (1 + ENTRIES_AHEAD * vectors->count / (entries + vectors->count + 1))};
}

/* Call before working on row `now`. */
FW_KERNEL void fw_prefetch(fw_prefetcher ahead, size_t now)
{
    enum { A_LINE = 16, GROUP = 8, MOST_ENTRIES = 512 };
    if (now + 2 * ahead.distance >= ahead.vectors->count) {
        return;
    }
    fw_vector far = fw_vectors_row(ahead.vectors, now + 2 * ahead.distance);
    for (size_t i = 0; i < 4 * (size_t)A_LINE; i += A_LINE) { /* the processor foresees the rest */
        __builtin_prefetch(far.indices + i);
        __builtin_prefetch(far.values ? far.values + i : (const void *)far.indices);
    }
    fw_vector near = fw_vectors_row(ahead.vectors, now + ahead.distance);
    size_t count = !ahead.table ? 0 : near.size < MOST_ENTRIES ? near.size : MOST_ENTRIES;
    if (ahead.stride > A_LINE) {
        for (size_t i = 0; i < count; i++) {
            for (size_t k = 0; k < ahead.stride; k += A_LINE) {
                __builtin_prefetch(ahead.table + near.indices[i] * ahead.stride + k);
            }
        }
        return;
    }
    for (size_t i = 0; i < count; i += GROUP) { /* a group may run past the row */
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP; j++) {
            __builtin_prefetch(ahead.table + near.indices[i + j] * ahead.stride);
        }
    }
}
