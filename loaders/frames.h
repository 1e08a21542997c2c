/* The framing of Elephant Bird's block files: a marker, a little-endian u32 size, then that many
 * bytes, over and over. After damage, the next marker shows where to go on. */
#pragma once

#include "core/text.h"

#include <stdint.h>

#define FW_FRAME_MARKER "\x29\xd8\xd5\x06\x58\xcd\x4c\x29\xb2\xbc\x57\x99\x21\x71\xbd\xff"

enum { FW_FRAME_MARKER_SIZE = 16, FW_FRAME_HEADER_SIZE = 20 };

/* A frame holds a Protocol Buffers message with these fields. */
enum { FW_FRAME_VERSION = 1, FW_FRAME_CLASS = 2, FW_FRAME_RECORD = 3 };

static inline bool fw_starts_with_frame(fw_text bytes)
{
    return fw_text_starts_with(bytes, FW_FRAME_MARKER);
}

/* Moves the first whole frame of `rest` to `content`. False, with `rest` as it was, if none is. */
static inline bool fw_next_frame(fw_text *rest, fw_text *content)
{
    const char *end = rest->data + rest->size;
    const char *marker = memmem(rest->data, rest->size, FW_FRAME_MARKER, FW_FRAME_MARKER_SIZE);
    if (!marker || end - marker < FW_FRAME_HEADER_SIZE) {
        return false;
    }
    uint32_t size;
    memcpy(&size, marker + FW_FRAME_MARKER_SIZE, sizeof size);
    const char *start = marker + FW_FRAME_HEADER_SIZE;
    if (size > (size_t)(end - start)) {
        return false;
    }
    *content = (fw_text){start, size};
    *rest = (fw_text){start + size, (size_t)(end - start) - size};
    return true;
}
