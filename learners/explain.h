/* Looking inside linear models: their weights, and why a row got its prediction. */
#pragma once

#include "learners/model.h"

/* The result types, in the notation of core/column.h. */
#define FW_EXPLANATION_TYPE                                                                        \
    "struct<label:text,margin:double,rest:double,contributions:list<struct<feature:text,"          \
    "contribution:double>>>"
#define FW_WEIGHTS_TYPE "struct<slot:long,feature:text,label:text,weight:double>"

/* Appends a row of FW_EXPLANATION_TYPE for each row of `input`, which is as fw_scorer_run takes it.
 * `margin` is the positive class's with two classes, else the predicted class's. The `top` largest
 * contributions, the intercept among them, sum to it with `rest`. */
[[nodiscard]] bool fw_explain(const fw_model *model, const fw_column *input, size_t first,
                              size_t count, size_t top, fw_column *explanations, fw_error *error);

/* Appends rows of FW_WEIGHTS_TYPE: the intercept, whose slot is null, then every weight that is not
 * zero, or with `named_only` just those whose names the model kept. `feature` is null where the
 * name is not known. An ensemble gives the mean of its members. */
[[nodiscard]] bool fw_list_weights(const fw_model *model, bool named_only, fw_column *weights,
                                   fw_error *error);
