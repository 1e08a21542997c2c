#include "features/emitter.h"

#include "core/sort.h"

static_assert((int)FW_MAX_BITS <= (int)FW_STAMP_SHIFT, "a slot must leave room for a stamp");

static bool restart_seen(fw_emitter *emitter, size_t count)
{
    emitter->seen_count = 0;
    emitter->vectors->indices.failed |= !fw_slot_set_restart(&emitter->workspace->seen, count);
    return !emitter->vectors->indices.failed;
}

bool fw_emitter_start(fw_emitter *emitter, const fw_featuriser *featuriser,
                      fw_feature_workspace *workspace, fw_vectors *vectors, fw_error *error)
{
    fw_vectors_clear(vectors);
    *emitter = (fw_emitter){.featuriser = featuriser, .workspace = workspace, .vectors = vectors};
    return (restart_seen(emitter, 0) && fw_buffer_reserve(&vectors->indices, 0) &&
            fw_buffer_reserve(&vectors->values, 0)) ||
           fw_fail_memory(error);
}

bool fw_update_seen(fw_emitter *emitter, size_t extra)
{
    size_t size = fw_row_size(emitter);
    if (size + extra > emitter->workspace->seen.room && !restart_seen(emitter, size + extra)) {
        return false;
    }
    const uint32_t *slots =
        FW_ITEMS(uint32_t, emitter->vectors->indices) + emitter->extent.first_index;
    fw_slot_set seen = emitter->workspace->seen;
    bool all_new = true;
    for (size_t i = emitter->seen_count; i < size; i++) {
        all_new &= fw_slot_set_add(seen, slots[i]);
    }
    emitter->has_repeats |= !all_new;
    emitter->seen_count = size;
    return true;
}

void fw_end_direct_row(fw_emitter *emitter, float uniform)
{
    fw_vectors *vectors = emitter->vectors;
    if (uniform != 0) {
        vectors->values.size = emitter->extent.first_value * sizeof(float);
    }
    emitter->extent.size = (uint32_t)fw_row_size(emitter);
    emitter->extent.uniform = uniform;
    FW_PUSH(fw_vector_extent, &vectors->rows, emitter->extent);
    vectors->count++;
    vectors->indices.failed |= FW_ITEM_COUNT(uint32_t, vectors->indices) > INT32_MAX;
    emitter->extent.first_index += emitter->extent.size;
    emitter->extent.first_value = (uint32_t)FW_ITEM_COUNT(float, vectors->values);
    restart_seen(emitter, emitter->extent.size * 3 / 2); /* the next row may well be longer */
}

static void sum_repeats(fw_emitter *emitter, uint32_t *slots, float *values)
{
    size_t size = fw_row_size(emitter);
    fw_buffer_clear(&emitter->workspace->scratch);
    fw_keyed *entries = fw_buffer_extend(&emitter->workspace->scratch, 2 * size * sizeof *entries);
    if (!entries) {
        emitter->vectors->values.failed = true;
        return;
    }
    for (size_t i = 0; i < size; i++) {
        entries[i] = (fw_keyed){slots[i], values[i]};
    }
    size_t kept = fw_sum_by_key(entries, size);
    for (size_t i = 0; i < kept; i++) {
        slots[i] = (uint32_t)entries[i].key;
        values[i] = entries[i].value;
    }
    emitter->vectors->indices.size -= (size - kept) * sizeof *slots;
    emitter->vectors->values.size -= (size - kept) * sizeof *values;
}

void fw_end_row(fw_emitter *emitter)
{
    fw_vectors *vectors = emitter->vectors;
    if (vectors->indices.failed || vectors->values.failed || !fw_update_seen(emitter, 0)) {
        return;
    }
    float *values = FW_ITEMS(float, vectors->values) + emitter->extent.first_value;
    if (emitter->has_repeats) {
        sum_repeats(emitter, FW_ITEMS(uint32_t, vectors->indices) + emitter->extent.first_index,
                    values);
        emitter->has_repeats = false;
    }
    size_t size = fw_row_size(emitter);
    size_t ones = 0;
    while (ones < size && values[ones] == 1) {
        ones++;
    }
    fw_end_direct_row(emitter, ones == size ? 1 : 0);
}
