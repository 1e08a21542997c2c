/* A small table of text, for a terminal or a page. Its first row is the header. `{}` is empty.
 * Like a buffer, it fails as a whole: a failure shows in the buffer that it is written to. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

typedef struct {
    fw_buffer cells;     /* each ends in NUL */
    size_t column_count; /* set by the end of the first row */
    size_t cell_count;
    uint64_t left; /* a bit for each of the first columns that is aligned left, as column 0 is */
} fw_grid;

/* Adds a cell. Control characters become spaces, so that no text can steer a terminal. */
void fw_grid_text(fw_grid *grid, fw_text text);
void fw_grid_printf(fw_grid *grid, const char *format, ...) FW_PRINTF(2);

/* Adds the header, from titles with commas between them. */
void fw_grid_header(fw_grid *grid, const char *titles);
void fw_grid_end_header(fw_grid *grid);

/* These append the table, then release it. */
void fw_grid_finish_text(fw_grid *grid, fw_buffer *out);
void fw_grid_finish_html(fw_grid *grid, fw_buffer *page);
