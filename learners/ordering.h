/* Putting rows in the order of a column, for training in time order. */
#pragma once

#include "learners/train.h"

/* A number, or a time as its seconds. Fails on anything else, null included. */
[[nodiscard]] bool fw_row_moment(const fw_column *column, size_t row, double *moment,
                                 fw_error *error);

/* A copy of the training's source, sorted by the `order_by` column, which then holds numbers. */
[[nodiscard]] fw_source *fw_sort_source(const fw_training *training, fw_error *error);
