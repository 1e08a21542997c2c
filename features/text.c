/* Text to byte n-grams and word n-grams. A repeat counts once, and values shrink with the root of
 * the count, so that long and short texts weigh alike. */
#include "features/emitter.h"

#include "core/memory.h"
#include "features/normalise.h"

#include <math.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

/* Slots are hashed this many at a time, and only then looked for in the row. */
enum { RUN = 256, BLOCK = 64, MOST_WAITING = 2 * RUN + 16 };

typedef unsigned char bytes __attribute__((vector_size(FW_VECTOR_SIZE), aligned(1), may_alias));

/* A word says as much as the several n-grams within it. */
static const float WORD_EMPHASIS = 4;

static const uint64_t NGRAM_MULTIPLIER = 0x9e3779b97f4a7c15U;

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

/* Returns how many it kept. It may write up to 16 too many. */
static inline size_t keep_flagged(const uint32_t *slots, const bool *flags, size_t count,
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
static inline void add_new_slots(fw_emitter *emitter, const uint32_t *slots, size_t count)
{
    uint32_t *out = fw_reserve_slots(emitter, count);
    if (!out) {
        return;
    }
    bool is_new[MOST_WAITING];
    fw_slot_set seen = emitter->workspace->seen;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        is_new[i] = fw_slot_set_add(seen, slots[i]);
    }
    emitter->vectors->indices.size += keep_flagged(slots, is_new, count, out) * sizeof *out;
}

static void add_ngrams(fw_emitter *emitter, uint64_t seed, fw_text text)
{
    fw_sizes sizes = emitter->featuriser->ngrams;
    uint32_t slots[MOST_WAITING];
    size_t waiting = 0;
    for (uint32_t size = sizes.least; size && size <= FW_MIN(sizes.most, text.size); size++) {
        gram_hasher hasher = {UINT64_MAX >> (64 - 8 * size), fw_hash_pair(seed, size),
                              64 - emitter->featuriser->bits};
        size_t count = text.size - size + 1;
        for (size_t i = 0; i < count; i += RUN) {
            hash_ngrams(text.data + i, FW_MIN(count - i, RUN), hasher, slots + waiting);
            waiting += FW_MIN(count - i, RUN);
            if (waiting >= RUN) {
                add_new_slots(emitter, slots, waiting);
                waiting = 0;
            }
        }
        for (size_t i = 0; emitter->workspace->listener && i < count; i++) {
            fw_announce(emitter, ngram_slot(text.data + i, hasher), "%c~\"%d\"",
                        (fw_text){text.data + i, size});
        }
    }
    add_new_slots(emitter, slots, waiting);
}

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
    uint64_t hash = fw_hash_text(word, seed);
    runs->count += runs->count < sizes.most;
    for (uint32_t size = runs->count; size >= 1; size--) {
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
static void add_words(fw_emitter *emitter, uint64_t seed, fw_text text)
{
    word_runs runs = {0};
    byte_classes before = {0};
    const char *start = NULL; /* of a word that began in an earlier block */
    uint32_t slots[MOST_WAITING];
    uint32_t *end = slots;
    for (size_t at = 0; at < text.size; at += BLOCK) {
        const char *block = text.data + at;
        byte_classes now = classify(block, text.size - at);
        uint64_t after_letter = now.letters << 1 | before.letters >> 63;
        uint64_t after_mark = now.marks << 1 | before.marks >> 63;
        uint64_t starts = (now.letters & ~after_letter) | (now.marks & ~after_mark);
        for (uint64_t ends = (after_letter & ~now.letters) | (after_mark & ~now.marks); ends;
             ends &= ends - 1) {
            if (!start) {
                start = block + __builtin_ctzll(starts);
                starts &= starts - 1;
            }
            fw_text word = {start, (size_t)(block + __builtin_ctzll(ends) - start)};
            end = hash_runs(emitter, &runs, seed, word, end);
            start = NULL;
        }
        start = starts ? block + __builtin_ctzll(starts) : start;
        before = now;
        if (end - slots >= RUN || at + BLOCK >= text.size) {
            add_new_slots(emitter, slots, (size_t)(end - slots));
            end = slots;
        }
    }
}

static void append_values(fw_vectors *vectors, size_t count, float value)
{
    float *values = fw_buffer_extend(&vectors->values, count * sizeof *values);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = value;
    }
}

float FW_TIERED(fw_emit_text)(fw_emitter *emitter, fw_text text, bool may_be_uniform)
{
    const fw_featuriser *featuriser = emitter->featuriser;
    text = fw_normalise_text(text, featuriser->keep_case, &emitter->workspace->scratch);
    if (!text.data) {
        emitter->vectors->indices.failed = true;
        return 1;
    }
    uint64_t seed = featuriser->fields[emitter->field].seed;
    size_t first = fw_row_size(emitter);
    if (featuriser->words.most) {
        add_words(emitter, seed, text);
    }
    size_t words = fw_row_size(emitter) - first;
    add_ngrams(emitter, seed, text);
    size_t count = fw_row_size(emitter) - first;
    float value = count ? 1 / sqrtf((float)count) : 1;
    bool is_mixed = featuriser->words.most && featuriser->ngrams.most;
    if (may_be_uniform && !is_mixed) {
        return value;
    }
    append_values(emitter->vectors, words, is_mixed ? WORD_EMPHASIS * value : value);
    append_values(emitter->vectors, count - words, value);
    return 0;
}
