/* What the table formats share. A reader runs one query for each part, or run of files, in order.
 */
#pragma once

#include "engines/duckdb/engine.h"
#include "engines/duckdb/table.h"

typedef struct fw_table_reader fw_table_reader;

typedef struct {
    /* Completes the files' settings, before anything else. May be nullptr. */
    bool (*settle)(fw_files *files, fw_error *error);
    /* Writes a plain copy of a file to `path`. It may take over the feed. */
    bool (*copy)(const fw_table_reader *reader, fw_feed *feed, const char *path, fw_error *error);
    /* Appends the query of the part that starts at file `part`, and sets `next_part` unless it
     * reads all the rest. The first may add the schema's columns, or leave them to its query. */
    bool (*plan)(fw_table_reader *reader, fw_buffer *sql, fw_error *error);
    bool plans_alone; /* without a query, so that its failures need no rewording */
    /* Where `plan` may skip rows uncounted, appends a query that counts all of them. Else nullptr.
     */
    void (*count_all_rows)(fw_table_reader *reader, fw_buffer *sql);
    /* Rewords DuckDB's message. May be nullptr. */
    void (*reword)(const fw_table_reader *reader, size_t part, fw_error *error);
    /* The line on which a row of the part that starts at `*file` starts, or 0 if it is not known.
     * Moves `*file` on to the row's own. May be nullptr. */
    uint64_t (*line_of)(const fw_table_reader *reader, size_t *file, uint64_t row);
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
    fw_stream *query;       /* of the present part; nullptr after the last */
    size_t part, next_part; /* their first files */
    uint64_t rows_read;
};

/* A list of all the reader's paths. */
void fw_table_append_paths(const fw_table_reader *reader, fw_buffer *sql);

/* A format's `copy` that changes nothing, but blanks any lines that are to be skipped. */
bool fw_table_copy_bytes(const fw_table_reader *reader, fw_feed *feed, const char *path,
                         fw_error *error);

/* Rows of name and type for the table that `call` reads. Frees `call`. Either way, release
 * `columns` with fw_column_free. */
[[nodiscard]] bool fw_table_describe(fw_table_reader *reader, fw_buffer *call, fw_column *columns,
                                     fw_error *error);

/* `names` ends with nullptr. */
bool fw_table_type_is_among(fw_text type, const char *const *names);
