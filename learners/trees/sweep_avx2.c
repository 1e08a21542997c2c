/* The kernels of learners/trees/sweep.h for AVX2. */
#include "learners/trees/sweep.h"

#if FW_HAS_X86_KERNELS

#include <immintrin.h>

#define KERNEL FW_TARGET_AVX2 [[gnu::always_inline]] static inline

KERNEL __m256i load(const void *bytes) { return _mm256_load_si256(bytes); }

KERNEL __m256i load_table(const uint8_t *sixteen)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)sixteen));
}

/* ---- Values to bytes ---- */

KERNEL __m256i has_reached(__m256 values, __m256 thresholds)
{
    return _mm256_castps_si256(_mm256_cmp_ps(values, thresholds, _CMP_GE_OQ));
}

/* Each half of the result has the same half of the four, as bytes. */
KERNEL __m256i pack(const __m256i four[4])
{
    return _mm256_packs_epi16(_mm256_packs_epi32(four[0], four[1]),
                              _mm256_packs_epi32(four[2], four[3]));
}

/* 32 rows' integers as bytes, in order. */
KERNEL __m256i narrow(const __m256i four[4])
{
    return _mm256_permutevar8x32_epi32(pack(four), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/* Rounds each rank down to a multiple of 8: all rows meet every eighth threshold. */
KERNEL void rank_coarsely(const fw_scale *scale, const float *values, uint32_t *ranks)
{
    __m256i passed[4] = {};
    for (size_t t = 7; t < scale->threshold_count; t += 8) {
        __m256 threshold = _mm256_broadcast_ss(&scale->thresholds[t]);
        for (size_t i = 0; i < 4; i++) {
            passed[i] =
                _mm256_sub_epi32(passed[i], has_reached(_mm256_load_ps(values + 8 * i), threshold));
        }
    }
    for (size_t i = 0; i < 4; i++) {
        _mm256_store_si256((void *)(ranks + 8 * i), _mm256_slli_epi32(passed[i], 3));
    }
}

/* Each of eight rows meets the next eight thresholds, and the hits are summed across. */
KERNEL __m256i rank_finely(const fw_scale *scale, const float *values, const uint32_t *coarse)
{
    __m256i hits[8];
    for (size_t i = 0; i < 8; i++) {
        hits[i] = has_reached(_mm256_broadcast_ss(values + i),
                              _mm256_loadu_ps(scale->thresholds + coarse[i]));
    }
    __m256i first = pack(hits), second = pack(hits + 4);
    __m256i four_a_row = _mm256_add_epi8(_mm256_permute2x128_si256(first, second, 0x20),
                                         _mm256_permute2x128_si256(first, second, 0x31));
    __m256i counts = _mm256_madd_epi16(_mm256_maddubs_epi16(_mm256_set1_epi8(1), four_a_row),
                                       _mm256_set1_epi16(-1));
    return _mm256_add_epi32(counts, _mm256_load_si256((const void *)coarse));
}

FW_TARGET_AVX2 static void rank(const fw_scale *scale, const float *values, size_t count,
                                int8_t *planes)
{
    alignas(32) uint32_t coarse[FW_TREE_BLOCK];
    for (size_t row = 0; row < count; row += 32) {
        rank_coarsely(scale, values + row, coarse + row);
    }
    for (size_t row = 0; row < count; row += 32) {
        __m256i ranks[4], missing[4];
        for (size_t i = 0; i < 4; i++) {
            __m256i fine = rank_finely(scale, values + row + 8 * i, coarse + row + 8 * i);
            ranks[i] = _mm256_sub_epi32(fine, _mm256_set1_epi32(128));
            __m256 value = _mm256_load_ps(values + row + 8 * i);
            missing[i] = _mm256_castps_si256(_mm256_cmp_ps(value, value, _CMP_UNORD_Q));
        }
        __m256i low = narrow(ranks); /* a missing value has reached nothing: -128, or flipped 127 */
        _mm256_store_si256((void *)(planes + row), low);
        _mm256_store_si256((void *)(planes + FW_TREE_BLOCK + row),
                           _mm256_xor_si256(low, narrow(missing)));
    }
}

/* ---- One tree ---- */

FW_TARGET_AVX2 static void answer(const fw_sweep_set *set, int8_t *planes)
{
    const __m256i single_bits = _mm256_set1_epi64x((long long)0x8040201008040201U);
    const __m256i low = load_table(set->bits), high = load_table(set->bits + 16);
    const int8_t *all_codes = planes + set->codes;
    int8_t *answers = planes + set->answers;
    for (size_t row = 0; row < FW_TREE_BLOCK; row += 32) {
        __m256i codes = load(all_codes + row);
        __m256i index = _mm256_and_si256(_mm256_srli_epi16(codes, 3), _mm256_set1_epi8(15));
        __m256i bytes = _mm256_blendv_epi8(_mm256_shuffle_epi8(low, index),
                                           _mm256_shuffle_epi8(high, index), codes);
        __m256i bit =
            _mm256_shuffle_epi8(single_bits, _mm256_and_si256(codes, _mm256_set1_epi8(7)));
        _mm256_store_si256((void *)(answers + row),
                           _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), _mm256_setzero_si256()));
    }
}

KERNEL void add_eight(float *sums, __m256i values)
{
    _mm256_store_ps(sums, _mm256_add_ps(_mm256_load_ps(sums), _mm256_castsi256_ps(values)));
}

/* Looks the values of 32 leaves up a byte at a time, which is quicker than gathering them. */
KERNEL void add_values(const fw_leaf_group *groups, size_t leaf_count, __m256i leaves, float *sums)
{
    /* This order undoes that of the unpacking below. */
    leaves = _mm256_permutevar8x32_epi32(leaves, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    __m256i bytes[4] = {};
    for (size_t first = 0; first < leaf_count; first += 16) {
        /* An index outside these sixteen gets its top bit set, and so looks up zero. */
        __m256i index = _mm256_adds_epu8(leaves, _mm256_set1_epi8(0x70));
        for (size_t i = 0; i < 4; i++) {
            bytes[i] = _mm256_or_si256(
                bytes[i],
                _mm256_shuffle_epi8(load_table(&groups[first / 32].bytes[i][first % 32]), index));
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

FW_TARGET_AVX2 static void add_leaves(const fw_leaf_group *groups, size_t leaf_count,
                                      const uint8_t *places, size_t count, float *sums)
{
    for (size_t row = 0; row < count; row += 32) {
        add_values(groups, leaf_count, load(places + row), sums + row);
    }
}

const fw_sweep_kernels fw_sweep_avx2 = {rank, answer, fw_sweep_descend_avx2, add_leaves};

#endif
