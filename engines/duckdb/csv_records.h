/* A CSV file a record at a time, for what DuckDB's reader does not do: reading the header by our
 * rules, finding the line of a row or a fault, and tidying a file that it would misread. */
#pragma once

#include "loaders/feed.h"

typedef struct {
    fw_feed feed;
    const char *name;
    char delimiter;
    fw_buffer block;
    size_t used; /* of the block */
    uint64_t next_line;
    fw_buffer header; /* files that were joined repeat it; it then counts as blank */
    fw_error failure;

    /* The latest record. */
    uint64_t line;
    fw_text text; /* without its line end or a byte-order mark; valid until the next */
    size_t field_count;
    size_t filled_count; /* up to the last field that is not empty */
    bool broken_quote;
} fw_csv_records;

/* Passes over the first lines, whatever quotes they hold. Either way, release with fw_csv_close. */
[[nodiscard]] bool fw_csv_open(fw_csv_records *records, const char *path, const char *name,
                               char delimiter, uint64_t skip_lines, fw_error *error);

/* The same for a feed, which it takes over. */
[[nodiscard]] bool fw_csv_start(fw_csv_records *records, fw_feed *feed, char delimiter,
                                uint64_t skip_lines, fw_error *error);

/* False at the end, or after a failure that fw_csv_close will report. */
bool fw_csv_next(fw_csv_records *records, bool skip_blank);

/* Replaces `field` with the first of `rest`, unquoted, and removes it from `rest`. */
void fw_csv_take_field(fw_text *rest, char delimiter, fw_buffer *field);

/* These fail, naming the line, unless the latest record is whole; and a row of so many columns. */
[[nodiscard]] bool fw_csv_check_quotes(const fw_csv_records *records, fw_error *error);
[[nodiscard]] bool fw_csv_check_row(const fw_csv_records *records, size_t columns, fw_error *error);

/* False if reading failed; otherwise `error` is left alone. */
bool fw_csv_close(fw_csv_records *records, fw_error *error);
