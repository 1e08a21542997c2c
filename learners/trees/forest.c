#include "learners/trees/forest.h"

#include "core/memory.h"
#include "learners/trees/sweep.h"

fw_forest *fw_forest_create(size_t input_count, fw_error *error)
{
    fw_forest *forest = fw_allocate(1, sizeof *forest, error);
    if (!forest) {
        return nullptr;
    }
    forest->inputs = fw_allocate(input_count + 1, sizeof(fw_tree_input), error);
    if (!forest->inputs) {
        free(forest);
        return nullptr;
    }
    forest->input_count = input_count;
    return forest;
}

void fw_forest_destroy(fw_forest *forest)
{
    if (!forest) {
        return;
    }
    for (size_t i = 0; i < forest->input_count; i++) {
        fw_tree_input_free(&forest->inputs[i]);
    }
    free(forest->inputs);
    fw_buffer_free(&forest->starts);
    fw_buffer_free(&forest->trees);
    fw_buffer_free(&forest->nodes);
    fw_buffer_free(&forest->sets);
    fw_sweep_destroy(forest->sweep);
    free(forest);
}

bool fw_forest_number_features(fw_forest *forest, fw_error *error)
{
    forest->feature_count = 0;
    for (size_t i = 0; i < forest->input_count; i++) {
        if (!fw_tree_input_prepare(&forest->inputs[i], forest->feature_count, error)) {
            return false;
        }
        forest->feature_count += fw_tree_input_feature_count(&forest->inputs[i]);
    }
    return forest->feature_count <= FW_MOST_TREE_FEATURES ||
           fw_fail(error, FW_BAD_INPUT, "trees can read at most %d features",
                   FW_MOST_TREE_FEATURES);
}

/* ---- Checking ---- */

static bool split_is_sound(const fw_forest *forest, const fw_node *node)
{
    if (node->feature >= forest->feature_count) {
        return false;
    }
    if (!node->has_set) {
        return !isnan(node->threshold);
    }
    size_t words = FW_ITEM_COUNT(uint32_t, forest->sets);
    return isnan(node->threshold) && node->set < words &&
           FW_ITEMS(const uint32_t, forest->sets)[node->set] < words - node->set;
}

static bool leaf_is_sound(const fw_node *node)
{
    return isnan(node->threshold) && isfinite(node->value) && node->feature == 0 &&
           !node->missing_goes_right && !node->has_set;
}

/* In breadth-first order each split's children are the next two nodes that have no parent yet,
 * which rules out cycles and shared nodes. */
static bool tree_is_sound(const fw_forest *forest, const fw_tree *tree)
{
    const fw_node *nodes = fw_forest_root(forest, tree);
    size_t reached = 1;
    for (size_t i = 0; i < tree->node_count; i++) {
        bool is_leaf = nodes[i].left == i;
        if (i >= reached ||
            (is_leaf ? !leaf_is_sound(&nodes[i])
                     : nodes[i].left != reached || !split_is_sound(forest, &nodes[i]))) {
            return false;
        }
        reached += is_leaf ? 0 : 2;
    }
    return reached == tree->node_count && tree->output < fw_forest_sum_count(forest);
}

static bool check_trees(const fw_forest *forest, fw_error *error)
{
    size_t used = 0;
    for (size_t i = 0; i < fw_forest_tree_count(forest); i++) {
        const fw_tree *tree = &FW_ITEMS(const fw_tree, forest->trees)[i];
        if (tree->first_node != used ||
            tree->node_count > FW_ITEM_COUNT(fw_node, forest->nodes) - used ||
            !tree_is_sound(forest, tree)) {
            return fw_fail(error, FW_BAD_INPUT, "tree %zu of the model is damaged", i);
        }
        used += tree->node_count;
    }
    for (size_t i = 0; i < fw_forest_sum_count(forest); i++) {
        if (!isfinite(FW_ITEMS(const float, forest->starts)[i])) {
            return fw_fail(error, FW_BAD_INPUT, "the model's base score is out of range");
        }
    }
    return true;
}

bool fw_forest_finish(fw_forest *forest, fw_error *error)
{
    if (!fw_buffer_check(&forest->starts, error) || !fw_buffer_check(&forest->trees, error) ||
        !fw_buffer_check(&forest->nodes, error) || !fw_buffer_check(&forest->sets, error) ||
        !fw_forest_number_features(forest, error) || !check_trees(forest, error)) {
        return false;
    }
    forest->sweep = fw_sweep_compile(forest, error);
    return forest->sweep != nullptr;
}

/* ---- Dropping keys ---- */

/* `numbers` marks the input's features that are used, and receives their new numbers. */
static bool keep_used_keys(fw_tree_input *input, uint32_t *numbers, uint32_t *next, fw_error *error)
{
    fw_dictionary kept = {};
    bool is_keyed = fw_tree_input_is_keyed(input), copied = true;
    for (size_t i = 0; copied && i < fw_tree_input_feature_count(input); i++) {
        if (is_keyed && !numbers[i]) {
            continue;
        }
        numbers[i] = (*next)++;
        copied = !is_keyed ||
                 fw_dictionary_add(&kept, fw_dictionary_text(&input->keys, i), nullptr, error);
    }
    if (is_keyed) {
        fw_dictionary_free(&input->keys);
        input->keys = kept;
    }
    return copied;
}

bool fw_forest_drop_unused_keys(fw_forest *forest, fw_error *error)
{
    uint32_t *numbers = fw_allocate(forest->feature_count + 1, sizeof *numbers, error);
    if (!numbers) {
        return false;
    }
    fw_node *nodes = FW_ITEMS(fw_node, forest->nodes);
    size_t node_count = FW_ITEM_COUNT(fw_node, forest->nodes);
    for (size_t i = 0; i < node_count; i++) {
        numbers[nodes[i].feature] |= fw_node_is_split(&nodes[i]);
    }
    uint32_t next = 0;
    bool kept = true;
    for (fw_tree_input *input = forest->inputs;
         kept && input < forest->inputs + forest->input_count; input++) {
        kept = keep_used_keys(input, numbers + input->first_feature, &next, error);
    }
    for (size_t i = 0; i < node_count; i++) {
        fw_node_set_feature(&nodes[i], fw_node_is_split(&nodes[i]) ? numbers[nodes[i].feature] : 0);
    }
    free(numbers);
    return kept;
}

/* ---- Walking ---- */

/* `sets` is nullptr where the forest has none, which spares the test. */
static inline uint32_t next_node(const fw_node *node, const uint32_t *sets, float value)
{
    bool goes_right = (value >= node->threshold) | (isnan(value) & node->missing_goes_right);
    if (sets && node->has_set && value >= 0 && value < FW_CATEGORY_END) {
        goes_right = fw_set_has(sets + node->set, (uint32_t)value);
    }
    return node->left + goes_right;
}

/* The rows go down a level together, so that their loads overlap and no branch depends on a value.
 * Those that are on a leaf drop out of the list. */
static inline void descend(const fw_node *nodes, const uint32_t *sets, const float *features,
                           size_t count, uint32_t *restrict at)
{
    uint32_t walking[FW_TREE_BLOCK];
    for (uint32_t row = 0; row < count; row++) {
        walking[row] = row;
    }
    while (count) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t row = walking[kept] = walking[i];
            const fw_node *node = &nodes[at[row]];
            kept += node->left != at[row];
            at[row] = next_node(node, sets, features[(size_t)node->feature * FW_TREE_BLOCK + row]);
            __builtin_prefetch(&nodes[at[row]]);
        }
        count = kept;
    }
}

void fw_tree_walk(const fw_forest *forest, const fw_tree *tree, const float *features,
                  const float *starts, size_t count, float *sums)
{
    const fw_node *nodes = fw_forest_root(forest, tree);
    uint32_t at[FW_TREE_BLOCK];
    for (size_t row = 0; row < count; row++) {
        at[row] = starts ? (uint32_t)starts[row] : 0;
    }
    if (tree->node_count > 1 && forest->sets.size) {
        descend(nodes, FW_ITEMS(const uint32_t, forest->sets), features, count, at);
    } else if (tree->node_count > 1) {
        descend(nodes, nullptr, features, count, at);
    }
    for (size_t row = 0; row < count; row++) {
        sums[row] += nodes[at[row]].value;
    }
}
