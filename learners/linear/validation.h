/* Which rows are set aside while a setting is being tuned. The final model learns from them all. */
#pragma once

#include "learners/problem.h"

enum { FW_FOLD_COUNT = 5 };

typedef struct {
    size_t key_place;  /* or FW_NOT_FOUND */
    size_t time_place; /* or FW_NOT_FOUND */
    double cutoff;     /* by time, fold 0 is from here on, and no other fold is validated */
    uint64_t seed;
} fw_validation;

[[nodiscard]] bool fw_plan_validation(fw_validation *validation, const fw_problem *problem,
                                      fw_error *error);

/* Writes the fold of each of a window's rows, as they are taken in `order`. */
[[nodiscard]] bool fw_assign_folds(const fw_validation *validation, const fw_column *rows,
                                   const uint32_t *order, uint64_t window, uint8_t *folds,
                                   fw_error *error);
