/* The training rows as XGBoost takes them. They are read by the code that reads rows for scoring,
 * so the two cannot disagree. */
#pragma once

#include "learners/problem.h"
#include "learners/trees/forest.h"

/* Compressed rows, without the missing features. `{}` is empty. */
typedef struct {
    fw_buffer starts;  /* uint64_t: one a row, then the end */
    fw_buffer indices; /* uint32_t */
    fw_buffer values;  /* float */
    fw_buffer targets; /* fw_target */
} fw_tree_matrix;

/* A forest with no trees, whose inputs follow from the problem's fields and sample. The same
 * problem always gives the same inputs. */
[[nodiscard]] fw_forest *fw_forest_plan(const fw_problem *problem, fw_error *error);

[[nodiscard]] bool fw_tree_matrix_fill(fw_tree_matrix *matrix, fw_problem *problem,
                                       const fw_forest *forest, fw_error *error);
void fw_tree_matrix_free(fw_tree_matrix *matrix);
