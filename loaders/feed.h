/* One file or pipe as a series of blocks of whole records. */
#pragma once

#include "loaders/bytes.h"
#include "loaders/settings.h"

/* `{}` is closed. */
typedef struct {
    fw_bytes *bytes;
    const char *name;
    fw_buffer pending; /* read, and not yet handed on */
    bool ended;
    bool framed;        /* it holds frames (loaders/frames.h) or Pig's records, not lines */
    bool carriage_ends; /* its lines end in CR alone, which is handed on as '\n' */
} fw_feed;

/* Opens the file and reads its head. Whether or not this succeeds, release with fw_feed_close. */
[[nodiscard]] bool fw_feed_open(fw_feed *feed, const char *path, const fw_input_settings *settings,
                                fw_error *error);

/* The whole records that are pending. Just after opening: all of a small file, or enough of a
 * large one to judge its format. */
fw_text fw_feed_head(const fw_feed *feed);

void fw_feed_skip(fw_feed *feed, size_t size);

/* Appends about `size` bytes of whole records; none at the end. */
[[nodiscard]] bool fw_feed_take(fw_feed *feed, size_t size, fw_buffer *block, fw_error *error);

/* Writes all that is left to `descriptor`. */
[[nodiscard]] bool fw_feed_copy(fw_feed *feed, int descriptor, fw_error *error);

void fw_feed_close(fw_feed *feed);

/* Fails because a record of the file `name` is past FW_LONGEST_RECORD. */
bool fw_fail_long_record(const char *name, fw_error *error);
