/* Each loop is written once, in the compiler's vector types, and compiled for each level. */
#include "learners/linear/kernels.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

typedef float float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float float8 __attribute__((vector_size(32), aligned(4), may_alias));

/* A weight and its sum of squares, moved as one. */
typedef double cell __attribute__((may_alias));
typedef double cell4 __attribute__((vector_size(32)));

/* Four sums, so that each addition need not wait for the last. */
INLINE float dot(const float *table, size_t stride, const fw_vector *row, bool has_values)
{
    const uint32_t *slots = row->indices;
    float sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= row->size; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] +=
                table[slots[i + lane] * stride] * (has_values ? row->values[i + lane] : 1);
        }
    }
    float sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < row->size; i++) {
        sum += table[slots[i] * stride] * (has_values ? row->values[i] : 1);
    }
    return has_values ? sum : sum * row->uniform;
}

/* Sums 8 * `vectors` neighbouring columns in registers. */
INLINE void multiply_columns(const float *table, size_t stride, size_t vectors,
                             const fw_vector *row, float *margins)
{
    float8 sums[4] = {0};
    for (size_t i = 0; i < row->size; i++) {
        const float8 *weights = (const float8 *)(table + row->indices[i] * stride);
        float value = fw_vector_value(*row, i);
        for (size_t v = 0; v < vectors; v++) {
            sums[v] += weights[v] * value;
        }
    }
    memcpy(margins, sums, vectors * sizeof *sums);
}

INLINE void multiply_four(const float *table, size_t stride, const fw_vector *row, float *margins)
{
    float4 sum = {0};
    for (size_t i = 0; i < row->size; i++) {
        sum += *(const float4 *)(table + row->indices[i] * stride) * fw_vector_value(*row, i);
    }
    *(float4 *)margins = sum;
}

INLINE void multiply(const float *table, size_t stride, size_t width, const fw_vector *row,
                     float *margins)
{
    if (width == 1 && stride == 1) {
        *margins = row->values ? dot(table, 1, row, true) : dot(table, 1, row, false);
    } else if (width == 1 && stride == 2) {
        *margins = row->values ? dot(table, 2, row, true) : dot(table, 2, row, false);
    } else if (width <= 4) {
        multiply_four(table, stride, row, margins);
    } else if (width <= 8) {
        multiply_columns(table, stride, 1, row, margins);
    } else if (width <= 16) {
        multiply_columns(table, stride, 2, row, margins);
    } else {
        for (size_t column = 0; column < width; column += 32) {
            multiply_columns(table + column, stride, 4, row, margins + column);
        }
    }
}

INLINE void adagrad_eight(cell *cells, const uint32_t *slots, float8 gradients,
                          fw_adagrad_step step)
{
    /* In this order, the shuffles stay within each half of a vector, which is cheaper. */
    cell4 low = {cells[slots[0]], cells[slots[1]], cells[slots[4]], cells[slots[5]]};
    cell4 high = {cells[slots[2]], cells[slots[3]], cells[slots[6]], cells[slots[7]]};
    float8 weights = __builtin_shufflevector((float8)low, (float8)high, 0, 2, 8, 10, 4, 6, 12, 14);
    float8 squares = __builtin_shufflevector((float8)low, (float8)high, 1, 3, 9, 11, 5, 7, 13, 15);
    squares += gradients * gradients;
    float8 roots = squares + step.floor;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < 8; lane++) { /* kept a loop so that it becomes one instruction */
        roots[lane] = sqrtf(roots[lane]);
    }
    weights -= step.rate * gradients / roots;
    low = (cell4)__builtin_shufflevector(weights, squares, 0, 8, 1, 9, 4, 12, 5, 13);
    high = (cell4)__builtin_shufflevector(weights, squares, 2, 10, 3, 11, 6, 14, 7, 15);
    for (size_t i = 0; i < 4; i++) {
        cells[slots[i + (i & 2)]] = low[i];
        cells[slots[i + (i & 2) + 2]] = high[i];
    }
}

INLINE void adagrad_one_output(float *table, fw_vector row, float gradient, fw_adagrad_step step)
{
    size_t i = 0;
    for (; i + 8 <= row.size; i += 8) {
        float8 values = (float8){0} + row.uniform;
        if (row.values) {
            values = *(const float8 *)(row.values + i);
        }
        adagrad_eight((cell *)table, row.indices + i, values * gradient, step);
    }
    for (; i < row.size; i++) {
        float *slot = table + 2 * (size_t)row.indices[i];
        float own = fw_vector_value(row, i) * gradient;
        slot[1] += own * own;
        slot[0] -= step.rate * own / sqrtf(slot[1] + step.floor);
    }
}

INLINE void adagrad_many_outputs(float *table, size_t width, fw_vector row, const float *gradient,
                                 fw_adagrad_step step)
{
    size_t stride = fw_adagrad_stride(width);
    float square = 0; /* halved, so that two classes would step as one output does */
    for (size_t k = 0; k < width; k++) {
        square += gradient[k] * gradient[k] / 2;
    }
    for (size_t i = 0; i < row.size; i++) {
        float *slot = table + row.indices[i] * stride;
        float value = fw_vector_value(row, i);
        float squares = slot[width] + square * value * value;
        float factor = step.rate * value / sqrtf(squares + step.floor);
        if (stride == 4) {
            *(float4 *)slot -= *(const float4 *)gradient * factor;
        }
        for (size_t k = 0; k + 8 <= stride; k += 8) {
            *(float8 *)(slot + k) -= *(const float8 *)(gradient + k) * factor;
        }
        slot[width] = squares;
    }
}

INLINE void adagrad(float *table, size_t width, const fw_vector *row, const float *gradient,
                    fw_adagrad_step step)
{
    if (width == 1) {
        adagrad_one_output(table, *row, *gradient, step);
    } else {
        adagrad_many_outputs(table, width, *row, gradient, step);
    }
}

static const fw_kernels portable_kernels = {multiply, adagrad};

#if FW_HAS_X86_KERNELS
FW_TARGET_AVX2 static void multiply_avx2(const float *table, size_t stride, size_t width,
                                         const fw_vector *row, float *margins)
{
    multiply(table, stride, width, row, margins);
}

FW_TARGET_AVX2 static void adagrad_avx2(float *table, size_t width, const fw_vector *row,
                                        const float *gradient, fw_adagrad_step step)
{
    adagrad(table, width, row, gradient, step);
}

static const fw_kernels avx2_kernels = {multiply_avx2, adagrad_avx2};
#endif

const fw_kernels *fw_kernels_for(fw_cpu_level level)
{
#if FW_HAS_X86_KERNELS
    if (level >= FW_CPU_AVX2) {
        return &avx2_kernels;
    }
#endif
    (void)level;
    return &portable_kernels;
}
