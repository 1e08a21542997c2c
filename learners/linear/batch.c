/* Logistic regression solved to convergence by L-BFGS. The objective is LIBLINEAR's with
 * `-s 0 -B 1`:
 *
 *   1/2 |w|^2 + C * sum of weight * log(1 + exp(-y w.x))
 *
 * on the values as given, with the intercept among the weights, and with many classes one such
 * problem for each class against the rest. Only slots that some row uses are variables. */
#include "core/memory.h"
#include "learners/lbfgs.h"
#include "learners/learner.h"
#include "learners/linear/kernels.h"
#include "learners/linear/loss.h"
#include "learners/linear/outset.h"
#include "learners/linear/supply.h"
#include "learners/linear/tuning.h"
#include "learners/linear/validation.h"

#include <float.h>
#include <math.h>

/* Each lane sums its own half of every window, so the total does not depend on the threads. */
enum { LANES = 2, NO_FOLD = FW_FOLD_COUNT, HISTORY = 10 };

/* Larger than for online learners, since every step reads every row. Past it, rows are read anew.
 */
enum { CACHE_BUDGET = 1 << 30 };

/* Of the gradient's first norm. LIBLINEAR's own rule is looser, but its last step lands far inside.
 */
static constexpr double TOLERANCE = 1e-4;
static constexpr double TUNING_TOLERANCE = 1e-3;
static constexpr double TUNING_ENTRIES = 2e6;

/* The curvature at zero overstates that near the solution, so the preconditioner takes a share. */
static constexpr double DAMPING = 0.15;

/* Sums are floats, and are moved to doubles this often, before they grow too coarse. */
enum { ROWS_PER_DRAIN = 1 << 19 };

typedef struct {
    alignas(64) float *table; /* a slot's weights, then its sums, so that one miss brings both */
    double *totals;           /* by variable */
    fw_loss_block block;
    size_t rows_since_drain;
    double loss;
    double held_out_loss;
} lane_sums;

typedef struct {
    fw_problem *problem;
    fw_linear *linear;
    const fw_kernels *kernels;
    fw_supply *supply;
    fw_tuning_scope scope;
    size_t outputs;
    size_t intercept_slot;
    lane_sums lanes[LANES];

    fw_buffer used_slots; /* uint32_t */
    size_t size;          /* used slots * outputs */
    double *squares;      /* of each variable's values, over the rows */
    double *diagonal;
    double *x;

    /* Of the fit that is under way. */
    double cost;
    const double *point;
    uint64_t windows;
    size_t held_out_fold;
} solver;

/* Where variable `i` lies in a table with `stride` floats a slot. */
static inline size_t place_of(const solver *self, size_t i, size_t stride)
{
    const uint32_t *slots = FW_ITEMS(uint32_t, self->used_slots);
    return self->outputs == 1 ? slots[i] * stride
                              : slots[i / self->outputs] * stride + i % self->outputs;
}

static void drain(const solver *self, lane_sums *lane)
{
    float *sums = lane->table + self->outputs;
    for (size_t i = 0; i < self->size; i++) {
        size_t place = place_of(self, i, 2 * self->outputs);
        lane->totals[i] += FW_MAX(FW_MIN(sums[place], FLT_MAX), -FLT_MAX);
        sums[place] = 0;
    }
    lane->rows_since_drain = 0;
}

/* Adds as many rows from `first` on as the lane's block is set to hold. */
static void add_rows(const solver *self, lane_sums *lane, const fw_examples *examples, size_t first,
                     fw_prefetcher ahead)
{
    size_t outputs = self->outputs;
    fw_loss_block *block = &lane->block;
    float *intercepts = lane->table + 2 * outputs * self->intercept_slot;
    fw_vector rows[FW_LOSS_BLOCK];
    for (size_t i = 0; i < block->rows; i++) {
        fw_prefetch(ahead, first + i);
        rows[i] = fw_vectors_row(&examples->vectors, first + i);
        block->targets[i] = examples->targets[first + i].value;
        self->kernels->multiply(lane->table, 2 * outputs, outputs, &rows[i], block->margins + i);
        for (size_t k = 0; k < outputs; k++) {
            block->margins[i + k] += intercepts[k];
        }
    }
    fw_one_vs_rest_loss(block);
    for (size_t i = 0; i < block->rows; i++) {
        float weight = examples->targets[first + i].weight;
        if (examples->folds[first + i] == self->held_out_fold) {
            lane->held_out_loss += (double)weight * block->losses[i];
            continue;
        }
        lane->loss += (double)weight * block->losses[i];
        float *gradient = block->gradients + i;
        for (size_t k = 0; k < outputs; k++) {
            gradient[k] *= weight;
            intercepts[outputs + k] += gradient[k];
        }
        self->kernels->add(lane->table + outputs, 2 * outputs, outputs, &rows[i], gradient);
    }
}

static void add_gradient(void *context, const fw_examples *examples, fw_step step)
{
    solver *self = context;
    lane_sums *lane = &self->lanes[step.lane];
    size_t count = examples->vectors.count;
    if (step.item == 0) {
        lane->loss = lane->held_out_loss = 0;
        for (size_t i = 0; i < self->size; i++) {
            lane->table[place_of(self, i, 2 * self->outputs)] = (float)self->point[i];
            lane->totals[i] = 0;
        }
    }
    fw_prefetcher ahead = fw_prefetcher_for(&examples->vectors, 1, lane->table, 2 * self->outputs,
                                            self->intercept_slot);
    size_t end = count * (step.lane + 1) / LANES;
    for (size_t i = count * step.lane / LANES; i < end; i += lane->block.rows) {
        lane->block.rows = self->outputs == 1 ? FW_MIN(end - i, FW_LOSS_BLOCK) : 1;
        add_rows(self, lane, examples, i, ahead);
    }
    lane->rows_since_drain += count / LANES;
    if (lane->rows_since_drain >= ROWS_PER_DRAIN || step.item + 1 == self->windows) {
        drain(self, lane);
    }
}

static bool evaluate(void *context, const double *x, double *value, double *gradient,
                     fw_error *error)
{
    solver *self = context;
    fw_visit visit = {self->windows,
                      1,
                      .stage = self->held_out_fold == NO_FOLD ? "solving" : "tuning",
                      .lanes = LANES,
                      .consume = add_gradient,
                      .context = self};
    self->point = x;
    if (!fw_supply_visit(self->supply, &visit, error)) {
        return false;
    }
    double square = 0;
    for (size_t i = 0; i < self->size; i++) {
        square += x[i] * x[i];
        gradient[i] = x[i] + self->cost * (self->lanes[0].totals[i] + self->lanes[1].totals[i]);
    }
    *value = square / 2 + self->cost * (self->lanes[0].loss + self->lanes[1].loss);
    return true;
}

static void add_squares(void *context, const fw_examples *examples, fw_step step)
{
    solver *self = context;
    float *table = self->lanes[step.lane].table;
    size_t stride = 2 * self->outputs;
    size_t count = examples->vectors.count;
    for (size_t i = count * step.lane / LANES; i < count * (step.lane + 1) / LANES; i++) {
        fw_vector row = fw_vectors_row(&examples->vectors, i);
        float weight = examples->targets[i].weight;
        for (size_t j = 0; j < row.size; j++) { /* FLT_MIN marks a slot whose square underflows */
            table[row.indices[j] * stride] +=
                weight * fw_vector_value(row, j) * fw_vector_value(row, j) + FLT_MIN;
        }
        table[self->intercept_slot * stride] += weight + FLT_MIN;
    }
}

/* One pass finds the slots in use, and how much each is: the preconditioner comes from that. */
static bool find_variables(solver *self, fw_error *error)
{
    fw_visit visit = {fw_supply_window_count(self->supply),
                      1,
                      .keep = true,
                      .count_rows = true,
                      .stage = "reading",
                      .lanes = LANES,
                      .consume = add_squares,
                      .context = self};
    fw_buffer squares = {};
    bool ok = fw_supply_visit(self->supply, &visit, error);
    for (uint32_t slot = 0; ok && slot <= self->intercept_slot; slot++) {
        size_t place = slot * 2 * self->outputs;
        double square =
            fmin((double)self->lanes[0].table[place] + self->lanes[1].table[place], FLT_MAX);
        if (square > 0) {
            FW_PUSH(uint32_t, &self->used_slots, slot);
            FW_PUSH(double, &squares, square);
        }
    }
    self->squares = FW_ITEMS(double, squares);
    self->size = FW_ITEM_COUNT(uint32_t, self->used_slots) * self->outputs;
    self->diagonal = fw_allocate(self->size, sizeof(double), error);
    self->x = fw_allocate(self->size, sizeof(double), error);
    for (size_t i = 0; i < LANES; i++) {
        self->lanes[i].totals = fw_allocate(self->size, sizeof(double), error);
        ok = ok && self->lanes[i].totals;
    }
    return ok && self->diagonal && self->x && fw_buffer_check(&self->used_slots, error) &&
           fw_buffer_check(&squares, error);
}

/* Leaves the solution in self->x. */
static bool fit(solver *self, double tolerance, fw_lbfgs_outcome *outcome, fw_error *error)
{
    double share = (double)self->windows / (double)fw_supply_window_count(self->supply);
    for (size_t i = 0; i < self->size; i++) {
        self->x[i] = 0;
        self->diagonal[i] = 1 + DAMPING * self->cost * share * self->squares[i / self->outputs] / 4;
    }
    fw_lbfgs_problem problem = {
        .size = self->size,
        .evaluate = evaluate,
        .context = self,
        .diagonal = self->diagonal,
        .tolerance = tolerance,
        .most_iterations = (size_t)self->problem->settings->passes,
        .history = HISTORY,
        .threads = (size_t)self->problem->settings->threads,
    };
    return fw_lbfgs_minimise(&problem, self->x, outcome, error);
}

static bool try_costs(void *context, const double costs[2], double losses[2], fw_error *error)
{
    solver *self = context;
    self->windows = self->scope.windows;
    for (size_t trial = 0; trial < 2; trial++) {
        self->cost = costs[trial];
        losses[trial] = 0;
        for (self->held_out_fold = 0; self->held_out_fold < self->scope.folds;
             self->held_out_fold++) {
            fw_lbfgs_outcome outcome;
            if (!fit(self, TUNING_TOLERANCE, &outcome, error) ||
                !evaluate(self, self->x, &outcome.value, self->diagonal, error)) {
                return false;
            }
            for (size_t i = 0; i < LANES; i++) {
                losses[trial] += self->lanes[i].held_out_loss;
            }
        }
    }
    return true;
}

static bool solve(solver *self, fw_error *error)
{
    const fw_problem *problem = self->problem;
    bool is_given = problem->settings->cost > 0;
    double cost =
        is_given ? problem->settings->cost : 4 / fw_supply_profile_of(self->supply)->square_per_row;
    self->scope =
        fw_scope_tuning(problem, self->supply,
                        TUNING_ENTRIES / (fw_supply_profile_of(self->supply)->entries_per_row *
                                          problem->total_rows),
                        FW_FOLD_COUNT);
    if (!is_given && !fw_tune(&cost, &(double){0}, 4, try_costs, self, error)) {
        return false;
    }
    self->cost = cost;
    self->windows = fw_supply_window_count(self->supply);
    self->held_out_fold = NO_FOLD;
    fw_lbfgs_outcome outcome;
    if (!fit(self, TOLERANCE, &outcome, error)) {
        return false;
    }
    for (size_t i = 0; i < self->size; i++) {
        self->linear->weights[place_of(self, i, self->outputs)] = (float)self->x[i];
    }
    fw_model_add_note(problem->model, "cost", "%.6g%s", cost, is_given ? "" : " (tuned)");
    fw_model_add_note(problem->model, "passes", "%zu%s", outcome.evaluations,
                      outcome.ending == FW_LBFGS_OUT_OF_ITERATIONS ? " (not converged)" : "");
    fw_model_add_note(problem->model, "objective", "%.8g", outcome.value);
    problem->model->parts[0].member_weights[0] = (double)problem->row_count;
    return true;
}

static bool allocate_lanes(solver *self, fw_error *error)
{
    for (lane_sums *each = self->lanes; each < self->lanes + LANES; each++) {
        each->table =
            fw_allocate_table((self->intercept_slot + 1) * 2 * self->outputs + FW_KERNEL_PADDING,
                              sizeof(float), error);
        size_t room = self->outputs + FW_KERNEL_PADDING;
        float *margins = fw_allocate_table(2 * room, sizeof(float), error);
        each->block = (fw_loss_block){.outputs = self->outputs, .margins = margins};
        if (!each->table || !margins) {
            return false;
        }
        each->block.gradients = margins + room;
    }
    return true;
}

static bool train(fw_problem *problem, fw_error *error)
{
    if (problem->settings->ensemble > 1) {
        return fw_fail(error, FW_BAD_USAGE,
                       "lbfgs solves one model; for an ensemble, train the parts apart and use "
                       "`farrow merge`");
    }
    if (problem->initial) {
        return fw_fail(error, FW_BAD_USAGE,
                       "lbfgs converges to the same model from any start, and would forget the "
                       "initial one; go on with the learner logistic");
    }
    size_t outputs = fw_output_count(problem->model->classes.count);
    fw_linear *linear = fw_linear_begin(problem, FW_LINK_ONE_VS_REST, 1, 2 * outputs, error);
    if (!linear || !fw_linear_allocate(linear, error)) {
        return false;
    }
    solver self = {
        .problem = problem,
        .linear = linear,
        .kernels = fw_kernels_for(fw_cpu_detect()),
        .supply = fw_supply_open((fw_supply_request){problem, &linear->featuriser, .shuffle = true,
                                                     .cache_budget = CACHE_BUDGET},
                                 error),
        .outputs = outputs,
        .intercept_slot = fw_slot_count(&linear->featuriser),
    };
    bool ok = self.supply && allocate_lanes(&self, error) && find_variables(&self, error) &&
              solve(&self, error);
    for (size_t i = 0; i < LANES; i++) {
        free(self.lanes[i].table);
        free(self.lanes[i].totals);
        free(self.lanes[i].block.margins);
    }
    if (self.supply) {
        fw_linear_end_supply(problem, linear, self.supply);
    }
    fw_buffer_free(&self.used_slots);
    free(self.squares);
    free(self.diagonal);
    free(self.x);
    return ok && fw_linear_finish(problem, error);
}

const fw_learner fw_lbfgs_learner = {
    .name = "lbfgs",
    .pig_name = "LBFGS",
    .help = "logistic regression solved to LIBLINEAR's objective by L-BFGS",
    .loss = FW_LOSS_LOGISTIC,
    .losses = 1U << FW_LOSS_LOGISTIC,
    .options = "passes, cost",
    .train = train,
};
