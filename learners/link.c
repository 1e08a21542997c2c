#include "learners/link.h"

#include "core/memory.h"

#include <math.h>

typedef double doubles __attribute__((vector_size(FW_VECTOR_SIZE)));
typedef int64_t integers __attribute__((vector_size(FW_VECTOR_SIZE)));

enum { LANES = FW_VECTOR_SIZE / sizeof(double), STEP = 64 };

/* e^-x for x >= 0, to 2 parts in 10^16, as 2^n e^r with r within ln(2) / 2. Past 708 it is 0. */
FW_KERNEL doubles decay(doubles x)
{
    static const double inverse_factorials[] = {1 / 6227020800.0,
                                                1 / 479001600.0,
                                                1 / 39916800.0,
                                                1 / 3628800.0,
                                                1 / 362880.0,
                                                1 / 40320.0,
                                                1 / 5040.0,
                                                1 / 720.0,
                                                1 / 120.0,
                                                1 / 24.0,
                                                1 / 6.0,
                                                1 / 2.0,
                                                1,
                                                1};
    const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    const double rounder = 0x1.8p52; /* adding it leaves the nearest integer in the low bits */
    integers in_range = x < 708;
    x = (doubles)((integers)x & in_range);
    doubles rounded = rounder - x * M_LOG2E;
    doubles n = rounded - rounder;
    doubles r = (-x - n * ln2_high) - n * ln2_low;
    doubles series = {};
    for (size_t i = 0; i < FW_COUNT(inverse_factorials); i++) {
        series = series * r + inverse_factorials[i];
    }
    integers exponent = (integers)rounded - (integers)((doubles){} + rounder) + 1023;
    return (doubles)((integers)(series * (doubles)(exponent << 52)) & in_range);
}

/* Sets decays[i] to e^-|values[i] - centre|, for at most STEP values. */
FW_KERNEL void decay_from(double centre, const double *values, size_t count, double decays[STEP])
{
    memset(decays + (count - 1) / LANES * LANES, 0, sizeof(doubles));
    for (size_t i = 0; i < count; i++) {
        decays[i] = fabs(values[i] - centre);
    }
    for (size_t i = 0; i < count; i += LANES) {
        doubles some;
        memcpy(&some, decays + i, sizeof some);
        some = decay(some);
        memcpy(decays + i, &some, sizeof some);
    }
}

static void link_two_classes(const double *margins, size_t rows, double *restrict probabilities)
{
    for (size_t first = 0; first < rows; first += STEP) {
        double odds_against[STEP];
        size_t count = FW_MIN(rows - first, STEP);
        decay_from(0, margins + first, count, odds_against);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            double both[2] = {1 / (1 + odds_against[i]), odds_against[i] / (1 + odds_against[i])};
            probabilities[2 * row] = both[margins[row] > 0];
            probabilities[2 * row + 1] = both[margins[row] <= 0];
        }
    }
}

static void link_classes(fw_link link, const double *margins, size_t classes,
                         double *restrict probabilities)
{
    double top = margins[0];
    for (size_t i = 1; i < classes; i++) {
        top = FW_MAX(margins[i], top);
    }
    bool by_sigmoids = link == FW_LINK_ONE_VS_REST && top > -500; /* below, they are a softmax */
    double total = 0;
    for (size_t first = 0; first < classes; first += STEP) {
        double decays[STEP];
        size_t count = FW_MIN(classes - first, STEP);
        decay_from(by_sigmoids ? 0 : top, margins + first, count, decays);
        for (size_t i = 0; by_sigmoids && i < count; i++) {
            decays[i] = (margins[first + i] > 0 ? 1 : decays[i]) / (1 + decays[i]);
        }
        for (size_t i = 0; i < count; i++) {
            total += probabilities[first + i] = decays[i];
        }
    }
    for (size_t i = 0; i < classes; i++) {
        probabilities[i] /= total;
    }
}

void FW_TIERED(fw_apply_link)(fw_link link, const double *margins, size_t rows, size_t classes,
                              double *probabilities)
{
    if (classes == 2) {
        link_two_classes(margins, rows, probabilities);
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        link_classes(link, margins + row * classes, classes, probabilities + row * classes);
    }
}
