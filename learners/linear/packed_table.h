/* Tables of floats in the model file, in whichever layout is smallest:
 *
 *   u32 0, dense   every row
 *   u32 1, bitmap  a bit a row (the low bit first), then the rows whose bit is set
 *   u32 2, list    u32 count, as many rising u32 row numbers, then those rows
 *
 * Rows that are left out are all zeros. */
#pragma once

#include "core/wire.h"

/* The first `width` of every `stride` floats. */
typedef struct {
    float *cells;
    size_t rows;
    size_t stride;
    size_t width;
} fw_table_view;

void fw_put_table(fw_buffer *out, fw_table_view table);

/* `table` must be zeroed. A value that is not finite fails the decoder. */
void fw_get_table(fw_decoder *in, fw_table_view table);
