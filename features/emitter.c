#include "features/emitter.h"

#include <stdlib.h>

bool fw_emitter_start(fw_emitter *emitter, const fw_featuriser *featuriser,
                      fw_feature_workspace *workspace, fw_vectors *vectors, fw_error *error)
{
    size_t size = (fw_slot_count(featuriser) + 63) / 64 * sizeof(uint64_t);
    if (workspace->seen.size < size) {
        if (!fw_buffer_scratch(&workspace->seen, size, error)) {
            return false;
        }
        memset(workspace->seen.data, 0, size);
    }
    fw_vectors_clear(vectors);
    *emitter = (fw_emitter){.featuriser = featuriser,
                            .workspace = workspace,
                            .vectors = vectors,
                            .seen = FW_ITEMS(uint64_t, workspace->seen)};
    return (fw_buffer_reserve(&vectors->indices, 0) && fw_buffer_reserve(&vectors->values, 0)) ||
           fw_fail_memory(error);
}

static size_t row_size(const fw_emitter *emitter)
{
    return FW_ITEM_COUNT(uint32_t, emitter->vectors->indices) - emitter->extent.first_index;
}

void fw_forget_slots(fw_emitter *emitter)
{
    const uint32_t *slots =
        FW_ITEMS(uint32_t, emitter->vectors->indices) + emitter->extent.first_index;
    uint64_t *seen = emitter->seen;
    size_t size = row_size(emitter);
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i++) {
        seen[slots[i] / 64] = 0;
    }
}

void fw_end_direct_row(fw_emitter *emitter, float uniform)
{
    fw_vectors *vectors = emitter->vectors;
    if (uniform != 0) {
        vectors->values.size = emitter->extent.first_value * sizeof(float);
    }
    emitter->extent.size = (uint32_t)row_size(emitter);
    emitter->extent.uniform = uniform;
    FW_PUSH(fw_vector_extent, &vectors->rows, emitter->extent);
    vectors->count++;
    vectors->indices.failed |= FW_ITEM_COUNT(uint32_t, vectors->indices) > INT32_MAX;
    emitter->extent.first_index += emitter->extent.size;
    emitter->extent.first_value = (uint32_t)FW_ITEM_COUNT(float, vectors->values);
}

typedef struct {
    uint32_t slot;
    float value;
} entry;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->slot != b->slot) {
        return a->slot < b->slot ? -1 : 1;
    }
    return (a->value > b->value) - (a->value < b->value);
}

static void sum_repeats(fw_emitter *emitter, uint32_t *slots, float *values)
{
    size_t size = row_size(emitter);
    fw_buffer_clear(&emitter->workspace->scratch);
    entry *entries = fw_buffer_extend(&emitter->workspace->scratch, size * sizeof *entries);
    if (!entries) {
        emitter->vectors->values.failed = true;
        return;
    }
    for (size_t i = 0; i < size; i++) {
        entries[i] = (entry){slots[i], values[i]};
    }
    qsort(entries, size, sizeof *entries, compare_entries);
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (kept && slots[kept - 1] == entries[i].slot) {
            values[kept - 1] += entries[i].value;
        } else {
            slots[kept] = entries[i].slot;
            values[kept++] = entries[i].value;
        }
    }
    emitter->vectors->indices.size -= (size - kept) * sizeof *slots;
    emitter->vectors->values.size -= (size - kept) * sizeof *values;
}

void fw_end_row(fw_emitter *emitter)
{
    fw_vectors *vectors = emitter->vectors;
    if (vectors->indices.failed || vectors->values.failed) {
        return;
    }
    float *values = FW_ITEMS(float, vectors->values) + emitter->extent.first_value;
    fw_forget_slots(emitter);
    if (emitter->has_repeats) {
        sum_repeats(emitter, FW_ITEMS(uint32_t, vectors->indices) + emitter->extent.first_index,
                    values);
        emitter->has_repeats = false;
    }
    size_t size = row_size(emitter);
    size_t ones = 0;
    while (ones < size && values[ones] == 1) {
        ones++;
    }
    fw_end_direct_row(emitter, ones == size ? 1 : 0);
}
