/* Choosing the passes from the size of the job, and the steps by trials on held-out rows. */
#include "core/memory.h"
#include "learners/linear/run.h"
#include "learners/linear/validation.h"

#include <math.h>

enum {
    LEAST_PASSES = 2,
    MOST_PASSES = 50,
    TRIAL_PASSES = 3,
    TRIAL_TABLE_BUDGET = 32 << 20, /* for the trials that run at once */
};

/* In the units of work_per_pass. */
static constexpr double THREE_PASS_WORK = 2e7;
static constexpr double TUNING_WORK = 6e6;
static constexpr double CHEAP_WORK = 1e6; /* about a millisecond */

static void validate(void *context, const fw_examples *examples, fw_step step)
{
    const fw_run *self = context;
    fw_member_validate(&self->members[step.lane], examples);
}

/* Trains on all but one fold by each of `count` regimens, and adds that fold's loss to `losses`. */
static bool run_trials(fw_run *self, size_t fold, const fw_regimen *regimens, size_t count,
                       double *losses, fw_error *error)
{
    fw_member members[2] = {};
    double rows =
        self->problem->total_rows * self->scope.share * (FW_FOLD_COUNT - 1) / FW_FOLD_COUNT;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = fw_start_member(self, &regimens[i], &members[i],
                             (fw_share){FW_SHARE_ALL_BUT_FOLD, .index = fold}, rows, error);
    }
    self->members = members;
    self->windows = self->scope.windows;
    fw_visit visit = {self->windows,  regimens->passes,        .keep = true,   .stage = "tuning",
                      .lanes = count, .consume = fw_run_learn, .context = self};
    ok = ok && fw_supply_visit(self->supply, &visit, error);
    members[0].loss = members[1].loss = 0;
    visit.passes = 1;
    visit.consume = validate;
    ok = ok && fw_supply_visit(self->supply, &visit, error);
    for (size_t i = 0; i < count; i++) {
        losses[i] += members[i].loss;
        fw_member_free(&members[i]);
    }
    self->members = nullptr;
    return ok;
}

static bool try_regimens(fw_run *self, const fw_regimen regimens[2], double losses[2],
                         fw_error *error)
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
    fw_run *self = context;
    fw_regimen regimens[2] = {self->regimen, self->regimen};
    regimens[0].rate = rates[0];
    regimens[1].rate = rates[1];
    return try_regimens(self, regimens, losses, error);
}

/* A higher floor holds rare features back, which noisy labels need and clean text does not. The
 * rate moves with it, so that common features learn as before. */
static bool tune_floor(fw_run *self, double loss, fw_error *error)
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
    double luck = 0.15 / sqrt(self->scope.fold_rows); /* a smaller gain is mostly the fold's own */
    self->regimen = losses[best] * (1 + luck) < loss ? regimens[best] : self->regimen;
    return true;
}

/* The time of one pass, in entries of a model with one output. */
static double work_per_pass(const fw_run *self)
{
    double per_entry = 1 + (double)(self->regimen.outputs - 1) / 8;
    return self->problem->total_rows *
           (fw_supply_profile_of(self->supply)->entries_per_row * per_entry + 30);
}

/* Small inputs need many passes to converge, and can afford them. */
uint64_t fw_choose_passes(const fw_run *self)
{
    const fw_train_settings *settings = self->problem->settings;
    if (settings->passes || !settings->shuffle) { /* a given order stands for time */
        return (uint64_t)FW_MAX(settings->passes, 1);
    }
    double work = work_per_pass(self);
    double passes = fmax(3 * pow(THREE_PASS_WORK / work, 0.15), CHEAP_WORK / work);
    return (uint64_t)lround(fmin(fmax(passes, LEAST_PASSES), MOST_PASSES));
}

bool fw_tune_regimen(fw_run *self, fw_error *error)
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
    bool ok = regimen->floor == 0 || self->scope.fold_rows < FW_ENOUGH_VALIDATION_ROWS ||
              tune_floor(self, loss, error);
    regimen->rate *= correction / shortening;
    regimen->passes = passes;
    return ok;
}
