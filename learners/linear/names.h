/* Names for hashed features. A model keeps those of its strongest, found by hashing the sample once
 * more and listening for their slots. */
#pragma once

#include "learners/linear/linear.h"
#include "learners/problem.h"

/* Fills the part's `names`. */
[[nodiscard]] bool fw_name_strongest(const fw_problem *problem, fw_part *part, fw_error *error);

/* Where slots are a sparse vector's own indices, appends the slot's name and returns true. */
bool fw_name_direct_slot(const fw_model *model, const fw_part *part, uint32_t slot,
                         fw_buffer *name);

/* Takes the next name from a decoder over a part's `names`. They rise by slot. */
bool fw_next_name(fw_decoder *names, uint32_t *slot, fw_text *name);
