#include "udf/pig/java_text.h"

#include <utf8proc.h>

enum {
    SHARP_S = 0xdf,
    CAPITAL_DOTTED_I = 0x130,
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
    REPLACEMENT = 0xfffd,
    ESCAPE_SIZE = 6,
    FIRST_PAIRED = 0x10000, /* from here on a character takes two units */
};

int32_t fw_take_character(fw_text *rest)
{
    int32_t character = (unsigned char)rest->data[0];
    ptrdiff_t size = 1;
    if (character >= 0x80) {
        size = utf8proc_iterate((const uint8_t *)rest->data, (ptrdiff_t)rest->size, &character);
    }
    if (size < 0) {
        character = REPLACEMENT;
        size = 1;
    }
    *rest = (fw_text){rest->data + size, rest->size - (size_t)size};
    return character;
}

void fw_append_character(fw_buffer *out, int32_t character)
{
    uint8_t bytes[4];
    fw_buffer_append(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
}

/* The UTF-16 unit of the \uXXXX that `text` starts with, or -1. */
static int32_t escaped_unit(fw_text text)
{
    bool opens =
        text.size >= ESCAPE_SIZE && text.data[0] == '\\' && fw_to_lower(text.data[1]) == 'u';
    int32_t unit = opens ? 0 : -1;
    for (size_t i = 2; unit >= 0 && i < ESCAPE_SIZE; i++) {
        char c = fw_to_lower(text.data[i]);
        int32_t digit = fw_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
        unit = digit < 0 ? -1 : unit * 16 + digit;
    }
    return unit;
}

size_t fw_read_unicode_escape(fw_text text, int32_t unpaired, int32_t *character)
{
    int32_t unit = escaped_unit(text);
    if (unit < 0) {
        return 0;
    }
    int32_t low = (unit & ~0x3ff) == 0xd800 ? escaped_unit(fw_text_after(text, ESCAPE_SIZE)) : -1;
    if ((low & ~0x3ff) == 0xdc00) {
        *character = FIRST_PAIRED + ((unit & 0x3ff) << 10) + (low & 0x3ff);
        return 2 * (size_t)ESCAPE_SIZE;
    }
    *character = utf8proc_codepoint_valid(unit) ? unit : unpaired;
    return ESCAPE_SIZE;
}

bool fw_is_ascii(fw_text text)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        bits |= (unsigned char)text.data[i];
    }
    return bits < 0x80;
}

static size_t units_begun_by(char byte)
{
    return (size_t)((byte & 0xc0) != 0x80) + ((unsigned char)byte >= 0xf0);
}

size_t fw_java_length(fw_text text)
{
    size_t units = 0;
    for (size_t i = 0; i < text.size; i++) {
        units += units_begun_by(text.data[i]);
    }
    return units;
}

size_t fw_java_offset(fw_text text, size_t units)
{
    size_t at = 0;
    for (size_t seen = 0; at < text.size && (seen < units || !units_begun_by(text.data[at]));) {
        seen += units_begun_by(text.data[at++]);
    }
    return at;
}

uint32_t fw_java_hash(fw_text text)
{
    uint32_t hash = 0;
    while (text.size) {
        uint32_t unit = (uint32_t)fw_take_character(&text);
        if (unit >= FIRST_PAIRED) {
            hash = 31 * hash + 0xd800 + ((unit - FIRST_PAIRED) >> 10);
            unit = 0xdc00 + (unit & 0x3ff);
        }
        hash = 31 * hash + unit;
    }
    return hash;
}

/* Appends ASCII text with the case of the letters from `a` on flipped. */
static void append_flipped(fw_buffer *out, fw_text text, char a)
{
    char *flipped = fw_buffer_extend(out, text.size);
    for (size_t i = 0; flipped && i < text.size; i++) {
        flipped[i] = (char)(text.data[i] ^ ((unsigned char)(text.data[i] - a) < 26) << 5);
    }
}

void fw_java_append_upper(fw_buffer *out, fw_text text)
{
    if (fw_is_ascii(text)) {
        append_flipped(out, text, 'a');
        return;
    }
    while (text.size) {
        int32_t character = fw_take_character(&text);
        if (character == SHARP_S) {
            fw_buffer_append_string(out, "SS");
        } else {
            fw_append_character(out, utf8proc_toupper(character));
        }
    }
}

static bool is_cased(int32_t character)
{
    return utf8proc_islower(character) || utf8proc_isupper(character);
}

static bool starts_cased(fw_text text) { return text.size && is_cased(fw_take_character(&text)); }

void fw_java_append_lower(fw_buffer *out, fw_text text)
{
    if (fw_is_ascii(text)) {
        append_flipped(out, text, 'A');
        return;
    }
    for (int32_t previous = 0; text.size;) {
        int32_t character = fw_take_character(&text);
        if (character == CAPITAL_DOTTED_I) {
            fw_buffer_append_string(out, "i\u0307");
        } else if (character == CAPITAL_SIGMA && is_cased(previous) && !starts_cased(text)) {
            fw_append_character(out, FINAL_SIGMA);
        } else {
            fw_append_character(out, utf8proc_tolower(character));
        }
        previous = character;
    }
}
