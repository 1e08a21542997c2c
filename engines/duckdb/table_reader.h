/* CSV, JSON lines and Parquet files as a stream of rows, through DuckDB's readers. No row is
 * dropped and no value is retyped: every column of a CSV file is text. */
#pragma once

#include "core/rows.h"

typedef enum { FW_TABLE_CSV, FW_TABLE_JSON, FW_TABLE_PARQUET } fw_table_format;

typedef struct {
    fw_table_format format;
    const char *const *paths; /* files, with no globs or folders; "-" is standard input */
    size_t path_count;

    /* For CSV. NULL or zero leaves each to what the file shows. */
    const char *delimiter;
    const char *encoding; /* any that iconv knows; UTF-8, or by the byte-order mark, when NULL */
    const char *columns;  /* "label,text": the names, for a file that has no header */
    int64_t skip_lines;   /* above the header */

    bool skip_bad_rows;
    uint64_t *skipped_rows; /* where to count them; final when the stream has finished */

    size_t threads; /* 0 for every core */
    const fw_monitor *monitor;
} fw_table_request;

/* The stream owns an engine. Nothing of the request is kept but `monitor` and `skipped_rows`. */
FW_MUST_USE fw_stream *fw_table_open(const fw_table_request *request, fw_error *error);
