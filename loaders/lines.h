/* Finding lines, and the bytes that divide them into fields. */
#pragma once

#include "core/buffer.h"
#include "core/cpu.h"

#include <stdint.h>

#define FW_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline fw_text fw_text_between(const char *start, const char *end)
{
    return (fw_text){start, (size_t)(end - start)};
}

/* Files that were joined have a byte-order mark at the start of several lines. */
static inline fw_text fw_without_byte_order_mark(fw_text text)
{
    while (fw_text_starts_with(text, FW_BYTE_ORDER_MARK)) {
        text = fw_text_after(text, sizeof FW_BYTE_ORDER_MARK - 1);
    }
    return text;
}

/* Moves the first line of `rest` to `line`, without its end or a byte-order mark. */
bool fw_next_line(fw_text *rest, fw_text *line);

/* Moves as many whole lines as a parser can keep in the processor's cache to `window`. */
bool fw_next_window(fw_text *rest, fw_text *window);

/* What follows a file's byte-order mark and its first `lines` lines. */
fw_text fw_skip_top(fw_text head, size_t lines);

/* Adds a newline, unless the buffer is empty or ends in one. */
void fw_end_last_line(fw_buffer *lines);

size_t fw_count_newlines(fw_text text);

/* Beyond the marks that it finds, fw_find_marks may overwrite this many. */
enum { FW_MARK_SLACK = 80 };

/* Writes the offset of every byte of `text` that is one of `bytes`, and returns their number.
 * `text` must be followed by FW_BUFFER_PADDING bytes that can be read. */
size_t fw_find_marks(fw_text text, const char bytes[3], fw_cpu_level cpu, uint32_t *marks);
