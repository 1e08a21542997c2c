#include "core/spelling.h"

#include <utf8proc.h>

enum { MOST_POINTS = FW_SPELLING_SIZE / 3, ZERO_WIDTH_SPACE = 0x200b };

static utf8proc_int32_t replace_space(utf8proc_int32_t point, void *replacement)
{
    bool is_space =
        point < 0x80 ? fw_is_space((char)point) : utf8proc_category(point) == UTF8PROC_CATEGORY_ZS;
    return is_space ? *(const utf8proc_int32_t *)replacement : point;
}

/* Gives `text` itself if it is too long, or is not UTF-8. */
static fw_text respell(fw_text text, utf8proc_option_t options, utf8proc_int32_t space,
                       char room[FW_SPELLING_SIZE])
{
    utf8proc_int32_t points[MOST_POINTS + 1]; /* encoding adds a NUL */
    options |= UTF8PROC_STABLE | UTF8PROC_IGNORE;
    utf8proc_ssize_t count =
        utf8proc_decompose_custom((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size,
                                  points, MOST_POINTS, options, replace_space, &space);
    utf8proc_ssize_t size =
        count >= 0 && count <= MOST_POINTS ? utf8proc_reencode(points, count, options) : -1;
    if (size < 0 || size > FW_SPELLING_SIZE) {
        return text;
    }
    memcpy(room, points, (size_t)size);
    return (fw_text){room, (size_t)size};
}

/* False where the bytes show only ASCII, composed Latin letters and ideographs. */
static bool may_hide_something(fw_text text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte == 0xc2 || (byte >= 0xcc && (byte < 0xe4 || byte > 0xe9))) {
            return true;
        }
    }
    return false;
}

fw_text fw_spell_plainly(fw_text text, char room[FW_SPELLING_SIZE])
{
    return fw_text_trim(may_hide_something(text) ? respell(text, UTF8PROC_COMPOSE, ' ', room)
                                                 : text);
}

fw_text fw_spell_loosely(fw_text text, char room[FW_SPELLING_SIZE])
{
    return respell(text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD, ZERO_WIDTH_SPACE,
                   room);
}

/* The next byte that is no space, in lower case; or -1 at the end. */
static int take_letter(fw_text *text)
{
    while (text->size) {
        char c = *text->data;
        *text = (fw_text){text->data + 1, text->size - 1};
        if (!fw_is_space(c)) {
            return (unsigned char)fw_to_lower(c);
        }
    }
    return -1;
}

bool fw_read_alike(fw_text a, fw_text b)
{
    /* Most pairs part in ASCII, or not at all, which is quick to see. */
    int from_a, from_b;
    fw_text rest_a = a, rest_b = b;
    do {
        from_a = take_letter(&rest_a);
        from_b = take_letter(&rest_b);
    } while (from_a == from_b && from_a >= 0);
    if (from_a < 0x80 && from_b < 0x80) {
        return from_a == from_b;
    }
    char a_room[FW_SPELLING_SIZE], b_room[FW_SPELLING_SIZE];
    return fw_text_equal(fw_spell_loosely(a, a_room), fw_spell_loosely(b, b_room));
}

void fw_append_code_points(fw_buffer *out, fw_text text)
{
    for (size_t at = 0; at < text.size;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data + at,
                                                 (utf8proc_ssize_t)(text.size - at), &point);
        if (size > 1) {
            fw_buffer_printf(out, "\\u%04x", (unsigned)point);
        } else {
            fw_buffer_append_char(out, text.data[at]);
        }
        at += size > 1 ? (size_t)size : 1;
    }
}
