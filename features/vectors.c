#include "features/vectors.h"

void fw_vectors_reorder(fw_vectors *vectors, const uint32_t *order, size_t count)
{
    fw_vector_extent *chosen = fw_buffer_reserve(&vectors->rows, count * sizeof *chosen);
    if (!chosen) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        chosen[i] = FW_ITEMS(fw_vector_extent, vectors->rows)[order[i]];
    }
    memmove(vectors->rows.data, chosen, count * sizeof *chosen);
    vectors->rows.size = count * sizeof *chosen;
    vectors->count = count;
}

void fw_vectors_clear(fw_vectors *vectors)
{
    vectors->count = 0;
    fw_buffer_clear(&vectors->rows);
    fw_buffer_clear(&vectors->indices);
    fw_buffer_clear(&vectors->values);
}

void fw_vectors_free(fw_vectors *vectors)
{
    fw_buffer_free(&vectors->rows);
    fw_buffer_free(&vectors->indices);
    fw_buffer_free(&vectors->values);
    vectors->count = 0;
}
