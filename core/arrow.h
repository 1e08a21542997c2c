/* Columns to and from the Arrow C Data Interface. */
#pragma once

#include "core/column.h"

#include <farrow.h>

/* Makes a column that borrows the array's memory wherever the layouts agree, so the array must
 * outlive it. Other layouts are converted:
 *
 *   8- and 16-bit integers to int, uint32 to long     dates and all timestamps to timestamp
 *   half floats to float, decimals to double          times and durations to seconds, as double
 *   large, view and fixed-size strings and lists      dictionaries to their values
 *
 * Whether or not this succeeds, release with fw_column_free. */
[[nodiscard]] bool fw_arrow_import(const struct ArrowSchema *schema, const struct ArrowArray *array,
                                   fw_column *column, fw_error *error);

/* Describes the column's type. The caller releases `schema` if this succeeds. */
[[nodiscard]] bool fw_arrow_export_schema(const fw_column *column, struct ArrowSchema *schema,
                                          fw_error *error);

/* Moves the column's buffers into `array`. The caller releases it and `schema` if this succeeds.
 * What the column only borrows stays borrowed. The column is then fit only for fw_column_free. */
[[nodiscard]] bool fw_arrow_export(fw_column *column, struct ArrowSchema *schema,
                                   struct ArrowArray *array, fw_error *error);

/* An array over the column's own memory, so the column must outlive it. */
[[nodiscard]] bool fw_arrow_lend(const fw_column *column, struct ArrowArray *array,
                                 fw_error *error);

/* Releases whichever of the two is not released yet. */
void fw_arrow_release(struct ArrowSchema *schema, struct ArrowArray *array);
