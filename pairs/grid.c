#include "pairs/grid.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SPARK_SEED = 42 };

bool fw_pair_grid_parse(fw_text text, fw_pair_grid *grid, fw_error *error)
{
    fw_text rest = text, first, second, extra;
    int64_t viewers, entities;
    if (!fw_text_next_item(&rest, 'x', &first) || !fw_text_next_item(&rest, 'x', &second) ||
        fw_text_next_item(&rest, 'x', &extra) || !fw_parse_integer(first, &viewers) ||
        !fw_parse_integer(second, &entities) || viewers < 1 || entities < 1 ||
        viewers > FW_MOST_CELLS / entities) {
        return fw_fail(error, FW_BAD_USAGE,
                       "\"%.*s\" is not a grid; write viewer slices x entity slices, such as 4x2, "
                       "with at most %d cells",
                       FW_SHOW(text), FW_MOST_CELLS);
    }
    *grid = (fw_pair_grid){(size_t)viewers, (size_t)entities};
    return true;
}

/* Hashing makes some slices larger than the mean. */
static double largest_slice(double bytes, size_t slices)
{
    return slices == 1 ? bytes : 1.05 * bytes / (double)slices;
}

bool fw_pair_grid_fits(fw_pair_grid grid, double viewer_bytes, double entity_bytes, double memory)
{
    return largest_slice(viewer_bytes, grid.viewer_slices) +
               largest_slice(entity_bytes, grid.entity_slices) <=
           memory;
}

bool fw_pair_grid_choose(double viewer_bytes, double entity_bytes, double memory,
                         fw_pair_grid *grid)
{
    enum { BYTES_A_CELL = 4 << 20 }; /* what starting a cell costs, as bytes read */
    double least = -1;
    for (size_t entities = 1; entities <= FW_MOST_CELLS; entities++) {
        fw_pair_grid trial = {1, entities};
        while (fw_pair_grid_cells(trial) <= FW_MOST_CELLS &&
               !fw_pair_grid_fits(trial, viewer_bytes, entity_bytes, memory)) {
            trial.viewer_slices++;
        }
        double viewer_passes = trial.viewer_slices == 1 ? 1 : (double)entities;
        double cost =
            viewer_passes * viewer_bytes + BYTES_A_CELL * (double)fw_pair_grid_cells(trial);
        if (fw_pair_grid_cells(trial) <= FW_MOST_CELLS && (least < 0 || cost < least)) {
            least = cost;
            *grid = trial;
        }
    }
    return least >= 0;
}

size_t fw_key_slice(const fw_column *keys, size_t row, size_t slices)
{
    if (slices == 1) {
        return 0;
    }
    uint64_t hash = SPARK_SEED;
    if (fw_column_is_null(keys, row)) {
        return hash % slices;
    }
    if (fw_type_is_string(keys->type)) {
        fw_text key = fw_column_text(keys, row);
        hash = XXH64(key.data, key.size, SPARK_SEED);
    } else {
        int64_t key = fw_column_integer(keys, row);
        hash = XXH64(&key, sizeof key, SPARK_SEED);
    }
    int64_t remainder = (int64_t)hash % (int64_t)slices;
    return (size_t)(remainder < 0 ? remainder + (int64_t)slices : remainder);
}

bool fw_check_cell(fw_pair_grid grid, size_t cell, const fw_column *pairs, fw_error *error)
{
    for (size_t row = 0; fw_pair_grid_cells(grid) > 1 && row < pairs->length; row++) {
        size_t own = fw_pair_cell(grid, &pairs->children[0], &pairs->children[1], row);
        if (own != cell) {
            return fw_fail(error, FW_BAD_INPUT,
                           "cell %zu of the pairs has one that belongs in cell %zu; partition them "
                           "again, on these keys",
                           cell, own);
        }
    }
    return true;
}
