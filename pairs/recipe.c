#include "pairs/recipe.h"

#include "learners/linear/linear.h"
#include "pairs/rows.h"

const char *const fw_pair_table_names[FW_PAIR_TABLES] = {"pairs", "viewers", "entities"};

typedef struct {
    fw_pair_recipe *recipe;
    const fw_column *schemas;
    const char *dots;
} planner;

void fw_pair_recipe_free(fw_pair_recipe *recipe)
{
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_column_free(&recipe->reads[table]);
    }
    fw_column_free(&recipe->row);
    fw_column_free(&recipe->scored);
    fw_buffer_free(&recipe->features);
    fw_buffer_free(&recipe->dots);
}

/* By its exact name, or else whatever the case of its letters. */
static const fw_column *find_column(const fw_column *schema, fw_text name)
{
    const fw_column *similar = nullptr;
    for (size_t i = 0; i < schema->child_count; i++) {
        fw_text candidate = fw_text_of(fw_column_name(&schema->children[i]));
        if (fw_text_equal(candidate, name)) {
            return &schema->children[i];
        }
        similar = fw_text_equal_folded(candidate, name) ? &schema->children[i] : similar;
    }
    return similar;
}

static const fw_column *require_column(const planner *p, fw_pair_table table, fw_text name,
                                       fw_error *error)
{
    const fw_column *schema = &p->schemas[table];
    const fw_column *column = find_column(schema, fw_text_trim(name));
    if (!column) {
        fw_buffer names = {};
        for (size_t i = 0; i < schema->child_count; i++) {
            fw_buffer_printf(&names, "%s%s", i ? ", " : "", fw_column_name(&schema->children[i]));
        }
        fw_error_set(error, FW_BAD_INPUT, "the %s have no column \"%.*s\"; they have %s",
                     fw_pair_table_names[table], FW_SHOW(name), fw_buffer_string(&names));
        fw_buffer_free(&names);
    }
    return column;
}

/* Cuts "a=b" at the separator. Without one, both parts are the whole. */
static void cut_at(fw_text text, char separator, fw_text *before, fw_text *after)
{
    const char *place = memchr(text.data, separator, text.size);
    size_t size = place ? (size_t)(place - text.data) : text.size;
    *before = fw_text_trim((fw_text){text.data, size});
    *after = place ? fw_text_trim((fw_text){place + 1, text.size - size - 1}) : *before;
}

/* ---- Keys ---- */

static bool check_key(const fw_column *key, fw_pair_table table, fw_error *error)
{
    return fw_type_is_integer(key->type) || key->type == FW_TEXT || key->type == FW_NULL ||
           fw_fail(error, FW_BAD_INPUT,
                   "the key \"%s\" of the %s is neither integers nor strings; convert it to one",
                   key->name, fw_pair_table_names[table]);
}

/* Keys are compared as text unless both columns hold signed integers. */
static bool plan_key(const planner *p, fw_pair_table table, fw_text names, fw_error *error)
{
    fw_text pair_name, own_name;
    cut_at(names, '=', &pair_name, &own_name);
    const fw_column *pair_key = require_column(p, FW_PAIRS, pair_name, error);
    const fw_column *own_key = pair_key ? require_column(p, table, own_name, error) : nullptr;
    if (!own_key || !check_key(pair_key, FW_PAIRS, error) || !check_key(own_key, table, error)) {
        return false;
    }
    bool is_text = pair_key->type > FW_INT64 || own_key->type > FW_INT64;
    fw_type type = is_text ? FW_TEXT : FW_INT64;
    return fw_column_add_child(&p->recipe->reads[FW_PAIRS], type, pair_key->name, error) &&
           fw_column_add_child(&p->recipe->reads[table], type, own_key->name, error) &&
           fw_column_add_child(&p->recipe->scored, type, pair_key->name, error);
}

static bool plan_keys(const planner *p, const char *on, fw_error *error)
{
    fw_text rest = fw_text_of(on ? on : ""), viewer, entity, extra;
    if (!fw_text_next_item(&rest, ',', &viewer) || !fw_text_next_item(&rest, ',', &entity) ||
        fw_text_next_item(&rest, ',', &extra)) {
        return fw_fail(error, FW_BAD_USAGE, "name the two key columns, as in on=viewer,entity");
    }
    if (!plan_key(p, FW_VIEWERS, viewer, error) || !plan_key(p, FW_ENTITIES, entity, error)) {
        return false;
    }
    const fw_column *keys = p->recipe->scored.children;
    if (strcmp(keys[0].name, keys[1].name) == 0) {
        return fw_fail(error, FW_BAD_USAGE, "the viewer's and the entity's key are both \"%s\"",
                       keys[0].name);
    }
    if (find_column(&p->recipe->scored, FW_TEXT_LITERAL("score"))) {
        return fw_fail(error, FW_BAD_INPUT,
                       "a key of the pairs is named \"score\", as the result is; rename the key");
    }
    return fw_column_add_child(&p->recipe->scored, FW_DOUBLE, "score", error) != nullptr;
}

/* ---- Features ---- */

static bool read_column(const planner *p, fw_pair_table table, const fw_column *column,
                        size_t *place, fw_error *error)
{
    fw_column *read = &p->recipe->reads[table];
    for (*place = fw_key_count(table); *place < read->child_count; ++*place) {
        if (strcmp(read->children[*place].name, column->name) == 0) {
            return true;
        }
    }
    return fw_column_add_like(read, column, error);
}

static bool read_embedding(const planner *p, fw_pair_table table, fw_text name, size_t *place,
                           fw_error *error)
{
    const fw_column *column = require_column(p, table, name, error);
    return column && fw_check_embedding(column, error) &&
           read_column(p, table, column, place, error);
}

static bool add_dot(const planner *p, const char *name, fw_text columns, fw_error *error)
{
    fw_text viewer_name, entity_name;
    cut_at(columns, ':', &viewer_name, &entity_name);
    fw_pair_dot dot;
    if (!read_embedding(p, FW_VIEWERS, viewer_name, &dot.viewer_column, error) ||
        !read_embedding(p, FW_ENTITIES, entity_name, &dot.entity_column, error)) {
        return false;
    }
    fw_pair_recipe *recipe = p->recipe;
    FW_PUSH(fw_pair_feature, &recipe->features,
            {FW_PAIR_TABLES, FW_ITEM_COUNT(fw_pair_dot, recipe->dots)});
    FW_PUSH(fw_pair_dot, &recipe->dots, dot);
    return fw_column_add_child(&recipe->row, FW_DOUBLE, name, error) != nullptr;
}

/* A table's own key has the values of the pair's, so that name is not ambiguous. */
static bool add_column(const planner *p, const char *name, fw_error *error)
{
    fw_pair_recipe *recipe = p->recipe;
    fw_pair_feature feature = {FW_PAIR_TABLES, 0};
    const fw_column *found = nullptr;
    for (fw_pair_table table = 0; table < FW_PAIR_TABLES; table++) {
        const fw_column *column = find_column(&p->schemas[table], fw_text_of(name));
        bool is_shared_key = column && table != FW_PAIRS && feature.table == FW_PAIRS &&
                             strcmp(column->name, recipe->reads[table].children[0].name) == 0;
        if (!column || is_shared_key) {
            continue;
        }
        if (found) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the model reads \"%s\", which both the %s and the %s have; rename one",
                           name, fw_pair_table_names[feature.table], fw_pair_table_names[table]);
        }
        found = column;
        feature.table = table;
    }
    if (!found) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the model reads \"%s\", which is no column of the pairs, viewers or "
                       "entities; for a dot product, add dot=%s=VIEWER_LIST:ENTITY_LIST",
                       name, name);
    }
    if (!read_column(p, feature.table, found, &feature.column, error)) {
        return false;
    }
    FW_PUSH(fw_pair_feature, &recipe->features, feature);
    fw_column renamed = *found;
    renamed.name = (char *)name;
    return fw_column_add_like(&recipe->row, &renamed, error);
}

static bool add_input(const planner *p, const char *name, fw_error *error)
{
    if (!*name) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the model's features have no names, so no column can be matched to them; "
                       "train it on named columns");
    }
    if (fw_column_child(&p->recipe->row, name)) {
        return true;
    }
    fw_text rest = fw_text_of(p->dots), item, dot_name, columns;
    while (fw_text_next_item(&rest, ',', &item)) {
        cut_at(item, '=', &dot_name, &columns);
        if (fw_text_is(dot_name, name)) {
            return add_dot(p, name, columns, error);
        }
    }
    return add_column(p, name, error);
}

static bool check_dots_are_used(const planner *p, fw_error *error)
{
    fw_text rest = fw_text_of(p->dots), item, name, columns;
    while (*p->dots && fw_text_next_item(&rest, ',', &item)) {
        cut_at(item, '=', &name, &columns);
        if (!find_column(&p->recipe->row, name)) {
            return fw_fail(error, FW_BAD_USAGE, "no model reads the dot product \"%.*s\"",
                           FW_SHOW(name));
        }
    }
    return true;
}

static bool check_model(const fw_model *model, fw_error *error)
{
    if (model->classes.count != 0 && model->classes.count != 2) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the model has %zu classes, and so no score; pairs need two classes or a "
                       "regression",
                       model->classes.count);
    }
    for (size_t i = 0; i < model->part_count; i++) {
        if (model->parts[i].link == FW_LINK_MARGIN) {
            return fw_fail(
                error, FW_BAD_INPUT,
                "the model gives no probabilities to rank by; train with a logistic loss");
        }
    }
    return model->classes.count == 0 || model->positive_named ||
           fw_fail(error, FW_BAD_INPUT,
                   "the model does not say whether \"%s\" or \"%s\" should rank first; train it "
                   "with positive=CLASS",
                   fw_dictionary_text(&model->classes, 0).data,
                   fw_dictionary_text(&model->classes, 1).data);
}

bool fw_pair_recipe_plan(fw_pair_recipe *recipe, const fw_column schemas[FW_PAIR_TABLES],
                         const fw_pair_settings *settings, fw_error *error)
{
    planner p = {recipe, schemas, settings->dot ? settings->dot : ""};
    bool ok = fw_column_init(&recipe->row, FW_STRUCT, nullptr, error) &&
              fw_column_init(&recipe->scored, FW_STRUCT, nullptr, error);
    for (size_t table = 0; ok && table < FW_PAIR_TABLES; table++) {
        ok = fw_column_init(&recipe->reads[table], FW_STRUCT, nullptr, error);
    }
    ok = ok && plan_keys(&p, settings->on, error);
    for (size_t m = 0; ok && m < recipe->model_count; m++) {
        const fw_model *model = recipe->models[m];
        ok = check_model(model, error);
        for (size_t i = 0; ok && i < model->inputs.count; i++) {
            ok = add_input(&p, fw_dictionary_text(&model->inputs, i).data, error);
        }
    }
    return ok && check_dots_are_used(&p, error) && fw_buffer_check(&recipe->features, error) &&
           fw_buffer_check(&recipe->dots, error);
}

bool fw_pair_recipe_check_additive(const fw_pair_recipe *recipe, fw_error *error)
{
    for (size_t m = 0; m < recipe->model_count; m++) {
        const fw_part *part = fw_linear_sole_part(recipe->models[m], "split", error);
        if (!part || ((const fw_linear *)part->body)->featuriser.cross_count > 0) {
            return fw_fail(error, FW_BAD_USAGE,
                           "partial scoring needs a single linear model with no crosses; use the "
                           "grid plan");
        }
    }
    return recipe->dots.size == 0 ||
           fw_fail(error, FW_BAD_USAGE,
                   "partial scoring cannot split a dot product between tables; use the grid plan");
}
