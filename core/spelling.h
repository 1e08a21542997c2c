/* Names that people read alike, though their bytes differ: labels, categories, columns. */
#pragma once

#include "core/buffer.h"

/* Texts of up to a third of this size are respelt. Longer ones are left as they are. */
enum { FW_SPELLING_SIZE = 1024 };

/* Without what cannot be seen: in Unicode's form NFC, with plain spaces for all others, with no
 * zero-width characters, and trimmed. May point into `room`. */
fw_text fw_spell_plainly(fw_text text, char room[FW_SPELLING_SIZE]);

/* Also without letter case, spaces, and variant forms such as full-width digits. For comparing. */
fw_text fw_spell_loosely(fw_text text, char room[FW_SPELLING_SIZE]);

/* Whether two texts have the same loose spelling. */
bool fw_read_alike(fw_text a, fw_text b);

/* Appends the text with each character beyond ASCII as \uXXXX, so that every difference shows. */
void fw_append_code_points(fw_buffer *out, fw_text text);
