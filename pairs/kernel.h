/* The kernel for a cell, which every engine runs: pairs in, scores out. The joined row exists only
 * for a few hundred pairs at a time, in the cache. A kernel belongs to one thread. */
#pragma once

#include "pairs/recipe.h"
#include "pairs/slice.h"

typedef struct fw_pair_kernel fw_pair_kernel;

typedef struct {
    uint64_t pairs;
    uint64_t without_viewer;
    uint64_t without_entity;
} fw_pair_counts;

/* The recipe must outlive it. `plan` is not FW_PLAN_AUTO. */
[[nodiscard]] fw_pair_kernel *fw_pair_kernel_create(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                                    fw_error *error);
void fw_pair_kernel_destroy(fw_pair_kernel *kernel);

/* The shape of the rows that a slice of the table holds under the plan: what is read of it, or for
 * partial scoring its key and a term for each model. Release it with fw_column_free. */
[[nodiscard]] bool fw_pair_slice_shape(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                       fw_pair_table table, fw_column *shape, fw_error *error);

/* An empty slice of that shape. */
[[nodiscard]] fw_slice *fw_pair_slice_create(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                             fw_pair_table table, fw_error *error);

/* For partial scoring: appends to `terms` what each row of the table adds to each margin. */
[[nodiscard]] bool fw_pair_kernel_reduce(fw_pair_kernel *kernel, fw_pair_table table,
                                         const fw_column *rows, fw_column *terms, fw_error *error);

/* Appends a scored row for each pair, and adds to the counts. `slices` has the viewers and the
 * entities. FW_PLAN_JOIN needs none: there a pair is followed by what is read of its viewer and of
 * its entity, whose keys are null where there is no such row. */
[[nodiscard]] bool fw_pair_kernel_score(fw_pair_kernel *kernel,
                                        fw_slice *const slices[FW_PAIR_TABLES],
                                        const fw_column *pairs, fw_column *scored,
                                        fw_pair_counts *counts, fw_error *error);
