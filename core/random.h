/* PCG32 (XSH RR 64/32), from O'Neill, "PCG: A Family of Simple Fast Space-Efficient
 * Statistically Good Algorithms for Random Number Generation", 2014. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
    uint64_t increment;
} fw_random;

fw_random fw_random_seeded(uint64_t seed, uint64_t stream);

static inline uint32_t fw_random_next(fw_random *random)
{
    uint64_t state = random->state;
    random->state = state * 6364136223846793005U + random->increment;
    uint32_t folded = (uint32_t)((state ^ (state >> 18)) >> 27);
    uint32_t rotation = (uint32_t)(state >> 59);
    return (folded >> rotation) | (folded << (-rotation & 31));
}

/* In [0, bound). The bias, at most bound / 2^32, is too small to matter to sampling. */
static inline uint32_t fw_random_below(fw_random *random, uint32_t bound)
{
    return (uint32_t)(((uint64_t)fw_random_next(random) * bound) >> 32);
}

/* In [0, 1). */
static inline double fw_random_unit(fw_random *random) { return fw_random_next(random) * 0x1p-32; }

/* Fills `order` with a permutation of 0 .. count - 1. */
void fw_random_permutation(fw_random *random, uint32_t *order, size_t count);
