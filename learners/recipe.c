#include "learners/recipe.h"

const fw_option fw_recipe_options[] = {
    {.name = "initial",
     .kind = FW_OPTION_TEXT,
     .offset = offsetof(fw_recipe, initial),
     .placeholder = "MODEL",
     .help = "go on training from this model"},
    {},
};

bool fw_recipe_parse(fw_recipe *recipe, fw_text options, fw_error *error)
{
    const fw_option_group groups[] = {
        {fw_train_options, &recipe->settings},
        {fw_recipe_options, recipe},
        {},
    };
    return fw_options_parse(groups, options, &recipe->arena, error);
}

fw_model *fw_recipe_train(const fw_recipe *recipe, const fw_source *source,
                          const fw_monitor *monitor, fw_error *error)
{
    fw_model *initial = recipe->initial ? fw_model_load(recipe->initial, error) : nullptr;
    if (recipe->initial && !initial) {
        return nullptr;
    }
    fw_model *model = fw_train(&(fw_training){source, &recipe->settings, initial, monitor}, error);
    fw_model_destroy(initial);
    return model;
}

void fw_recipe_free(fw_recipe *recipe) { fw_arena_free(&recipe->arena); }
