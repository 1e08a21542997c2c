#include "core/utf8.h"

#include <stdint.h>
#include <utf8proc.h>

/* Validation is a finite automaton with no branch. A state is a bit offset, and a byte's word in
 * the table holds, at each state's offset, the state that the byte leads to. */
enum {
    REJECT = 0,
    ACCEPT = 6,
    NEED_1 = 12,
    NEED_2 = 18,
    NEED_3 = 24,
    AFTER_E0 = 30, /* the second bytes that would be too long, a surrogate or past U+10FFFF */
    AFTER_ED = 36,
    AFTER_F0 = 42,
    AFTER_F4 = 48,
};

#define STEP(from, to) ((uint64_t)(to) << (from))
#define CONTINUES (STEP(NEED_1, ACCEPT) | STEP(NEED_2, NEED_1) | STEP(NEED_3, NEED_2))

static const uint64_t steps[256] = {
    [0x00 ... 0x7f] = STEP(ACCEPT, ACCEPT),
    [0x80 ... 0x8f] = CONTINUES | STEP(AFTER_ED, NEED_1) | STEP(AFTER_F4, NEED_2),
    [0x90 ... 0x9f] = CONTINUES | STEP(AFTER_ED, NEED_1) | STEP(AFTER_F0, NEED_2),
    [0xa0 ... 0xbf] = CONTINUES | STEP(AFTER_E0, NEED_1) | STEP(AFTER_F0, NEED_2),
    [0xc2 ... 0xdf] = STEP(ACCEPT, NEED_1),
    [0xe0] = STEP(ACCEPT, AFTER_E0),
    [0xe1 ... 0xec] = STEP(ACCEPT, NEED_2),
    [0xed] = STEP(ACCEPT, AFTER_ED),
    [0xee ... 0xef] = STEP(ACCEPT, NEED_2),
    [0xf0] = STEP(ACCEPT, AFTER_F0),
    [0xf1 ... 0xf3] = STEP(ACCEPT, NEED_3),
    [0xf4] = STEP(ACCEPT, AFTER_F4),
};

static inline uint64_t advance(uint64_t state, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        state = steps[(unsigned char)bytes[i]] >> (state & 63);
    }
    return state & 63;
}

static inline bool is_ascii(fw_text text)
{
    uint64_t all = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        all |= word;
    }
    for (; at < text.size; at++) {
        all |= (unsigned char)text.data[at];
    }
    return !(all & 0x8080808080808080U);
}

bool fw_utf8_is_valid(fw_text text)
{
    enum { STRIDE = 32 };
    uint64_t state = ACCEPT;
    size_t at = 0;
    for (; at + STRIDE <= text.size; at += STRIDE) {
        if (!is_ascii((fw_text){text.data + at, STRIDE}) || state != ACCEPT) {
            state = advance(state, text.data + at, STRIDE);
        }
    }
    fw_text tail = {text.data + at, text.size - at};
    return (state == ACCEPT && is_ascii(tail)) || advance(state, tail.data, tail.size) == ACCEPT;
}

bool fw_utf8_append_repaired(fw_buffer *out, fw_text text)
{
    if (fw_utf8_is_valid(text)) {
        fw_buffer_append_text(out, text);
        return true;
    }
    for (size_t at = 0; at < text.size;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data + at,
                                                 (utf8proc_ssize_t)(text.size - at), &character);
        fw_buffer_append_text(out, size > 0 ? (fw_text){text.data + at, (size_t)size}
                                            : FW_TEXT_LITERAL("\xef\xbf\xbd"));
        at += size > 0 ? (size_t)size : 1;
    }
    return false;
}
