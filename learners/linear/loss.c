#include "learners/linear/loss.h"

#include <math.h>
#include <stdbool.h>

/* Beyond this a probability is as good as zero, and squaring it would make a slow subnormal. */
static const float LEAST_EXPONENT = -30;

static float floored_exp(float x) { return expf(x > LEAST_EXPONENT ? x : LEAST_EXPONENT); }

static float binary_loss(float margin, bool is_positive, float *gradient)
{
    float agreement = is_positive ? margin : -margin;
    float odds = floored_exp(-fabsf(agreement));
    float miss = (agreement > 0 ? odds : 1) / (1 + odds);
    *gradient = is_positive ? -miss : miss;
    return logf(1 + odds) - (agreement > 0 ? 0 : agreement);
}

float fw_logistic_loss(const float *margins, size_t count, float target, float *gradient)
{
    if (count == 1) {
        return binary_loss(margins[0], target != 0, gradient);
    }
    float top = margins[0];
    for (size_t k = 1; k < count; k++) {
        top = margins[k] > top ? margins[k] : top;
    }
    float total = 0;
    for (size_t k = 0; k < count; k++) {
        gradient[k] = floored_exp(margins[k] - top);
        total += gradient[k];
    }
    for (size_t k = 0; k < count; k++) {
        gradient[k] /= total;
    }
    gradient[(size_t)target] -= 1;
    return logf(total) + top - margins[(size_t)target];
}

float fw_one_vs_rest_loss(const float *margins, size_t count, float target, float *gradient)
{
    float loss = 0;
    for (size_t k = 0; k < count; k++) {
        loss +=
            binary_loss(margins[k], count == 1 ? target != 0 : k == (size_t)target, &gradient[k]);
    }
    return loss;
}

float fw_hinge_loss(const float *margins, size_t count, float target, float *gradient)
{
    if (count == 1) {
        float sign = target != 0 ? 1 : -1;
        float shortfall = 1 - sign * margins[0];
        *gradient = shortfall > 0 ? -sign : 0;
        return shortfall > 0 ? shortfall : 0;
    }
    size_t truth = (size_t)target;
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

float fw_squared_loss(const float *margins, size_t count, float target, float *gradient)
{
    (void)count;
    *gradient = margins[0] - target;
    return *gradient * *gradient / 2;
}
