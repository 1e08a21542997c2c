/* One file or pipe, read from start to end, decompressed and converted to UTF-8 on the way. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

typedef struct fw_bytes fw_bytes;

/* `path` must outlive the result. "-" is standard input. `encoding` may be nullptr. */
[[nodiscard]] fw_bytes *fw_bytes_open(const char *path, const char *encoding, fw_error *error);

/* Appends about `size` bytes, or sets *ended if it appended fewer because there are no more. */
[[nodiscard]] bool fw_bytes_read(fw_bytes *bytes, size_t size, fw_buffer *out, bool *ended,
                                 fw_error *error);

/* The size of a regular file whose bytes are given just as they are stored; otherwise 0. */
uint64_t fw_bytes_plain_size(const fw_bytes *bytes);

void fw_bytes_close(fw_bytes *bytes);

/* How messages name a path. */
static inline const char *fw_path_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
