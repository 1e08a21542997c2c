/* Standard Base64, on one line. */
#pragma once

#include "core/buffer.h"

/* Appends the bytes that `text` stands for. False if it is not Base64. Padding is optional. */
bool fw_base64_decode(fw_text text, fw_buffer *out);

void fw_base64_encode(fw_text bytes, fw_buffer *out);
