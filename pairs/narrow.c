#include "pairs/narrow.h"

#include "core/memory.h"

static fw_pair_table table_of(const fw_pair_recipe *recipe, const char *input)
{
    size_t place = fw_column_child(&recipe->row, input) - recipe->row.children;
    return FW_ITEMS(const fw_pair_feature, recipe->features)[place].table;
}

/* One field of another table stays, always missing, so that the featuriser is never empty and never
 * takes the paths that it has for a lone input. */
bool fw_narrow_model_init(fw_narrow_model *narrow, const fw_pair_recipe *recipe, size_t model,
                          fw_pair_table table, fw_error *error)
{
    const fw_model *whole = recipe->models[model];
    const fw_part *part = &whole->parts[0];
    const fw_linear *linear = part->body;
    *narrow = (fw_narrow_model){*whole, *part, *linear};
    narrow->model.parts = &narrow->part;
    narrow->part.body = &narrow->linear;
    uint32_t *inputs = narrow->part.inputs = fw_allocate(part->input_count, sizeof *inputs, error);
    fw_field *fields = narrow->linear.featuriser.fields =
        fw_allocate(part->input_count, sizeof *fields, error);
    size_t kept = 0, foreign = 0;
    for (size_t i = 0; inputs && fields && i < part->input_count; i++) {
        const char *name = fw_dictionary_text(&whole->inputs, part->inputs[i]).data;
        if (table_of(recipe, name) == table || foreign++ == 0) {
            inputs[kept] = part->inputs[i];
            fields[kept++] = linear->featuriser.fields[i];
        }
    }
    narrow->part.input_count = narrow->linear.featuriser.field_count = kept;
    return inputs && fields;
}

void fw_narrow_model_free(fw_narrow_model *narrow)
{
    free(narrow->part.inputs);
    free(narrow->linear.featuriser.fields);
}
