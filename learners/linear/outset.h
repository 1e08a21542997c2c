/* What every linear learner does first and last. */
#pragma once

#include "learners/linear/linear.h"
#include "learners/linear/supply.h"

/* Adds the model's part, and chooses its featuriser or takes the initial model's. Its weights are
 * left for the learner to allocate, once it has freed what it can. */
[[nodiscard]] fw_linear *fw_linear_begin(fw_problem *problem, fw_link link, size_t member_count,
                                         size_t floats_per_slot, fw_error *error);

/* The weights that training goes on from, or nullptr. Valid after fw_linear_begin. */
static inline const fw_linear *fw_initial_linear(const fw_problem *problem)
{
    return problem->initial ? problem->initial->parts[0].body : nullptr;
}

/* Closes the supply, once every row has been through it. */
void fw_linear_end_supply(const fw_problem *problem, fw_linear *linear, fw_supply *supply);

/* Checks the weights, folds the members if that is the rule, and names the strongest features. */
[[nodiscard]] bool fw_linear_finish(fw_problem *problem, fw_error *error);
