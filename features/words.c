/* Words, and runs of them. Their edges are found as bit masks, a block of bytes at a time. */
#include "features/text.h"

enum { BLOCK = 64 };

typedef unsigned char bytes __attribute__((vector_size(FW_VECTOR_SIZE), aligned(1), may_alias));

/* The top bit of each byte. */
static inline uint64_t bits_of(bytes mask)
{
#if defined(__AVX512F__)
    return _mm512_movepi8_mask((__m512i)mask);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
#else
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] & 0x8080808080808080U) * 0x0002040810204081U >> 56 |
           (halves[1] & 0x8080808080808080U) * 0x0002040810204081U >> 56 << 8;
#endif
}

/* A bit for each byte of a block. A word is a run of letters, or a run of marks. */
typedef struct {
    uint64_t letters; /* with digits, apostrophes and all that is not ASCII */
    uint64_t marks;   /* what else is not white space */
} byte_classes;

static inline byte_classes classify(const char *block, size_t size)
{
    uint64_t letters = 0;
    uint64_t spaces = size < BLOCK ? UINT64_MAX << size : 0;
    for (size_t i = 0; i < BLOCK; i += sizeof(bytes)) {
        bytes text = *(const bytes *)(block + i);
        letters |= bits_of((bytes)((text | 0x20) - 'a' < 26) | (bytes)(text - '0' < 10) |
                           (bytes)(text == '\'') | text)
                   << i;
        spaces |= bits_of((bytes)(text == ' ') | (bytes)(text - '\t' < 5)) << i;
    }
    return (byte_classes){letters & ~spaces, ~(letters | spaces)};
}

/* Nearly every word fits two integers, and needs no branch on its size. */
static inline uint64_t hash_word(fw_text word, uint64_t seed)
{
    static const uint64_t keep[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    uint64_t halves[2], masks[2];
    if (word.size > sizeof halves) {
        return fw_hash_text(word, seed);
    }
    memcpy(halves, word.data, sizeof halves);
    memcpy(masks, (const char *)keep + sizeof halves - word.size, sizeof masks);
    return fw_hash_integer(fw_hash_integer((halves[0] & masks[0]) ^ seed) ^ (halves[1] & masks[1]));
}

/* The runs of 1, 2, ... words that end with the latest. */
typedef struct {
    uint32_t count;
    uint64_t hashes[FW_MAX_WORD_NGRAM];
    const char *starts[FW_MAX_WORD_NGRAM];
} word_runs;

static inline uint32_t *hash_runs(const fw_emitter *emitter, word_runs *runs, uint64_t seed,
                                  fw_text word, uint32_t *slots)
{
    fw_sizes sizes = emitter->featuriser->words;
    uint64_t hash = hash_word(word, seed);
    runs->count += runs->count < sizes.most;
#pragma GCC unroll 3
    for (uint32_t size = FW_MAX_WORD_NGRAM; size >= 1; size--) {
        if (size > runs->count) {
            continue;
        }
        runs->hashes[size - 1] = size == 1 ? hash : fw_hash_pair(runs->hashes[size - 2], hash);
        const char *start = runs->starts[size - 1] = size == 1 ? word.data : runs->starts[size - 2];
        if (size >= sizes.least) {
            *slots = fw_slot_of(emitter, runs->hashes[size - 1]);
            fw_announce(emitter, *slots++, "%c:\"%d\"",
                        (fw_text){start, (size_t)(word.data + word.size - start)});
        }
    }
    return slots;
}

/* The space that ends the text ends its last word. */
void FW_TIERED(fw_add_words)(fw_emitter *emitter, uint64_t seed, fw_text text)
{
    word_runs runs = {};
    byte_classes before = {};
    size_t start = 0; /* of a word that has not ended, or 0: a space starts the text */
    uint32_t slots[FW_MOST_WAITING];
    uint32_t *end = slots;
    for (size_t at = 0; at < text.size; at += BLOCK) {
        byte_classes now = classify(text.data + at, text.size - at);
        uint64_t after_letter = now.letters << 1 | before.letters >> 63;
        uint64_t after_mark = now.marks << 1 | before.marks >> 63;
        uint64_t starts = (now.letters & ~after_letter) | (now.marks & ~after_mark);
        for (uint64_t ends = (after_letter & ~now.letters) | (after_mark & ~now.marks); ends;
             ends &= ends - 1) {
            if (!start) {
                start = at + (size_t)__builtin_ctzll(starts);
                starts &= starts - 1;
            }
            fw_text word = {text.data + start, at + (size_t)__builtin_ctzll(ends) - start};
            end = hash_runs(emitter, &runs, seed, word, end);
            start = 0;
        }
        start = starts ? at + (size_t)__builtin_ctzll(starts) : start;
        before = now;
        if (end - slots >= FW_RUN || at + BLOCK >= text.size) {
            fw_add_new_slots(emitter, slots, (size_t)(end - slots));
            end = slots;
        }
    }
}
