#include "learners/linear/online.h"

#include "core/memory.h"
#include "learners/linear/resume.h"
#include "learners/linear/tuning.h"
#include "learners/linear/validation.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEAST_PASSES = 2,
    MOST_PASSES = 50,
    TRIAL_PASSES = 3,
    /* These two, a spool and the windows in flight make up the 256 MB beside the model. */
    CACHE_BUDGET = 128 << 20,
    TRIAL_TABLE_BUDGET = 32 << 20, /* for the trials that run at once */
};

/* In the units of work_per_pass. */
static const double THREE_PASS_WORK = 2e7;
static const double TUNING_WORK = 6e6;
static const double CHEAP_WORK = 1e6; /* about a millisecond */

typedef struct {
    fw_problem *problem;
    fw_linear *linear;
    fw_regimen regimen;
    fw_scaling scaling;
    fw_supply *supply;
    fw_tuning_scope scope;
    bool is_tuned;

    /* Of the visit that is under way. */
    fw_member *members;
    uint64_t windows;
} run;

static void learn(void *context, const fw_examples *examples, fw_step step)
{
    const run *self = context;
    fw_member_learn(&self->members[step.lane], examples, step.item, self->windows);
}

static void validate(void *context, const fw_examples *examples, fw_step step)
{
    const run *self = context;
    fw_member_validate(&self->members[step.lane], examples);
}

/* Starts from the classes' log odds in the sample. A regression's targets are centred already. */
static void guess_intercepts(const fw_problem *problem, fw_member *member)
{
    size_t classes = problem->model->classes.count;
    float pair[2] = {0};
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

static bool start_member(const run *self, const fw_regimen *regimen, fw_member *member,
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

/* ---- Tuning ---- */

/* Trains on all but one fold by each of `count` regimens, and adds that fold's loss to `losses`. */
static bool run_trials(run *self, size_t fold, const fw_regimen *regimens, size_t count,
                       double *losses, fw_error *error)
{
    fw_member members[2] = {0};
    double rows =
        self->problem->total_rows * self->scope.share * (FW_FOLD_COUNT - 1) / FW_FOLD_COUNT;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = start_member(self, &regimens[i], &members[i],
                          (fw_share){FW_SHARE_ALL_BUT_FOLD, .index = fold}, rows, error);
    }
    self->members = members;
    self->windows = self->scope.windows;
    fw_visit visit = {self->windows,  regimens->passes, .keep = true,   .stage = "tuning",
                      .lanes = count, .consume = learn, .context = self};
    ok = ok && fw_supply_visit(self->supply, &visit, error);
    members[0].loss = members[1].loss = 0;
    visit.passes = 1;
    visit.consume = validate;
    ok = ok && fw_supply_visit(self->supply, &visit, error);
    for (size_t i = 0; i < count; i++) {
        losses[i] += members[i].loss;
        fw_member_free(&members[i]);
    }
    self->members = NULL;
    return ok;
}

static bool try_regimens(run *self, const fw_regimen regimens[2], double losses[2], fw_error *error)
{
    size_t table_size = regimens->slots * regimens->stride * sizeof(float);
    size_t at_once = 2 * table_size <= TRIAL_TABLE_BUDGET ? 2 : 1;
    bool ok = true;
    losses[0] = losses[1] = 0;
    for (size_t fold = 0; fold < self->scope.folds; fold++) {
        for (size_t first = 0; ok && first < 2; first += at_once) {
            ok = run_trials(self, fold, regimens + first, at_once, losses + first, error);
        }
    }
    return ok;
}

static bool try_rates(void *context, const double rates[2], double losses[2], fw_error *error)
{
    run *self = context;
    fw_regimen regimens[2] = {self->regimen, self->regimen};
    regimens[0].rate = rates[0];
    regimens[1].rate = rates[1];
    return try_regimens(self, regimens, losses, error);
}

/* A higher floor holds rare features back, which noisy labels need and clean text does not. The
 * rate moves with it, so that common features learn as before. */
static bool tune_floor(run *self, double loss, fw_error *error)
{
    fw_regimen regimens[2] = {self->regimen, self->regimen};
    regimens[0].floor /= 12;
    regimens[0].rate /= 1.25;
    regimens[1].floor *= 12;
    regimens[1].rate *= 1.6;
    double losses[2];
    if (!try_regimens(self, regimens, losses, error)) {
        return false;
    }
    size_t best = losses[1] < losses[0];
    self->regimen = losses[best] < loss ? regimens[best] : self->regimen;
    return true;
}

/* The time of one pass, in entries of a model with one output. */
static double work_per_pass(const run *self)
{
    double per_entry = 1 + (double)(self->regimen.outputs - 1) / 8;
    return self->problem->total_rows *
           (fw_supply_profile_of(self->supply)->entries_per_row * per_entry + 30);
}

/* Small inputs need many passes to converge, and can afford them. */
static uint64_t choose_passes(const run *self)
{
    const fw_train_settings *settings = self->problem->settings;
    if (settings->passes || !settings->shuffle) { /* a given order stands for time */
        return (uint64_t)FW_MAX(settings->passes, 1);
    }
    double work = work_per_pass(self);
    double passes = fmax(3 * pow(THREE_PASS_WORK / work, 0.15), CHEAP_WORK / work);
    return (uint64_t)lround(fmin(fmax(passes, LEAST_PASSES), MOST_PASSES));
}

static bool tune(run *self, fw_error *error)
{
    fw_regimen *regimen = &self->regimen;
    double share = (regimen->passes == 1 ? CHEAP_WORK : TUNING_WORK) / work_per_pass(self);
    if (regimen->passes == 1 && share < 1) {
        return true; /* one pass is asked for speed, and a small sample misleads */
    }
    /* Trials are short, and a rate carries over to more passes by their square root. */
    uint64_t passes = regimen->passes;
    regimen->passes = regimen->optimiser->anneals ? FW_MIN(passes, TRIAL_PASSES) : passes;
    double shortening = sqrt((double)passes / (double)regimen->passes);
    regimen->rate *= shortening;
    double trial_work = (double)regimen->passes * work_per_pass(self) +
                        (double)(regimen->slots * regimen->stride) / 2;
    self->scope = fw_scope_tuning(self->problem, self->supply, share, CHEAP_WORK / trial_work);
    self->is_tuned = true;
    double untuned = regimen->rate;
    double loss;
    if (!fw_tune(&regimen->rate, &loss, 2, try_rates, self, error)) {
        return false;
    }
    /* A sample wants a higher rate than the whole does, so the smaller it is, the less it counts.
     */
    double correction = pow(untuned / regimen->rate, 1 - pow(self->scope.share, 0.25));
    bool ok = regimen->floor == 0 || !self->scope.has_enough_rows || tune_floor(self, loss, error);
    regimen->rate *= correction / shortening;
    regimen->passes = passes;
    return ok;
}

/* ---- The run ---- */

static bool fit_scaling(run *self, fw_error *error)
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

static bool open_supply(run *self, bool shuffle, fw_error *error)
{
    fw_supply_close(self->supply);
    self->supply = fw_supply_open((fw_supply_request){self->problem, &self->linear->featuriser,
                                                      &self->scaling, shuffle, CACHE_BUDGET},
                                  error);
    return self->supply != NULL;
}

/* Settles the regimen. Tuning always sees shuffled rows, since a prefix of others may mislead. */
static bool prepare(run *self, fw_error *error)
{
    const fw_problem *problem = self->problem;
    const fw_train_settings *settings = problem->settings;
    fw_regimen *regimen = &self->regimen;
    fw_regimen stored = *regimen;
    bool resumes = fw_can_resume(fw_initial_linear(problem), regimen->optimiser);
    if (!(resumes ? fw_resume_regimen(fw_initial_linear(problem), &stored, &self->scaling, error)
                  : fit_scaling(self, error)) ||
        !open_supply(self, true, error)) {
        return false;
    }
    regimen->passes = choose_passes(self);
    regimen->square_per_row = fw_supply_profile_of(self->supply)->square_per_row;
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
    return (regimen->rate_is_given || tune(self, error)) &&
           (settings->shuffle || open_supply(self, false, error));
}

static void note_choices(const run *self, const fw_member *members, size_t count)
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

static bool train_members(run *self, fw_member *members, size_t count, fw_error *error)
{
    fw_problem *problem = self->problem;
    bool bagging = problem->settings->bagging;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        fw_share share = {bagging ? FW_SHARE_BOOTSTRAP : FW_SHARE_PART, i, count};
        ok = start_member(self, &self->regimen, &members[i], share,
                          problem->total_rows * (bagging ? 1 - 1 / M_E : 1 / (double)count), error);
    }
    self->members = members;
    self->windows = fw_supply_window_count(self->supply);
    fw_visit visit = {self->windows,  self->regimen.passes, .count_rows = true, .stage = "training",
                      .lanes = count, .consume = learn,     .context = self};
    return ok && fw_supply_visit(self->supply, &visit, error);
}

static bool is_zero(const float *values, size_t count)
{
    int32_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= values[i] != 0;
    }
    return !any;
}

/* A table of plain indices had room for greater ones than came. The model can do without it. */
static void trim_table(run *self, const fw_member *members, size_t count)
{
    fw_featuriser *featuriser = &self->linear->featuriser;
    while (fw_featuriser_is_closed(featuriser) && featuriser->bits > FW_MIN_BITS &&
           self->regimen.slots / 2 >= self->scaling.count) {
        size_t half = self->regimen.slots / 2 * self->regimen.stride;
        for (size_t i = 0; i < count; i++) {
            if (!is_zero(members[i].table + half, half)) {
                return;
            }
        }
        featuriser->bits--;
        self->regimen.slots /= 2;
    }
}

static bool store_members(run *self, const fw_member *members, size_t count, fw_error *error)
{
    fw_keep_state keep = self->problem->settings->keep_state;
    double mean_weight = fw_supply_profile_of(self->supply)->mean_weight;
    fw_linear_end_supply(self->problem, self->linear,
                         self->supply); /* its cache makes way for the weights */
    self->supply = NULL;
    trim_table(self, members, count);
    if (!fw_linear_allocate(self->linear, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fw_store_weights(&members[i], &self->scaling, self->linear, i);
        self->problem->model->parts[0].member_weights[i] =
            fmax(members[i].weight * mean_weight, 1e-30);
    }
    note_choices(self, members, count);
    if (count == 1 && (keep == FW_KEEP_STATE_YES ||
                       (keep == FW_KEEP_STATE_DEFAULT && !self->regimen.optimiser->is_sparse))) {
        fw_store_state(members, &self->scaling, &self->linear->state);
    }
    return fw_buffer_check(&self->linear->state, error);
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
    run self = {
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
        .anneal = optimiser->anneals &&
                  settings->shuffle, /* in time order, the latest rows matter most */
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
