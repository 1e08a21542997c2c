#include "learners/linear/outset.h"

#include "core/memory.h"
#include "learners/linear/names.h"

#include <float.h>
#include <math.h>

static bool plan_featuriser(const fw_problem *problem, fw_featuriser *featuriser,
                            size_t floats_per_slot, fw_error *error)
{
    fw_featuriser_request request = {
        .settings = &problem->settings->features,
        .field_count = problem->model->inputs.count,
        .fields = problem->fields,
        .sample = problem->sample_inputs,
        .total_rows = problem->total_rows,
        .outputs = fw_output_count(problem->model->classes.count),
        .floats_per_slot = floats_per_slot,
    };
    return fw_featuriser_plan(featuriser, &request, error);
}

/* A table of plain indices can grow for the new rows' greater ones, since no slot moves. */
static bool reopen(const fw_problem *problem, fw_featuriser *featuriser, size_t floats_per_slot,
                   fw_error *error)
{
    fw_featuriser fresh;
    bool ok = plan_featuriser(problem, &fresh, floats_per_slot, error);
    featuriser->bits = FW_MAX(featuriser->bits, fresh.bits);
    featuriser->fields[0].closed = false;
    fw_featuriser_free(&fresh);
    return ok;
}

static bool adopt_featuriser(const fw_problem *problem, fw_linear *linear, fw_link link,
                             size_t floats_per_slot, fw_error *error)
{
    const fw_feature_settings *given = &problem->settings->features;
    const fw_part *part = fw_linear_sole_part(problem->initial, "trained further", error);
    if (!part) {
        return false;
    }
    if (given->ngrams || given->words || given->bits || given->keep_case || given->kinds ||
        given->cross) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "training goes on with the initial model's features; drop the options about them");
    }
    if ((part->link == FW_LINK_IDENTITY) != (link == FW_LINK_IDENTITY) ||
        part->class_count != problem->initial->classes.count ||
        part->input_count != problem->initial->inputs.count) {
        return fw_fail(error, FW_BAD_USAGE,
                       "a regression and a classifier cannot go on from each other");
    }
    return fw_featuriser_copy(&linear->featuriser, &((const fw_linear *)part->body)->featuriser,
                              error) &&
           (!fw_featuriser_is_closed(&linear->featuriser) ||
            reopen(problem, &linear->featuriser, floats_per_slot, error));
}

static void note_sizes(fw_model *model, const char *name, fw_sizes sizes)
{
    if (sizes.least < sizes.most) {
        fw_model_add_note(model, name, "%u-%u", sizes.least, sizes.most);
    } else {
        fw_model_add_note(model, name, "%u", sizes.most);
    }
}

fw_linear *fw_linear_begin(fw_problem *problem, fw_link link, size_t member_count,
                           size_t floats_per_slot, fw_error *error)
{
    fw_model *model = problem->model;
    fw_linear *linear = fw_linear_add_part(model, link, member_count, error);
    if (!linear ||
        !(problem->initial
              ? adopt_featuriser(problem, linear, link, floats_per_slot, error)
              : plan_featuriser(problem, &linear->featuriser, floats_per_slot, error)) ||
        !fw_linear_check_size(linear, error)) {
        return nullptr;
    }
    if (member_count > 1) {
        fw_model_add_note(model, "ensemble", "%zu, combined by %s", member_count,
                          fw_combine_names[model->combine]);
    }
    return linear;
}

void fw_linear_end_supply(const fw_problem *problem, fw_linear *linear, fw_supply *supply)
{
    const fw_linear *initial = fw_initial_linear(problem);
    fw_field *field = linear->featuriser.fields;
    field->closed = field->direct && linear->featuriser.field_count == 1 &&
                    fw_supply_key_bits(supply) != UINT64_MAX &&
                    (!initial || fw_featuriser_is_closed(&initial->featuriser));
    fw_supply_close(supply);
}

bool fw_linear_finish(fw_problem *problem, fw_error *error)
{
    fw_model *model = problem->model;
    const fw_linear *linear = model->parts[0].body;
    size_t count = (fw_slot_count(&linear->featuriser) + 1) * linear->width;
    if (fw_featuriser_has(&linear->featuriser, FW_KIND_TEXT)) {
        note_sizes(model, linear->featuriser.by_character ? "character ngrams" : "ngrams",
                   linear->featuriser.ngrams);
        note_sizes(model, "words", linear->featuriser.words);
    }
    fw_model_add_note(model, "bits", "%u", linear->featuriser.bits);
    int32_t unsound = 0;
    for (size_t i = 0; i < count; i++) {
        unsound |= !(fabsf(linear->weights[i]) <= FLT_MAX);
    }
    if (unsound) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the weights grew too large to store; lower --rate, or rescale the most "
                       "extreme values");
    }
    return (model->combine != FW_COMBINE_AVERAGE || fw_linear_fold(model, error)) &&
           (!problem->settings->keep_names || fw_name_strongest(problem, &model->parts[0], error));
}
