/* Other programs believe a file's ending, so it must not promise what the file is not. */
#pragma once

#include "core/error.h"

/* `format` is what will be written, uncompressed: "tsv", "json", "libsvm". */
[[nodiscard]] bool fw_check_output_name(const char *path, const char *format, fw_error *error);
