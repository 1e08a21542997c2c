/* Limited-memory BFGS (Liu and Nocedal, 1989): minimises a smooth function from its value and
 * gradient. The result does not depend on the number of threads. */
#pragma once

#include "core/error.h"

#include <stddef.h>

enum { FW_LBFGS_MOST_HISTORY = 32 };

typedef struct {
    size_t size; /* the number of variables */

    /* Writes the value and the whole gradient at `x`. A value that is not finite shortens the step;
     * returning false ends the search with that error. */
    bool (*evaluate)(void *context, const double *x, double *value, double *gradient,
                     fw_error *error);
    void *context;

    /* To precondition: positive estimates of the Hessian's diagonal, in any unit; or nullptr. */
    const double *diagonal;

    double tolerance; /* stop once |gradient| <= tolerance * |first gradient|, in the 2-norm */
    size_t most_iterations; /* 0 means 1000 */
    size_t history;         /* steps remembered, at 16 bytes a variable each; 0 means 10 */
    size_t threads;         /* for the algebra; 0 for every core */
} fw_lbfgs_problem;

typedef enum {
    FW_LBFGS_CONVERGED,
    FW_LBFGS_STALLED, /* no step lowers the value, as happens at the limit of precision */
    FW_LBFGS_OUT_OF_ITERATIONS,
} fw_lbfgs_ending;

typedef struct {
    fw_lbfgs_ending ending;
    double value;
    double gradient_norm;
    size_t iterations;
    size_t evaluations;
} fw_lbfgs_outcome;

/* Moves `x` from the starting point to the best point found. */
[[nodiscard]] bool fw_lbfgs_minimise(const fw_lbfgs_problem *problem, double *x,
                                     fw_lbfgs_outcome *outcome, fw_error *error);
