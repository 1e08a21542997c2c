#include "core/printable.h"

#include <utf8proc.h>

/* The size of the character at the start of `text`, or 0 if it needs an escape. */
static size_t plain_size(fw_text text)
{
    utf8proc_int32_t point = (unsigned char)text.data[0];
    utf8proc_ssize_t size = point < 0x80 ? 1
                                         : utf8proc_iterate((const utf8proc_uint8_t *)text.data,
                                                            (utf8proc_ssize_t)text.size, &point);
    bool is_control = point < ' ' || (point >= 0x7f && point < 0xa0);
    return size < 0 || is_control || point == '\\' ? 0 : (size_t)size;
}

void fw_append_printable(fw_buffer *out, fw_text text)
{
    static const char named[] = {'\t', '\n', '\r', '\\'};
    size_t written = 0;
    for (size_t at = 0; at < text.size;) {
        size_t size = plain_size((fw_text){text.data + at, text.size - at});
        if (size) {
            at += size;
            continue;
        }
        fw_buffer_append(out, text.data + written, at - written);
        const char *name = memchr(named, text.data[at], sizeof named);
        if (name) {
            fw_buffer_printf(out, "\\%c", "tnr\\"[name - named]);
        } else {
            fw_buffer_printf(out, "\\x%02x", (unsigned char)text.data[at]);
        }
        written = ++at;
    }
    if (written < text.size) {
        fw_buffer_append(out, text.data + written, text.size - written);
    }
}
