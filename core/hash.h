/* Hashes that are the same on every machine. Stored models depend on them: never change one. */
#pragma once

#include "core/text.h"

#include <stdint.h>

/* XXH3, 64 bits. */
uint64_t fw_hash_text(fw_text text, uint64_t seed);

/* SplitMix64's finaliser: a bijection in which each input bit moves every output bit. */
static inline uint64_t fw_hash_integer(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t fw_hash_pair(uint64_t first, uint64_t second)
{
    return fw_hash_integer(fw_hash_integer(first + 0x9e3779b97f4a7c15U) ^ second);
}

/* A hash as a number in [0, 1). */
static inline double fw_hash_to_unit(uint64_t hash) { return (double)(hash >> 11) * 0x1p-53; }
