/* LZO1X, and the file format of the lzop program and hadoop-lzo. LZO's own library is under the
 * GPL, so this is written from the published description of the format, and tested against lzop. */
#pragma once

#include "core/buffer.h"
#include "loaders/codecs.h"

/* Fills `out` exactly, or returns false. Both sides are followed by FW_BUFFER_PADDING bytes. */
bool fw_lzo_decompress(fw_text in, char *out, size_t size);

void fw_lzo_compress(fw_text in, fw_buffer *out);

extern const fw_codec fw_lzop_codec;

/* A file is its start, any number of runs of blocks, and its end. */
void fw_lzop_append_start(fw_buffer *out);
void fw_lzop_append_blocks(fw_text text, fw_buffer *out);
void fw_lzop_append_end(fw_buffer *out);
