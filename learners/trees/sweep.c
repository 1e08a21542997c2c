/* The sweep of a block, and its portable kernels. */
#include "learners/trees/sweep.h"

/* A group of searches goes down a level together, so that their loads overlap. */
static void rank(const fw_scale *scale, const float *values, size_t count, int8_t *planes)
{
    enum { GROUP = 8, LEVELS = 8 };
    for (size_t first = 0; first < count; first += GROUP) {
        size_t nodes[GROUP] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (size_t level = 0; level < LEVELS; level++) {
            for (size_t i = 0; i < GROUP; i++) {
                nodes[i] = 2 * nodes[i] + (values[first + i] >= scale->heap[nodes[i]]);
            }
        }
        for (size_t i = 0; i < GROUP; i++) {
            planes[first + i] = (int8_t)((int)nodes[i] - 256 + INT8_MIN);
        }
    }
    for (size_t row = 0; row < count; row++) {
        int8_t lowest_if_missing = planes[row];
        planes[FW_TREE_BLOCK + row] = (int8_t)(isnan(values[row]) ? INT8_MAX : lowest_if_missing);
    }
}

static void answer(const fw_sweep_set *set, int8_t *planes)
{
    for (size_t row = 0; row < FW_TREE_BLOCK; row++) {
        uint8_t code = (uint8_t)planes[set->codes + row];
        planes[set->answers + row] = (int8_t)((set->bits[code / 8] >> code % 8 & 1) - 1);
    }
}

static void add_leaves(const fw_leaf_group *groups, size_t, const uint8_t *places, size_t count,
                       float *restrict sums)
{
    for (size_t row = 0; row < count; row++) {
        sums[row] += groups[places[row] / 32].values[places[row] % 32];
    }
}

static const fw_sweep_kernels *kernels_for(fw_cpu_level level)
{
    static const fw_sweep_kernels portable = {rank, answer, fw_sweep_descend_portable, add_leaves};
    static const fw_sweep_kernels *const by_level[FW_CPU_AVX512 + 1] = {
        [FW_CPU_PORTABLE] = &portable,
#if FW_HAS_X86_KERNELS
        [FW_CPU_AVX2] = &fw_sweep_avx2,
        [FW_CPU_AVX512] = &fw_sweep_avx512,
#endif
    };
    return by_level[level];
}

static void code_categories(const float *values, size_t count, uint8_t *codes)
{
    for (size_t row = 0; row < count; row++) {
        float value = values[row];
        uint8_t unlisted = isnan(value) ? FW_SWEEP_MISSING_CODE : FW_SWEEP_OTHER_CODE;
        codes[row] = value >= 0 && value < FW_SWEEP_OTHER_CODE ? (uint8_t)value : unlisted;
    }
}

static void sweep_tree(const fw_sweep *sweep, const fw_sweep_tree *tree, int8_t *planes,
                       size_t count, float *sums)
{
    const fw_sweep_kernels *kernels = kernels_for(sweep->level);
    for (size_t i = 0; i < tree->set_count; i++) {
        kernels->answer(&FW_ITEMS(const fw_sweep_set, sweep->sets)[tree->first_set + i], planes);
    }
    alignas(64) uint8_t places[FW_TREE_BLOCK];
    const fw_sweep_patch *patches = (const void *)fw_buffer_text(&sweep->patches).data;
    kernels->descend(patches + tree->first_patch, tree->patch_count, planes, places);
    kernels->add_leaves(FW_ITEMS(const fw_leaf_group, sweep->groups) + tree->first_group,
                        tree->leaf_count, places, count, sums);
}

void fw_sweep_run(const fw_forest *forest, const float *features, size_t count, int8_t *planes,
                  float *sums)
{
    const fw_sweep *sweep = forest->sweep;
    const fw_sweep_kernels *kernels = kernels_for(sweep->level);
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_scale, sweep->scales); i++) {
        const fw_scale *scale = &FW_ITEMS(const fw_scale, sweep->scales)[i];
        const float *values = features + (size_t)scale->feature * FW_TREE_BLOCK;
        if (scale->threshold_count > 0) {
            kernels->rank(scale, values, count, planes + 2 * i * FW_TREE_BLOCK);
        } else {
            code_categories(values, count, (uint8_t *)planes + 2 * i * FW_TREE_BLOCK);
        }
    }
    for (size_t t = 0; t < fw_forest_tree_count(forest); t++) {
        const fw_tree *original = &FW_ITEMS(const fw_tree, forest->trees)[t];
        const fw_sweep_tree *tree = &FW_ITEMS(const fw_sweep_tree, sweep->trees)[t];
        float *tree_sums = sums + (size_t)original->output * FW_TREE_BLOCK;
        if (tree->is_whole) {
            sweep_tree(sweep, tree, planes, count, tree_sums);
            continue;
        }
        alignas(64) float starts[FW_TREE_BLOCK] = {};
        if (tree->leaf_count) {
            sweep_tree(sweep, tree, planes, count, starts);
        }
        fw_tree_walk(forest, original, features, starts, count, tree_sums);
    }
}
