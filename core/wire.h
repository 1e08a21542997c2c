/* The little-endian encoding that stored files are made of. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are copied as they lie in memory");

static inline void fw_put_u32(fw_buffer *out, uint32_t value) { FW_PUSH(uint32_t, out, value); }
static inline void fw_put_u64(fw_buffer *out, uint64_t value) { FW_PUSH(uint64_t, out, value); }
static inline void fw_put_f64(fw_buffer *out, double value) { FW_PUSH(double, out, value); }

/* A u64 size, then the bytes. */
void fw_put_text(fw_buffer *out, fw_text text);

/* Failure is sticky: past the end, reads give zeros, and `failed` is set. */
typedef struct {
    fw_text rest;
    bool failed;
} fw_decoder;

/* `count` items in place, not aligned; or nullptr if there are fewer. Call it before allocating for
 * a count that came from the file. */
const void *fw_get_items(fw_decoder *in, size_t count, size_t item_size);

uint32_t fw_get_u32(fw_decoder *in);
uint64_t fw_get_u64(fw_decoder *in);
double fw_get_f64(fw_decoder *in);
fw_text fw_get_text(fw_decoder *in);

/* A u32 that must be at most `most`. */
uint32_t fw_get_bounded(fw_decoder *in, size_t most);

/* Fails, calling the file damaged, if a read went past the end or a value was out of bounds. */
[[nodiscard]] static inline bool fw_decoder_check(const fw_decoder *in, fw_error *error)
{
    return !in->failed ||
           fw_fail(error, FW_BAD_INPUT, "the file is damaged; copy or make it again");
}
