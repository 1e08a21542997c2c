/* Builds one row's vector from the features that its fields emit. Internal to features/. */
#pragma once

#include "core/hash.h"
#include "core/tiers.h"
#include "features/featuriser.h"

typedef struct {
    const fw_featuriser *featuriser;
    fw_feature_workspace *workspace;
    fw_vectors *vectors;
    size_t field;            /* the one that is emitting */
    fw_vector_extent extent; /* of the row so far, but for its size */
    size_t seen_count;       /* of the row's entries, those that the workspace's set has */
    bool has_repeats;
} fw_emitter;

[[nodiscard]] bool fw_emitter_start(fw_emitter *emitter, const fw_featuriser *featuriser,
                                    fw_feature_workspace *workspace, fw_vectors *vectors,
                                    fw_error *error);

static inline uint32_t fw_slot_of(const fw_emitter *emitter, uint64_t hash)
{
    return (uint32_t)(hash >> (64 - emitter->featuriser->bits));
}

static inline size_t fw_row_size(const fw_emitter *emitter)
{
    return FW_ITEM_COUNT(uint32_t, emitter->vectors->indices) - emitter->extent.first_index;
}

/* Puts all the row's slots in the workspace's set, and leaves room for `extra` more. */
bool fw_update_seen(fw_emitter *emitter, size_t extra);

/* Tells the listener, if there is one. In `format`, %c is the column and %d is `detail`. */
static inline void fw_announce(const fw_emitter *emitter, uint32_t slot, const char *format,
                               fw_text detail)
{
    const fw_feature_listener *listener = emitter->workspace->listener;
    if (listener) {
        emitter->vectors->rows.failed |= emitter->workspace->detail.failed;
        listener->hear(listener->context, slot, emitter->field, format, detail);
    }
}

/* Adds `value` to the row at `slot`. */
static inline void fw_emit(fw_emitter *emitter, uint32_t slot, float value, const char *format,
                           fw_text detail)
{
    FW_PUSH(uint32_t, &emitter->vectors->indices, slot);
    FW_PUSH(float, &emitter->vectors->values, value);
    fw_announce(emitter, slot, format, detail);
}

/* Ends a row that fw_emit built: sums repeats, and drops the values if they are all 1. */
void fw_end_row(fw_emitter *emitter);

/* Ends a row whose distinct slots were appended directly, with values unless `uniform` is set. */
void fw_end_direct_row(fw_emitter *emitter, float uniform);

/* ---- The kinds of field ---- */

/* Adds the text's slots that the row does not have yet. Where it may, and their values are equal,
 * it returns that value and writes none; else it returns 0. */
typedef float fw_text_emitter(fw_emitter *emitter, fw_text text, bool may_be_uniform);
FW_DECLARE_TIERS(fw_text_emitter, fw_emit_text);

enum { FW_TILE_ROWS = 32, FW_MOST_A_CELL = 4 };

/* What a number, code, category or time adds to its row. */
typedef struct {
    uint32_t slots[FW_MOST_A_CELL];
    float values[FW_MOST_A_CELL];
    uint32_t count;
    uint64_t token; /* identifies its bin, value or hour, for crosses */
} fw_cell_features;

/* Up to FW_TILE_ROWS cells of the emitter's field. */
[[nodiscard]] bool fw_featurise_cells(const fw_emitter *emitter, const fw_column *column,
                                      size_t first, size_t count, fw_cell_features *cells,
                                      fw_error *error);

[[nodiscard]] bool fw_emit_nested(fw_emitter *emitter, const fw_column *column, size_t row,
                                  fw_error *error);
