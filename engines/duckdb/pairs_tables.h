/* The SQL that reads the join's tables. */
#pragma once

#include "engines/duckdb/pairs.h"

typedef struct {
    fw_engine *engine;
    fw_pairs_input inputs[FW_PAIR_TABLES];
    fw_column schemas[FW_PAIR_TABLES];
    const fw_pair_recipe *recipe;
    fw_pair_plan plan;
    fw_arena arena;
    fw_buffer files; /* of the cells that were kept */
} fw_pairs_tables;

/* Sets `schemas`. Whether or not this succeeds, release with fw_pairs_tables_free. */
[[nodiscard]] bool fw_pairs_tables_describe(fw_pairs_tables *tables, fw_error *error);
void fw_pairs_tables_free(fw_pairs_tables *tables);

/* The rest need the recipe. Strings and lists are sized from a sample, or in full where the sample
 * puts them near `memory`. */
[[nodiscard]] bool fw_pairs_tables_measure(const fw_pairs_tables *tables, size_t memory,
                                           fw_pair_sizes *sizes, fw_error *error);

/* Writes the pairs as FOLDER/grid=VxE/cell=N/, and from then on reads them there. */
[[nodiscard]] bool fw_pairs_tables_keep_cells(fw_pairs_tables *tables, fw_pair_grid grid,
                                              const char *folder, fw_error *error);

/* Reading a Parquet column takes a few of its pages, whatever the budget. So a table with more
 * columns than `memory` allows for is copied a few columns at a time, to files with small pages,
 * and from then on read there. */
[[nodiscard]] bool fw_pairs_tables_repage(fw_pairs_tables *tables, fw_pair_table table,
                                          uint64_t rows, size_t memory, fw_error *error);

/* A slice notices a repeated key, but the engine's join would just repeat the pair. */
[[nodiscard]] bool fw_pairs_tables_check_keys(const fw_pairs_tables *tables, fw_error *error);

/* The `open` of fw_pair_join. */
fw_stream *fw_pairs_tables_open(void *tables, fw_pair_table table, size_t cell, fw_error *error);

/* A subquery of the table, or with `cell` other than FW_NOT_FOUND of the files in that cell. */
void fw_pairs_append_source(fw_buffer *sql, const fw_pairs_input *input, size_t cell);

static inline void fw_pairs_append_name(fw_buffer *sql, const fw_column *column)
{
    fw_sql_append_name(sql, FW_DIALECT_DUCKDB, fw_text_of(fw_column_name(column)));
}
