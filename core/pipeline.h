/* Parallel work with a serial result: the one place where farrow shares work among threads.
 *
 * Items 0, 1, 2, ... each pass through up to three steps:
 *
 *   take     one at a time, in order        read the next block of a stream
 *   work     on any thread, in any order    parse and hash it
 *   commit   in order within each lane      update a model, write output
 *
 * Lanes are independent consumers, such as an ensemble's members: each commits every item. So the
 * outcome does not depend on the number of threads. Neither does the error that is reported: it
 * is that of the earliest item that fails. */
#pragma once

#include "core/error.h"

#include <stddef.h>

typedef struct {
    size_t item;
    size_t slot; /* below fw_pipeline_slots(): indexes state that is the item's until it is done */
    size_t lane; /* for commit */
} fw_step;

typedef struct {
    void *context;
    size_t threads;    /* 0 for every core; the caller's thread is one of them */
    size_t item_count; /* without `take` */
    size_t lanes;      /* 0 means 1 */

    /* Each may be nullptr. `take` sets *finished, and takes nothing, after the last item. */
    bool (*take)(void *context, fw_step step, bool *finished, fw_error *error);
    bool (*work)(void *context, fw_step step, fw_error *error);
    bool (*commit)(void *context, fw_step step, fw_error *error);
} fw_pipeline;

/* How many items can be under way at once. */
size_t fw_pipeline_slots(size_t threads);

[[nodiscard]] bool fw_pipeline_run(const fw_pipeline *pipeline, fw_error *error);
