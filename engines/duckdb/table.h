/* CSV, JSON and Parquet files as a stream of rows, through DuckDB's readers.
 *
 * No value is retyped by a guess: every column of a CSV file is text, and so is every JSON string.
 * Several files are matched by their columns' names. */
#pragma once

#include "core/rows.h"
#include "loaders/settings.h"

/* `paths` are regular files of uncompressed UTF-8, which must outlive the stream, as must the
 * settings' texts. Messages show `names`. For CSV, the settings' delimiter, header and skip_lines
 * are settled already. The stream owns an engine. */
FW_MUST_USE fw_stream *fw_duckdb_open_table(const char *const *paths, const char *const *names,
                                            size_t count, fw_format format,
                                            const fw_input_settings *settings, fw_error *error);

/* A SQL literal that names just this file, whatever its name holds: no glob, no URL, no "~". */
void fw_duckdb_append_path(fw_buffer *sql, const char *path);
