#include "features/characters.h"

enum { FIRST_WIDE_POINT = 0x3000 };

/* Text that is not UTF-8 gives some point or other, which is all that a hash needs. */
static uint32_t decode(const unsigned char *bytes, size_t *size)
{
    *size = 1U + (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t point = bytes[0] & 0x7fU >> *size;
    for (size_t i = 1; i < *size; i++) {
        point = point << 6 | (bytes[i] & 0x3f);
    }
    return point;
}

fw_respelling fw_respell_characters(fw_text text, fw_buffer *scratch)
{
    size_t most = text.size + 2;
    fw_buffer_clear(scratch);
    uint32_t *origins = fw_buffer_extend(scratch, most * (sizeof *origins + 1));
    if (!origins) {
        return (fw_respelling){};
    }
    const unsigned char *in = (const unsigned char *)text.data;
    unsigned char *out = (unsigned char *)(origins + most);
    size_t count = 0;
    for (size_t at = 0, size; at < text.size; at += size) {
        origins[count] = (uint32_t)at;
        if (in[at] < 0x80) {
            out[count++] = in[at];
            size = 1;
            continue;
        }
        uint32_t point = decode(in + at, &size);
        out[count++] = (unsigned char)(point | 0x80);
        if (point >= FIRST_WIDE_POINT) {
            origins[count] = FW_WITHIN_CHARACTER;
            out[count++] = (unsigned char)(point >> 7);
        }
    }
    origins[count] = (uint32_t)text.size;
    return (fw_respelling){{(const char *)out, count}, origins};
}
