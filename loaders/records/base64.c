#include "loaders/records/base64.h"

#include <stdint.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#define FROM(first, value) [first] = (value) + 1
#define FROM_2(first, value) FROM(first, value), FROM((first) + 1, (value) + 1)
#define FROM_8(first, value)                                                                       \
    FROM_2(first, value), FROM_2((first) + 2, (value) + 2), FROM_2((first) + 4, (value) + 4),      \
        FROM_2((first) + 6, (value) + 6)
#define FROM_26(first, value)                                                                      \
    FROM_8(first, value), FROM_8((first) + 8, (value) + 8), FROM_8((first) + 16, (value) + 16),    \
        FROM_2((first) + 24, (value) + 24)

/* A character's value plus one, or 0. */
static const unsigned char values[256] = {
    FROM_26('A', 0), FROM_26('a', 26), FROM_8('0', 52),
    FROM_2('8', 60), FROM('+', 62),    FROM('/', 63),
};

/* The 24 bits of four characters. Higher bits are set if one is not of the alphabet. */
static inline uint32_t group_of(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    return (values[at[0]] - 1U) << 18 | (values[at[1]] - 1U) << 12 | (values[at[2]] - 1U) << 6 |
           (values[at[3]] - 1U);
}

static inline void put_group(char *out, uint32_t group)
{
    memcpy(out, &(uint32_t){__builtin_bswap32(group << 8)}, sizeof group);
}

bool fw_base64_decode(fw_text text, fw_buffer *out)
{
    for (int i = 0; i < 2 && fw_text_ends_with(text, "="); i++) {
        text.size--;
    }
    char *bytes = fw_buffer_extend(out, text.size * 3 / 4);
    if (!bytes) {
        return true; /* the buffer remembers */
    }
    uint32_t all = 0;
    size_t at = 0;
    for (; at + 4 <= text.size; at += 4, bytes += 3) {
        uint32_t group = group_of(text.data + at);
        put_group(bytes, group);
        all |= group;
    }
    char last[] = "AAAA";
    uint32_t group = group_of(memcpy(last, text.data + at, text.size - at));
    put_group(bytes, group);
    return (all | group) >> 24 == 0 && text.size % 4 != 1;
}

void fw_base64_encode(fw_text bytes, fw_buffer *out)
{
    char *text = fw_buffer_extend(out, (bytes.size + 2) / 3 * 4);
    for (size_t at = 0; text && at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (at + i < bytes.size ? (unsigned char)bytes.data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            *text++ = (char)(at + i <= bytes.size ? alphabet[group >> (18 - 6 * i) & 63] : '=');
        }
    }
}
