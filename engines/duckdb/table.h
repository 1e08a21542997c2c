/* CSV, JSON and Parquet files as a stream of rows, through DuckDB's readers.
 *
 * No value is retyped by a guess: every column of a CSV file is text, and so is every JSON string.
 * Several files are matched by their columns' names. */
#pragma once

#include "loaders/files.h"

/* Takes over `files`, whose format is settled, even when it fails. The stream owns an engine. */
[[nodiscard]] fw_stream *fw_duckdb_open_table(fw_files *files, fw_error *error);

/* A SQL literal that names just this file, whatever its name holds: no glob, no URL, no "~". */
void fw_duckdb_append_path(fw_buffer *sql, const char *path);
