/* A model that XGBoost saved, as one of farrow's. Its classes are 0, 1, 2, ... Its inputs are the
 * columns that its features are named for, or without names one list or map, by position. */
#include "core/memory.h"
#include "learners/trees/trees.h"
#include "learners/trees/xgboost_trees.h"

bool fw_xgboost_recognise(fw_text bytes)
{
    fw_text head = fw_text_trim((fw_text){bytes.data, FW_MIN(bytes.size, 256)});
    return fw_text_starts_with(head, "{") && memmem(head.data, head.size, "learner", 7);
}

/* Adds a name that must be new. */
static bool add_distinct(fw_dictionary *names, fw_text name, fw_error *error)
{
    size_t count = names->count;
    return fw_dictionary_add(names, name, nullptr, error) &&
           (names->count > count ||
            fw_fail(error, FW_BAD_INPUT, "the XGBoost model lists \"%.*s\" twice", FW_SHOW(name)));
}

static bool add_integer(fw_dictionary *names, int64_t integer, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    return add_distinct(names, fw_format_integer(integer, room), error);
}

static bool read_text_categories(const json_t *offsets, const json_t *values, fw_dictionary *keys,
                                 fw_error *error)
{
    fw_buffer bytes = {};
    for (size_t i = 0; i < json_array_size(values); i++) {
        fw_buffer_append_char(&bytes, (char)json_integer_value(json_array_get(values, i)));
    }
    bool read = fw_buffer_check(&bytes, error);
    for (size_t i = 1; read && i < json_array_size(offsets); i++) {
        size_t start = (size_t)json_integer_value(json_array_get(offsets, i - 1));
        size_t end = (size_t)json_integer_value(json_array_get(offsets, i));
        read = start <= end && end <= bytes.size
                   ? add_distinct(keys, (fw_text){fw_buffer_text(&bytes).data + start, end - start},
                                  error)
                   : fw_fail(error, FW_BAD_INPUT, "the XGBoost model's categories are damaged");
    }
    fw_buffer_free(&bytes);
    return read;
}

/* From version 3.1 on, XGBoost keeps the values that a data frame's category codes stood for.
 * Without them the column must hold the codes, which are read as numbers. */
static bool read_categories(const json_t *encoding, fw_tree_input *input, fw_error *error)
{
    const json_t *offsets = json_object_get(encoding, "offsets");
    const json_t *values = json_object_get(encoding, "values");
    if (offsets && !read_text_categories(offsets, values, &input->keys, error)) {
        return false;
    }
    for (size_t i = 0; !offsets && i < json_array_size(values); i++) {
        if (!add_integer(&input->keys, json_integer_value(json_array_get(values, i)), error)) {
            return false;
        }
    }
    input->reading = input->keys.count ? FW_READ_CATEGORY : FW_READ_NUMBER;
    return true;
}

static bool read_named_inputs(const json_t *learner, fw_model *model, fw_forest *forest,
                              fw_error *error)
{
    const json_t *names = json_object_get(learner, "feature_names");
    const json_t *encodings = fw_document_find(learner, "gradient_booster/model/cats/enc");
    if (!encodings) {
        encodings = fw_document_find(learner, "gradient_booster/gbtree/model/cats/enc");
    }
    for (size_t i = 0; i < forest->input_count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!add_distinct(&model->inputs, fw_text_of(name ? name : ""), error) ||
            !read_categories(json_array_get(encodings, i), &forest->inputs[i], error)) {
            return false;
        }
    }
    return true;
}

/* The positions that trees split on become the keys of one input. */
static bool read_positions(size_t width, fw_model *model, fw_forest *forest, fw_error *error)
{
    fw_tree_input *input = &forest->inputs[0];
    *input = (fw_tree_input){FW_READ_ENTRIES, FW_ABSENT_IS_MISSING, .width = (uint32_t)width};
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_node, forest->nodes); i++) {
        fw_node *node = &FW_ITEMS(fw_node, forest->nodes)[i];
        char room[FW_NUMBER_SIZE];
        size_t number = 0;
        if (fw_node_is_split(node) &&
            !fw_dictionary_add(&input->keys, fw_format_integer(node->feature, room), &number,
                               error)) {
            return false;
        }
        fw_node_set_feature(node, number);
    }
    return add_distinct(&model->inputs, FW_TEXT_LITERAL(""), error);
}

static bool read_model(const json_t *learner, fw_model *model, fw_forest *forest,
                       fw_xgboost_summary *summary, fw_error *error)
{
    if (!fw_xgboost_read_trees(learner, forest, summary, error)) {
        return false;
    }
    if (summary->class_count <= 2 && forest->transform != FW_SUM_DIFFERENCE &&
        fw_forest_sum_count(forest) > 1) {
        return fw_fail(error, FW_BAD_INPUT,
                       "XGBoost's %s with %zu targets is not supported; train a model for each",
                       summary->objective, fw_forest_sum_count(forest));
    }
    for (size_t i = 0; i < summary->class_count; i++) {
        if (!add_integer(&model->classes, (int64_t)i, error)) {
            return false;
        }
    }
    model->positive_named = true;
    fw_model_add_note(model, "imported", "XGBoost, %s", summary->objective);
    fw_model_add_note(model, "trees", "%zu%s", fw_forest_tree_count(forest),
                      summary->stops_at_best_round ? ", up to the best round" : "");
    bool has_names = json_array_size(json_object_get(learner, "feature_names")) > 0;
    return (has_names ? read_named_inputs(learner, model, forest, error)
                      : read_positions(summary->feature_count, model, forest, error)) &&
           fw_forest_finish(forest, error);
}

static bool add_forest(const json_t *learner, fw_model *model, fw_error *error)
{
    size_t names = json_array_size(json_object_get(learner, "feature_names"));
    fw_forest *forest = fw_forest_create(FW_MAX(names, 1), error);
    fw_xgboost_summary summary;
    if (!forest || !read_model(learner, model, forest, &summary, error)) {
        fw_forest_destroy(forest);
        return false;
    }
    return fw_model_add_part(model, &fw_tree_family, forest, summary.link, 1, error) != nullptr;
}

fw_model *fw_xgboost_import(fw_text bytes, fw_error *error)
{
    json_t *document = fw_document_parse(bytes, error);
    fw_model *model = document ? fw_model_create(error) : nullptr;
    if (model && !add_forest(json_object_get(document, "learner"), model, error)) {
        fw_model_destroy(model);
        model = nullptr;
    }
    json_decref(document);
    return model;
}
