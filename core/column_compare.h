/* Comparing the types of columns. */
#pragma once

#include "core/column.h"

/* The names of a struct's fields count, and other names do not. */
bool fw_column_same_type(const fw_column *a, const fw_column *b);

/* Fails, naming both types, unless `batch` has the columns of `first`. */
[[nodiscard]] bool fw_check_same_columns(const fw_column *first, const fw_column *batch,
                                         fw_error *error);
