/* Users' text, made safe to show on a line or in a cell of tab-separated output. */
#pragma once

#include "core/buffer.h"

/* Writes tabs, line ends and backslashes as \t, \n, \r and \\, and other control characters and
 * bytes that are not UTF-8 as \xNN. */
void fw_append_printable(fw_buffer *out, fw_text text);
