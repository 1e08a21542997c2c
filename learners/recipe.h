/* Training as a script asks for it: by strings of options, one of which may name a model's file. */
#pragma once

#include "learners/train.h"

typedef struct {
    fw_train_settings settings;
    const char *initial; /* the path of a model to go on from, or nullptr */
    fw_arena arena;
} fw_recipe;

/* The options beyond fw_train_options. */
extern const fw_option fw_recipe_options[];

/* Release with fw_recipe_free. */
static inline fw_recipe fw_recipe_default(void)
{
    return (fw_recipe){.settings = fw_train_defaults()};
}

[[nodiscard]] bool fw_recipe_parse(fw_recipe *recipe, fw_text options, fw_error *error);
[[nodiscard]] fw_model *fw_recipe_train(const fw_recipe *recipe, const fw_source *source,
                                        const fw_monitor *monitor, fw_error *error);
void fw_recipe_free(fw_recipe *recipe);
