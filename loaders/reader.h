/* Paths to rows: a list of files and a loader make a stream or a source.
 *
 * A path is a file, a pipe, "-", a glob, or a folder, which gives its files and those of its
 * folders in the order of their names, but for names that start with "_" or ".". Files in gzip,
 * bzip2, xz, zstd and lzop are known by their first bytes, and their checksums are verified.
 *
 * A row's position depends only on the files and the row's place in its own, so that a second
 * reader gives the same ones. */
#pragma once

#include "loaders/loader.h"

[[nodiscard]] fw_stream *fw_load_stream(const fw_loader *loader, const char *const *paths,
                                        size_t path_count, const fw_input_settings *settings,
                                        fw_error *error);

/* fw_parser_project for a stream from fw_load_stream. Call it before starting any batch. */
void fw_load_project(fw_stream *stream, const bool *wanted);

/* Drops from `positions`, which has a uint64_t for each line, those of lines that need not be
 * parsed. It is called on any thread. */
typedef struct {
    bool (*sift)(void *context, fw_buffer *positions, fw_error *error);
    void *context;
} fw_sieve;

/* Lets such a stream pass over lines of plain files. Its other files still give every row. */
void fw_load_sift(fw_stream *stream, fw_sieve sieve);

/* Plain files are read in place, a range at a time. Anything else is read now, and spooled. */
[[nodiscard]] fw_source *fw_load_source(const fw_loader *loader, const char *const *paths,
                                        size_t path_count, const fw_input_settings *settings,
                                        const fw_monitor *monitor, fw_error *error);
