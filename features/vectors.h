/* A batch of sparse vectors in compressed rows. No index repeats within a row. `{}` is empty. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

typedef struct {
    size_t count;
    fw_buffer rows;    /* fw_vector_extent */
    fw_buffer indices; /* uint32_t */
    fw_buffer values;  /* float; only for the rows that have values of their own */
} fw_vectors;

typedef struct {
    uint32_t first_index;
    uint32_t first_value;
    uint32_t size;
    float uniform; /* every entry's value, or 0 if each has its own */
} fw_vector_extent;

typedef struct {
    const uint32_t *indices;
    const float *values; /* nullptr when every entry's value is `uniform` */
    uint32_t size;
    float uniform;
} fw_vector;

static inline fw_vector fw_vectors_row(const fw_vectors *vectors, size_t row)
{
    fw_vector_extent extent = FW_ITEMS(const fw_vector_extent, vectors->rows)[row];
    return (fw_vector){
        .indices = FW_ITEMS(const uint32_t, vectors->indices) + extent.first_index,
        .values = extent.uniform != 0 ? nullptr
                                      : FW_ITEMS(const float, vectors->values) + extent.first_value,
        .size = extent.size,
        .uniform = extent.uniform,
    };
}

static inline float fw_vector_value(fw_vector vector, size_t entry)
{
    return vector.values ? vector.values[entry] : vector.uniform;
}

/* Keeps `count` of the rows, in the given order. Their entries stay where they are. */
void fw_vectors_reorder(fw_vectors *vectors, const uint32_t *order, size_t count);

void fw_vectors_clear(fw_vectors *vectors);
void fw_vectors_free(fw_vectors *vectors);
