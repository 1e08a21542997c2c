/* Moving a member's weights, and its optimiser's state, into a model and out again. */
#pragma once

#include "learners/linear/member.h"
#include "learners/linear/outset.h"

/* Gives `linear` the members' weights, in the user's units. A lone member loses its table. */
[[nodiscard]] bool fw_store_weights(fw_member *members, size_t count, const fw_scaling *scaling,
                                    fw_linear *linear, fw_error *error);
void fw_store_state(const fw_member *member, const fw_scaling *scaling, fw_buffer *state);

/* Whether `initial`, which may be nullptr, holds this optimiser's state. */
bool fw_can_resume(const fw_linear *initial, const fw_optimiser *optimiser);

/* Reads the stored scaling, and the regimen's rate, floor and square_per_row. */
[[nodiscard]] bool fw_resume_regimen(const fw_linear *initial, fw_regimen *regimen,
                                     fw_scaling *scaling, fw_error *error);

/* Loads the weights, and the state if fw_can_resume. */
[[nodiscard]] bool fw_resume_member(fw_member *member, const fw_linear *initial,
                                    const fw_scaling *scaling, fw_error *error);
