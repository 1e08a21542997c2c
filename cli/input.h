/* The DATA of a command. */
#pragma once

#include "engines/duckdb/input.h"

/* Fails if `output` is one of the files that the paths name. */
[[nodiscard]] bool fw_input_check_output(char *const *paths, size_t count, const char *output,
                                         fw_error *error);
