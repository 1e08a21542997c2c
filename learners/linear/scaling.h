/* The units in which gradient descent runs. They are folded back into the weights afterwards, so
 * the model is the same whatever units the user's numbers were in.
 *
 * Only feature maps need this, since the featuriser makes every other kind of column uniform. A
 * feature that is far from its fellows in size is scaled by itself. The rest share one
 * factor, which keeps a deliberate weighting such as TF-IDF. */
#pragma once

#include "features/featuriser.h"
#include "learners/linear/kernels.h"

typedef struct {
    size_t count;
    fw_unit *units;       /* of the slots below `count`, then the common one */
    float common_factor;  /* of the rest */
    double target_centre; /* in a regression */
    double target_spread;
    /* uint32_t, rising: shifted slots that some rows lack. Their zeros must be shifted too. */
    fw_buffer gaps;
} fw_scaling;

static constexpr fw_scaling FW_NO_SCALING = {.common_factor = 1, .target_spread = 1};

/* Sets the features' units from sample rows: a column for each of the featuriser's fields. */
[[nodiscard]] bool fw_scaling_fit(fw_scaling *scaling, const fw_featuriser *featuriser,
                                  const fw_column *const *sample, fw_error *error);

/* Suits stored units to new rows, which may lack a feature that every row had before. */
[[nodiscard]] bool fw_scaling_revise(fw_scaling *scaling, const fw_featuriser *featuriser,
                                     const fw_column *const *sample, fw_error *error);

static inline fw_unit fw_scaling_unit(const fw_scaling *scaling, size_t slot)
{
    return slot < scaling->count ? scaling->units[slot] : (fw_unit){0, scaling->common_factor};
}

[[nodiscard]] bool fw_scaling_apply(const fw_scaling *scaling, const fw_kernels *kernels,
                                    fw_vectors *vectors, fw_error *error);

void fw_scaling_encode(const fw_scaling *scaling, fw_buffer *out);
[[nodiscard]] bool fw_scaling_decode(fw_scaling *scaling, size_t slot_count, fw_decoder *in,
                                     fw_error *error);
void fw_scaling_free(fw_scaling *scaling);
