/* A type for a column of text, where one keeps the meaning of every value. Casts alone are too
 * lenient: they round 1.5, and drop the zeros of 007 or the time of a date. */
#pragma once

#include "engines/duckdb/engine.h"

/* A list of these ends with `{}`. */
typedef struct {
    const char *type;
    const char *pattern; /* that each value must match, as well as cast */
} fw_type_guess;

/* Tables of pandas write 7 as 7.0 once a value is missing. */
#define FW_GUESS_INTEGER {"BIGINT", "-?(0|[1-9]\\d*)(\\.0+)?"}

/* Appends the column of `source` as the first type that fits, or else as it is, with its name. */
[[nodiscard]] bool fw_engine_append_guessed(fw_engine *engine, const char *source,
                                            const fw_column *column, const fw_type_guess *guesses,
                                            fw_buffer *query, fw_error *error);
