/* What the parts of the text featuriser share. They are compiled for each level of processor. */
#pragma once

#include "core/memory.h"
#include "features/characters.h"
#include "features/emitter.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Slots wait until there are FW_RUN of them, and only then are looked for in the row. */
enum { FW_RUN = 256, FW_MOST_WAITING = 2 * FW_RUN + 16 };

/* These add the slots that the row lacks. `text` is from fw_normalise_text. */
void FW_TIERED(fw_add_words)(fw_emitter *emitter, uint64_t seed, fw_text text);
void FW_TIERED(fw_add_ngrams)(fw_emitter *emitter, uint64_t seed, fw_text text,
                              fw_respelling spelt);

/* Returns how many it kept. It may write up to 16 too many. */
static inline size_t fw_keep_flagged(const uint32_t *slots, const bool *flags, size_t count,
                                     uint32_t *out)
{
    size_t kept = 0;
#ifdef __AVX512F__
    for (size_t i = 0; i < count; i += 16) {
        __m128i sixteen = _mm_loadu_si128((const __m128i *)(flags + i));
        __mmask16 keep = _mm_test_epi8_mask(sixteen, sixteen) &
                         (__mmask16)_bzhi_u32(0xffff, (unsigned)FW_MIN(count - i, 16));
        __m512i all = _mm512_loadu_si512(slots + i);
        _mm512_storeu_si512(out + kept, _mm512_mask_compress_epi32(all, keep, all));
        kept += (size_t)_mm_popcnt_u32(keep);
    }
#else
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        out[kept] = slots[i];
        kept += flags[i];
    }
#endif
    return kept;
}

/* Appends those that the row does not have yet. Repeats come at random, so there is no branch; and
 * there are two loops, since a store whose address awaits the set would hold up the set's loads. */
static inline void fw_add_new_slots(fw_emitter *emitter, const uint32_t *slots, size_t count)
{
    uint32_t *out = fw_update_seen(emitter, count)
                        ? fw_buffer_reserve(&emitter->vectors->indices, count * sizeof *out)
                        : nullptr;
    if (!out) {
        return;
    }
    bool is_new[FW_MOST_WAITING];
    fw_slot_set seen = emitter->workspace->seen;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        is_new[i] = fw_slot_set_add(seen, slots[i]);
    }
    emitter->vectors->indices.size += fw_keep_flagged(slots, is_new, count, out) * sizeof *out;
    emitter->seen_count = fw_row_size(emitter);
}
