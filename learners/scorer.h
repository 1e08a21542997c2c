/* Applying a model. A scorer holds one thread's working memory, so keep it between batches. */
#pragma once

#include "learners/model.h"

typedef struct fw_scorer fw_scorer;

/* Valid until the scorer's next call. NaN stands for null. */
typedef struct {
    size_t count;
    const int32_t *labels;    /* a number in model->classes; -1 for a null input, or regression */
    const double *confidence; /* the probability of that class */
    const double *scores;     /* the positive class's probability, or a regression's value */
    const double *probabilities; /* [row][class] */
    const double *margins; /* [row][fw_output_count(classes)]: the members' mean, before the link */
} fw_predictions;

/* The model must outlive the scorer. */
[[nodiscard]] fw_scorer *fw_scorer_create(const fw_model *model, fw_combine combine,
                                          fw_error *error);
void fw_scorer_destroy(fw_scorer *scorer);

/* `input` is a struct, whose fields are matched to the model's inputs by name, or else the model's
 * only input itself. A row where `input` is null gets a null prediction; a null field is missing.
 */
[[nodiscard]] bool fw_scorer_run(fw_scorer *scorer, const fw_column *input, size_t first,
                                 size_t count, fw_predictions *predictions, fw_error *error);

/* Predictions take memory for each row and class. With many classes, this is how many rows to score
 * at once; with few, it is 0 for any number. */
size_t fw_rows_at_once(const fw_model *model);

/* Finds the model's inputs in `input` by the rule above. `columns` has room for one each. */
[[nodiscard]] bool fw_model_bind(const fw_model *model, const fw_column *input,
                                 const fw_column **columns, fw_error *error);
