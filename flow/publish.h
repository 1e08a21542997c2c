#pragma once

#include "core/arena.h"

/* Puts a copy of a file or folder at `target`, in one step: a reader sees the old or the new. What
 * was there is kept beside it as .NAME.previous. A folder is replaced only if farrow wrote it. */
[[nodiscard]] bool fw_publish(const char *source, const char *target, fw_error *error);

/* The hidden name beside a path: "out/.NAME.suffix". */
[[nodiscard]] const char *fw_hidden_sibling(fw_arena *arena, const char *path, const char *suffix,
                                            fw_error *error);
