/* The two-loop recursion runs on inner products instead of vectors (Chen, Wang and Zhou,
 * "Large-scale L-BFGS using MapReduce", 2014). An iteration then reads the history twice, a cached
 * block at a time and on every core, and partial sums are added in a fixed order.
 *
 * The history is kept in preconditioned variables, x / scale with scale = 1 / sqrt(diagonal). */
#include "learners/lbfgs.h"

#include "core/memory.h"
#include "core/pipeline.h"
#include "learners/blas.h"

#include <math.h>

enum { SLOTS = FW_LBFGS_MOST_HISTORY + 1, CHUNK = 16 * FW_BLAS_BLOCK, MOST_TRIALS = 40 };

/* The weak Wolfe conditions, and the change in a value that rounding alone can explain. */
static constexpr double sufficient_decrease = 1e-4;
static constexpr double sufficient_flattening = 0.9;
static constexpr double rounding = 1e-13;

/* What one sweep over the variables adds up. */
typedef struct {
    double slope;
    double gradient_squared; /* not preconditioned */
    double scaled_squared;
    double change_squared;
    double with_step[SLOTS];   /* the gradient's product with each remembered step */
    double with_change[SLOTS]; /* and with each change of gradient */
} totals;

typedef struct solver solver;
typedef void block_function(const solver *, size_t first, int count, totals *sums);

struct solver {
    const fw_lbfgs_problem *problem;
    fw_blas blas;
    double *x, *trial, *gradient, *scaled_gradient, *scale;

    /* A ring of `count` pairs from slot `oldest` on. The slot after them holds the direction. */
    double *steps[SLOTS], *changes[SLOTS];
    size_t slot_count, oldest, count;
    double step_change[SLOTS][SLOTS]; /* [i][j], where pair i is no newer than pair j */
    double change_change[SLOTS][SLOTS];
    totals products; /* at x */

    /* The direction, as a combination of the gradient and the history. */
    double gradient_weight, step_weights[SLOTS], change_weights[SLOTS];
    double length; /* of the step being tried along it */

    block_function *sweeping;
    totals *chunk_sums;
    fw_lbfgs_outcome outcome;
};

static size_t slot_of(const solver *s, size_t age) { return (s->oldest + age) % s->slot_count; }
static size_t chunk_count(const solver *s) { return (s->problem->size + CHUNK - 1) / CHUNK; }

static double dot(const solver *s, int count, const double *a, const double *b)
{
    return s->blas.cblas_ddot(count, a, 1, b, 1);
}

/* ---- Sweeps ---- */

static bool sweep_chunk(void *context, fw_step step, fw_error *)
{
    const solver *s = context;
    totals sums = {};
    size_t end = FW_MIN((step.item + 1) * CHUNK, s->problem->size);
    for (size_t first = step.item * CHUNK; first < end; first += FW_BLAS_BLOCK) {
        s->sweeping(s, first, (int)FW_MIN(end - first, FW_BLAS_BLOCK), &sums);
    }
    s->chunk_sums[step.item] = sums;
    return true;
}

static bool sweep(solver *s, block_function *function, totals *sums, fw_error *error)
{
    s->sweeping = function;
    fw_pipeline pipeline = {
        .context = s,
        .threads = chunk_count(s) > 1 ? s->problem->threads : 1,
        .item_count = chunk_count(s),
        .work = sweep_chunk,
    };
    if (!fw_pipeline_run(&pipeline, error)) {
        return false;
    }
    *sums = (totals){};
    for (const totals *part = s->chunk_sums; part < s->chunk_sums + chunk_count(s); part++) {
        sums->slope += part->slope;
        sums->gradient_squared += part->gradient_squared;
        sums->scaled_squared += part->scaled_squared;
        sums->change_squared += part->change_squared;
        for (size_t slot = 0; slot < s->slot_count; slot++) {
            sums->with_step[slot] += part->with_step[slot];
            sums->with_change[slot] += part->with_change[slot];
        }
    }
    return true;
}

static void place_trial(const solver *s, size_t first, int count, totals *)
{
    const double *direction = s->steps[slot_of(s, s->count)];
    for (size_t i = first; i < first + count; i++) {
        s->trial[i] = s->x[i] + s->length * s->scale[i] * direction[i];
    }
}

static void form_direction(const solver *s, size_t first, int count, totals *sums)
{
    double *direction = s->steps[slot_of(s, s->count)] + first;
    memcpy(direction, s->scaled_gradient + first, count * sizeof(double));
    s->blas.cblas_dscal(count, s->gradient_weight, direction, 1);
    for (size_t age = 0; age < s->count; age++) {
        size_t i = slot_of(s, age);
        s->blas.cblas_daxpy(count, s->step_weights[i], s->steps[i] + first, 1, direction, 1);
        s->blas.cblas_daxpy(count, s->change_weights[i], s->changes[i] + first, 1, direction, 1);
    }
    sums->slope += dot(s, count, direction, s->scaled_gradient + first);
    place_trial(s, first, count, sums);
}

static void measure_slope(const solver *s, size_t first, int count, totals *sums)
{
    double scaled[FW_BLAS_BLOCK];
    for (int i = 0; i < count; i++) {
        scaled[i] = s->scale[first + i] * s->gradient[first + i];
    }
    sums->slope += dot(s, count, scaled, s->steps[slot_of(s, s->count)] + first);
}

/* Makes the trial the current point, and the direction's slot the newest pair. */
static void take_step(const solver *s, size_t first, int count, totals *sums)
{
    size_t newest = slot_of(s, s->count);
    double *change = s->changes[newest] + first, *scaled = s->scaled_gradient + first;
    const double *gradient = s->gradient + first, *scale = s->scale + first;
    for (int i = 0; i < count; i++) {
        change[i] = scale[i] * gradient[i] - scaled[i];
        scaled[i] = scale[i] * gradient[i];
    }
    memcpy(s->x + first, s->trial + first, count * sizeof(double));
    s->blas.cblas_dscal(count, s->length, s->steps[newest] + first, 1);
    sums->gradient_squared += dot(s, count, gradient, gradient);
    sums->scaled_squared += dot(s, count, scaled, scaled);
    sums->change_squared += dot(s, count, change, change);
    for (size_t age = 0; age <= s->count; age++) {
        size_t i = slot_of(s, age);
        sums->with_step[i] += dot(s, count, scaled, s->steps[i] + first);
        sums->with_change[i] += dot(s, count, scaled, s->changes[i] + first);
    }
}

/* ---- The history ---- */

/* The new change's products with older pairs are differences of the gradient's. */
static void remember_pair(solver *s, const totals *now, double curvature)
{
    size_t newest = slot_of(s, s->count);
    for (size_t age = 0; age < s->count; age++) {
        size_t i = slot_of(s, age);
        s->step_change[i][newest] = now->with_step[i] - s->products.with_step[i];
        s->change_change[i][newest] = now->with_change[i] - s->products.with_change[i];
        s->change_change[newest][i] = s->change_change[i][newest];
    }
    s->step_change[newest][newest] = curvature;
    s->change_change[newest][newest] = now->change_squared;
    if (s->count + 1 < s->slot_count) {
        s->count++;
    } else {
        s->oldest = slot_of(s, 1);
    }
}

static void weigh_direction(solver *s)
{
    if (s->count == 0) {
        s->gradient_weight = -1 / sqrt(s->products.scaled_squared);
        return;
    }
    double alpha[SLOTS];
    for (size_t age = s->count; age-- > 0;) {
        size_t i = slot_of(s, age);
        double product = s->products.with_step[i];
        for (size_t later = age + 1; later < s->count; later++) {
            product -= alpha[slot_of(s, later)] * s->step_change[i][slot_of(s, later)];
        }
        alpha[i] = product / s->step_change[i][i];
    }
    size_t newest = slot_of(s, s->count - 1);
    double gamma = s->step_change[newest][newest] / s->change_change[newest][newest];
    s->gradient_weight = -gamma;
    for (size_t age = 0; age < s->count; age++) {
        size_t i = slot_of(s, age);
        double product = gamma * s->products.with_change[i];
        for (size_t other = 0; other < s->count; other++) {
            size_t j = slot_of(s, other);
            product -= gamma * alpha[j] * s->change_change[i][j];
            product -= other < age ? s->step_weights[j] * s->step_change[j][i] : 0;
        }
        s->step_weights[i] = product / s->step_change[i][i] - alpha[i];
        s->change_weights[i] = gamma * alpha[i];
    }
}

/* ---- The line search ---- */

typedef struct {
    double length, value, slope;
} line_point;

static bool evaluate_trial(solver *s, line_point *point, fw_error *error)
{
    totals sums;
    s->outcome.evaluations++;
    if (!s->problem->evaluate(s->problem->context, s->trial, &point->value, s->gradient, error) ||
        !sweep(s, measure_slope, &sums, error)) {
        return false;
    }
    point->length = s->length;
    point->slope = sums.slope;
    return true;
}

/* Where values differ only by rounding, the slope decides (Hager and Zhang, 2005). */
static bool is_low_enough(line_point start, line_point point)
{
    if (!isfinite(point.value) || !isfinite(point.slope)) {
        return false;
    }
    if (fabs(point.value - start.value) <= rounding * fabs(start.value)) {
        return point.slope <= (2 * sufficient_decrease - 1) * start.slope;
    }
    return point.value <= start.value + sufficient_decrease * point.length * start.slope;
}

/* The minimum of the cubic through both points, kept away from them. */
static double interpolate(line_point low, line_point high)
{
    double width = high.length - low.length;
    double bend = low.slope + high.slope - 3 * (high.value - low.value) / width;
    double root = sqrt(bend * bend - low.slope * high.slope);
    double share = 1 - (high.slope + root - bend) / (high.slope - low.slope + 2 * root);
    return low.length + width * (isfinite(share) ? fmin(fmax(share, 0.01), 0.9) : 0.1);
}

/* Where the slope would reach zero at its present rate. */
static double extrapolate(line_point start, line_point low)
{
    double factor = low.slope > start.slope ? start.slope / (start.slope - low.slope) : 10;
    return low.length * fmin(factor, 100);
}

/* Tries lengths, from the trial that is in place, until one meets both conditions. */
static bool search_line(solver *s, line_point start, line_point *point, bool *found,
                        fw_error *error)
{
    line_point low = start, high = {.length = INFINITY};
    for (int trial = 0; trial < MOST_TRIALS && start.slope < 0; trial++) {
        totals unused;
        if ((trial > 0 && !sweep(s, place_trial, &unused, error)) ||
            !evaluate_trial(s, point, error)) {
            return false;
        }
        if (!is_low_enough(start, *point)) {
            high = *point;
        } else if (point->slope < sufficient_flattening * start.slope) {
            low = *point;
        } else {
            *found = true;
            break;
        }
        s->length = isinf(high.length) ? extrapolate(start, low) : interpolate(low, high);
    }
    return true;
}

/* ---- The iteration ---- */

static bool move_to_trial(solver *s, double value, double curvature, fw_error *error)
{
    totals now;
    if (!sweep(s, take_step, &now, error)) {
        return false;
    }
    if (curvature > 0 && now.change_squared > 0) {
        remember_pair(s, &now, curvature);
    }
    s->products = now;
    s->outcome.value = value;
    s->outcome.gradient_norm = sqrt(now.gradient_squared);
    return true;
}

static bool iterate(solver *s, fw_error *error)
{
    weigh_direction(s);
    s->length = 1;
    totals sums;
    if (!sweep(s, form_direction, &sums, error)) {
        return false;
    }
    line_point start = {0, s->outcome.value, sums.slope}, end = start;
    bool found = false;
    if (!search_line(s, start, &end, &found, error)) {
        return false;
    }
    s->outcome.iterations++;
    if (found) {
        return move_to_trial(s, end.value, end.length * (end.slope - start.slope), error);
    }
    /* The history may have misled: give up only when plain descent fails too. */
    s->outcome.ending = s->count == 0 ? FW_LBFGS_STALLED : s->outcome.ending;
    s->count = 0;
    return true;
}

static bool solve(solver *s, fw_error *error)
{
    const fw_lbfgs_problem *problem = s->problem;
    memcpy(s->trial, s->x, problem->size * sizeof(double));
    line_point start;
    if (!evaluate_trial(s, &start, error) || !move_to_trial(s, start.value, 0, error)) {
        return false;
    }
    if (!isfinite(start.value) || !isfinite(s->products.scaled_squared)) {
        return fw_fail(error, FW_BAD_INPUT, "the objective is not finite at the starting point");
    }
    double goal = problem->tolerance * s->outcome.gradient_norm;
    size_t most_iterations = problem->most_iterations ? problem->most_iterations : 1000;
    while (s->outcome.gradient_norm > goal && s->outcome.ending == FW_LBFGS_CONVERGED) {
        if (s->outcome.iterations == most_iterations) {
            s->outcome.ending = FW_LBFGS_OUT_OF_ITERATIONS;
        } else if (!iterate(s, error)) {
            return false;
        }
    }
    return true;
}

/* One block for every vector, each on a cache line's edge, so that BLAS takes the same path. */
static double *allocate_vectors(solver *s, fw_error *error)
{
    size_t size = s->problem->size, stride = (size / 8 + 1) * 8;
    double *block = fw_allocate_table(stride, (4 + 2 * s->slot_count) * sizeof(double), error);
    if (!block) {
        return nullptr;
    }
    s->trial = block;
    s->gradient = block + stride;
    s->scaled_gradient = block + 2 * stride;
    s->scale = block + 3 * stride;
    for (size_t slot = 0; slot < s->slot_count; slot++) {
        s->steps[slot] = block + (4 + 2 * slot) * stride;
        s->changes[slot] = s->steps[slot] + stride;
    }
    for (size_t i = 0; i < size; i++) {
        s->scale[i] = s->problem->diagonal ? 1 / sqrt(s->problem->diagonal[i]) : 1;
    }
    return block;
}

bool fw_lbfgs_minimise(const fw_lbfgs_problem *problem, double *x, fw_lbfgs_outcome *outcome,
                       fw_error *error)
{
    size_t history = problem->history ? FW_MIN(problem->history, FW_LBFGS_MOST_HISTORY) : 10;
    solver s = {.problem = problem, .x = x, .slot_count = history + 1};
    s.chunk_sums = fw_allocate(chunk_count(&s) + 1, sizeof(totals), error);
    double *vectors = s.chunk_sums ? allocate_vectors(&s, error) : nullptr;
    bool solved = vectors && fw_blas_load(&s.blas, error) && solve(&s, error);
    *outcome = s.outcome;
    free(vectors);
    free(s.chunk_sums);
    return solved;
}
