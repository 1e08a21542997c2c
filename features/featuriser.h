/* Columns to hashed sparse vectors. docs/model-format.md defines every hash. */
#pragma once

#include "core/cpu.h"
#include "core/dictionary.h"
#include "core/wire.h"
#include "features/field.h"
#include "features/settings.h"
#include "features/slot_set.h"
#include "features/vectors.h"

enum { FW_MIN_BITS = 4, FW_MAX_BITS = 28, FW_MAX_NGRAM = 8, FW_MAX_WORD_NGRAM = 3 };

/* The sizes `least` to `most`; none when `most` is 0. */
typedef struct {
    uint32_t least;
    uint32_t most;
} fw_sizes;

typedef struct {
    uint32_t first;
    uint32_t second;
} fw_cross;

/* Never changes once made, so threads may share it. */
typedef struct {
    uint32_t bits;
    fw_sizes ngrams;
    fw_sizes words;
    bool keep_case;
    bool by_character; /* n-grams are of whole characters, not of bytes */
    fw_cpu_level cpu;  /* of this process; every level gives the same vectors */
    size_t field_count;
    fw_field *fields;
    size_t cross_count;
    fw_cross *crosses;
} fw_featuriser;

/* What a featuriser is made for. */
typedef struct {
    const fw_feature_settings *settings;
    size_t field_count;
    const fw_field *fields;
    /* A column for each field. Their rows, if they have any, guide the choices that the settings
     * leave open; without rows those are 3- to 6-grams of characters, word 1- and 2-grams, and 20
     * bits. */
    const fw_column *const *sample;
    double total_rows;      /* that the sample stands for */
    size_t outputs;         /* margins a row: with many, each feature costs more */
    size_t floats_per_slot; /* in the learner's tables, which must fit in memory */
} fw_featuriser_request;

/* Whether or not these succeed, release with fw_featuriser_free. */
[[nodiscard]] bool fw_featuriser_plan(fw_featuriser *featuriser,
                                      const fw_featuriser_request *request, fw_error *error);
[[nodiscard]] bool fw_featuriser_copy(fw_featuriser *copy, const fw_featuriser *original,
                                      fw_error *error);
[[nodiscard]] bool fw_featuriser_decode(fw_featuriser *featuriser, size_t field_count,
                                        fw_decoder *in, fw_error *error);
void fw_featuriser_encode(const fw_featuriser *featuriser, fw_buffer *out);
void fw_featuriser_free(fw_featuriser *featuriser);

static inline size_t fw_slot_count(const fw_featuriser *featuriser)
{
    return (size_t)1 << featuriser->bits;
}

bool fw_featuriser_has(const fw_featuriser *featuriser, fw_kind kind);

/* Whether its slots are simply the indices of one sparse vector, and nothing is hashed. */
static inline bool fw_featuriser_is_closed(const fw_featuriser *featuriser)
{
    return featuriser->field_count == 1 && featuriser->fields[0].closed;
}

/* ---- Applying one ---- */

/* Hears what each feature is, for showing it to people. A repeated feature may be heard twice. */
typedef struct {
    void (*hear)(void *context, uint32_t slot, size_t field, const char *format, fw_text detail);
    void *context;
} fw_feature_listener;

/* Appends a feature's name from what a listener heard, such as `text:"good"` or `age<30`. */
void fw_feature_name(const char *column, const char *format, fw_text detail, fw_buffer *out);

/* One thread's working memory, for any featuriser. `{}` is ready to use. */
typedef struct {
    const fw_feature_listener *listener; /* usually nullptr */
    uint64_t key_bits; /* every key of a map or list so far, ORed; all ones once one is hashed */
    fw_slot_set seen;
    fw_buffer scratch;
    fw_buffer respelt;
    fw_buffer cells;
    fw_buffer detail;
} fw_feature_workspace;

void fw_feature_workspace_free(fw_feature_workspace *workspace);

typedef struct {
    const fw_column *const *columns; /* one for each field */
    size_t first;
    size_t count;
} fw_selection;

/* Replaces `vectors` with one vector a row. */
[[nodiscard]] bool fw_featurise(const fw_featuriser *featuriser, fw_selection rows,
                                fw_feature_workspace *workspace, fw_vectors *vectors,
                                fw_error *error);
