/* Whole files, files that appear whole or not at all, and private scratch files. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

#include <stdint.h>

/* Appends the file's content. */
[[nodiscard]] bool fw_file_read(const char *path, fw_buffer *content, fw_error *error);

/* The same, but it stops once it has `enough` bytes or more. */
[[nodiscard]] bool fw_file_read_start(const char *path, size_t enough, fw_buffer *content,
                                      fw_error *error);

/* Replaces the file atomically. */
[[nodiscard]] bool fw_file_write(const char *path, fw_text content, fw_error *error);

/* Appends a pointer to the path of each entry of a folder, in the byte order of their names. */
[[nodiscard]] bool fw_list_folder(const char *folder, fw_arena *arena, fw_buffer *paths,
                                  fw_error *error);

/* `name` is for messages. Reading fails if the file ends early. */
[[nodiscard]] bool fw_read_at(int descriptor, void *data, size_t size, uint64_t offset,
                              const char *name, fw_error *error);
[[nodiscard]] bool fw_write_all(int descriptor, fw_text data, const char *name, fw_error *error);

/* A nameless file in TMPDIR, so that nothing outlives the process. Gives -1 on failure. */
[[nodiscard]] int fw_scratch_file(fw_error *error);

/* A file being written. Its path keeps the old content until fw_output_commit, even through a
 * crash. "-" is standard output; it, pipes and devices are written directly. */
typedef struct {
    int descriptor;
    bool replaces; /* a file, which must not be lost to a power cut before the new one is on disk */
    char *path;    /* as given */
    char *target;  /* with links resolved; nullptr when writing directly */
    char *folder;  /* the target's */
    char *temporary; /* the name that the content has meanwhile, if it has one */
} fw_output;

/* Whether or not this succeeds, release with fw_output_close. */
[[nodiscard]] bool fw_output_open(fw_output *output, const char *path, fw_error *error);
[[nodiscard]] bool fw_output_write(fw_output *output, fw_text data, fw_error *error);
[[nodiscard]] bool fw_output_commit(fw_output *output, fw_error *error);

/* Discards whatever was not committed. Harmless on `{}`. */
void fw_output_close(fw_output *output);
