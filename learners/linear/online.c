#include "learners/linear/online.h"

#include "core/memory.h"
#include "learners/linear/resume.h"
#include "learners/linear/run.h"

#include <inttypes.h>
#include <math.h>

/* With a spool, the trials' tables and the windows in flight, this keeps within 256 MB. */
enum { CACHE_BUDGET = 128 << 20 };

static bool fit_scaling(fw_run *self, fw_error *error)
{
    const fw_problem *problem = self->problem;
    size_t count = problem->sample.rows.length;
    if (problem->settings->loss == FW_LOSS_SQUARED) {
        double mean = 0;
        double variance = 0;
        for (size_t i = 0; i < count; i++) {
            mean += problem->sample_targets[i].value / (double)count;
        }
        for (size_t i = 0; i < count; i++) {
            variance += pow(problem->sample_targets[i].value - mean, 2) / (double)count;
        }
        self->scaling.target_centre = (float)mean;
        self->scaling.target_spread =
            variance > 1e-60 && variance > 1e-14 * mean * mean ? (float)sqrt(variance) : 1;
    }
    return fw_scaling_fit(&self->scaling, &self->linear->featuriser, problem->sample_inputs,
                          error) ||
           fw_source_blame(problem->source, &problem->sample, error);
}

static bool resume_scaling(fw_run *self, fw_regimen *stored, fw_error *error)
{
    const fw_problem *problem = self->problem;
    return fw_resume_regimen(fw_initial_linear(problem), stored, &self->scaling, error) &&
           (fw_scaling_revise(&self->scaling, &self->linear->featuriser, problem->sample_inputs,
                              error) ||
            fw_source_blame(problem->source, &problem->sample, error));
}

static bool open_supply(fw_run *self, bool shuffle, fw_error *error)
{
    fw_supply_close(self->supply);
    self->supply = fw_supply_open((fw_supply_request){self->problem, &self->linear->featuriser,
                                                      &self->scaling, shuffle, CACHE_BUDGET},
                                  error);
    return self->supply != nullptr;
}

/* Settles the regimen. Tuning always sees shuffled rows, since a prefix of others may mislead. */
static bool prepare(fw_run *self, fw_error *error)
{
    const fw_problem *problem = self->problem;
    const fw_train_settings *settings = problem->settings;
    fw_regimen *regimen = &self->regimen;
    fw_regimen stored = *regimen;
    bool resumes = fw_can_resume(fw_initial_linear(problem), regimen->optimiser);
    if (!(resumes ? resume_scaling(self, &stored, error) : fit_scaling(self, error)) ||
        !open_supply(self, true, error)) {
        return false;
    }
    regimen->passes = fw_choose_passes(self);
    regimen->square_per_row = fw_supply_profile_of(self->supply)->square_per_row;
    regimen->entries_per_row = fw_supply_profile_of(self->supply)->entries_per_row;
    regimen->l1 = settings->l1 * problem->total_rows;
    regimen->l2 = settings->l2 * problem->total_rows;
    regimen->optimiser->choose_defaults(regimen, fw_supply_profile_of(self->supply));
    if (resumes) {
        regimen->rate = regimen->rate_is_given ? regimen->rate : stored.rate;
        regimen->floor = stored.floor;
        regimen->square_per_row = stored.square_per_row;
    }
    regimen->rate = settings->rate > 0 ? settings->rate : regimen->rate;
    regimen->rate_is_given |= resumes || settings->rate > 0;
    return (regimen->rate_is_given || fw_tune_regimen(self, error)) &&
           (settings->shuffle || open_supply(self, false, error));
}

static void note_choices(const fw_run *self, const fw_member *members, size_t count)
{
    const fw_regimen *regimen = &self->regimen;
    fw_model *model = self->problem->model;
    double loss = 0;
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        loss += members[i].loss;
        weight += members[i].weight;
    }
    fw_model_add_note(model, "passes", "%" PRIu64, regimen->passes);
    const char *how = self->is_tuned ? " (tuned)" : "";
    if (regimen->optimiser->scale) {
        fw_model_add_note(model, "l2", "%.3g%s", 1 / (regimen->rate * self->problem->total_rows),
                          how);
    } else {
        fw_model_add_note(model, "rate", "%.3g%s", regimen->rate, how);
        fw_model_add_note(model, "l2", "%.3g", regimen->l2 / self->problem->total_rows);
    }
    if (regimen->l1 > 0) {
        fw_model_add_note(model, "l1", "%.3g", regimen->l1 / self->problem->total_rows);
    }
    double unit = regimen->loss == fw_squared_loss ? 2 * pow(self->scaling.target_spread, 2) : 1;
    fw_model_add_note(model, "progressive loss", "%.5g", weight > 0 ? loss / weight * unit : 0);
}

static bool train_members(fw_run *self, fw_member *members, size_t count, fw_error *error)
{
    fw_problem *problem = self->problem;
    bool bagging = problem->settings->bagging;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        fw_share share = {bagging ? FW_SHARE_BOOTSTRAP : FW_SHARE_PART, i, count};
        ok = fw_start_member(self, &self->regimen, &members[i], share,
                             problem->total_rows * (bagging ? 1 - 1 / M_E : 1 / (double)count),
                             error);
    }
    self->members = members;
    self->windows = fw_supply_window_count(self->supply);
    fw_visit visit = {self->windows,       self->regimen.passes, .count_rows = true,
                      .stage = "training", .lanes = count,       .consume = fw_run_learn,
                      .context = self};
    return ok && fw_supply_visit(self->supply, &visit, error);
}

/* A table of plain indices had room for greater ones than came. The model can do without it. */
static void trim_table(fw_run *self, uint64_t key_bits)
{
    const fw_linear *initial = fw_initial_linear(self->problem);
    fw_featuriser *featuriser = &self->linear->featuriser;
    uint32_t least = initial ? initial->featuriser.bits : FW_MIN_BITS;
    while (fw_featuriser_is_closed(featuriser) && featuriser->bits > least &&
           self->regimen.slots / 2 >= FW_MAX(self->scaling.count, key_bits + 1)) {
        featuriser->bits--;
        self->regimen.slots /= 2;
    }
}

static bool store_members(fw_run *self, fw_member *members, size_t count, fw_error *error)
{
    fw_keep_state keep = self->problem->settings->keep_state;
    double mean_weight = fw_supply_profile_of(self->supply)->mean_weight;
    uint64_t key_bits = fw_supply_key_bits(self->supply);
    fw_linear_end_supply(self->problem, self->linear, self->supply);
    self->supply = nullptr;
    trim_table(self, key_bits);
    for (size_t i = 0; i < count; i++) {
        self->problem->model->parts[0].member_weights[i] =
            fmax(members[i].weight * mean_weight, FW_IDLE_WEIGHT);
    }
    note_choices(self, members, count);
    if (count == 1 && (keep == FW_KEEP_STATE_YES ||
                       (keep == FW_KEEP_STATE_DEFAULT && !self->regimen.optimiser->is_sparse))) {
        fw_store_state(members, &self->scaling, &self->linear->state);
    }
    return fw_buffer_check(&self->linear->state, error) &&
           fw_store_weights(members, count, &self->scaling, self->linear, error);
}

bool fw_train_online(fw_problem *problem, const fw_optimiser *optimiser, fw_error *error)
{
    static const struct {
        fw_loss_function *function;
        fw_link link;
    } losses[] = {
        [FW_LOSS_LOGISTIC] = {fw_logistic_loss, FW_LINK_LOGISTIC},
        [FW_LOSS_HINGE] = {fw_hinge_loss, FW_LINK_MARGIN},
        [FW_LOSS_SQUARED] = {fw_squared_loss, FW_LINK_IDENTITY},
    };
    const fw_train_settings *settings = problem->settings;
    size_t count = (size_t)FW_MAX(settings->ensemble, 1);
    size_t outputs = fw_output_count(problem->model->classes.count);
    fw_run self = {
        .problem = problem,
        .linear = fw_linear_begin(problem, losses[settings->loss].link, count,
                                  count * optimiser->stride(outputs), error),
        .scaling = FW_NO_SCALING,
    };
    if (!self.linear) {
        return false;
    }
    self.regimen = (fw_regimen){
        .optimiser = optimiser,
        .kernels = fw_kernels_for(fw_cpu_detect()),
        .loss = losses[settings->loss].function,
        .slots = fw_slot_count(&self.linear->featuriser),
        .outputs = outputs,
        .stride = optimiser->stride(outputs),
        /* In time order, the latest rows matter most. */
        .anneal = optimiser->anneals && settings->shuffle,
        .seed = (uint64_t)settings->seed,
    };
    fw_member *members = fw_allocate_table(count, sizeof *members, error);
    bool ok = members && prepare(&self, error) && train_members(&self, members, count, error) &&
              store_members(&self, members, count, error);
    for (size_t i = 0; members && i < count; i++) {
        fw_member_free(&members[i]);
    }
    free(members);
    fw_supply_close(self.supply);
    fw_scaling_free(&self.scaling);
    return ok && fw_linear_finish(problem, error);
}
