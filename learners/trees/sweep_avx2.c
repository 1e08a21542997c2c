/* The vector kernel that learners/trees/sweep.h describes. */
#include "core/cpu.h"
#include "learners/trees/sweep.h"

#if FW_HAS_X86_KERNELS

#include <immintrin.h>

enum { VECTORS = FW_TREE_BLOCK / 32 };

#define KERNEL FW_TARGET_AVX2 static inline __attribute__((always_inline))

KERNEL __m256i load(const uint8_t *bytes) { return _mm256_load_si256((const void *)bytes); }

KERNEL __m256i load_table(const uint8_t *sixteen)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)sixteen));
}

/* ---- Values to bytes ---- */

/* Twice the number of the sixteen thresholds that the value has reached. */
KERNEL unsigned count_reached(__m256 value, const float *sixteen)
{
    __m256 low = _mm256_cmp_ps(value, _mm256_loadu_ps(sixteen), _CMP_GE_OQ);
    __m256 high = _mm256_cmp_ps(value, _mm256_loadu_ps(sixteen + 8), _CMP_GE_OQ);
    __m256i both = _mm256_packs_epi32(_mm256_castps_si256(low), _mm256_castps_si256(high));
    return (unsigned)_mm_popcnt_u32((unsigned)_mm256_movemask_epi8(both));
}

/* Four vectors of masks as one of bytes, in the rows' order. */
KERNEL __m256i narrow(const __m256i wide[4])
{
    __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(wide[0], wide[1]),
                                        _mm256_packs_epi32(wide[2], wide[3]));
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* With few thresholds, 32 rows meet each in turn. */
KERNEL void rank_by_scanning(const fw_scale *scale, const float *values, size_t count,
                             uint8_t *ranks)
{
    for (size_t row = 0; row < count; row += 32) {
        __m256i reached[4] = {0};
        for (size_t t = 0; t < scale->threshold_count; t++) {
            __m256 threshold = _mm256_broadcast_ss(&scale->thresholds[t]);
            for (size_t i = 0; i < 4; i++) {
                __m256 is = _mm256_cmp_ps(_mm256_load_ps(values + row + 8 * i), threshold, _CMP_GE_OQ);
                reached[i] = _mm256_sub_epi32(reached[i], _mm256_castps_si256(is));
            }
        }
        _mm256_store_si256((void *)(ranks + row), narrow(reached));
    }
}

/* Two passes, so that no row waits for its own first step. */
KERNEL void rank_by_pivots(const fw_scale *scale, const float *values, size_t count,
                           uint8_t *restrict ranks)
{
    for (size_t row = 0; row < count; row++) {
        ranks[row] = (uint8_t)(8 * count_reached(_mm256_broadcast_ss(values + row), scale->pivots));
    }
    for (size_t row = 0; row < count; row++) {
        const float *bucket = scale->thresholds + ranks[row];
        ranks[row] += (uint8_t)(count_reached(_mm256_broadcast_ss(values + row), bucket) / 2);
    }
}

KERNEL void rank_values(const fw_scale *scale, const float *values, size_t count, uint8_t *planes)
{
    if (scale->threshold_count <= 56) {
        rank_by_scanning(scale, values, count, planes);
    } else {
        rank_by_pivots(scale, values, count, planes);
    }
    const __m256i sign = _mm256_set1_epi8(-128);
    for (size_t row = 0; row < count; row += 32) {
        __m256i missing[4];
        for (size_t i = 0; i < 4; i++) {
            __m256 value = _mm256_load_ps(values + row + 8 * i);
            missing[i] = _mm256_castps_si256(_mm256_cmp_ps(value, value, _CMP_UNORD_Q));
        }
        __m256i low = load(planes + row), high = _mm256_or_si256(low, narrow(missing));
        _mm256_store_si256((void *)(planes + row), _mm256_xor_si256(low, sign));
        _mm256_store_si256((void *)(planes + FW_TREE_BLOCK + row), _mm256_xor_si256(high, sign));
    }
}

KERNEL void code_categories(const float *values, size_t count, uint8_t *codes)
{
    for (size_t row = 0; row < count; row++) {
        float value = values[row];
        uint8_t unlisted = isnan(value) ? FW_SWEEP_MISSING_CODE : FW_SWEEP_OTHER_CODE;
        codes[row] = value >= 0 && value < FW_SWEEP_OTHER_CODE ? (uint8_t)value : unlisted;
    }
}

/* ---- One tree ---- */

KERNEL __m256i codes_in_mask(__m256i codes, const fw_code_mask *mask)
{
    const __m256i single_bits = _mm256_set1_epi64x((long long)0x8040201008040201U);
    __m256i index = _mm256_and_si256(_mm256_srli_epi16(codes, 3), _mm256_set1_epi8(15));
    __m256i bytes = _mm256_blendv_epi8(_mm256_shuffle_epi8(load_table(mask->bits), index),
                                       _mm256_shuffle_epi8(load_table(mask->bits + 16), index), codes);
    __m256i bit = _mm256_shuffle_epi8(single_bits, _mm256_and_si256(codes, _mm256_set1_epi8(7)));
    return _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), bit);
}

KERNEL __m256i move(__m256i places, __m256i goes_right, __m256i here, __m256i right)
{
    return _mm256_blendv_epi8(places, right,
                              _mm256_and_si256(goes_right, _mm256_cmpeq_epi8(places, here)));
}

KERNEL void find_leaves(const fw_sweep *sweep, const fw_sweep_tree *tree, const uint8_t *planes,
                        __m256i leaves[VECTORS])
{
    __m256i places[VECTORS] = {0};
    for (size_t s = tree->first_split; s < (size_t)tree->first_split + tree->split_count; s++) {
        const fw_sweep_split *split = &FW_ITEMS(const fw_sweep_split, sweep->splits)[s];
        const uint8_t *plane = planes + split->plane;
        __m256i here = _mm256_set1_epi32((int)split->here);
        __m256i right = _mm256_set1_epi32((int)split->right);
        if (__builtin_expect(split->has_set, false)) {
            const fw_code_mask *mask = &FW_ITEMS(const fw_code_mask, sweep->masks)[split->rank];
            for (size_t i = 0; i < VECTORS; i++) {
                places[i] = move(places[i], codes_in_mask(load(plane + 32 * i), mask), here, right);
            }
            continue;
        }
        __m256i rank = _mm256_set1_epi32((int)split->rank);
        for (size_t i = 0; i < VECTORS; i++) {
            places[i] = move(places[i], _mm256_cmpgt_epi8(load(plane + 32 * i), rank), here, right);
        }
    }
    for (size_t i = 0; i < VECTORS; i++) {
        leaves[i] = places[i];
    }
}

KERNEL void add_eight(float *sums, __m256i values)
{
    _mm256_store_ps(sums, _mm256_add_ps(_mm256_load_ps(sums), _mm256_castsi256_ps(values)));
}

/* Looks the values of 32 leaves up a byte at a time, which is quicker than gathering them. */
KERNEL void add_values(const fw_leaf_group *groups, size_t group_count, __m256i leaves, float *sums)
{
    /* This order undoes that of the unpacking below. */
    leaves = _mm256_permutevar8x32_epi32(leaves, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    __m256i bytes[4] = {0};
    for (const fw_leaf_group *group = groups; group < groups + group_count; group++) {
        /* An index outside the group gets its top bit set, and so looks up zero. */
        __m256i index = _mm256_adds_epu8(leaves, _mm256_set1_epi8(0x70));
        for (size_t i = 0; i < 4; i++) {
            bytes[i] = _mm256_or_si256(bytes[i], _mm256_shuffle_epi8(load_table(group->bytes[i]), index));
        }
        leaves = _mm256_sub_epi8(leaves, _mm256_set1_epi8(16));
    }
    __m256i low = _mm256_unpacklo_epi8(bytes[0], bytes[1]);
    __m256i high = _mm256_unpacklo_epi8(bytes[2], bytes[3]);
    add_eight(sums, _mm256_unpacklo_epi16(low, high));
    add_eight(sums + 8, _mm256_unpackhi_epi16(low, high));
    low = _mm256_unpackhi_epi8(bytes[0], bytes[1]);
    high = _mm256_unpackhi_epi8(bytes[2], bytes[3]);
    add_eight(sums + 16, _mm256_unpacklo_epi16(low, high));
    add_eight(sums + 24, _mm256_unpackhi_epi16(low, high));
}

FW_TARGET_AVX2 void fw_sweep_avx2(const fw_forest *forest, const float *features, size_t count,
                                  uint8_t *planes, float *sums)
{
    const fw_sweep *sweep = forest->sweep;
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_scale, sweep->scales); i++) {
        const fw_scale *scale = &FW_ITEMS(const fw_scale, sweep->scales)[i];
        const float *values = features + (size_t)scale->feature * FW_TREE_BLOCK;
        if (scale->threshold_count > 0) {
            rank_values(scale, values, count, planes + 2 * i * FW_TREE_BLOCK);
        } else {
            code_categories(values, count, planes + 2 * i * FW_TREE_BLOCK);
        }
    }
    for (size_t t = 0; t < fw_forest_tree_count(forest); t++) {
        const fw_tree *original = &FW_ITEMS(const fw_tree, forest->trees)[t];
        const fw_sweep_tree *tree = &FW_ITEMS(const fw_sweep_tree, sweep->trees)[t];
        float *tree_sums = sums + (size_t)original->output * FW_TREE_BLOCK;
        if (tree->group_count == 0) {
            fw_tree_walk(forest, original, features, count, tree_sums);
            continue;
        }
        __m256i leaves[VECTORS];
        find_leaves(sweep, tree, planes, leaves);
        const fw_leaf_group *groups = FW_ITEMS(const fw_leaf_group, sweep->groups) + tree->first_group;
        for (size_t i = 0; 32 * i < count; i++) {
            add_values(groups, tree->group_count, leaves[i], tree_sums + 32 * i);
        }
    }
}

#endif
