/* Training by passes of an online optimiser: choosing the passes, tuning the rate, and running the
 * members of an ensemble side by side. */
#pragma once

#include "learners/linear/member.h"

[[nodiscard]] bool fw_train_online(fw_problem *problem, const fw_optimiser *optimiser,
                                   fw_error *error);
