/* Numbers distinct texts 0, 1, 2, ... in order of first appearance. `{}` is empty. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

static constexpr size_t FW_NOT_FOUND = SIZE_MAX;

typedef struct {
    size_t count;
    fw_buffer bytes;   /* the texts, each followed by a NUL */
    fw_buffer entries; /* the hash and place of each text */
    uint32_t *slots;   /* open addressing: a text's number plus one, or 0 */
    size_t slot_count;
} fw_dictionary;

size_t fw_dictionary_find(const fw_dictionary *dictionary, fw_text text);

/* Gives the number of `text`, which is copied in if it is new. `number` may be nullptr. */
[[nodiscard]] bool fw_dictionary_add(fw_dictionary *dictionary, fw_text text, size_t *number,
                                     fw_error *error);

/* Adds each text of `other`, in order. */
[[nodiscard]] bool fw_dictionary_add_all(fw_dictionary *dictionary, const fw_dictionary *other,
                                         fw_error *error);

/* Ends in NUL, and is valid until the next add. */
fw_text fw_dictionary_text(const fw_dictionary *dictionary, size_t number);

void fw_dictionary_free(fw_dictionary *dictionary);
