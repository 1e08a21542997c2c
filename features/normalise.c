#include "features/normalise.h"

#include <stdint.h>
#include <stdlib.h>
#include <utf8proc.h>

typedef unsigned char byte16 __attribute__((vector_size(16), aligned(1), may_alias));

enum { NO_BREAK_SPACE = 0xa0, NARROW_NO_BREAK_SPACE = 0x202f };

/* In place. Returns whether all was ASCII. It runs on into the spaces after the text. */
static bool fold_ascii(char *text, size_t size, bool keep_case)
{
    unsigned char case_bit = keep_case ? 0 : 0x20;
    byte16 all_bits = {};
    for (byte16 *at = (byte16 *)text; (char *)at < text + size; at++) {
        all_bits |= *at;
        *at |= (byte16)(*at - 'A' < 26) & case_bit;
    }
    uint64_t halves[2];
    memcpy(halves, &all_bits, sizeof halves);
    return ((halves[0] | halves[1]) & 0x8080808080808080U) == 0;
}

/* The marks that decomposed Latin, Greek, Cyrillic, Korean and Japanese are written with. */
static bool may_compose(utf8proc_int32_t point)
{
    return (point >= 0x300 && point < 0x370) || (point >= 0x1161 && point < 0x1200) ||
           point == 0x3099 || point == 0x309a;
}

/* Returns the end of what it wrote, which is at most half as long again as `text`. */
static char *fold_unicode(fw_text text, bool keep_case, char *out, bool *is_decomposed)
{
    const utf8proc_uint8_t *in = (const utf8proc_uint8_t *)text.data;
    for (size_t at = 0; at < text.size;) {
        utf8proc_int32_t point = 0;
        bool is_plain = in[at] < 0xc2 || (in[at] >= 0xe4 && in[at] <= 0xe9); /* or an ideograph */
        utf8proc_ssize_t size =
            is_plain ? 0 : utf8proc_iterate(in + at, (utf8proc_ssize_t)(text.size - at), &point);
        if (size <= 0) {
            *out++ = (char)(keep_case ? text.data[at] : fw_to_lower(text.data[at]));
            at++;
            continue;
        }
        *is_decomposed |= may_compose(point);
        point = point == NO_BREAK_SPACE || point == NARROW_NO_BREAK_SPACE ? ' ' : point;
        out += utf8proc_encode_char(keep_case ? point : utf8proc_tolower(point),
                                    (utf8proc_uint8_t *)out);
        at += (size_t)size;
    }
    return out;
}

static fw_text fold(fw_text text, bool keep_case, fw_buffer *scratch, bool *is_ascii,
                    bool *is_decomposed)
{
    text = fw_text_trim(text);
    fw_buffer_clear(scratch);
    char *start = fw_buffer_reserve(scratch, 2 * text.size + 2);
    if (!start) {
        return (fw_text){};
    }
    char *end = mempcpy(start + 1, text.data, text.size);
    *start = ' ';
    memset(end, ' ', sizeof(byte16));
    *is_ascii = fold_ascii(start + 1, text.size, keep_case);
    if (!*is_ascii) {
        end = fold_unicode(text, keep_case, start + 1, is_decomposed);
        memset(end, ' ', sizeof(byte16));
    }
    return (fw_text){start, (size_t)(end + 1 - start)};
}

/* Composing is slow and seldom needed, so it waits until folding has met a mark. */
fw_text fw_normalise_text(fw_text text, bool keep_case, fw_buffer *scratch, bool *is_ascii)
{
    bool is_decomposed = false;
    fw_text folded = fold(text, keep_case, scratch, is_ascii, &is_decomposed);
    if (!is_decomposed) {
        return folded;
    }
    utf8proc_uint8_t *composed = nullptr;
    utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size, &composed,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size >= 0) {
        folded = fold((fw_text){(const char *)composed, (size_t)size}, keep_case, scratch, is_ascii,
                      &is_decomposed);
    }
    free(composed);
    return size == UTF8PROC_ERROR_NOMEM ? (fw_text){} : folded;
}
