/* The linear family: a featuriser, and a table of weights. */
#pragma once

#include "features/featuriser.h"
#include "learners/model.h"

typedef struct {
    fw_featuriser featuriser;
    size_t width; /* members * outputs: an ensemble's weights lie side by side, and score at once */
    float *weights;  /* [slot][width], then the intercepts as one more slot */
    fw_buffer names; /* of the strongest features: (u32 slot, text) again and again */
    fw_buffer state; /* the optimiser's, which only learners/linear/resume.c reads */
} fw_linear;

extern const fw_family fw_linear_family;

/* Adds a part with no featuriser or weights yet, and returns its body. */
[[nodiscard]] fw_linear *fw_linear_add_part(fw_model *model, fw_link link, size_t member_count,
                                            fw_error *error);

/* Fails if the weights would pass the limit. */
[[nodiscard]] bool fw_linear_check_size(const fw_linear *linear, fw_error *error);

/* Zeroed weights for the featuriser's slots. */
[[nodiscard]] bool fw_linear_allocate(fw_linear *linear, fw_error *error);

static inline float *fw_linear_intercepts(const fw_linear *linear)
{
    return linear->weights + fw_slot_count(&linear->featuriser) * linear->width;
}

/* The members' mean weight in a slot, for one output. The intercepts' slot follows the last. */
double fw_linear_mean_weight(const fw_part *part, size_t slot, size_t output);

/* What a part's slot adds to one of the whole model's margins, for each unit of its value. */
double fw_linear_model_weight(const fw_model *model, const fw_part *part, size_t slot,
                              size_t output);

bool fw_linear_uses_slot(const fw_linear *linear, size_t slot);

/* Fails unless every part of the model is linear. */
[[nodiscard]] bool fw_linear_check_family(const fw_model *model, fw_error *error);

/* Replaces the members of the model's last part with their mean, and folds that into the part
 * before it if the two have the same features and classes. Leaves other families alone. */
[[nodiscard]] bool fw_linear_fold(fw_model *model, fw_error *error);

/* The model's only part, if that is one linear member. `purpose` completes "only ... can be". */
[[nodiscard]] const fw_part *fw_linear_sole_part(const fw_model *model, const char *purpose,
                                                 fw_error *error);
