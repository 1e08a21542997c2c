/* A sum of decision trees. Leaves are added in single precision and in order, as XGBoost adds them,
 * so the sums are its own to the last bit. */
#pragma once

#include "learners/trees/inputs.h"

#include <math.h>

enum { FW_MOST_TREE_FEATURES = 1 << 20, FW_MOST_TREE_OUTPUTS = 1 << 16, FW_CATEGORY_END = 1 << 24 };

/* A leaf is its own left child, and nothing sends a row right from it. */
typedef struct {
    float threshold; /* a value at or above it goes right; NaN in leaves and splits by set */
    uint32_t feature : 30;
    uint32_t missing_goes_right : 1;
    uint32_t has_set : 1;
    uint32_t left; /* counted from the tree's root; the right child follows it */
    union {
        float value;  /* of a leaf */
        uint32_t set; /* where in `sets` the categories that go right are */
    };
} fw_node;

static inline bool fw_node_is_split(const fw_node *node)
{
    return node->has_set || !isnan(node->threshold);
}

static inline void fw_node_set_feature(fw_node *node, size_t feature)
{
    node->feature = feature & ((1U << 30) - 1);
}

/* Its nodes are in breadth-first order. */
typedef struct {
    uint32_t first_node;
    uint32_t node_count;
    uint32_t output; /* the sum that it adds to */
} fw_tree;

/* From sums to margins. Model files hold these numbers: add at the end only. */
typedef enum {
    FW_SUM_AS_IS,
    FW_SUM_EXP,
    FW_SUM_SIGMOID,
    FW_SUM_LOGIT,      /* the sum is a probability */
    FW_SUM_LOG,        /* each sum is a class's probability */
    FW_SUM_DIFFERENCE, /* two classes with a sum each */
} fw_sum_transform;

typedef struct {
    size_t input_count;
    fw_tree_input *inputs;
    fw_sum_transform transform;
    fw_buffer starts; /* float: what each sum starts from */
    fw_buffer trees;  /* fw_tree */
    fw_buffer nodes;  /* fw_node */
    fw_buffer sets;   /* uint32_t: for each set a count of words, then a bit for each category */

    /* Set by fw_forest_finish. */
    size_t feature_count;
    struct fw_sweep *sweep;
} fw_forest;

static inline size_t fw_forest_sum_count(const fw_forest *forest)
{
    return FW_ITEM_COUNT(float, forest->starts);
}

static inline size_t fw_forest_tree_count(const fw_forest *forest)
{
    return FW_ITEM_COUNT(fw_tree, forest->trees);
}

static inline const fw_node *fw_forest_root(const fw_forest *forest, const fw_tree *tree)
{
    return FW_ITEMS(const fw_node, forest->nodes) + tree->first_node;
}

static inline bool fw_set_has(const uint32_t *set, uint32_t category)
{
    return category / 32 < set[0] && (set[1 + category / 32] >> (category % 32)) & 1;
}

/* A forest with no trees, whose inputs are all numbers. */
[[nodiscard]] fw_forest *fw_forest_create(size_t input_count, fw_error *error);

/* Numbers the inputs' features. */
[[nodiscard]] bool fw_forest_number_features(fw_forest *forest, fw_error *error);

/* Checks everything that scoring relies on, and prepares for it. */
[[nodiscard]] bool fw_forest_finish(fw_forest *forest, fw_error *error);

/* Forgets the words and entries that no tree splits on. Call it before fw_forest_finish. */
[[nodiscard]] bool fw_forest_drop_unused_keys(fw_forest *forest, fw_error *error);

void fw_forest_destroy(fw_forest *forest);

/* For few rows or a large tree: adds one tree's leaves to the sums of at most a block of rows.
 * `starts` has the number of the node that each row has reached, or is nullptr for the root. */
void fw_tree_walk(const fw_forest *forest, const fw_tree *tree, const float *features,
                  const float *starts, size_t count, float *sums);
