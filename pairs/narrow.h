/* For partial scoring: a linear model that passes over the other tables' columns. */
#pragma once

#include "learners/linear/linear.h"
#include "pairs/recipe.h"

/* `model` borrows all but its list of fields from the original, and must not move. Its margin is
 * the table's share of the original's, plus a constant. */
typedef struct {
    fw_model model;
    fw_part part;
    fw_linear linear;
} fw_narrow_model;

/* The recipe must be additive. Whether or not this succeeds, release with fw_narrow_model_free. */
[[nodiscard]] bool fw_narrow_model_init(fw_narrow_model *narrow, const fw_pair_recipe *recipe,
                                        size_t model, fw_pair_table table, fw_error *error);

/* Harmless on `{}`. */
void fw_narrow_model_free(fw_narrow_model *narrow);
