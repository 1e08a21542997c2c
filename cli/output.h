/* What a command checks of its output's path, before any work. */
#pragma once

#include "core/error.h"

#include <stddef.h>

/* Other programs believe a file's ending, so it must not promise what the file is not. `format` is
 * what will be written, uncompressed: "tsv", "json", "a model". */
[[nodiscard]] bool fw_check_output_name(const char *path, const char *format, fw_error *error);

/* That, and that `output` is none of the files that the paths name. */
[[nodiscard]] bool fw_check_output(char *const *paths, size_t count, const char *output,
                                   const char *format, fw_error *error);
