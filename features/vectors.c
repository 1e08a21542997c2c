#include "features/vectors.h"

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
