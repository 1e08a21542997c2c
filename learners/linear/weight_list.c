/* A model's weights as a table. */
#include "learners/explain.h"
#include "learners/linear/names.h"

static void append_optional(fw_column *column, fw_text text)
{
    if (text.data) {
        fw_column_append_text(column, text);
    } else {
        fw_column_append_null(column);
    }
}

/* `slot` is negative for the intercept, which is listed even if it is zero. */
static void append_weight(const fw_model *model, int64_t slot, fw_text name, size_t output,
                          double weight, fw_column *out)
{
    size_t classes = model->classes.count;
    if (slot < 0) {
        fw_column_append_null(&out->children[0]);
    } else if (weight != 0) {
        fw_column_append_integer(&out->children[0], slot);
    } else {
        return;
    }
    append_optional(&out->children[1], name);
    append_optional(&out->children[2],
                    classes ? fw_dictionary_text(&model->classes, classes == 2 ? 1 : output)
                            : (fw_text){});
    fw_column_append_number(&out->children[3], weight);
    fw_column_end_row(out);
}

static void list_intercepts(const fw_model *model, fw_column *out)
{
    for (size_t output = 0; output < fw_output_count(model->classes.count); output++) {
        double intercept = 0;
        for (const fw_part *part = model->parts; part < model->parts + model->part_count; part++) {
            intercept += fw_linear_model_weight(
                model, part, fw_slot_count(&((const fw_linear *)part->body)->featuriser), output);
        }
        append_weight(model, -1, FW_TEXT_LITERAL("(intercept)"), output, intercept, out);
    }
}

static void list_slot(const fw_model *model, const fw_part *part, uint32_t slot, fw_text name,
                      fw_column *out)
{
    for (size_t output = 0; output < fw_output_count(model->classes.count); output++) {
        append_weight(model, slot, name, output, fw_linear_model_weight(model, part, slot, output),
                      out);
    }
}

static void list_part(const fw_model *model, const fw_part *part, bool named_only, fw_column *out)
{
    const fw_linear *linear = part->body;
    fw_decoder names = {.rest = fw_buffer_text(&linear->names)};
    fw_buffer spelled = {};
    uint32_t named_slot;
    fw_text name;
    bool has_name = fw_next_name(&names, &named_slot, &name);
    for (uint32_t slot = 0; slot < fw_slot_count(&linear->featuriser); slot++) {
        if (has_name && named_slot == slot) {
            list_slot(model, part, slot, name, out);
            has_name = fw_next_name(&names, &named_slot, &name);
        } else if (!named_only && fw_linear_uses_slot(linear, slot)) {
            fw_buffer_clear(&spelled);
            list_slot(model, part, slot,
                      fw_name_direct_slot(model, part, slot, &spelled) ? fw_buffer_text(&spelled)
                                                                       : (fw_text){},
                      out);
            out->values.failed |= spelled.failed;
        }
    }
    fw_buffer_free(&spelled);
}

bool fw_list_weights(const fw_model *model, bool named_only, fw_column *weights, fw_error *error)
{
    if (!fw_linear_check_family(model, error)) {
        return false;
    }
    list_intercepts(model, weights);
    for (size_t i = 0; i < model->part_count; i++) {
        list_part(model, &model->parts[i], named_only, weights);
    }
    return fw_column_check(weights, error);
}
