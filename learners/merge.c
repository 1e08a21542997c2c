/* Models that were trained apart, as one ensemble. */
#include "core/memory.h"
#include "learners/classes.h"
#include "learners/linear/linear.h"

static bool check_compatible(const fw_model *first, const fw_model *other, fw_error *error)
{
    fw_link a = first->parts[0].link;
    fw_link b = other->parts[0].link;
    if ((a == FW_LINK_IDENTITY) != (b == FW_LINK_IDENTITY)) {
        return fw_fail(error, FW_BAD_INPUT, "a regression cannot be merged with a classifier");
    }
    return (a == FW_LINK_MARGIN) == (b == FW_LINK_MARGIN) ||
           fw_fail(error, FW_BAD_INPUT,
                   "a model that gives probabilities cannot be merged with one that gives none");
}

static bool gather_names(fw_model *merged, const fw_model *const *models, size_t count,
                         fw_error *error)
{
    size_t members = 0;
    for (size_t i = 0; i < count; i++) {
        members += fw_model_member_count(models[i]);
        if (!check_compatible(models[0], models[i], error) ||
            !fw_dictionary_add_all(&merged->classes, &models[i]->classes, error) ||
            !fw_dictionary_add_all(&merged->inputs, &models[i]->inputs, error)) {
            return false;
        }
    }
    if (members > FW_MAX_MEMBERS) {
        return fw_fail(error, FW_BAD_INPUT, "an ensemble may have at most %d members",
                       FW_MAX_MEMBERS);
    }
    merged->positive_named = models[0]->positive_named;
    merged->label_name =
        fw_copy_text(fw_text_of(models[0]->label_name ? models[0]->label_name : "label"), error);
    bool grew = merged->classes.count > models[0]->classes.count;
    return merged->label_name && (!grew || (fw_check_label_spellings(&merged->classes, error) &&
                                            fw_order_classes(&merged->classes, nullptr, error)));
}

/* A body is copied through its encoding, so that a family need not know how to copy one. */
static bool copy_part(fw_model *merged, const fw_model *model, const fw_part *original,
                      fw_error *error)
{
    fw_part *part = fw_model_add_part(merged, original->family, nullptr, original->link,
                                      original->member_count, error);
    if (!part) {
        return false;
    }
    memcpy(part->member_weights, original->member_weights, part->member_count * sizeof(double));
    part->class_count = original->class_count;
    for (size_t i = 0; i < part->class_count; i++) {
        part->classes[i] = (uint32_t)fw_dictionary_find(
            &merged->classes, fw_dictionary_text(&model->classes, original->classes[i]));
    }
    part->input_count = original->input_count;
    for (size_t i = 0; i < part->input_count; i++) {
        part->inputs[i] = (uint32_t)fw_dictionary_find(
            &merged->inputs, fw_dictionary_text(&model->inputs, original->inputs[i]));
    }
    fw_buffer bytes = {};
    original->family->encode(original, &bytes);
    bool ok = fw_buffer_check(&bytes, error) &&
              part->family->decode(part, &(fw_decoder){.rest = fw_buffer_text(&bytes)}, error);
    fw_buffer_free(&bytes);
    return ok;
}

fw_model *fw_model_merge(const fw_model *const *models, size_t count, fw_combine combine,
                         fw_error *error)
{
    if (count == 0) {
        fw_error_set(error, FW_BAD_USAGE, "there are no models to merge");
        return nullptr;
    }
    fw_model *merged = fw_model_create(error);
    bool ok = merged && gather_names(merged, models, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t j = 0; ok && j < models[i]->part_count; j++) {
            /* Folding as we go keeps the memory at two models' worth. */
            ok = copy_part(merged, models[i], &models[i]->parts[j], error) &&
                 (combine != FW_COMBINE_AVERAGE || fw_linear_fold(merged, error));
        }
    }
    if (!ok) {
        fw_model_destroy(merged);
        return nullptr;
    }
    merged->combine = combine == FW_COMBINE_DEFAULT ? FW_COMBINE_PROBABILITY : combine;
    fw_model_add_note(merged, "merged", "%zu models", count);
    return merged;
}
