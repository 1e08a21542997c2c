/* Respells text so that n-grams of bytes are n-grams of characters. A letter of any alphabet takes
 * one byte. An ideograph, a syllable or an emoji says about as much as two letters, and takes two.
 */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

static constexpr uint32_t FW_WITHIN_CHARACTER = UINT32_MAX;

typedef struct {
    fw_text text;
    /* For each byte and the end: its character's offset in the original, or FW_WITHIN_CHARACTER
     * for a second byte. nullptr where the two texts are the same. */
    const uint32_t *origins;
} fw_respelling;

/* `text` is from fw_normalise_text. The result is in `scratch`, with padding after it; its `data`
 * is nullptr without memory. */
fw_respelling fw_respell_characters(fw_text text, fw_buffer *scratch);
