/* The loops have no branch and no call, so that the compiler can vectorise them. */
#include "learners/linear/loss.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* e^x for x up to 0, as 2^k * e^r by Taylor's series. Below -30 a probability is as good as zero,
 * and squaring it would make a slow subnormal. */
static inline float floored_exp(float x)
{
    const float rounder = 0x1.8p23F; /* leaves the nearest integer in a sum's low bits */
    x = x > -30 ? x : -30;
    float shifted = x * (float)M_LOG2E + rounder;
    float k = shifted - rounder;
    float r = x - k * 0.693359375F + k * 2.12194440e-4F; /* ln 2, in two parts */
    float square = r * r;
    float high = (1 / 24.0F + r * (1 / 120.0F)) + square * (1 / 720.0F + r * (1 / 5040.0F));
    float series = (1 + r) + square * (0.5F + r * (1 / 6.0F)) + square * square * high;
    uint32_t bits, exponent;
    memcpy(&bits, &series, sizeof bits);
    memcpy(&exponent, &shifted, sizeof exponent);
    bits += exponent << 23;
    memcpy(&series, &bits, sizeof bits);
    return series;
}

/* log(1 + x) for x from 0 to 1, as 2 atanh(x / (2 + x)). */
static inline float log_one_plus(float x)
{
    float s = x / (2 + x);
    float series = 0;
    for (int odd = 13; odd > 0; odd -= 2) {
        series = series * (s * s) + 2 / (float)odd;
    }
    return s * series;
}

static inline float binary_loss(float margin, float is_positive, float *gradient)
{
    float sign = 2 * is_positive - 1;
    float odds = floored_exp(-fabsf(margin));
    float is_wrong = (1 - copysignf(1, sign * margin)) / 2;
    *gradient = -sign * (odds > is_wrong ? odds : is_wrong) / (1 + odds);
    return log_one_plus(odds) + is_wrong * fabsf(margin);
}

static void binary_losses(fw_loss_block *restrict block, float *restrict gradients)
{
    for (size_t i = 0; i < block->rows; i++) {
        block->losses[i] = binary_loss(block->margins[i], block->targets[i], &gradients[i]);
    }
}

static float sum_of(const float *values, size_t count)
{
    float sums[4] = {}; /* so that each addition need not wait for the last */
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += values[k + lane];
        }
    }
    for (; k < count; k++) {
        sums[0] += values[k];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static float softmax_loss(const float *margins, size_t count, size_t truth,
                          float *restrict gradient)
{
    float top = margins[0];
    for (size_t k = 1; k < count; k++) {
        top = margins[k] > top ? margins[k] : top;
    }
    for (size_t k = 0; k < count; k++) {
        gradient[k] = floored_exp(margins[k] - top);
    }
    float total = sum_of(gradient, count);
    for (size_t k = 0; k < count; k++) {
        gradient[k] /= total;
    }
    gradient[truth] -= 1;
    return logf(total) + top - margins[truth];
}

void fw_logistic_loss(fw_loss_block *block)
{
    if (block->outputs == 1) {
        binary_losses(block, block->gradients);
    } else {
        *block->losses =
            softmax_loss(block->margins, block->outputs, (size_t)*block->targets, block->gradients);
    }
}

void fw_one_vs_rest_loss(fw_loss_block *block)
{
    if (block->outputs == 1) {
        binary_losses(block, block->gradients);
        return;
    }
    float loss = 0;
    int32_t truth = (int32_t)*block->targets;
    for (int32_t k = 0; k < (int32_t)block->outputs; k++) {
        loss += binary_loss(block->margins[k], (float)(k == truth), &block->gradients[k]);
    }
    *block->losses = loss;
}

static float rival_loss(const float *margins, size_t count, size_t truth, float *gradient)
{
    size_t rival = truth == 0;
    for (size_t k = 0; k < count; k++) {
        gradient[k] = 0;
        rival = k != truth && margins[k] > margins[rival] ? k : rival;
    }
    float shortfall = 1 + margins[rival] - margins[truth];
    if (shortfall <= 0) {
        return 0;
    }
    gradient[rival] = 1;
    gradient[truth] = -1;
    return shortfall;
}

void fw_hinge_loss(fw_loss_block *block)
{
    if (block->outputs > 1) {
        *block->losses =
            rival_loss(block->margins, block->outputs, (size_t)*block->targets, block->gradients);
        return;
    }
    for (size_t i = 0; i < block->rows; i++) {
        float sign = 2 * block->targets[i] - 1;
        float shortfall = 1 - sign * block->margins[i];
        block->gradients[i] = shortfall > 0 ? -sign : 0;
        block->losses[i] = shortfall > 0 ? shortfall : 0;
    }
}

void fw_squared_loss(fw_loss_block *block)
{
    for (size_t i = 0; i < block->rows; i++) {
        block->gradients[i] = block->margins[i] - block->targets[i];
        block->losses[i] = block->gradients[i] * block->gradients[i] / 2;
    }
}
