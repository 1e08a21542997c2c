/* UTF-8 text seen as Java sees it: as characters, or as UTF-16 units. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

/* Takes the first character from `rest`, which is not empty. A bad byte reads as U+FFFD. */
int32_t fw_take_character(fw_text *rest);
void fw_append_character(fw_buffer *out, int32_t character);

/* Reads the \uXXXX, or the pair of them, that `text` starts with, and returns its size; or 0. Half
 * of a pair is read as `unpaired`. */
size_t fw_read_unicode_escape(fw_text text, int32_t unpaired, int32_t *character);

bool fw_is_ascii(fw_text text);

/* String.length. */
size_t fw_java_length(fw_text text);

/* The size of the shortest start of `text` that has at least `units` units, or of all of it. */
size_t fw_java_offset(fw_text text, size_t units);

/* String.hashCode. */
uint32_t fw_java_hash(fw_text text);

/* String.toUpperCase and toLowerCase. */
void fw_java_append_upper(fw_buffer *out, fw_text text);
void fw_java_append_lower(fw_buffer *out, fw_text text);
