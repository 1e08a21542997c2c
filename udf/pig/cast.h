/* Pig's casts [POCast], between any two shapes of column. */
#pragma once

#include "udf/pig/value.h"
#include "udf/session.h"

/* Appends `value` as the type of `to`. Returns how many values, at any depth, became null. */
size_t fw_pig_cast(fw_pig_value value, fw_column *to);

/* The same for a tuple whose one field is `value`. */
size_t fw_pig_cast_into_tuple(fw_pig_value value, fw_column *tuple);

/* A number, or a bytearray that must spell one, as SUM and its kin demand. */
[[nodiscard]] bool fw_pig_strict_number(fw_pig_value value, double *number, fw_error *error);

/* Has the user told, at the end of the run, that `count` values could not be cast to `to`. */
void fw_pig_count_failed_casts(fw_session *session, const fw_column *to, size_t count);

/* Pig's word for the type: "chararray", "bag". */
const char *fw_pig_type_word(const fw_column *column);
