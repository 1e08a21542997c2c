#include "loaders/records/base64.h"

#include <stdint.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* A character's value plus one, or 0. */
static const unsigned char values[256] = {
    ['A'] = 1,  ['B'] = 2,  ['C'] = 3,  ['D'] = 4,  ['E'] = 5,  ['F'] = 6,  ['G'] = 7,  ['H'] = 8,
    ['I'] = 9,  ['J'] = 10, ['K'] = 11, ['L'] = 12, ['M'] = 13, ['N'] = 14, ['O'] = 15, ['P'] = 16,
    ['Q'] = 17, ['R'] = 18, ['S'] = 19, ['T'] = 20, ['U'] = 21, ['V'] = 22, ['W'] = 23, ['X'] = 24,
    ['Y'] = 25, ['Z'] = 26, ['a'] = 27, ['b'] = 28, ['c'] = 29, ['d'] = 30, ['e'] = 31, ['f'] = 32,
    ['g'] = 33, ['h'] = 34, ['i'] = 35, ['j'] = 36, ['k'] = 37, ['l'] = 38, ['m'] = 39, ['n'] = 40,
    ['o'] = 41, ['p'] = 42, ['q'] = 43, ['r'] = 44, ['s'] = 45, ['t'] = 46, ['u'] = 47, ['v'] = 48,
    ['w'] = 49, ['x'] = 50, ['y'] = 51, ['z'] = 52, ['0'] = 53, ['1'] = 54, ['2'] = 55, ['3'] = 56,
    ['4'] = 57, ['5'] = 58, ['6'] = 59, ['7'] = 60, ['8'] = 61, ['9'] = 62, ['+'] = 63, ['/'] = 64,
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
