/* A growing run of bytes, also used as an array of any item type. `{}` is an empty buffer.
 *
 * Failure is sticky: an append that cannot allocate is dropped, and one fw_buffer_check at the
 * end reports it. Any append may move `data`. */
#pragma once

#include "core/error.h"
#include "core/text.h"

#include <stdarg.h>

/* An owned buffer can be read and written this far past its capacity, for vector kernels. */
enum { FW_BUFFER_PADDING = 64 };

typedef struct {
    char *data;
    size_t size;
    size_t capacity; /* 0 when `data` is borrowed */
    bool failed;
} fw_buffer;

#define FW_ITEMS(type, buffer) ((type *)(void *)(buffer).data)
#define FW_ITEM_COUNT(type, buffer) ((buffer).size / sizeof(type))
#define FW_PUSH(type, buffer, ...) fw_buffer_append(buffer, (type[]){__VA_ARGS__}, sizeof(type))

/* A view of someone else's bytes, with no padding. It is copied by the first append. */
static inline fw_buffer fw_buffer_borrow(const void *data, size_t size)
{
    return (fw_buffer){.data = (char *)data, .size = size};
}

bool fw_buffer_grow(fw_buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go, or nullptr. `size` is unchanged. */
static inline void *fw_buffer_reserve(fw_buffer *buffer, size_t extra)
{
    bool fits = buffer->capacity > buffer->size && extra <= buffer->capacity - buffer->size;
    return fits || fw_buffer_grow(buffer, extra) ? buffer->data + buffer->size : nullptr;
}

/* Adds `extra` uninitialised bytes and returns them, or nullptr. */
static inline void *fw_buffer_extend(fw_buffer *buffer, size_t extra)
{
    void *room = fw_buffer_reserve(buffer, extra);
    buffer->size += room ? extra : 0;
    return room;
}

/* Reuses the buffer as scratch space of `size` uninitialised bytes. */
[[nodiscard]] void *fw_buffer_scratch(fw_buffer *buffer, size_t size, fw_error *error);

static inline void fw_buffer_append(fw_buffer *buffer, const void *data, size_t size)
{
    void *room = size ? fw_buffer_extend(buffer, size) : nullptr;
    if (room) {
        memcpy(room, data, size);
    }
}

static inline void fw_buffer_append_char(fw_buffer *buffer, char c)
{
    fw_buffer_append(buffer, &c, 1);
}

static inline void fw_buffer_append_text(fw_buffer *buffer, fw_text text)
{
    fw_buffer_append(buffer, text.data, text.size);
}

static inline void fw_buffer_append_string(fw_buffer *buffer, const char *string)
{
    fw_buffer_append(buffer, string, strlen(string));
}

/* printf in the C locale, whatever the host's is. */
void fw_buffer_printf(fw_buffer *buffer, const char *format, ...) FW_PRINTF(2);
void fw_buffer_vprintf(fw_buffer *buffer, const char *format, va_list arguments);

static inline fw_text fw_buffer_text(const fw_buffer *buffer)
{
    return (fw_text){buffer->data ? buffer->data : "", buffer->size};
}

/* The content with a NUL after it, valid until the next append; "" after a failure. */
const char *fw_buffer_string(fw_buffer *buffer);

[[nodiscard]] static inline bool fw_buffer_check(const fw_buffer *buffer, fw_error *error)
{
    return !buffer->failed || fw_fail_memory(error);
}

/* Empties the buffer and keeps its memory. */
void fw_buffer_clear(fw_buffer *buffer);
void fw_buffer_free(fw_buffer *buffer);
