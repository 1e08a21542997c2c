/* Keeping text columns valid UTF-8, which engines and Arrow insist on. */
#pragma once

#include "core/buffer.h"

bool fw_utf8_is_valid(fw_text text);

/* Appends `text` with U+FFFD for each byte that is no part of a character. False if any was. */
bool fw_utf8_append_repaired(fw_buffer *out, fw_text text);
