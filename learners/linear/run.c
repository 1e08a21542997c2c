#include "learners/linear/run.h"

#include "learners/linear/resume.h"

#include <math.h>

void fw_run_learn(void *context, const fw_examples *examples, fw_step step)
{
    const fw_run *self = context;
    fw_member_learn(&self->members[step.lane], examples, step.item, self->windows);
}

/* Starts from the classes' log odds in the sample. A regression's targets are centred already. */
static void guess_intercepts(const fw_problem *problem, fw_member *member)
{
    size_t classes = problem->model->classes.count;
    float pair[2] = {};
    float *shares = classes == 2 ? pair : member->intercepts;
    if (problem->settings->loss != FW_LOSS_LOGISTIC) {
        return;
    }
    float total = 0;
    for (size_t i = 0; i < problem->sample.rows.length; i++) {
        float weight = fminf(problem->sample_targets[i].weight, 1e30F);
        shares[(size_t)problem->sample_targets[i].value] += weight;
        total += weight;
    }
    for (size_t k = 0; k < classes; k++) {
        shares[k] =
            logf((total > 0 ? shares[k] / total : 0) + 1 / (float)problem->sample.rows.length);
    }
    member->intercepts[0] = classes == 2 ? pair[1] - pair[0] : shares[0];
}

bool fw_start_member(const fw_run *self, const fw_regimen *regimen, fw_member *member,
                     fw_share share, double rows, fw_error *error)
{
    if (!fw_member_init(member, regimen, error)) {
        return false;
    }
    member->share = share;
    member->rows_per_pass = fmax(rows, 1);
    if (self->problem->initial) {
        return fw_resume_member(member, fw_initial_linear(self->problem), &self->scaling, error);
    }
    guess_intercepts(self->problem, member);
    return true;
}
