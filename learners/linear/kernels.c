/* Each loop is written once, in the compiler's vector types, and compiled for each level. */
#include "learners/linear/kernels.h"

#include <math.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

enum { GROUP = 8, WIDEST = FW_VECTOR_SIZE / sizeof(float) };

typedef float float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float float8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef float widest __attribute__((vector_size(FW_VECTOR_SIZE), aligned(4), may_alias));

/* Two floats that are moved as one, such as a weight and its sum of squares. */
typedef double cell __attribute__((aligned(4), may_alias));
typedef double cell4 __attribute__((vector_size(32)));

typedef struct {
    float8 first, second;
} cell8;

/* In this order, the shuffles stay within each half of a vector, which is cheaper. */
FW_KERNEL cell8 gather_cells(const cell *cells, const uint32_t *slots)
{
    float8 low =
        (float8)(cell4){cells[slots[0]], cells[slots[1]], cells[slots[4]], cells[slots[5]]};
    float8 high =
        (float8)(cell4){cells[slots[2]], cells[slots[3]], cells[slots[6]], cells[slots[7]]};
    return (cell8){__builtin_shufflevector(low, high, 0, 2, 8, 10, 4, 6, 12, 14),
                   __builtin_shufflevector(low, high, 1, 3, 9, 11, 5, 7, 13, 15)};
}

FW_KERNEL void scatter_cells(cell *cells, const uint32_t *slots, cell8 eight)
{
    cell4 low = (cell4)__builtin_shufflevector(eight.first, eight.second, 0, 8, 1, 9, 4, 12, 5, 13);
    cell4 high =
        (cell4)__builtin_shufflevector(eight.first, eight.second, 2, 10, 3, 11, 6, 14, 7, 15);
    for (size_t i = 0; i < 4; i++) {
        cells[slots[i + (i & 2)]] = low[i];
        cells[slots[i + (i & 2) + 2]] = high[i];
    }
}

FW_KERNEL float8 gather(const float *table, size_t stride, const uint32_t *slots)
{
    if (stride == 2) {
        return gather_cells((const cell *)table, slots).first;
    }
    return (float8){table[slots[0] * stride], table[slots[1] * stride], table[slots[2] * stride],
                    table[slots[3] * stride], table[slots[4] * stride], table[slots[5] * stride],
                    table[slots[6] * stride], table[slots[7] * stride]};
}

FW_KERNEL float8 values_at(fw_vector row, size_t at)
{
    if (row.values) {
        return *(const float8 *)(row.values + at);
    }
    return row.uniform - (float8){};
}

/* A row's last group overlaps the one before, as a loop over the rest would be mispredicted. */
FW_KERNEL float dot(const float *table, size_t stride, fw_vector row)
{
    typedef int32_t mask8 __attribute__((vector_size(32)));
    if (row.size < GROUP) {
        float sum = 0;
        for (size_t i = 0; i < row.size; i++) {
            sum += table[row.indices[i] * stride] * fw_vector_value(row, i);
        }
        return sum;
    }
    size_t last = row.size - GROUP;
    mask8 fresh = (mask8){0, 1, 2, 3, 4, 5, 6, 7} >= (int32_t)(-row.size % GROUP);
    float8 sums =
        (float8)((mask8)(gather(table, stride, row.indices + last) * values_at(row, last)) & fresh);
    for (size_t i = 0; i < last; i += GROUP) {
        sums += gather(table, stride, row.indices + i) * values_at(row, i);
    }
    float4 half = __builtin_shufflevector(sums, sums, 0, 1, 2, 3) +
                  __builtin_shufflevector(sums, sums, 4, 5, 6, 7);
    half += __builtin_shufflevector(half, half, 2, 3, 0, 1);
    return half[0] + half[1];
}

/* Sums `vectors` of neighbouring columns in registers. */
FW_KERNEL void multiply_columns(const float *table, size_t stride, size_t vectors, fw_vector row,
                                float *margins)
{
    widest sums[4] = {};
    for (size_t i = 0; i < row.size; i++) {
        const widest *weights = (const widest *)(table + row.indices[i] * stride);
        float value = fw_vector_value(row, i);
        for (size_t v = 0; v < vectors; v++) {
            sums[v] += weights[v] * value;
        }
    }
    memcpy(margins, sums, vectors * sizeof *sums);
}

/* Narrower than the widest vectors, which would touch a cache line that is not needed. */
FW_KERNEL void multiply_few(const float *table, size_t stride, size_t width, fw_vector row,
                            float *margins)
{
    float4 sums[2] = {};
    for (size_t i = 0; i < row.size; i++) {
        for (size_t v = 0; v < width / 4; v++) {
            sums[v] +=
                ((const float4 *)(table + row.indices[i] * stride))[v] * fw_vector_value(row, i);
        }
    }
    memcpy(margins, sums, sizeof sums);
}

static void multiply_many(const float *table, size_t stride, size_t width, fw_vector row,
                          float *margins)
{
    size_t column = 0;
    for (; column + 3 * (size_t)WIDEST < width; column += 4 * (size_t)WIDEST) {
        multiply_columns(table + column, stride, 4, row, margins + column);
    }
    if (width <= 4) {
        multiply_few(table, stride, 4, row, margins);
    } else if (width <= 8) {
        multiply_few(table, stride, 8, row, margins);
    } else if (column + 2 * (size_t)WIDEST < width) {
        multiply_columns(table + column, stride, 3, row, margins + column);
    } else if (column + WIDEST < width) {
        multiply_columns(table + column, stride, 2, row, margins + column);
    } else if (column < width) {
        multiply_columns(table + column, stride, 1, row, margins + column);
    }
}

static void multiply(const float *table, size_t stride, size_t width, const fw_vector *row,
                     float *margins)
{
    if (width > 1) {
        multiply_many(table, stride, width, *row, margins);
    } else { /* constants, so that the multiplications go */
        *margins = stride == 2   ? dot(table, 2, *row)
                   : stride == 1 ? dot(table, 1, *row)
                                 : dot(table, stride, *row);
    }
}

FW_KERNEL void add_each(float *restrict table, size_t stride, size_t width, fw_vector row,
                        const float *restrict factors)
{
    for (size_t i = 0; i < row.size; i++) {
        float value = fw_vector_value(row, i);
        for (size_t k = 0; k < width; k++) {
            table[row.indices[i] * stride + k] += factors[k] * value;
        }
    }
}

static void add(float *table, size_t stride, size_t width, const fw_vector *row,
                const float *factors)
{
    if (width == 1) {
        add_each(table, stride, 1, *row, factors);
    } else {
        add_each(table, stride, width, *row, factors);
    }
}

FW_KERNEL cell8 adagrad_eight(cell8 cells, float8 gradients, fw_adagrad_step step)
{
    float8 squares = cells.second + gradients * gradients;
    float8 roots = squares + step.floor;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < GROUP; lane++) { /* as a loop, it becomes one instruction */
        roots[lane] = sqrtf(roots[lane]);
    }
    return (cell8){cells.first - step.rate * gradients / roots, squares};
}

FW_KERNEL void adagrad_one_output(float *table, fw_vector row, float gradient, fw_adagrad_step step)
{
    cell *cells = (cell *)table;
    if (row.size < GROUP) {
        for (size_t i = 0; i < row.size; i++) {
            float *slot = table + 2 * (size_t)row.indices[i];
            float own = fw_vector_value(row, i) * gradient;
            slot[1] += own * own;
            slot[0] -= step.rate * own / sqrtf(slot[1] + step.floor);
        }
        return;
    }
    /* The last group is read first, so where it overlaps another both write the same. */
    size_t last = row.size - GROUP;
    cell8 tail = adagrad_eight(gather_cells(cells, row.indices + last),
                               values_at(row, last) * gradient, step);
    for (size_t i = 0; i < last; i += GROUP) {
        scatter_cells(cells, row.indices + i,
                      adagrad_eight(gather_cells(cells, row.indices + i),
                                    values_at(row, i) * gradient, step));
    }
    scatter_cells(cells, row.indices + last, tail);
}

static void adagrad_many_outputs(float *table, size_t width, fw_vector row, const float *gradient,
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
        size_t k = 0;
        for (; k + WIDEST <= stride; k += WIDEST) {
            *(widest *)(slot + k) -= *(const widest *)(gradient + k) * factor;
        }
        for (; k < stride; k += 4) {
            *(float4 *)(slot + k) -= *(const float4 *)(gradient + k) * factor;
        }
        slot[width] = squares;
    }
}

static void adagrad(float *table, size_t width, const fw_vector *row, const float *gradient,
                    fw_adagrad_step step)
{
    if (width == 1) {
        adagrad_one_output(table, *row, *gradient, step);
    } else {
        adagrad_many_outputs(table, width, *row, gradient, step);
    }
}

FW_KERNEL float in_units(float value, float shift, float factor)
{
    float scaled = (value - shift) * factor;
    scaled = scaled < FW_LARGEST_SCALED ? scaled : FW_LARGEST_SCALED;
    return scaled > -FW_LARGEST_SCALED ? scaled : -FW_LARGEST_SCALED;
}

#ifdef __AVX512F__
/* Often only a few leading slots have units of their own, and those fit two registers. */
FW_KERNEL bool look_up_few(const fw_unit *units, uint32_t last, const uint32_t *places,
                           size_t count, float *shifts, float *factors)
{
    if (last < WIDEST) {
        uint32_t present = UINT32_MAX >> 2 * (WIDEST - 1 - last);
        __m512 low = _mm512_maskz_loadu_ps((__mmask16)present, units);
        __m512 high = _mm512_maskz_loadu_ps((__mmask16)(present >> WIDEST), units + GROUP);
        for (size_t i = 0; i < count; i += WIDEST) {
            __m512i twice = _mm512_slli_epi32(_mm512_loadu_si512(places + i), 1);
            _mm512_storeu_ps(shifts + i, _mm512_permutex2var_ps(low, twice, high));
            _mm512_storeu_ps(factors + i,
                             _mm512_permutex2var_ps(low, twice | _mm512_set1_epi32(1), high));
        }
        return true;
    }
    return false;
}
#else
FW_KERNEL bool look_up_few(const fw_unit *, uint32_t, const uint32_t *, size_t, float *, float *)
{
    return false;
}
#endif

/* The units are gathered apart from the arithmetic, which can then use the widest vectors. */
static void scale(const fw_unit *units, uint32_t last, const uint32_t *slots,
                  float *restrict values, size_t size)
{
    enum { CHUNK = 256 };
    uint32_t places[CHUNK + GROUP] = {};
    float shifts[CHUNK], factors[CHUNK];
    for (size_t i = 0; last == 0 && i < size; i++) {
        values[i] = in_units(values[i], 0, units->factor);
    }
    for (size_t done = 0; last > 0 && done < size; done += CHUNK) {
        size_t count = size - done < CHUNK ? size - done : CHUNK;
        for (size_t i = 0; i < count; i++) {
            places[i] = slots[done + i] < last ? slots[done + i] : last;
        }
        bool found = look_up_few(units, last, places, count, shifts, factors);
        for (size_t i = 0; !found && i < count; i += GROUP) {
            cell8 eight = gather_cells((const cell *)units, places + i);
            *(float8 *)(shifts + i) = eight.first;
            *(float8 *)(factors + i) = eight.second;
        }
        for (size_t i = 0; i < count; i++) {
            values[done + i] = in_units(values[done + i], shifts[i], factors[i]);
        }
    }
}

const fw_kernels FW_TIERED(fw_linear_kernels) = {multiply, add, adagrad, scale};
