/* From margins to probabilities. Every tier gives the same bits, wherever a row is in its batch. */
#pragma once

#include "core/tiers.h"
#include "learners/model.h"

/* From margins[row][fw_output_count(classes)], which are finite, to probabilities[row][class]. */
typedef void fw_link_kernel(fw_link link, const double *margins, size_t rows, size_t classes,
                            double *probabilities);

FW_DECLARE_TIERS(fw_link_kernel, fw_apply_link);
