/* One spelling for texts that read the same. */
#pragma once

#include "core/buffer.h"

/* The text trimmed, in Unicode's form NFC, with plain spaces for no-break ones, and in lower case
 * unless `keep_case`. It is put between two spaces, so that its first and last words look like any
 * other, and in `scratch`, where FW_BUFFER_PADDING bytes past it can be read. `data` is nullptr
 * without memory. */
fw_text fw_normalise_text(fw_text text, bool keep_case, fw_buffer *scratch, bool *is_ascii);
