/* Choosing the plan and the grid, from the tables' sizes and the memory budget. */
#pragma once

#include "pairs/grid.h"
#include "pairs/recipe.h"

/* How a budget is shared out, in bytes. */
typedef struct {
    size_t threads;
    size_t whole;
    size_t pages; /* of the files being read, for each thread */
    size_t shuffle;
    size_t slices;
} fw_pair_budget;

/* `threads` is 0 for every core. A small budget allows fewer. */
fw_pair_budget fw_pair_budget_of(size_t bytes, size_t threads);

typedef struct {
    uint64_t rows[FW_PAIR_TABLES];
    double variable_bytes[FW_PAIR_TABLES]; /* of the features that are strings or lists */
    double key_bytes[FW_PAIR_TABLES];      /* of the keys that are strings */
    fw_pair_grid cells;                    /* that the pairs are stored in; {0} if they are not */
} fw_pair_sizes;

typedef struct {
    fw_pair_plan plan;
    fw_pair_grid grid;
    bool uses_stored_cells;
    double slice_bytes; /* what a slice of each table will take together */
} fw_pair_strategy;

[[nodiscard]] bool fw_pair_strategy_choose(const fw_pair_recipe *recipe, const fw_pair_sizes *sizes,
                                           const fw_pair_settings *settings, size_t slice_memory,
                                           fw_pair_strategy *strategy, fw_error *error);

/* Appends a phrase such as "the 2D hash-partitioned join, on a 4x2 grid". */
void fw_pair_strategy_describe(const fw_pair_strategy *strategy, fw_buffer *out);
