/* The models that a session has loaded. A function's first argument names one in any of three ways:
 *
 *   text     a path. The file is looked at again for each batch, so a new one is picked up.
 *   bytes    the model itself, known by its hash.
 *   integer  a handle: a model that stays loaded, and the same, until it is unpinned.
 *
 * Models that are neither pinned nor in use are dropped, oldest first, to stay within a budget. */
#pragma once

#include "learners/scorer.h"
#include "udf/function.h"

typedef struct fw_cached_model fw_cached_model;

/* Rows of a call that have the same model and settings, and no null among those. */
typedef struct {
    const fw_call *call;
    fw_cached_model *cached;
    const fw_model *model;
    size_t first;
    size_t count;
} fw_model_run;

/* Appends run->count rows. */
typedef bool (*fw_model_visitor)(const fw_model_run *run, fw_column *result, fw_error *error);

/* Fills the call's result: by `visit` for each run, and with a null for each other row. `input` is
 * the argument that varies within a run, or 0 for none; the others are settings. */
[[nodiscard]] bool fw_visit_models(const fw_call *call, size_t input, fw_model_visitor visit,
                                   fw_column *result, fw_error *error);

/* Lends a scorer of the run's model, so that its working memory lasts between batches. */
[[nodiscard]] fw_scorer *fw_borrow_scorer(fw_cached_model *cached, fw_combine combine,
                                          fw_error *error);
void fw_return_scorer(fw_cached_model *cached, fw_combine combine, fw_scorer *scorer);

/* Returns the handle, which is the same for the same bytes or the same version of a file. */
int64_t fw_pin_model(fw_cached_model *cached);
void fw_unpin_model(fw_cached_model *cached);
