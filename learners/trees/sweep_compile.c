/* Lays a forest out for the vector kernel. */
#include "learners/trees/sweep.h"

#include "core/memory.h"

enum { TOP_NODES = 127 }; /* of a large tree: six levels, if they are full */

/* A distinct test of one feature. Those of categories have no threshold, and come first. */
typedef struct {
    uint32_t feature;
    bool has_set;
    float threshold;
    uint32_t scale;
    uint32_t rank;
} cut;

typedef struct {
    const fw_forest *forest;
    fw_sweep *sweep;
    fw_buffer cuts;

    const fw_node *nodes; /* of the tree in hand */
    size_t swept;
    bool is_whole;
    struct {
        uint8_t height; /* 0 for a leaf */
        uint8_t first_leaf;
    } shapes[2 * FW_SWEEP_LEAVES]; /* by node */
    float leaves[FW_SWEEP_LEAVES];
    uint32_t leaf_count, set_count;
} compiler;

static cut cut_of(const fw_node *node)
{
    return (cut){node->feature, node->has_set, node->has_set ? 0 : node->threshold, 0, 0};
}

static int compare_cuts(const void *first, const void *second)
{
    const cut *a = first, *b = second;
    if (a->feature != b->feature) {
        return a->feature < b->feature ? -1 : 1;
    }
    if (a->has_set != b->has_set) {
        return a->has_set ? -1 : 1;
    }
    return (a->threshold > b->threshold) - (a->threshold < b->threshold);
}

static const uint32_t *set_of(const fw_forest *forest, const fw_node *node)
{
    return (const uint32_t *)(const void *)fw_buffer_text(&forest->sets).data + node->set;
}

/* How many of the tree's nodes, from the first, the sweep may reach. */
static size_t swept_nodes(const fw_forest *forest, const fw_tree *tree)
{
    const fw_node *nodes = fw_forest_root(forest, tree);
    size_t count = tree->node_count < 2 * FW_SWEEP_LEAVES ? tree->node_count : TOP_NODES;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *set = nodes[i].has_set ? set_of(forest, &nodes[i]) : nullptr;
        if (set && (set[0] > 256 / 32 || fw_set_has(set, FW_SWEEP_OTHER_CODE) ||
                    fw_set_has(set, FW_SWEEP_MISSING_CODE))) {
            return 0;
        }
    }
    return count;
}

static bool is_swept_split(const fw_node *node, size_t swept)
{
    return fw_node_is_split(node) && node->left < swept;
}

static void collect_cuts(compiler *c)
{
    for (size_t t = 0; t < fw_forest_tree_count(c->forest); t++) {
        const fw_tree *tree = &FW_ITEMS(const fw_tree, c->forest->trees)[t];
        const fw_node *nodes = fw_forest_root(c->forest, tree);
        size_t count = swept_nodes(c->forest, tree);
        for (size_t i = 0; i < count; i++) {
            if (is_swept_split(&nodes[i], count)) {
                FW_PUSH(cut, &c->cuts, cut_of(&nodes[i]));
            }
        }
    }
    cut *cuts = FW_ITEMS(cut, c->cuts);
    size_t count = FW_ITEM_COUNT(cut, c->cuts), distinct = 0;
    if (count > 0) {
        qsort(cuts, count, sizeof *cuts, compare_cuts);
    }
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || compare_cuts(&cuts[distinct - 1], &cuts[i]) != 0) {
            cuts[distinct++] = cuts[i];
        }
    }
    c->cuts.size = distinct * sizeof *cuts;
}

static void make_scales(compiler *c)
{
    cut *next = FW_ITEMS(cut, c->cuts);
    for (size_t left = FW_ITEM_COUNT(cut, c->cuts); left > 0;) {
        const cut first = *next;
        fw_scale scale = {.feature = first.feature};
        for (size_t i = 0; i < FW_COUNT(scale.thresholds); i++) {
            scale.thresholds[i] = NAN;
        }
        for (uint32_t rank = 0; left > 0 && rank < FW_SWEEP_THRESHOLDS &&
                                next->feature == first.feature && next->has_set == first.has_set;
             rank++, next++, left--) {
            next->scale = (uint32_t)FW_ITEM_COUNT(fw_scale, c->sweep->scales);
            next->rank = rank;
            scale.thresholds[rank] = next->threshold;
            scale.threshold_count += !first.has_set;
        }
        for (size_t width = 1; width < 256; width *= 2) {
            for (size_t i = 0; i < width; i++) {
                scale.heap[width + i] = scale.thresholds[(2 * i + 1) * (128 / width) - 1];
            }
        }
        FW_PUSH(fw_scale, &c->sweep->scales, scale);
    }
}

/* Returns the plane of its answers. */
static uint32_t add_set(compiler *c, const fw_node *node, uint32_t codes)
{
    size_t plane = 2 * FW_ITEM_COUNT(fw_scale, c->sweep->scales) + c->set_count++;
    c->sweep->plane_bytes = FW_MAX(c->sweep->plane_bytes, (plane + 1) * FW_TREE_BLOCK);
    fw_sweep_set laid_out = {codes, (uint32_t)(plane * FW_TREE_BLOCK), {}};
    const uint32_t *set = set_of(c->forest, node);
    memcpy(laid_out.bits, set + 1, set[0] * sizeof *set);
    laid_out.bits[FW_SWEEP_MISSING_CODE / 8] |= node->missing_goes_right ? 0x80 : 0;
    FW_PUSH(fw_sweep_set, &c->sweep->sets, laid_out);
    return laid_out.answers;
}

/* Numbers the leaves from left to right, and finds each node's height. */
static void survey(compiler *c, uint32_t index)
{
    const fw_node *node = &c->nodes[index];
    c->shapes[index].first_leaf = (uint8_t)c->leaf_count;
    c->shapes[index].height = 0;
    if (!is_swept_split(node, c->swept)) {
        c->leaves[c->leaf_count++] = c->is_whole ? node->value : (float)index;
        return;
    }
    survey(c, node->left);
    survey(c, node->left + 1);
    c->shapes[index].height =
        (uint8_t)(1 + FW_MAX(c->shapes[node->left].height, c->shapes[node->left + 1].height));
}

static void set_split(compiler *c, const fw_node *node, fw_sweep_patch *patch, size_t place)
{
    cut wanted = cut_of(node);
    const cut *found =
        bsearch(&wanted, c->cuts.data, FW_ITEM_COUNT(cut, c->cuts), sizeof wanted, compare_cuts);
    uint32_t plane = 2 * found->scale * FW_TREE_BLOCK;
    patch->planes[place] =
        node->has_set ? add_set(c, node, plane) : plane + node->missing_goes_right * FW_TREE_BLOCK;
    patch->ranks[place] = (int8_t)(node->has_set ? -1 : (int)found->rank + INT8_MIN);
}

/* The top patch takes the odd levels, since the lower ones are many and had better be full. */
static void add_patches(compiler *c, uint32_t top)
{
    if (c->shapes[top].height == 0) {
        return;
    }
    fw_sweep_patch patch = {.here = c->shapes[top].first_leaf,
                            .depth = (uint8_t)((c->shapes[top].height - 1) % FW_PATCH_DEPTH + 1)};
    size_t splits = (1U << patch.depth) - 1;
    uint32_t within[(2 << FW_PATCH_DEPTH) - 1] = {top}; /* the splits' nodes, then the exits' */
    for (size_t i = 0; i < splits; i++) {
        const fw_node *node = &c->nodes[within[i]];
        within[2 * i + 1] = within[2 * i + 2] = within[i];
        if (is_swept_split(node, c->swept)) {
            within[2 * i + 1] = node->left;
            within[2 * i + 2] = node->left + 1;
            set_split(c, node, &patch, i);
        }
    }
    for (size_t i = 0; i <= splits; i++) {
        patch.exits[i] = c->shapes[within[splits + i]].first_leaf;
    }
    FW_PUSH(fw_sweep_patch, &c->sweep->patches, patch);
    for (size_t i = 0; i <= splits; i++) {
        add_patches(c, within[splits + i]);
    }
}

static void add_leaves(compiler *c)
{
    for (size_t first = 0; first < c->leaf_count; first += 32) {
        fw_leaf_group group = {};
        for (size_t i = 0; i < 32 && first + i < c->leaf_count; i++) {
            group.values[i] = c->leaves[first + i];
            for (size_t byte = 0; byte < 4; byte++) {
                group.bytes[byte][i] = ((const uint8_t *)&group.values[i])[byte];
            }
        }
        FW_PUSH(fw_leaf_group, &c->sweep->groups, group);
    }
}

static void add_tree(compiler *c, const fw_tree *tree)
{
    fw_sweep_tree laid_out = {
        .first_patch = (uint32_t)FW_ITEM_COUNT(fw_sweep_patch, c->sweep->patches),
        .first_set = (uint32_t)FW_ITEM_COUNT(fw_sweep_set, c->sweep->sets),
        .first_group = (uint32_t)FW_ITEM_COUNT(fw_leaf_group, c->sweep->groups),
    };
    c->swept = swept_nodes(c->forest, tree);
    laid_out.is_whole = c->is_whole = c->swept == tree->node_count;
    if (c->swept) {
        c->nodes = fw_forest_root(c->forest, tree);
        c->leaf_count = c->set_count = 0;
        survey(c, 0);
        add_patches(c, 0);
        add_leaves(c);
        laid_out.patch_count =
            (uint32_t)FW_ITEM_COUNT(fw_sweep_patch, c->sweep->patches) - laid_out.first_patch;
        laid_out.set_count = c->set_count;
        laid_out.leaf_count = c->leaf_count;
    }
    FW_PUSH(fw_sweep_tree, &c->sweep->trees, laid_out);
}

fw_sweep *fw_sweep_compile(const fw_forest *forest, fw_error *error)
{
    fw_sweep *sweep = fw_allocate(1, sizeof *sweep, error);
    if (!sweep) {
        return nullptr;
    }
    sweep->level = fw_cpu_detect();
    compiler c = {.forest = forest, .sweep = sweep};
    collect_cuts(&c);
    make_scales(&c);
    sweep->plane_bytes = 2 * FW_ITEM_COUNT(fw_scale, sweep->scales) * FW_TREE_BLOCK;
    for (size_t i = 0; i < fw_forest_tree_count(forest) && !c.cuts.failed; i++) {
        add_tree(&c, &FW_ITEMS(const fw_tree, forest->trees)[i]);
    }
    bool failed = c.cuts.failed || sweep->scales.failed || sweep->trees.failed ||
                  sweep->patches.failed || sweep->sets.failed || sweep->groups.failed;
    fw_buffer_free(&c.cuts);
    if (failed) {
        fw_sweep_destroy(sweep);
        fw_fail_memory(error);
        return nullptr;
    }
    return sweep;
}

void fw_sweep_destroy(fw_sweep *sweep)
{
    if (sweep) {
        fw_buffer_free(&sweep->scales);
        fw_buffer_free(&sweep->trees);
        fw_buffer_free(&sweep->patches);
        fw_buffer_free(&sweep->sets);
        fw_buffer_free(&sweep->groups);
        free(sweep);
    }
}
