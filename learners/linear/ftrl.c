/* FTRL-Proximal (McMahan et al., "Ad Click Prediction: a View from the Trenches", 2013, algorithm
 * 1). It minimises  sum of losses + l1 * |w|_1 + l2 / 2 * |w|^2,  and leaves most weights at
 * exactly zero. A slot holds its weights, then the paper's z for each, then its n. */
#include "learners/learner.h"
#include "learners/linear/online.h"

#include <math.h>

static size_t stride(size_t outputs) { return 3 * outputs; }

static void choose_defaults(fw_regimen *regimen, const fw_supply_profile *profile)
{
    double square_per_entry = profile->square_per_row / profile->entries_per_row;
    regimen->rate = 0.5 / sqrt(profile->square_per_row);
    regimen->floor = square_per_entry / 4;
    regimen->l2 = isnan(regimen->l2) ? 0 : regimen->l2;
    /* One row alone cannot give a feature a weight. */
    regimen->l1 = isnan(regimen->l1) ? sqrt(square_per_entry) : regimen->l1;
}

static void update(fw_member *member, const fw_vector *row, const float *gradients)
{
    const fw_regimen *regimen = member->regimen;
    size_t outputs = regimen->outputs;
    /* The sums grow with every pass, and so must the penalties that they are held against. */
    float passes = (float)fmax(member->rows_seen / member->rows_per_pass, 1);
    float l1 = (float)regimen->l1 * passes;
    float l2 = (float)regimen->l2 * passes;
    float floor = (float)regimen->floor;
    for (size_t i = 0; i < row->size; i++) {
        float *w = member->table + row->indices[i] * regimen->stride;
        float *z = w + outputs;
        float *n = z + outputs;
        for (size_t k = 0; k < outputs; k++) {
            float gradient = gradients[k] * fw_vector_value(*row, i);
            float old_stiffness = sqrtf(n[k] + floor) / member->rate;
            n[k] += gradient * gradient;
            float stiffness = sqrtf(n[k] + floor) / member->rate;
            z[k] += gradient - (stiffness - old_stiffness) * w[k];
            float excess = fabsf(z[k]) - l1;
            w[k] = excess > 0 ? -copysignf(excess, z[k]) / (stiffness + l2) : 0;
        }
    }
}

/* Sets each z to the value that gives the weight which is there. */
static void adopt_weights(fw_member *member)
{
    const fw_regimen *regimen = member->regimen;
    double passes = fmax(member->rows_seen / member->rows_per_pass, 1);
    for (float *w = member->table; w < member->table + regimen->slots * regimen->stride;
         w += regimen->stride) {
        float *z = w + regimen->outputs;
        const float *n = z + regimen->outputs;
        for (size_t k = 0; k < regimen->outputs; k++) {
            double stiffness =
                sqrt(n[k] + regimen->floor) / member->regimen->rate + regimen->l2 * passes;
            z[k] = w[k] == 0 ? z[k]
                             : (float)(-w[k] * stiffness - copysign(regimen->l1 * passes, w[k]));
        }
    }
}

static const fw_optimiser ftrl = {
    .name = "ftrl",
    .is_sparse = true,
    .stride = stride,
    .choose_defaults = choose_defaults,
    .update = update,
    .adopt_weights = adopt_weights,
};

static bool train(fw_problem *problem, fw_error *error)
{
    return fw_train_online(problem, &ftrl, error);
}

const fw_learner fw_ftrl_learner = {
    .name = "ftrl",
    .pig_name = "FTRL",
    .help = "logistic regression by FTRL with L1, for small sparse models",
    .loss = FW_LOSS_LOGISTIC,
    .losses = 1U << FW_LOSS_LOGISTIC | 1U << FW_LOSS_SQUARED,
    .options = "passes, rate, l1, l2",
    .train = train,
};
