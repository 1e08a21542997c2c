/* Tidy copies of CSV files. DuckDB's reader refuses mixed line ends and rows that only look blank,
 * a quote in a title makes it drop the whole file, and where it is told to pad and cut rows it also
 * lets an open quote swallow the rest. */
#pragma once

#include "engines/duckdb/csv_records.h"

/* What a quick look at every line of a file shows. */
typedef struct {
    bool untidy; /* mixed line ends, blank rows that are not empty, or a header's repeat */
    bool ends_in_crlf;
    size_t longest_line;
} fw_csv_survey;

/* Reads `path`, which is the file of `known`, afresh. */
[[nodiscard]] bool fw_csv_look_over(const char *path, const fw_csv_records *known,
                                    fw_csv_survey *survey, fw_error *error);

typedef struct {
    const char *path;
    int descriptor;
    fw_buffer rows; /* not yet written */
    fw_csv_survey survey;
} fw_csv_copy;

/* Either way, end with fw_csv_copy_finish. */
[[nodiscard]] bool fw_csv_copy_start(fw_csv_copy *copy, const char *path, fw_error *error);

/* Adds the records that are left, each of which must be a row of so many columns. */
[[nodiscard]] bool fw_csv_copy_table(fw_csv_copy *copy, fw_csv_records *records, size_t columns,
                                     const fw_input_settings *settings, fw_error *error);

/* Adds the records that are left, each on the line that it had. Only an open quote fails. */
[[nodiscard]] bool fw_csv_copy_lines(fw_csv_copy *copy, fw_csv_records *records, fw_error *error);

/* Adds a file by Pig's rules: rows of any width, up to `most_fields` unless that is 0, and U+FFFD
 * for a byte that is not UTF-8. */
[[nodiscard]] bool fw_csv_copy_as_pig(fw_csv_copy *copy, const char *path,
                                      const fw_input_settings *settings, size_t most_fields,
                                      fw_error *error);

/* `ok` is the outcome so far, and is kept unless writing now fails. */
[[nodiscard]] bool fw_csv_copy_finish(fw_csv_copy *copy, bool ok, fw_error *error);

/* Appends a call of read_csv that guesses nothing, with further `options`, which start with a
 * comma. It gives text columns c0, c1, ... */
void fw_csv_append_reader(fw_buffer *sql, const char *path, char delimiter, size_t columns,
                          fw_csv_survey survey, const char *options);
