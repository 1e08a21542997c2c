/* The grid of the 2D hash-partitioned join. Viewers fall into V slices and entities into E, by the
 * hash of their keys, and a pair into the cell where its two slices cross:
 *
 *   cell = slice(viewer, V) * E + slice(entity, E)
 *
 * So a cell needs one slice of each table, and a popular entity's pairs spread over V cells. */
#pragma once

#include "core/column.h"

enum { FW_MOST_CELLS = 4096 };

typedef struct {
    size_t viewer_slices;
    size_t entity_slices;
} fw_pair_grid;

static inline size_t fw_pair_grid_cells(fw_pair_grid grid)
{
    return grid.viewer_slices * grid.entity_slices;
}

/* Reads "4x2". */
[[nodiscard]] bool fw_pair_grid_parse(fw_text text, fw_pair_grid *grid, fw_error *error);

/* Whether a slice of each table fits in `memory`, given what the whole tables would take. */
bool fw_pair_grid_fits(fw_pair_grid grid, double viewer_bytes, double entity_bytes, double memory);

/* Of the grids that fit, the one that reads least: each entity slice is read once, and all the
 * viewers for each. False if none of at most FW_MOST_CELLS does. */
bool fw_pair_grid_choose(double viewer_bytes, double entity_bytes, double memory,
                         fw_pair_grid *grid);

/* The slice of a key, which is an integer or a string. It is Spark's pmod(xxhash64(key), slices)
 * for a BIGINT or a STRING, so a cluster can partition without calling farrow. Partitioned files
 * depend on it: never change it. */
size_t fw_key_slice(const fw_column *keys, size_t row, size_t slices);

static inline size_t fw_pair_cell(fw_pair_grid grid, const fw_column *viewers,
                                  const fw_column *entities, size_t row)
{
    return fw_key_slice(viewers, row, grid.viewer_slices) * grid.entity_slices +
           fw_key_slice(entities, row, grid.entity_slices);
}

/* Fails if a pair, in a struct that starts with the two keys, belongs to another cell. */
[[nodiscard]] bool fw_check_cell(fw_pair_grid grid, size_t cell, const fw_column *pairs,
                                 fw_error *error);
