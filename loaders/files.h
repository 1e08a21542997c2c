/* The files of one input, laid end to end on a line of positions.
 *
 * A plain file takes a position a byte, and any range of it can be read by any thread. The rest
 * (pipes, and files that need decoding) can only be read in order and have no known size, so each
 * takes FW_FEED_SPAN positions: one a line, or one a byte of frames. Either way a position leads
 * back to a place that the user can find. */
#pragma once

#include "loaders/feed.h"
#include "loaders/reader.h"

static constexpr uint64_t FW_FEED_SPAN = UINT64_C(1) << 40;

typedef struct {
    const char *path;
    bool plain;
    bool framed;
    uint64_t base;       /* its first position */
    uint64_t span;       /* how many it takes */
    uint64_t rows_start; /* plain: the bytes before its first row */
    int descriptor;      /* plain: -1 where it is opened for each read */
} fw_input_file;

typedef struct {
    fw_input_settings settings;
    size_t count;
    fw_input_file *files;
    size_t sampled; /* the first file that is not empty, or `count` */
    fw_feed sample; /* that file, open, since a pipe can be opened only once */
    fw_arena arena;

    /* From fw_files_prepare on: */
    fw_parser *parser;
    bool all_plain;
    uint64_t end;
    size_t overshoot; /* how far past a range its last line is likely to end */
    fw_sieve sieve;   /* or `{}` */
} fw_files;

/* Lists the files, and reads the head of the first. */
[[nodiscard]] fw_files *fw_files_open(const char *const *paths, size_t path_count,
                                      const fw_input_settings *settings, fw_error *error);

/* The head of the first file that is not empty, and that file's name. */
fw_text fw_files_sample(const fw_files *files);
const char *fw_files_sample_name(const fw_files *files);

/* Fails if every file is empty. */
[[nodiscard]] bool fw_files_check_not_empty(const fw_files *files, fw_error *error);

/* Gives a feed of file `index`, which the caller closes even after a failure. */
[[nodiscard]] bool fw_files_open_feed(fw_files *files, size_t index, fw_feed *feed,
                                      fw_error *error);

/* Sets up the parser, and gives each file its positions. */
[[nodiscard]] bool fw_files_prepare(fw_files *files, const fw_loader *loader, fw_error *error);

/* The file that has this position. */
size_t fw_files_find(const fw_files *files, uint64_t position);

/* Appends "name:line". */
void fw_files_locate(const fw_files *files, uint64_t position, fw_buffer *place);

/* Puts the place of a position before the message of a bad input. Returns false. */
bool fw_files_fail_at(const fw_files *files, uint64_t position, fw_error *error);

/* Replaces the batch's rows with those that start in the ranges, which lie in plain files. */
[[nodiscard]] bool fw_files_read(const fw_files *files, const fw_range *ranges, size_t range_count,
                                 fw_batch *batch, fw_error *error);

void fw_files_close(fw_files *files);

/* These two take over `files`, even when they fail. */
[[nodiscard]] fw_stream *fw_files_stream(fw_files *files, const fw_loader *loader, fw_error *error);
[[nodiscard]] fw_source *fw_files_source(fw_files *files, const fw_loader *loader,
                                         const fw_monitor *monitor, fw_error *error);

/* The same for files that are prepared already. */
[[nodiscard]] fw_stream *fw_prepared_files_stream(fw_files *files, fw_error *error);
