/* Follows the JSON schema in XGBoost's "Introduction to Model IO", from version 1.0 on. */
#include "learners/trees/xgboost_trees.h"

#include "core/memory.h"

enum { MOST_SET_BYTES = 1 << 30 };

typedef enum { BASE_AS_IS, BASE_LOGIT, BASE_LOG } base_scale;

typedef struct {
    const char *name;
    fw_link link;
    size_t class_count; /* 0 for regression, and MANY where the model says */
    base_scale base;    /* from its base score to a sum */
    fw_sum_transform transform;
} objective;

enum { MANY = 3 };

static const objective objectives[] = {
    {"binary:logistic", FW_LINK_LOGISTIC, 2, BASE_LOGIT, FW_SUM_AS_IS},
    {"binary:hinge", FW_LINK_MARGIN, 2, BASE_AS_IS, FW_SUM_AS_IS},
    {"binary:logitraw", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"multi:softprob", FW_LINK_LOGISTIC, MANY, BASE_AS_IS, FW_SUM_AS_IS},
    {"multi:softmax", FW_LINK_LOGISTIC, MANY, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:squarederror", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:linear", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:squaredlogerror", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:pseudohubererror", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:absoluteerror", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:quantileerror", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"reg:logistic", FW_LINK_IDENTITY, 0, BASE_LOGIT, FW_SUM_SIGMOID},
    {"reg:gamma", FW_LINK_IDENTITY, 0, BASE_LOG, FW_SUM_EXP},
    {"reg:tweedie", FW_LINK_IDENTITY, 0, BASE_LOG, FW_SUM_EXP},
    {"count:poisson", FW_LINK_IDENTITY, 0, BASE_LOG, FW_SUM_EXP},
    {"rank:pairwise", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"rank:ndcg", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
    {"rank:map", FW_LINK_IDENTITY, 0, BASE_AS_IS, FW_SUM_AS_IS},
};

static bool fail_damaged(const char *what, fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "the XGBoost model's %s is missing or damaged", what);
}

/* XGBoost writes its parameters as strings. */
static size_t count_at(const json_t *value, const char *path, size_t otherwise)
{
    int64_t count;
    return fw_parse_integer(fw_document_text(value, path), &count) ? (size_t)count : otherwise;
}

/* SIZE_MAX for -1, and for anything that is not an integer. */
static size_t index_at(const json_t *array, size_t i)
{
    const json_t *item = json_array_get(array, i);
    return json_is_integer(item) ? (size_t)json_integer_value(item) : SIZE_MAX;
}

static float float_at(const json_t *array, size_t i)
{
    const json_t *item = json_array_get(array, i);
    return json_is_number(item) ? (float)json_number_value(item) : NAN;
}

/* ---- One tree ---- */

typedef struct {
    fw_forest *forest;
    size_t feature_count;
    const json_t *source, *left, *right, *features, *conditions, *default_left, *types;
    size_t leaf_size; /* above 1 where each leaf has a value for every output */
    float weight;
    size_t *set_of_node; /* its place in "categories_nodes", plus one */
    size_t *queue;       /* XGBoost's numbers of the nodes, in breadth-first order */
} tree_reader;

static bool read_set(const tree_reader *reader, size_t index, fw_node *node)
{
    const json_t *codes = json_object_get(reader->source, "categories");
    size_t place = reader->set_of_node[index] - 1;
    size_t first = index_at(json_object_get(reader->source, "categories_segments"), place);
    size_t count = index_at(json_object_get(reader->source, "categories_sizes"), place);
    fw_buffer *sets = &reader->forest->sets;
    if (first > json_array_size(codes) || count > json_array_size(codes) - first) {
        return false;
    }
    size_t words = 0;
    for (size_t i = first; i < first + count; i++) {
        words = FW_MAX(words, index_at(codes, i) / 32 + 1);
    }
    if (words > FW_CATEGORY_END / 32 || sets->size > MOST_SET_BYTES) {
        return false;
    }
    node->has_set = true;
    node->set = (uint32_t)FW_ITEM_COUNT(uint32_t, *sets);
    uint32_t *set = fw_buffer_extend(sets, (words + 1) * sizeof *set);
    if (set) {
        memset(set, 0, (words + 1) * sizeof *set);
        set[0] = (uint32_t)words;
        for (size_t i = first; i < first + count; i++) {
            set[1 + index_at(codes, i) / 32] |= 1U << (index_at(codes, i) % 32);
        }
    }
    return true;
}

static bool read_split(const tree_reader *reader, size_t index, fw_node *node)
{
    size_t feature = index_at(reader->features, index);
    fw_node_set_feature(node, feature);
    node->missing_goes_right = index_at(reader->default_left, index) != 1 &&
                               !json_is_true(json_array_get(reader->default_left, index));
    if (feature >= reader->feature_count || feature != node->feature) {
        return false;
    }
    if (index_at(reader->types, index) == 1) {
        return read_set(reader, index, node);
    }
    node->threshold = float_at(reader->conditions, index);
    return !isnan(node->threshold);
}

static float leaf_value(const tree_reader *reader, size_t index, size_t output)
{
    if (reader->leaf_size == 1) {
        return float_at(reader->conditions, index);
    }
    const json_t *vectors = json_object_get(reader->source, "leaf_weights");
    size_t place = vectors ? index_at(reader->right, index) : index;
    vectors = vectors ? vectors : json_object_get(reader->source, "base_weights");
    return float_at(vectors, place * reader->leaf_size + output);
}

/* Nodes that pruning cut off are never reached. A cycle overfills the queue. */
static bool copy_tree(const tree_reader *reader, size_t output)
{
    fw_forest *forest = reader->forest;
    size_t size = json_array_size(reader->left), queued = 1;
    size_t first_node = FW_ITEM_COUNT(fw_node, forest->nodes);
    reader->queue[0] = 0;
    for (size_t i = 0; i < queued; i++) {
        size_t index = reader->queue[i];
        fw_node node = {.threshold = NAN, .left = (uint32_t)i};
        if (index >= size) {
            return false;
        }
        if (index_at(reader->left, index) == SIZE_MAX) {
            node.value = reader->weight * leaf_value(reader, index, output);
        } else if (queued + 2 <= size && read_split(reader, index, &node)) {
            node.left = (uint32_t)queued;
            reader->queue[queued++] = index_at(reader->left, index);
            reader->queue[queued++] = index_at(reader->right, index);
        } else {
            return false;
        }
        FW_PUSH(fw_node, &forest->nodes, node);
    }
    FW_PUSH(fw_tree, &forest->trees, {(uint32_t)first_node, (uint32_t)queued, (uint32_t)output});
    return output < fw_forest_sum_count(forest);
}

/* A tree with vectors in its leaves becomes a tree for each output. */
static bool read_tree(tree_reader reader, size_t output, fw_error *error)
{
    reader.left = json_object_get(reader.source, "left_children");
    reader.right = json_object_get(reader.source, "right_children");
    reader.features = json_object_get(reader.source, "split_indices");
    reader.conditions = json_object_get(reader.source, "split_conditions");
    reader.default_left = json_object_get(reader.source, "default_left");
    reader.types = json_object_get(reader.source, "split_type");
    reader.leaf_size = count_at(reader.source, "tree_param/size_leaf_vector", 1);
    reader.leaf_size = FW_MAX(reader.leaf_size, 1);
    size_t size = json_array_size(reader.left);
    reader.queue = fw_allocate(2 * size + 1, sizeof(size_t), error);
    if (!reader.queue) {
        return false;
    }
    reader.set_of_node = reader.queue + size + 1;
    const json_t *set_nodes = json_object_get(reader.source, "categories_nodes");
    for (size_t i = 0; i < json_array_size(set_nodes); i++) {
        if (index_at(set_nodes, i) < size) {
            reader.set_of_node[index_at(set_nodes, i)] = i + 1;
        }
    }
    bool copied = json_array_size(reader.default_left) == size;
    for (size_t i = 0; copied && i < reader.leaf_size; i++) {
        copied = copy_tree(&reader, reader.leaf_size > 1 ? i : output);
    }
    free(reader.queue);
    return copied || fail_damaged("list of trees", error);
}

/* ---- The whole model ---- */

static const objective *find_objective(const json_t *learner, fw_error *error)
{
    fw_text name = fw_document_text(learner, "objective/name");
    for (size_t i = 0; i < FW_COUNT(objectives); i++) {
        if (fw_text_is(name, objectives[i].name)) {
            return &objectives[i];
        }
    }
    fw_error_set(error, FW_BAD_INPUT,
                 "XGBoost's objective \"%.*s\" is not supported; farrow scores the binary, multi, "
                 "rank and count objectives and the usual reg ones",
                 FW_SHOW(name));
    return nullptr;
}

static float to_sum(float base_score, base_scale scale)
{
    if (scale == BASE_LOGIT) {
        return -logf(1 / fminf(fmaxf(base_score, 1e-6F), 1 - 1e-6F) - 1);
    }
    return scale == BASE_LOG ? logf(base_score) : base_score;
}

/* One number for all outputs, or from XGBoost 3.1 on a list in brackets. */
static bool read_starts(const json_t *learner, base_scale scale, size_t count, fw_buffer *starts,
                        fw_error *error)
{
    fw_text rest = fw_document_text(learner, "learner_model_param/base_score"), item;
    if (fw_text_starts_with(rest, "[") && fw_text_ends_with(rest, "]")) {
        rest = (fw_text){rest.data + 1, rest.size - 2};
    }
    double base_score = NAN;
    for (size_t i = 0; i < count; i++) {
        bool has_item = fw_text_next_item(&rest, ',', &item);
        if (has_item ? !fw_parse_double(fw_text_trim(item), &base_score) : i == 0) {
            return fail_damaged("base score", error);
        }
        FW_PUSH(float, starts, to_sum((float)base_score, scale));
    }
    return fw_buffer_check(starts, error);
}

/* After early stopping, XGBoost's scikit-learn estimators predict with the rounds up to the best,
 * and its Booster with all. A model is scored as the one that saved it would. */
static size_t count_trees_in_use(const json_t *learner, const json_t *model, size_t sums)
{
    size_t all = json_array_size(json_object_get(model, "trees"));
    size_t best = count_at(learner, "attributes/best_iteration", SIZE_MAX);
    if (best >= all || !fw_document_find(learner, "attributes/scikit_learn")) {
        return all;
    }
    const json_t *ends = json_object_get(model, "iteration_indptr");
    size_t round_size = sums * count_at(model, "gbtree_model_param/num_parallel_tree", 1);
    size_t used = ends ? index_at(ends, best + 1) : (best + 1) * round_size;
    return FW_MIN(used, all);
}

static bool read_booster(const json_t *learner, fw_forest *forest, fw_xgboost_summary *summary,
                         fw_error *error)
{
    const json_t *booster = json_object_get(learner, "gradient_booster");
    fw_text name = fw_document_text(booster, "name");
    if (!fw_text_is(name, "gbtree") && !fw_text_is(name, "dart")) {
        return fw_fail(error, FW_BAD_INPUT,
                       "XGBoost's booster \"%.*s\" is not supported; train with gbtree",
                       FW_SHOW(name));
    }
    const json_t *model = fw_document_find(booster, "gbtree/model");
    model = model ? model : json_object_get(booster, "model");
    const json_t *weights = json_object_get(booster, "weight_drop");
    weights = weights ? weights : json_object_get(model, "weight_drop");
    const json_t *trees = json_object_get(model, "trees");
    if (!json_is_array(trees)) {
        return fail_damaged("list of trees", error);
    }
    size_t count = count_trees_in_use(learner, model, fw_forest_sum_count(forest));
    summary->stops_at_best_round = count < json_array_size(trees);
    for (size_t i = 0; i < count; i++) {
        tree_reader reader = {
            .forest = forest,
            .feature_count = summary->feature_count,
            .source = json_array_get(trees, i),
            .weight = json_array_size(weights) ? float_at(weights, i) : 1,
        };
        if (!read_tree(reader, index_at(json_object_get(model, "tree_info"), i), error)) {
            return false;
        }
    }
    return fw_buffer_check(&forest->nodes, error);
}

bool fw_xgboost_read_trees(const json_t *learner, fw_forest *forest, fw_xgboost_summary *summary,
                           fw_error *error)
{
    const objective *found = find_objective(learner, error);
    if (!found) {
        return false;
    }
    const json_t *parameters = json_object_get(learner, "learner_model_param");
    bool has_many = found->class_count == MANY;
    *summary = (fw_xgboost_summary){
        .objective = found->name,
        .link = found->link,
        .class_count = has_many ? count_at(parameters, "num_class", 0) : found->class_count,
        .feature_count = count_at(parameters, "num_feature", SIZE_MAX),
    };
    size_t sums = has_many ? summary->class_count : count_at(parameters, "num_target", 1);
    if (sums < 1U + has_many || sums > FW_MOST_TREE_OUTPUTS ||
        summary->feature_count > UINT32_MAX) {
        return fail_damaged("count of classes or features", error);
    }
    forest->transform = has_many && sums == 2 ? FW_SUM_DIFFERENCE : found->transform;
    return read_starts(learner, found->base, sums, &forest->starts, error) &&
           read_booster(learner, forest, summary, error);
}
