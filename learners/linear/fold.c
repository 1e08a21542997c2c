/* The mean of linear models' margins is itself a linear model. */
#include "learners/linear/linear.h"

#include <stdlib.h>

static bool fold_members(fw_part *part, fw_error *error)
{
    fw_linear *linear = part->body;
    fw_linear folded = *linear;
    folded.width = fw_output_count(part->class_count);
    if (!fw_linear_allocate(&folded, error)) {
        return false;
    }
    for (size_t slot = 0; slot <= fw_slot_count(&linear->featuriser); slot++) {
        for (size_t k = 0; k < folded.width; k++) {
            folded.weights[slot * folded.width + k] = (float)fw_linear_mean_weight(part, slot, k);
        }
    }
    free(linear->weights);
    *linear = folded;
    while (part->member_count > 1) {
        part->member_weights[0] += part->member_weights[--part->member_count];
    }
    return true;
}

/* A table of plain indices is only as large as its rows needed, and can grow with no slot moving.
 */
static bool widen(fw_linear *linear, uint32_t bits, fw_error *error)
{
    if (bits <= linear->featuriser.bits) {
        return true;
    }
    fw_linear wider = *linear;
    wider.featuriser.bits = bits;
    if (!fw_linear_allocate(&wider, error)) {
        return false;
    }
    size_t row_size = linear->width * sizeof(float);
    memcpy(wider.weights, linear->weights, fw_slot_count(&linear->featuriser) * row_size);
    memcpy(fw_linear_intercepts(&wider), fw_linear_intercepts(linear), row_size);
    free(linear->weights);
    fw_buffer_free(&wider.state); /* it is laid out for the old size */
    *linear = wider;
    return true;
}

static bool match_sizes(fw_linear *a, fw_linear *b, fw_error *error)
{
    return !fw_featuriser_is_closed(&a->featuriser) || !fw_featuriser_is_closed(&b->featuriser) ||
           (widen(a, b->featuriser.bits, error) && widen(b, a->featuriser.bits, error));
}

static bool are_alike(const fw_part *a, const fw_part *b)
{
    if (a->link != b->link || a->member_count != b->member_count ||
        a->class_count != b->class_count || a->input_count != b->input_count ||
        memcmp(a->classes, b->classes, a->class_count * sizeof *a->classes) != 0 ||
        memcmp(a->inputs, b->inputs, a->input_count * sizeof *a->inputs) != 0) {
        return false;
    }
    fw_buffer first = {};
    fw_buffer second = {};
    fw_featuriser_encode(&((const fw_linear *)a->body)->featuriser, &first);
    fw_featuriser_encode(&((const fw_linear *)b->body)->featuriser, &second);
    bool alike = !first.failed && !second.failed &&
                 fw_text_equal(fw_buffer_text(&first), fw_buffer_text(&second));
    fw_buffer_free(&first);
    fw_buffer_free(&second);
    return alike;
}

/* `into` keeps its own names and optimiser state, which serve the mean as well as any would. */
static void blend(fw_part *into, const fw_part *from)
{
    fw_linear *linear = into->body;
    const float *other = ((const fw_linear *)from->body)->weights;
    into->member_weights[0] += from->member_weights[0];
    float share = (float)(from->member_weights[0] / into->member_weights[0]);
    for (size_t i = 0; i < (fw_slot_count(&linear->featuriser) + 1) * linear->width; i++) {
        linear->weights[i] += share * (other[i] - linear->weights[i]);
    }
}

bool fw_linear_fold(fw_model *model, fw_error *error)
{
    fw_part *last = &model->parts[model->part_count - 1];
    if (last->family != &fw_linear_family) {
        return true;
    }
    if (last->member_count > 1 && !fold_members(last, error)) {
        return false;
    }
    if (model->part_count == 1 || last[-1].family != &fw_linear_family) {
        return true;
    }
    if (!match_sizes(last[-1].body, last->body, error)) {
        return false;
    }
    if (are_alike(last - 1, last)) {
        blend(last - 1, last);
        fw_model_drop_last_part(model);
    }
    return true;
}
