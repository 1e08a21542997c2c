#include "core/memory.h"
#include "core/random.h"
#include "learners/linear/kernels.h"
#include "learners/linear/loss.h"
#include "learners/linear/packed_table.h"
#include "learners/linear/tuning.h"
#include "tests/unit/harness.h"

#include <math.h>

enum { SLOTS = 64, MOST_WIDTH = 70, CELLS = SLOTS * (MOST_WIDTH + 8) + FW_KERNEL_PADDING };

static const size_t widths[] = {1, 2, 3, 4, 7, 8, 9, 16, 17, 33, MOST_WIDTH};

static void fill(float *values, size_t count, fw_random *random, float least)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = least + (float)fw_random_unit(random) * (1 - least);
    }
}

static void check_kernels(size_t width, const fw_vector *row, fw_random *random)
{
    static float start[CELLS];
    static float tables[FW_CPU_AVX512 + 1][CELLS];
    float margins[FW_CPU_AVX512 + 1][MOST_WIDTH + FW_KERNEL_PADDING];
    float gradient[MOST_WIDTH + FW_KERNEL_PADDING] = {};
    size_t stride = fw_adagrad_stride(width);
    fw_adagrad_step step = {0.3F, 0.01F};
    fill(start, CELLS, random, 0);
    fill(gradient, width, random, -1);
    for (fw_cpu_level i = FW_CPU_PORTABLE; i <= fw_cpu_detect(); i++) {
        memcpy(tables[i], start, sizeof start);
        fw_kernels_for(i)->multiply(tables[i], stride, width, row, margins[i]);
        fw_kernels_for(i)->adagrad(tables[i], width, row, gradient, step);
        assert_memory_equal(tables[0], tables[i], sizeof start);
        assert_memory_equal(margins[0], margins[i], width * sizeof(float));
    }

    double square = 0;
    for (size_t k = 0; k < width; k++) {
        square += (double)gradient[k] * gradient[k] / (width == 1 ? 1 : 2);
    }
    for (size_t k = 0; k < width; k++) {
        double margin = 0;
        for (size_t i = 0; i < row->size; i++) {
            const float *slot = start + row->indices[i] * stride;
            double value = fw_vector_value(*row, i);
            double weight = slot[k] - step.rate * gradient[k] * value /
                                          sqrt(slot[width] + square * value * value + step.floor);
            assert_true(fabs(tables[0][row->indices[i] * stride + k] - weight) < 1e-5);
            margin += slot[k] * value;
        }
        assert_true(fabs(margins[0][k] - margin) < 1e-4);
    }
}

TEST(kernels_follow_their_formulas_and_agree_to_the_bit)
{
    fw_random random = fw_random_seeded(1, 0);
    for (size_t w = 0; w < FW_COUNT(widths); w++) {
        for (uint32_t size = 0; size <= 35; size++) {
            uint32_t slots[SLOTS];
            float values[SLOTS];
            fw_random_permutation(&random, slots, SLOTS);
            fill(values, SLOTS, &random, -1);
            check_kernels(widths[w], &(fw_vector){slots, values, size, 0}, &random);
            check_kernels(widths[w], &(fw_vector){slots + 1, nullptr, size, 0.25F}, &random);
        }
    }
}

TEST(values_are_put_in_the_units_of_their_slots)
{
    enum { SIZE = 300 };
    fw_random random = fw_random_seeded(4, 0);
    fw_unit units[SLOTS];
    uint32_t slots[SIZE];
    float values[SIZE], scaled[SIZE];
    for (uint32_t last = 0; last < SLOTS; last++) {
        units[last] = (fw_unit){last ? (float)fw_random_unit(&random) : 0, (float)last + 2};
        fill(values, SIZE, &random, -1);
        values[last] = -3e38F;
        for (size_t i = 0; i < SIZE; i++) {
            slots[i] = fw_random_below(&random, SLOTS);
        }
        for (fw_cpu_level level = FW_CPU_PORTABLE; level <= fw_cpu_detect(); level++) {
            fw_kernels_for(level)->scale(units, last, slots, memcpy(scaled, values, sizeof values),
                                         SIZE - last);
            for (size_t i = 0; i < SIZE; i++) {
                fw_unit unit = units[FW_MIN(slots[i], last)];
                float expected = fmaxf((values[i] - unit.shift) * unit.factor, -FW_LARGEST_SCALED);
                assert_true(scaled[i] == (i < SIZE - last ? expected : values[i]));
            }
        }
    }
}

static float loss_of(fw_loss_function *loss, float *margins, size_t count, float target,
                     float *gradient)
{
    fw_loss_block block = {1, count, margins, gradient, .targets = {target}};
    loss(&block);
    return *block.losses;
}

TEST(a_block_of_logistic_losses_matches_the_formula)
{
    for (int step = -400; step < 400; step++) {
        float margins[FW_LOSS_BLOCK], gradients[FW_LOSS_BLOCK];
        fw_loss_block block = {FW_LOSS_BLOCK, 1, margins, gradients, .targets = {0, 1, 1, 0, 1}};
        for (int i = 0; i < FW_LOSS_BLOCK; i++) {
            margins[i] = (float)(step * FW_LOSS_BLOCK + i) / 111;
        }
        fw_logistic_loss(&block);
        for (size_t i = 0; i < FW_LOSS_BLOCK; i++) {
            double sign = block.targets[i] != 0 ? 1 : -1;
            assert_true(fabs(block.losses[i] / log1p(exp(-sign * margins[i])) - 1) < 1e-6);
            assert_true(fabs(gradients[i] * -sign * (1 + exp(sign * margins[i])) - 1) < 1e-6);
        }
    }
}

static void check_gradient(fw_loss_function *loss, size_t count, float target, fw_random *random)
{
    const float step = 1e-2F;
    float margins[8] = {};
    float gradient[8];
    float above[8];
    float below[8];
    for (size_t k = 0; k < count; k++) {
        margins[k] = 6 * (float)fw_random_unit(random) - 3;
    }
    loss_of(loss, margins, count, target, gradient);
    for (size_t k = 0; k < count; k++) {
        margins[k] += step;
        float high = loss_of(loss, margins, count, target, above);
        margins[k] -= 2 * step;
        float low = loss_of(loss, margins, count, target, below);
        margins[k] += step;
        bool at_a_corner = loss == fw_hinge_loss && above[k] != below[k];
        assert_true(at_a_corner || fabsf((high - low) / (2 * step) - gradient[k]) < 1e-3);
    }
}

TEST(gradients_match_central_differences)
{
    fw_loss_function *const classifiers[] = {fw_logistic_loss, fw_one_vs_rest_loss, fw_hinge_loss};
    fw_random random = fw_random_seeded(2, 0);
    for (int trial = 0; trial < 200; trial++) {
        for (size_t i = 0; i < FW_COUNT(classifiers); i++) {
            check_gradient(classifiers[i], 1, (float)(trial % 2), &random);
            check_gradient(classifiers[i], 5, (float)(trial % 5), &random);
        }
        check_gradient(fw_squared_loss, 1, (float)trial / 100, &random);
    }
}

TEST(a_table_survives_each_layout)
{
    enum { ROWS = 1001 };
    static float cells[ROWS * 3];
    static float copy[ROWS * 2];
    const uint32_t one_in[] = {1, 4, 500}; /* which give dense, bitmap and list */
    fw_random random = fw_random_seeded(3, 0);
    for (uint32_t layout = 0; layout < FW_COUNT(one_in); layout++) {
        memset(cells, 0, sizeof cells);
        memset(copy, 0, sizeof copy);
        for (size_t row = 0; row < ROWS; row += one_in[layout]) {
            fill(cells + 3 * row, 3, &random, 0.5F);
        }
        fw_buffer bytes = {};
        fw_put_table(&bytes, (fw_table_view){cells, ROWS, 3, 2});
        fw_decoder in = {.rest = fw_buffer_text(&bytes)};
        assert_int_equal(bytes.data[0], layout);
        fw_get_table(&in, (fw_table_view){copy, ROWS, 2, 2});
        assert_true(!in.failed && in.rest.size == 0);
        for (size_t row = 0; row < ROWS; row++) {
            assert_memory_equal(cells + 3 * row, copy + 2 * row, 2 * sizeof(float));
        }
        fw_buffer_free(&bytes);
    }
}

static bool parabola(void *best, const double values[2], double losses[2], fw_error *error)
{
    (void)error;
    for (size_t i = 0; i < 2; i++) {
        losses[i] = 1 + pow(log(values[i] / *(double *)best), 2);
    }
    return true;
}

TEST(tuning_finds_the_low_point_on_either_side)
{
    for (int step = -6; step <= 6; step++) {
        double best = pow(1.6, step);
        double value = 1;
        fw_error error;
        assert_succeeds(fw_tune(&value, &(double){0}, 2, parabola, &best, &error));
        assert_true(fabs(value / best - 1) < 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_follow_their_formulas_and_agree_to_the_bit),
        cmocka_unit_test(values_are_put_in_the_units_of_their_slots),
        cmocka_unit_test(a_block_of_logistic_losses_matches_the_formula),
        cmocka_unit_test(gradients_match_central_differences),
        cmocka_unit_test(a_table_survives_each_layout),
        cmocka_unit_test(tuning_finds_the_low_point_on_either_side),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
