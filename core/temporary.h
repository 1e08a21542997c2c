/* Files and folders that are still being written. Each has a hidden name, so that loaders skip it,
 * and is locked while its writer lives, so that the next writer can clear up after a kill -9. */
#pragma once

#include "core/error.h"

#include <sys/types.h>

/* TMPDIR, or /tmp. */
const char *fw_scratch_parent(void);

/* Removes what dead writers left in `parent`, and makes a file there, or with S_IFDIR in `mode` a
 * folder. Gives the descriptor that holds its lock, and *path to free; or -1, with errno set. */
[[nodiscard]] int fw_temporary_create(const char *parent, mode_t mode, char **path);

/* Gives a nameless file a name. Fails with errno set. */
[[nodiscard]] bool fw_link_nameless(int descriptor, const char *path);

/* Locks a nameless file, and names it in `parent` as the replacement of `target`, in place of one
 * that a dead writer left. Gives the path to free; or nullptr, with errno set. */
[[nodiscard]] char *fw_temporary_link(int descriptor, const char *parent, const char *target);

/* Removes a file, or a folder and all in it, following no links. A missing path is no failure. */
[[nodiscard]] bool fw_remove_tree(const char *path, fw_error *error);
