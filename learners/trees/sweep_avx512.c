/* The kernels of learners/trees/sweep.h for AVX-512, whose permutes look values up in registers. */
#include "learners/trees/sweep.h"

#if FW_HAS_X86_KERNELS

#include <immintrin.h>

#define KERNEL FW_TARGET_AVX512 [[gnu::always_inline]] static inline

/* table[index % size], where `size` is 32, 64 or 128. */
KERNEL __m512 look_up(const float *table, size_t size, __m512i index)
{
    __m512 found[4];
    for (size_t i = 0; i < size / 32; i++) {
        found[i] = _mm512_permutex2var_ps(_mm512_loadu_ps(table + 32 * i), index,
                                          _mm512_loadu_ps(table + 32 * i + 16));
    }
    for (size_t bit = 32; bit < size; bit *= 2) {
        __mmask16 is_set = _mm512_test_epi32_mask(index, _mm512_set1_epi32((int)bit));
        for (size_t i = 0; i < size / bit / 2; i++) {
            found[i] = _mm512_mask_blend_ps(is_set, found[2 * i], found[2 * i + 1]);
        }
    }
    return found[0];
}

FW_TARGET_AVX512 static void rank(const fw_scale *scale, const float *values, size_t count,
                                  int8_t *planes)
{
    enum { GROUP = 4 }; /* of searches side by side, which hide one another's latency */
    const __m512i one = _mm512_set1_epi32(1);
    for (size_t first = 0; first < count; first += 16 * GROUP) {
        __m512i nodes[GROUP] = {one, one, one, one};
#pragma GCC unroll 8
        for (size_t width = 1; width < 256; width *= 2) {
            for (size_t i = 0; i < GROUP; i++) {
                __m512 thresholds = width < 32 ? look_up(scale->heap, 32, nodes[i])
                                               : look_up(scale->heap + width, width, nodes[i]);
                __m512 own = _mm512_load_ps(values + first + 16 * i);
                __m512i left = _mm512_add_epi32(nodes[i], nodes[i]);
                nodes[i] = _mm512_mask_add_epi32(
                    left, _mm512_cmp_ps_mask(own, thresholds, _CMP_GE_OQ), left, one);
            }
        }
        for (size_t i = 0, row = first; i < GROUP; i++, row += 16) {
            __m512 own = _mm512_load_ps(values + row);
            __m128i ranks = _mm_xor_si128(_mm512_cvtepi32_epi8(nodes[i]), _mm_set1_epi8(INT8_MIN));
            __mmask16 missing = _mm512_cmp_ps_mask(own, own, _CMP_UNORD_Q);
            _mm_store_si128((void *)(planes + row), ranks);
            _mm_store_si128((void *)(planes + FW_TREE_BLOCK + row),
                            _mm_mask_mov_epi8(ranks, missing, _mm_set1_epi8(INT8_MAX)));
        }
    }
}

FW_TARGET_AVX512 static void answer(const fw_sweep_set *set, int8_t *planes)
{
    const __m512i bits = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)set->bits));
    const __m512i single_bits = _mm512_set1_epi64((long long)0x8040201008040201U);
    for (size_t row = 0; row < FW_TREE_BLOCK; row += 64) {
        __m512i codes = _mm512_load_si512(planes + set->codes + row);
        __mmask64 left =
            _mm512_testn_epi8_mask(_mm512_permutexvar_epi8(_mm512_srli_epi16(codes, 3), bits),
                                   _mm512_permutexvar_epi8(codes, single_bits));
        _mm512_store_si512(planes + set->answers + row, _mm512_movm_epi8(left));
    }
}

FW_TARGET_AVX512 static void add_leaves(const fw_leaf_group *groups, size_t leaf_count,
                                        const uint8_t *places, size_t count, float *sums)
{
    enum { GROUP = 4 };
    for (size_t first = 0; first < count; first += 16 * GROUP) {
        __m512i leaves[GROUP];
        __m512 values[GROUP];
        for (size_t i = 0; i < GROUP; i++) {
            leaves[i] =
                _mm512_cvtepu8_epi32(_mm_load_si128((const void *)(places + first + 16 * i)));
            values[i] = look_up(groups[0].values, 32, leaves[i]);
        }
        for (size_t least = 32; least < leaf_count; least += 32) {
            for (size_t i = 0; i < GROUP; i++) {
                __mmask16 reached =
                    _mm512_cmpge_epi32_mask(leaves[i], _mm512_set1_epi32((int)least));
                values[i] = _mm512_mask_mov_ps(values[i], reached,
                                               look_up(groups[least / 32].values, 32, leaves[i]));
            }
        }
        for (size_t i = 0, row = first; i < GROUP; i++, row += 16) {
            _mm512_store_ps(sums + row, _mm512_add_ps(_mm512_load_ps(sums + row), values[i]));
        }
    }
}

const fw_sweep_kernels fw_sweep_avx512 = {rank, answer, fw_sweep_descend_avx512, add_leaves};

#endif
