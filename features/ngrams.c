/* N-grams of up to eight bytes, each hashed as one integer. */
#include "features/text.h"

static constexpr uint64_t NGRAM_MULTIPLIER = 0x9e3779b97f4a7c15U;

typedef struct {
    uint64_t mask;
    uint64_t salt;
    uint32_t shift;
} gram_hasher;

static inline uint32_t ngram_slot(const char *gram, gram_hasher hasher)
{
    uint64_t word;
    memcpy(&word, gram, sizeof word);
    return (uint32_t)((((word & hasher.mask) ^ hasher.salt) * NGRAM_MULTIPLIER) >> hasher.shift);
}

/* It may write up to 7 slots too many. */
static inline void hash_ngrams(const char *text, size_t count, gram_hasher hasher, uint32_t *slots)
{
#ifdef __AVX512F__
    typedef uint64_t grams __attribute__((vector_size(64)));
    const grams starts = {0, 1, 2, 3, 4, 5, 6, 7};
    const grams spread = starts * 0x0101010101010101U + 0x0706050403020100U;
    for (size_t i = 0; i < count; i += 8) {
        __m512i sixteen = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(text + i)));
        grams eight = (grams)_mm512_shuffle_epi8(sixteen, (__m512i)spread);
        eight = ((eight & hasher.mask) ^ hasher.salt) * NGRAM_MULTIPLIER >> hasher.shift;
        _mm256_storeu_si256((__m256i *)(slots + i), _mm512_cvtepi64_epi32((__m512i)eight));
    }
#else
    for (size_t i = 0; i < count; i++) {
        slots[i] = ngram_slot(text + i, hasher);
    }
#endif
}

static inline size_t keep_whole_characters(const uint32_t *origins, size_t size, uint32_t *slots,
                                           size_t count)
{
    bool is_whole[FW_RUN];
    for (size_t i = 0; i < count; i++) {
        is_whole[i] =
            (origins[i] != FW_WITHIN_CHARACTER) & (origins[i + size] != FW_WITHIN_CHARACTER);
    }
    return fw_keep_flagged(slots, is_whole, count, slots);
}

static void announce_ngrams(const fw_emitter *emitter, const char *original, fw_respelling spelt,
                            size_t size, gram_hasher hasher)
{
    for (size_t i = 0; i + size <= spelt.text.size; i++) {
        size_t start = spelt.origins ? spelt.origins[i] : i;
        size_t end = spelt.origins ? spelt.origins[i + size] : i + size;
        if (start != FW_WITHIN_CHARACTER && end != FW_WITHIN_CHARACTER) {
            fw_announce(emitter, ngram_slot(spelt.text.data + i, hasher), "%c~\"%d\"",
                        (fw_text){original + start, end - start});
        }
    }
}

void FW_TIERED(fw_add_ngrams)(fw_emitter *emitter, uint64_t seed, fw_text text, fw_respelling spelt)
{
    fw_sizes sizes = emitter->featuriser->ngrams;
    uint32_t slots[FW_MOST_WAITING];
    size_t waiting = 0;
    for (uint32_t size = sizes.least; size && size <= FW_MIN(sizes.most, spelt.text.size); size++) {
        gram_hasher hasher = {UINT64_MAX >> (64 - 8 * size), fw_hash_pair(seed, size),
                              64 - emitter->featuriser->bits};
        for (size_t i = 0; i + size <= spelt.text.size; i += FW_RUN) {
            size_t count = FW_MIN(spelt.text.size - size + 1 - i, FW_RUN);
            hash_ngrams(spelt.text.data + i, count, hasher, slots + waiting);
            waiting += spelt.origins
                           ? keep_whole_characters(spelt.origins + i, size, slots + waiting, count)
                           : count;
            if (waiting >= FW_RUN) {
                fw_add_new_slots(emitter, slots, waiting);
                waiting = 0;
            }
        }
        if (emitter->workspace->listener) {
            announce_ngrams(emitter, text.data, spelt, size, hasher);
        }
    }
    fw_add_new_slots(emitter, slots, waiting);
}
