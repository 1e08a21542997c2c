/* Which table each of the models' inputs comes from. Threads may share a recipe. */
#pragma once

#include "learners/model.h"
#include "pairs/settings.h"

typedef enum { FW_PAIRS, FW_VIEWERS, FW_ENTITIES, FW_PAIR_TABLES } fw_pair_table;

extern const char *const fw_pair_table_names[FW_PAIR_TABLES];

enum { FW_MOST_PAIR_MODELS = 2 };

static inline size_t fw_key_count(fw_pair_table table) { return table == FW_PAIRS ? 2 : 1; }

/* `column` counts within what is read of the table. FW_PAIR_TABLES stands for the dot products. */
typedef struct {
    fw_pair_table table;
    size_t column;
} fw_pair_feature;

typedef struct {
    size_t viewer_column;
    size_t entity_column;
} fw_pair_dot;

typedef struct {
    size_t model_count;
    const fw_model *models[FW_MOST_PAIR_MODELS];

    /* What to read of each table, under the table's own names: the keys, converted to FW_INT64 or
     * FW_TEXT, and then the columns that are needed. */
    fw_column reads[FW_PAIR_TABLES];

    fw_column row;      /* the shape of the row that the models are given */
    fw_buffer features; /* fw_pair_feature, for each column of `row` */
    fw_buffer dots;     /* fw_pair_dot */
    fw_column scored;   /* the shape of the result */
} fw_pair_recipe;

/* Sets the rest of a recipe whose models are set, from the tables' schemas and the settings `on`
 * and `dot`. Whether or not this succeeds, release with fw_pair_recipe_free. */
[[nodiscard]] bool fw_pair_recipe_plan(fw_pair_recipe *recipe,
                                       const fw_column schemas[FW_PAIR_TABLES],
                                       const fw_pair_settings *settings, fw_error *error);
void fw_pair_recipe_free(fw_pair_recipe *recipe);

/* Fails, saying why, unless each margin is a sum of one term for each table. */
[[nodiscard]] bool fw_pair_recipe_check_additive(const fw_pair_recipe *recipe, fw_error *error);
