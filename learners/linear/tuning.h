/* Finding the best value of one positive setting by validation loss. */
#pragma once

#include "learners/linear/supply.h"

enum { FW_ENOUGH_VALIDATION_ROWS = 1000 };

/* The rows that trials run on. */
typedef struct {
    uint64_t windows;
    double share;     /* of all the rows */
    size_t folds;     /* how many are validated on, in turn: the fewer rows, the more */
    double fold_rows; /* that one fold holds out */
} fw_tuning_scope;

/* About `share` of the rows, or all of them if that is above 1. */
fw_tuning_scope fw_scope_tuning(const fw_problem *problem, const fw_supply *supply, double share,
                                double most_folds);

/* Writes the validation loss of each of two values, which may be tried side by side. */
typedef bool fw_trial(void *context, const double values[2], double losses[2], fw_error *error);

/* Walks from *value by steps of `factor` until the loss rises on both sides, and sets *value to the
 * low point of the parabola through those three, and *loss to the least that it met. It stays put
 * where the loss tells nothing. */
[[nodiscard]] bool fw_tune(double *value, double *loss, double factor, fw_trial *trial,
                           void *context, fw_error *error);
