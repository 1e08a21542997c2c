/* Taking back what was appended to a column. */
#pragma once

#include "core/column.h"

/* Drops the rows from `length` on, and whatever was appended towards another. */
void fw_column_truncate(fw_column *column, size_t length);
