/* Users' own C functions (see "Plug-ins" in include/farrow.h), as rows of a function table. */
#pragma once

#include "core/arena.h"
#include "udf/function.h"

/* Loads the shared library at `path`, which stays loaded until the process ends. The table lives in
 * `arena`, and ends with a row whose `help` is nullptr. Pig and SQL use the same names. */
[[nodiscard]] const fw_function *fw_plugin_load(const char *path, fw_arena *arena, fw_error *error);
