#include "core/buffer.h"

#include "core/memory.h"

#include <locale.h>
#include <stdint.h>
#include <stdio.h>

bool fw_buffer_grow(fw_buffer *buffer, size_t extra)
{
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->size) {
        buffer->failed = true;
        return false;
    }
    size_t capacity = FW_MAX(buffer->size + extra + 1, FW_MAX(buffer->capacity * 2, 64));
    bool borrowed = buffer->capacity == 0;
    char *data = realloc(borrowed ? nullptr : buffer->data, capacity + FW_BUFFER_PADDING);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    if (borrowed && buffer->size) {
        memcpy(data, buffer->data, buffer->size);
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *fw_buffer_scratch(fw_buffer *buffer, size_t size, fw_error *error)
{
    fw_buffer_clear(buffer);
    void *room = fw_buffer_extend(buffer, size);
    if (!room) {
        fw_fail_memory(error);
    }
    return room;
}

void fw_buffer_vprintf(fw_buffer *buffer, const char *format, va_list arguments)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) {
        buffer->failed = true;
        return;
    }
    locale_t host_locale = uselocale(c_locale);
    va_list trial;
    va_copy(trial, arguments);
    size_t size = (size_t)vsnprintf(nullptr, 0, format, trial);
    va_end(trial);
    char *room = fw_buffer_extend(buffer, size);
    if (room) {
        vsnprintf(room, size + 1, format, arguments); /* the NUL may land in the padding */
    }
    uselocale(host_locale);
    freelocale(c_locale);
}

void fw_buffer_printf(fw_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *fw_buffer_string(fw_buffer *buffer)
{
    char *end = fw_buffer_reserve(buffer, 1);
    if (!end || buffer->failed) {
        return "";
    }
    *end = '\0';
    return buffer->data;
}

void fw_buffer_clear(fw_buffer *buffer)
{
    *buffer = buffer->capacity ? (fw_buffer){.data = buffer->data, .capacity = buffer->capacity}
                               : (fw_buffer){};
}

void fw_buffer_free(fw_buffer *buffer)
{
    if (buffer->capacity) {
        free(buffer->data);
    }
    *buffer = (fw_buffer){};
}
