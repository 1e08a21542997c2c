/* What the table formats share. A reader runs one query for each of its parts, in order. */
#pragma once

#include "engines/duckdb/engine.h"
#include "engines/duckdb/table.h"

typedef struct fw_table_reader fw_table_reader;

typedef struct {
    bool part_a_file; /* otherwise all the files are one part */
    /* Completes the files' settings, before anything else. May be NULL. */
    bool (*settle)(fw_files *files, fw_error *error);
    /* Appends the query of a part. The first may add the schema's columns, or leave them to it. */
    bool (*plan)(fw_table_reader *reader, size_t part, fw_buffer *sql, fw_error *error);
    /* Where `plan` may skip rows uncounted, appends a query that counts all of them. Else NULL. */
    void (*count_all_rows)(fw_table_reader *reader, fw_buffer *sql);
    /* Rewords DuckDB's message. May be NULL. */
    void (*reword)(const fw_table_reader *reader, size_t part, fw_error *error);
    /* The line on which a row of a part starts, or 0 if it is not known. May be NULL. */
    uint64_t (*line_of)(const fw_table_reader *reader, size_t part, uint64_t row);
} fw_table_format;

extern const fw_table_format fw_csv_format;
extern const fw_table_format fw_json_format;
extern const fw_table_format fw_parquet_format;

struct fw_table_reader {
    fw_stream stream;
    const fw_table_format *format;
    fw_files *files;
    const char **paths; /* regular files of plain UTF-8, which may be copies */
    const char **names; /* as the user knows them */
    size_t file_count;
    fw_input_settings settings;

    fw_engine *engine;
    fw_stream *query; /* of the present part; NULL after the last */
    size_t part;
    uint64_t rows_read;
};

/* A list of all the reader's paths. */
void fw_table_append_paths(const fw_table_reader *reader, fw_buffer *sql);
