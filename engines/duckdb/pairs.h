/* Scoring pairs on one machine. DuckDB reads the three tables and writes the result. */
#pragma once

#include "engines/duckdb/engine.h"
#include "pairs/kernel.h"
#include "pairs/strategy.h"

/* A table, as Parquet files, or as the query that fw_pairs_stage gives. */
typedef struct {
    const char *const *files;
    size_t file_count;
    const char *query; /* where there are no files */
} fw_pairs_input;

typedef struct {
    const char *model; /* its path */
    const fw_pair_settings *settings;
    fw_pairs_input inputs[FW_PAIR_TABLES];
    const char *output; /* Parquet, unless it ends in .csv or .tsv; it is replaced atomically */
    const fw_monitor *monitor;
} fw_pairs_job;

typedef struct {
    fw_pair_strategy strategy;
    fw_pair_counts counts;
    uint64_t shuffled_bytes;
} fw_pairs_outcome;

/* The budget that the settings give, or that this machine does. */
fw_pair_budget fw_pairs_budget(const fw_pair_settings *settings);

/* An engine that keeps within its share of that budget. */
[[nodiscard]] fw_engine *fw_pairs_open_engine(const fw_pair_settings *settings,
                                              const fw_monitor *monitor, fw_error *error);

/* The inputs are read on `engine`, which must have farrow_pair_cell if cells are to be kept. */
[[nodiscard]] bool fw_pairs_run(fw_engine *engine, const fw_pairs_job *job,
                                fw_pairs_outcome *outcome, fw_error *error);

/* Points `input` at the files that a path names, which are listed in `files` and `arena`. */
[[nodiscard]] bool fw_pairs_find_files(const char *path, fw_buffer *files, fw_pairs_input *input,
                                       fw_arena *arena, fw_error *error);

/* Copies a stream into the engine's scratch folder as a table. Columns of text that hold only
 * integers, or only lists of numbers, become those. `input` points into `arena`. */
[[nodiscard]] bool fw_pairs_stage(fw_engine *engine, fw_pair_table table, fw_stream *stream,
                                  fw_pairs_input *input, fw_arena *arena, fw_error *error);
