/* The sweep's inner loop, for each tier. */
#include "learners/trees/sweep.h"

typedef int8_t bytes __attribute__((vector_size(FW_VECTOR_SIZE), may_alias));

#if defined(__AVX2__)
#include <immintrin.h>
#endif

FW_KERNEL bytes repeat(int byte) { return (bytes){} + (int8_t)byte; }

FW_KERNEL bytes choose(bytes condition, bytes yes, bytes no)
{
#if FW_VECTOR_SIZE == 32
    return (bytes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)condition);
#else
    return no ^ ((no ^ yes) & condition);
#endif
}

FW_KERNEL bytes choose_by_rank(bytes ranks, bytes split, bytes right, bytes left)
{
#if FW_VECTOR_SIZE == 64
    return (bytes)_mm512_mask_blend_epi8(_mm512_cmpgt_epi8_mask((__m512i)ranks, (__m512i)split),
                                         (__m512i)left, (__m512i)right);
#else
    return choose(ranks > split, right, left);
#endif
}

/* `depth` is a constant, so that only the loop over rows remains. */
FW_KERNEL void cross(fw_sweep_patch patch, size_t depth, const int8_t *planes,
                     bytes *restrict places)
{
    for (size_t at = 0; at < FW_TREE_BLOCK / sizeof(bytes); at++) {
        bytes exits[1 << FW_PATCH_DEPTH];
#pragma GCC unroll 8
        for (size_t i = 0; i < 1U << depth; i++) {
            exits[i] = repeat(patch.exits[i]);
        }
#pragma GCC unroll 3
        for (size_t level = depth; level > 0; level--) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 1U << (level - 1); i++) {
                size_t split = (1U << (level - 1)) - 1 + i;
                const bytes *ranks = (const void *)(planes + patch.planes[split]);
                exits[i] = choose_by_rank(ranks[at], repeat(patch.ranks[split]), exits[2 * i + 1],
                                          exits[2 * i]);
            }
        }
        places[at] = choose(places[at] == repeat(patch.here), exits[0], places[at]);
    }
}

void FW_TIERED(fw_sweep_descend)(const fw_sweep_patch *patches, size_t count, const int8_t *planes,
                                 uint8_t *places)
{
    memset(places, 0, FW_TREE_BLOCK);
    for (size_t i = 0; i < count; i++) {
        if (patches[i].depth == 3) {
            cross(patches[i], 3, planes, (void *)places);
        } else if (patches[i].depth == 2) {
            cross(patches[i], 2, planes, (void *)places);
        } else {
            cross(patches[i], 1, planes, (void *)places);
        }
    }
}
