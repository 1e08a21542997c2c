#include "core/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t fw_hash_text(fw_text text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.data, text.size, seed);
}
