/* The inner loops of learners/linear/tabular.h, for each tier. */
#include "features/scalar.h"
#include "learners/linear/tabular.h"

#include <math.h>

typedef double doubles __attribute__((vector_size(FW_VECTOR_SIZE), aligned(8), may_alias));
typedef int64_t integers __attribute__((vector_size(FW_VECTOR_SIZE), aligned(8), may_alias));
typedef float floats __attribute__((vector_size(FW_VECTOR_SIZE / 2), aligned(4), may_alias));

enum { LANES = FW_VECTOR_SIZE / sizeof(double), GROUP = 4 };

FW_KERNEL doubles choose(integers condition, double yes, doubles no)
{
    return (doubles)(((integers)((doubles){} + yes) & condition) | ((integers)no & ~condition));
}

/* Each value's row of the table, and its fw_standard_score, which is 0 if it is missing. */
FW_KERNEL void measure(const fw_field *field, const doubles *values, size_t count,
                       integers *restrict rows, floats *restrict scores)
{
    for (size_t first = 0; first * LANES < count; first += GROUP) {
        integers bins[GROUP] = {};
        for (size_t edge = 0; edge < field->edge_count; edge++) {
            for (size_t i = 0; i < GROUP; i++) {
                bins[i] -= values[first + i] >= field->edges[edge];
            }
        }
        for (size_t i = 0, at = first; i < GROUP; i++, at++) {
            integers is_missing = ~(values[at] >= -INFINITY);
            doubles score = (values[at] - field->centre) / field->spread;
            score = choose(score > FW_MOST_EXTREME, FW_MOST_EXTREME, score);
            score = choose(score < -FW_MOST_EXTREME, -FW_MOST_EXTREME, score);
            scores[at] = __builtin_convertvector(choose(is_missing, 0, score), floats);
            rows[at] = bins[i] | (is_missing & FW_TABLE_MISSING);
        }
    }
}

FW_KERNEL void add_rows(const float *table, size_t width, const int64_t *rows, const float *scores,
                        size_t count, float *restrict margins)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < width; k++) {
            margins[i * width + k] +=
                table[(size_t)rows[i] * width + k] + scores[i] * table[FW_TABLE_SCORE * width + k];
        }
    }
}

void FW_TIERED(fw_add_tabled)(const fw_field *field, const float *table, size_t width,
                              const double *values, size_t count, float *margins)
{
    int64_t rows[FW_TABULAR_STEP];
    float scores[FW_TABULAR_STEP];
    measure(field, (const void *)values, count, (void *)rows, (void *)scores);
    if (width == 1) {
        add_rows(table, 1, rows, scores, count, margins);
    } else {
        add_rows(table, width, rows, scores, count, margins);
    }
}
