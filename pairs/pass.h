/* One pass of the join over a stream: its batches are read and worked on by every thread, and
 * delivered in order. */
#pragma once

#include "pairs/bins.h"
#include "pairs/grid.h"
#include "pairs/kernel.h"

/* The threads' kernels and buffers, which last from pass to pass. */
typedef struct fw_pair_crew fw_pair_crew;

[[nodiscard]] fw_pair_crew *fw_pair_crew_create(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                                fw_pair_grid grid, size_t threads,
                                                const fw_monitor *monitor, fw_error *error);
void fw_pair_crew_destroy(fw_pair_crew *crew);

typedef enum {
    FW_WORK_NONE,
    FW_WORK_REDUCE, /* a viewer's or an entity's features to its terms, for partial scoring */
    FW_WORK_SCORE,
} fw_pair_work;

typedef struct {
    fw_stream *stream;
    fw_pair_table table;
    const char *stage; /* for the monitor */
    double fraction;
    size_t most_batches; /* to take before returning; 0 for all */

    fw_pair_work work;
    fw_slice *const *slices; /* for scoring, as are the next two */
    size_t cell;
    fw_pair_counts *counts;

    /* Where the rows go: one of these. Bins are the grid's slices or cells, and for scored pairs
     * equal ranges of fw_viewer_hash. */
    fw_bins *bins;
    fw_slice *slice;
    fw_column *column;

    bool finished; /* set when the stream is */
} fw_pair_pass;

[[nodiscard]] bool fw_pair_pass_run(fw_pair_crew *crew, fw_pair_pass *pass, fw_error *error);
