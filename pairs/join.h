/* The join on one machine, as a stream of scored pairs.
 *
 * Each entity slice is held in memory in turn, while the viewers go past it a slice at a time, each
 * with the pairs of its cell. A table of one slice is never shuffled, so none is on a 1x1 grid. */
#pragma once

#include "core/dictionary.h"
#include "core/rows.h"
#include "pairs/grid.h"
#include "pairs/kernel.h"

typedef struct {
    const fw_pair_recipe *recipe;
    fw_pair_plan plan; /* not FW_PLAN_AUTO */
    fw_pair_grid grid;
    size_t top;
    const uint64_t *rows; /* of each table */
    size_t threads;
    size_t shuffle_memory;
    const fw_monitor *monitor;

    /* Gives what the recipe reads of a table; one stream is open at a time. `cell` is FW_NOT_FOUND
     * unless the pairs are in cells. With FW_PLAN_JOIN it is asked only for the joined pairs. */
    fw_stream *(*open)(void *context, fw_pair_table table, size_t cell, fw_error *error);
    void *context;
    bool pairs_are_in_cells;

    /* Final once the stream has finished. */
    fw_pair_counts counts;
    uint64_t rows_given;
    uint64_t shuffled_bytes;
} fw_pair_join;

/* The join must outlive the stream. */
[[nodiscard]] fw_stream *fw_pair_join_open(fw_pair_join *join, fw_error *error);
