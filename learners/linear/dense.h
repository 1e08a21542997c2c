/* Scores lists of numbers, as from a matrix, by a dot product with the weights as they lie. */
#pragma once

#include "core/tiers.h"
#include "learners/linear/linear.h"

/* Writes the margins, or returns false where the model or the rows need the featuriser: to hash, to
 * report an infinity, or for several outputs. `room` is scratch. Every tier gives the same bits. */
typedef bool fw_dense_kernel(const fw_linear *linear, fw_inputs inputs, fw_buffer *room,
                             float *margins);

FW_DECLARE_TIERS(fw_dense_kernel, fw_score_dense);
