/* k-fold cross-validation: each fold is evaluated by a model that was trained without it.
 *
 * Folds are drawn by row; or, with settings->validate_key, so that a key's rows stay together; or,
 * with settings->validate_time, as the last k of k + 1 periods, each learning from earlier ones. */
#pragma once

#include "learners/evaluation.h"
#include "learners/train.h"

/* Fills `fold_count` evaluations, which start as `{}`. Either way, release each of them. */
[[nodiscard]] bool fw_cross_validate(const fw_training *training, size_t fold_count,
                                     fw_evaluation *folds, fw_error *error);
