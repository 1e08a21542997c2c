/* Logistic regression solved to convergence by L-BFGS. The objective is LIBLINEAR's with `-s 0 -B
 * 1`:
 *
 *   1/2 |w|^2 + C * sum of weight * log(1 + exp(-y w.x))
 *
 * on the values as given, with the intercept among the weights, and with many classes one such
 * problem for each class against the rest. Only slots that some row uses are variables. */
#include "core/memory.h"
#include "learners/lbfgs.h"
#include "learners/linear/kernels.h"
#include "learners/linear/learners.h"
#include "learners/linear/loss.h"
#include "learners/linear/outset.h"
#include "learners/linear/supply.h"
#include "learners/linear/tuning.h"
#include "learners/linear/validation.h"

#include <math.h>
#include <stdio.h>
static double knob(const char *n, double d)
{
    const char *v = getenv(n);
    return v ? atof(v) : d;
}

/* Each lane sums its own share of the windows, so the total does not depend on the threads. */
enum { LANES = 2, NO_FOLD = FW_FOLD_COUNT, HISTORY = 6 };

static const double TUNING_ENTRIES = 2e6;

typedef struct {
    _Alignas(64) double *sums; /* laid out as the weights are */
    float *margins;            /* and the gradient after them */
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
    uint64_t windows;
    uint8_t held_out_fold;
} solver;

static inline void scatter(double *restrict sums, size_t outputs, fw_vector row,
                           const float *gradient)
{
    for (size_t i = 0; i < row.size; i++) {
        for (size_t k = 0; k < outputs; k++) {
            sums[row.indices[i] * outputs + k] += (double)(gradient[k] * fw_vector_value(row, i));
        }
    }
}

static void add_gradient(void *context, const fw_examples *examples, fw_step step)
{
    solver *self = context;
    lane_sums *lane = &self->lanes[step.lane];
    size_t outputs = self->outputs;
    float *gradient = lane->margins + outputs + FW_KERNEL_PADDING;
    const float *intercepts = fw_linear_intercepts(self->linear);
    size_t count = examples->vectors.count;
    for (size_t i = count * step.lane / LANES; i < count * (step.lane + 1) / LANES; i++) {
        fw_vector row = fw_vectors_row(&examples->vectors, i);
        fw_prefetch_ahead(&examples->vectors, i, 1, self->linear->weights, outputs,
                          self->intercept_slot);
        fw_target target = examples->targets[i];
        self->kernels->multiply(self->linear->weights, outputs, outputs, &row, lane->margins);
        for (size_t k = 0; k < outputs; k++) {
            lane->margins[k] += intercepts[k];
        }
        double loss = (double)target.weight *
                      fw_one_vs_rest_loss(lane->margins, outputs, target.value, gradient);
        if (examples->folds[i] == self->held_out_fold) {
            lane->held_out_loss += loss;
            continue;
        }
        lane->loss += loss;
        for (size_t k = 0; k < outputs; k++) {
            gradient[k] *= target.weight;
            lane->sums[self->intercept_slot * outputs + k] += gradient[k];
        }
        if (outputs == 1) { /* a constant, so that the inner loop goes */
            scatter(lane->sums, 1, row, gradient);
        } else {
            scatter(lane->sums, outputs, row, gradient);
        }
    }
}

/* Where variable `i` lies among the weights. */
static inline size_t place_of(const solver *self, size_t i)
{
    const uint32_t *slots = FW_ITEMS(uint32_t, self->used_slots);
    return self->outputs == 1 ? slots[i]
                              : slots[i / self->outputs] * self->outputs + i % self->outputs;
}

/* The lanes' total at one place, which is left at zero. */
static inline double drain(solver *self, size_t place)
{
    double total = 0;
    for (size_t i = 0; i < LANES; i++) {
        total += self->lanes[i].sums[place];
        self->lanes[i].sums[place] = 0;
    }
    return total;
}

static bool evaluate(void *context, const double *x, double *value, double *gradient,
                     fw_error *error)
{
    solver *self = context;
    for (size_t i = 0; i < self->size; i++) {
        self->linear->weights[place_of(self, i)] = (float)x[i];
    }
    for (size_t i = 0; i < LANES; i++) {
        self->lanes[i].loss = self->lanes[i].held_out_loss = 0;
    }
    fw_visit visit = {self->windows,
                      1,
                      .stage = self->held_out_fold == NO_FOLD ? "solving" : "tuning",
                      .lanes = LANES,
                      .consume = add_gradient,
                      .context = self};
    if (!fw_supply_visit(self->supply, &visit, error)) {
        return false;
    }
    *value = 0;
    for (size_t i = 0; i < LANES; i++) {
        *value += self->cost * self->lanes[i].loss;
    }
    for (size_t i = 0; i < self->size; i++) {
        *value += x[i] * x[i] / 2;
        gradient[i] = x[i] + self->cost * drain(self, place_of(self, i));
    }
    return true;
}

static void add_squares(void *context, const fw_examples *examples, fw_step step)
{
    solver *self = context;
    double *sums = self->lanes[step.lane].sums;
    size_t count = examples->vectors.count;
    for (size_t i = count * step.lane / LANES; i < count * (step.lane + 1) / LANES; i++) {
        fw_vector row = fw_vectors_row(&examples->vectors, i);
        double weight = examples->targets[i].weight;
        for (size_t j = 0; j < row.size; j++) {
            sums[row.indices[j]] += weight * fw_vector_value(row, j) * fw_vector_value(row, j);
        }
        sums[self->intercept_slot] += weight;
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
    fw_buffer squares = {0};
    bool ok = fw_supply_visit(self->supply, &visit, error);
    for (uint32_t slot = 0; ok && slot <= self->intercept_slot; slot++) {
        double square = drain(self, slot);
        if (square > 0) {
            FW_PUSH(uint32_t, &self->used_slots, slot);
            FW_PUSH(double, &squares, square);
        }
    }
    self->squares = FW_ITEMS(double, squares);
    self->size = FW_ITEM_COUNT(uint32_t, self->used_slots) * self->outputs;
    self->diagonal = fw_allocate(self->size, sizeof(double), error);
    self->x = fw_allocate(self->size, sizeof(double), error);
    return ok && self->diagonal && self->x && fw_buffer_check(&self->used_slots, error) &&
           fw_buffer_check(&squares, error);
}

/* Leaves the solution in the weights, and its losses in the lanes. */
static bool fit(solver *self, double tolerance, fw_lbfgs_outcome *outcome, fw_error *error)
{
    double share = (double)self->windows / (double)fw_supply_window_count(self->supply);
    double damping = knob("DAMP", 0.1);
    for (size_t i = 0; i < self->size; i++) {
        self->x[i] = 0;
        self->diagonal[i] = 1 + damping * self->cost * share * self->squares[i / self->outputs] / 4;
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
    double value;
    return fw_lbfgs_minimise(&problem, self->x, outcome, error) &&
           evaluate(self, self->x, &value, self->diagonal, error);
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
            if (!fit(self, 1e-3, &outcome, error)) {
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
                                          problem->total_rows));
    if (!is_given && !fw_tune(&cost, &(double){0}, 4, try_costs, self, error)) {
        return false;
    }
    self->cost = cost;
    self->windows = fw_supply_window_count(self->supply);
    self->held_out_fold = NO_FOLD;
    fw_lbfgs_outcome outcome;
    if (!fit(self, knob("TOL", 1e-4), &outcome, error)) {
        return false;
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
        each->sums =
            fw_allocate_table((self->intercept_slot + 1) * self->outputs, sizeof(double), error);
        each->margins =
            fw_allocate_table(2 * (self->outputs + FW_KERNEL_PADDING), sizeof(float), error);
        if (!each->sums || !each->margins) {
            return false;
        }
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
    size_t floats_per_slot = outputs * (1 + 2 * LANES);
    fw_linear *linear = fw_linear_begin(problem, FW_LINK_ONE_VS_REST, 1, floats_per_slot, error);
    if (!linear || !fw_linear_allocate(linear, error)) {
        return false;
    }
    solver self = {
        .problem = problem,
        .linear = linear,
        .kernels = fw_kernels_for(fw_cpu_detect()),
        .supply = fw_supply_open((fw_supply_request){problem, &linear->featuriser, .shuffle = true},
                                 error),
        .outputs = outputs,
        .intercept_slot = fw_slot_count(&linear->featuriser),
    };
    bool ok = self.supply && allocate_lanes(&self, error) && find_variables(&self, error) &&
              solve(&self, error);
    for (size_t i = 0; i < LANES; i++) {
        free(self.lanes[i].sums);
        free(self.lanes[i].margins);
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
