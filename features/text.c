/* Text to byte n-grams and word n-grams. A repeat counts once, and values shrink with the root of
 * the count, so that long and short texts weigh alike. */
#include "features/emitter.h"

#include "core/memory.h"
#include "features/normalise.h"

#include <math.h>

enum { RUN = 64 };

/* A word says as much as the several n-grams within it. */
static const float WORD_EMPHASIS = 4;

static const uint64_t NGRAM_MULTIPLIER = 0x9e3779b97f4a7c15U;

typedef struct {
    uint64_t mask;
    uint64_t salt;
    uint32_t shift;
} gram_hasher;

static inline uint32_t ngram_slot(const char *bytes, gram_hasher hasher)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (uint32_t)((((word & hasher.mask) ^ hasher.salt) * NGRAM_MULTIPLIER) >> hasher.shift);
}

/* Appends the slots of up to 64 n-grams, less those that the row has already. Repeats come at
 * random, so they are noted without a branch, and taken out afterwards. */
static inline uint32_t *add_ngram_run(const char *bytes, size_t count, gram_hasher hasher,
                                      uint64_t *seen, uint32_t *out)
{
    uint64_t repeats = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = ngram_slot(bytes + i, hasher);
    }
    for (size_t i = 0; i < count; i++) {
        repeats = repeats << 1 | fw_mark_seen(seen, out[i]);
    }
    uint32_t *end = out + count;
    for (; repeats; repeats &= repeats - 1) { /* from the last to the first */
        out[count - 1 - (size_t)__builtin_ctzll(repeats)] = *--end;
    }
    return end;
}

static uint32_t *add_ngrams(const fw_emitter *emitter, uint64_t seed, fw_text text, uint32_t size,
                            uint32_t *out)
{
    gram_hasher hasher = {UINT64_MAX >> (64 - 8 * size), fw_hash_pair(seed, size),
                          64 - emitter->featuriser->bits};
    size_t count = text.size < size ? 0 : text.size - size + 1;
    for (size_t i = 0; i < count; i += RUN) {
        out = add_ngram_run(text.data + i, FW_MIN(count - i, RUN), hasher, emitter->seen, out);
    }
    for (size_t i = 0; emitter->workspace->listener && i < count; i++) {
        fw_announce(emitter, ngram_slot(text.data + i, hasher), "%c~\"%d\"",
                    (fw_text){text.data + i, size});
    }
    return out;
}

static bool is_word_byte(char c)
{
    return fw_is_letter(c) || fw_is_digit(c) || c == '\'' || (c & 0x80);
}

/* A word is a run of letters, digits, apostrophes and non-ASCII bytes, or a run of punctuation.
 * The space that ends the text stops each scan. */
static const char *skip_word(const char *at)
{
    bool is_word = is_word_byte(*at);
    while (is_word_byte(*at) == is_word && !fw_is_space(*at)) {
        at++;
    }
    return at;
}

static uint32_t *add_words(const fw_emitter *emitter, uint64_t seed, fw_text text, uint32_t *out)
{
    fw_sizes sizes = emitter->featuriser->words;
    uint64_t hashes[FW_MAX_WORD_NGRAM] = {0}; /* of the runs of 1, 2, ... words that end here */
    const char *starts[FW_MAX_WORD_NGRAM] = {0};
    uint32_t word_count = 0;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        if (fw_is_space(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        at = skip_word(at);
        uint64_t hash = fw_hash_text((fw_text){start, (size_t)(at - start)}, seed);
        word_count += word_count < sizes.most;
        for (uint32_t size = word_count; size >= 1; size--) {
            hashes[size - 1] = size == 1 ? hash : fw_hash_pair(hashes[size - 2], hash);
            starts[size - 1] = size == 1 ? start : starts[size - 2];
            if (size >= sizes.least) {
                uint32_t slot = fw_slot_of(emitter, hashes[size - 1]);
                *out = slot;
                out += !fw_mark_seen(emitter->seen, slot);
                fw_announce(emitter, slot, "%c:\"%d\"",
                            (fw_text){starts[size - 1], (size_t)(at - starts[size - 1])});
            }
        }
    }
    return out;
}

static void append_values(fw_vectors *vectors, size_t count, float value)
{
    float *values = fw_buffer_extend(&vectors->values, count * sizeof *values);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = value;
    }
}

float fw_emit_text(fw_emitter *emitter, fw_text text, bool may_be_uniform)
{
    const fw_featuriser *featuriser = emitter->featuriser;
    fw_buffer *indices = &emitter->vectors->indices;
    text = fw_normalise_text(text, featuriser->keep_case, &emitter->workspace->scratch);
    /* No more slots than the table has can be distinct, and repeats stay for one run at most. */
    size_t most = text.size * (featuriser->ngrams.most + featuriser->words.most);
    most = FW_MIN(most, fw_slot_count(featuriser)) + RUN;
    uint32_t *first = text.data ? fw_buffer_reserve(indices, most * sizeof *first) : NULL;
    if (!first) {
        indices->failed = true;
        return 1;
    }
    uint64_t seed = featuriser->fields[emitter->field].seed;
    uint32_t *words_end = featuriser->words.most ? add_words(emitter, seed, text, first) : first;
    uint32_t *end = words_end;
    for (uint32_t size = featuriser->ngrams.least; size && size <= featuriser->ngrams.most;
         size++) {
        end = add_ngrams(emitter, seed, text, size, end);
    }
    indices->size += (size_t)(end - first) * sizeof *first;
    float value = end == first ? 1 : 1 / sqrtf((float)(end - first));
    bool is_mixed = featuriser->words.most && featuriser->ngrams.most;
    if (may_be_uniform && !is_mixed) {
        return value;
    }
    append_values(emitter->vectors, (size_t)(words_end - first),
                  is_mixed ? WORD_EMPHASIS * value : value);
    append_values(emitter->vectors, (size_t)(end - words_end), value);
    return 0;
}
