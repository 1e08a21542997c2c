/* Pegasos (Shalev-Shwartz, Singer and Srebro, 2007). It minimises  mean loss + lambda / 2 * |w|^2
 * by steps of 1 / (lambda t). Unrolled, the weights after t rows are the sum of their negative
 * gradients over lambda t, so the table holds that sum and nothing is ever shrunk.
 *
 * Its one setting is lambda = 1 / (rate * rows): `rate` is an SVM's C. As in Bottou's SGD, t starts
 * above zero, which keeps the first steps to the size of a margin. */
#include "learners/learner.h"
#include "learners/linear/online.h"

#include <math.h>

static size_t stride(size_t outputs) { return outputs; }

static void choose_defaults(fw_regimen *regimen, const fw_supply_profile *profile)
{
    regimen->rate_is_given = regimen->l2 > 0;
    regimen->rate = regimen->rate_is_given ? 1 / regimen->l2 : 1 / profile->square_per_row;
    regimen->l2 = 0;
}

static float scale(const fw_member *member)
{
    return (float)(1 / (member->rows_seen / (member->regimen->rate * member->rows_per_pass) +
                        member->regimen->square_per_row));
}

/* Hinge loss moves two classes at most, and often none. */
static void update(fw_member *member, const fw_vector *row, const float *gradient)
{
    const fw_regimen *regimen = member->regimen;
    for (size_t k = 0; k < regimen->outputs; k++) {
        if (gradient[k] != 0) {
            regimen->kernels->add(member->table + k, regimen->stride, 1, row,
                                  &(float){-gradient[k]});
        }
    }
}

static const fw_optimiser pegasos = {.name = "pegasos",
                                     .stride = stride,
                                     .choose_defaults = choose_defaults,
                                     .update = update,
                                     .scale = scale};

static bool train(fw_problem *problem, fw_error *error)
{
    return fw_train_online(problem, &pegasos, error);
}

const fw_learner fw_pegasos_learner = {
    .name = "pegasos",
    .pig_name = "Pegasos",
    .help = "a linear SVM by Pegasos, or with loss=logistic a logistic regression",
    .loss = FW_LOSS_HINGE,
    .losses = 1U << FW_LOSS_HINGE | 1U << FW_LOSS_LOGISTIC,
    .options = "passes, l2",
    .train = train,
};
