/* AdaGrad (Duchi, Hazan and Singer, 2011), the default optimiser. Each slot's step shrinks with the
 * root of its squared gradients, so rare features learn fast and common ones settle.
 *
 * It minimises  sum of losses + l2 / 2 * |w|^2.  The penalty is applied to the whole table now and
 * then, as one proximal step for all the rows since the last, which keeps it out of the row loop.
 */
#include "learners/learner.h"
#include "learners/linear/online.h"

#include <math.h>

/* The table is swept once this many entries a slot have been learned from. */
enum { ENTRIES_PER_SWEEP = 8 };

static void choose_defaults(fw_regimen *regimen, const fw_supply_profile *profile)
{
    regimen->rate = 0.7 / sqrt(profile->square_per_row * (double)regimen->passes);
    regimen->floor = 0.5 * profile->square_per_row / profile->entries_per_row;
    regimen->l2 = isnan(regimen->l2) ? 0 : regimen->l2;
}

static void update(fw_member *member, const fw_vector *row, const float *gradient)
{
    const fw_regimen *regimen = member->regimen;
    fw_adagrad_step step = {member->rate, (float)regimen->floor};
    regimen->kernels->adagrad(member->table, regimen->outputs, row, gradient, step);
}

static inline void shrink(float *restrict table, size_t slots, size_t outputs, float pull,
                          float floor)
{
    size_t stride = fw_adagrad_stride(outputs);
    for (size_t slot = 0; slot < slots; slot++) {
        float root = sqrtf(table[slot * stride + outputs] + floor);
        float kept = root / (root + pull);
        for (size_t k = 0; k < outputs; k++) {
            table[slot * stride + k] *= kept;
        }
    }
}

static void apply_penalty(fw_member *member, bool is_last)
{
    const fw_regimen *regimen = member->regimen;
    member->penalty_due += member->rate * regimen->l2 * (member->rows_seen - member->rows_at_tidy) /
                           member->rows_per_pass;
    member->rows_at_tidy = member->rows_seen;
    if (member->penalty_due == 0 ||
        (!is_last && member->entries_since_tidy < ENTRIES_PER_SWEEP * (double)regimen->slots)) {
        return;
    }
    if (regimen->outputs == 1) { /* a constant, so that the loop is vectorised */
        shrink(member->table, regimen->slots, 1, (float)member->penalty_due, (float)regimen->floor);
    } else {
        shrink(member->table, regimen->slots, regimen->outputs, (float)member->penalty_due,
               (float)regimen->floor);
    }
    member->penalty_due = member->entries_since_tidy = 0;
}

static const fw_optimiser adagrad = {
    .name = "adagrad",
    .anneals = true,
    .stride = fw_adagrad_stride,
    .choose_defaults = choose_defaults,
    .update = update,
    .tidy = apply_penalty,
};

static bool train(fw_problem *problem, fw_error *error)
{
    return fw_train_online(problem, &adagrad, error);
}

const fw_learner fw_logistic_learner = {
    .name = "logistic",
    .pig_name = "LR",
    .help = "logistic regression by adaptive SGD with L2",
    .loss = FW_LOSS_LOGISTIC,
    .losses = 1U << FW_LOSS_LOGISTIC,
    .options = "passes, rate, l2",
    .train = train,
};

const fw_learner fw_linear_learner = {
    .name = "linear",
    .pig_name = "Linear",
    .help = "linear regression by adaptive SGD with L2",
    .loss = FW_LOSS_SQUARED,
    .losses = 1U << FW_LOSS_SQUARED,
    .options = "passes, rate, l2",
    .train = train,
};
