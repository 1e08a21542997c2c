/* Text to n-grams of bytes or characters, and of words. A repeat counts once, and values shrink
 * with the root of the count, so that long and short texts weigh alike. */
#include "features/text.h"

#include "features/normalise.h"

#include <math.h>

/* A word says as much as the several n-grams within it. */
static constexpr float WORD_EMPHASIS = 4;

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
    fw_feature_workspace *workspace = emitter->workspace;
    bool is_ascii = true;
    text = fw_normalise_text(text, featuriser->keep_case, &workspace->scratch, &is_ascii);
    fw_respelling spelt = text.data && featuriser->by_character && !is_ascii
                              ? fw_respell_characters(text, &workspace->respelt)
                              : (fw_respelling){text, nullptr};
    if (!spelt.text.data) {
        emitter->vectors->indices.failed = true;
        return 1;
    }
    uint64_t seed = featuriser->fields[emitter->field].seed;
    size_t first = fw_row_size(emitter);
    if (featuriser->words.most) {
        FW_TIERED(fw_add_words)(emitter, seed, text);
    }
    size_t words = fw_row_size(emitter) - first;
    FW_TIERED(fw_add_ngrams)(emitter, seed, text, spelt);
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
