/* The trees of a model that XGBoost saved, and what its objective makes of them. */
#pragma once

#include "learners/model.h"
#include "learners/trees/document.h"
#include "learners/trees/forest.h"

typedef struct {
    const char *objective;
    fw_link link;
    size_t class_count;
    size_t feature_count;
    bool stops_at_best_round;
} fw_xgboost_summary;

/* Sets the forest's trees, starts and transform from the document's "learner". Features keep
 * XGBoost's numbers, which are all below summary->feature_count. */
[[nodiscard]] bool fw_xgboost_read_trees(const json_t *learner, fw_forest *forest,
                                         fw_xgboost_summary *summary, fw_error *error);
