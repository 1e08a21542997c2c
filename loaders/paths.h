/* From the paths that a user gives to the files that they name. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

/* Appends a `const char *` in `arena` to `files` for each file that `path` names: itself, the
 * matches of a glob (with Hadoop's {a,b} too), or what a folder and its folders hold. */
[[nodiscard]] bool fw_expand_path(const char *path, fw_buffer *files, fw_arena *arena,
                                  fw_error *error);

/* Whether a name ends in `extension`, in any letter case, before any that a compressor added. */
bool fw_has_extension(const char *path, const char *extension);
