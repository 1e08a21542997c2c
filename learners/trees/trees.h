/* Decision trees as a model family: trained by libxgboost or imported from it, and scored here. */
#pragma once

#include "learners/model.h"

extern const fw_family fw_tree_family;

/* Whether the model came from XGBoost with no feature names, and so can read a whole table. */
bool fw_trees_read_by_position(const fw_model *model);

/* Whether the bytes begin as a model that XGBoost saved as JSON or UBJSON. */
bool fw_xgboost_recognise(fw_text bytes);

[[nodiscard]] fw_model *fw_xgboost_import(fw_text bytes, fw_error *error);
