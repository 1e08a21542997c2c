/* A folder that appears whole or not at all. It is filled under a hidden name beside its path. */
#pragma once

#include "core/temporary.h"

typedef struct {
    char *path;
    char *temporary; /* write the files here */
    int lock;        /* on the temporary folder, to show that its writer lives */
    bool replaces;
} fw_folder;

/* Makes the missing parents, and fails if `path` exists. Either way, release with
 * fw_folder_close. */
[[nodiscard]] bool fw_folder_open(fw_folder *folder, const char *path, fw_error *error);

/* The same for a path that may exist, and is then replaced by the commit. */
[[nodiscard]] bool fw_folder_open_replacing(fw_folder *folder, const char *path, fw_error *error);

/* Adds the _SUCCESS file and moves the folder to its path, unless another writer got there. */
[[nodiscard]] bool fw_folder_commit(fw_folder *folder, fw_error *error);

/* Discards whatever was not committed. Harmless on `{}`. */
void fw_folder_close(fw_folder *folder);

/* A folder in TMPDIR that only the user can enter. It has no path to be committed to. */
[[nodiscard]] bool fw_folder_open_scratch(fw_folder *folder, fw_error *error);
