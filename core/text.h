/* A borrowed run of bytes. It need not end in NUL, nor be valid UTF-8. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} fw_text;

#define FW_TEXT_LITERAL(literal) ((fw_text){literal, sizeof(literal) - 1})

/* The arguments of "%.*s", cut short enough for a message. */
#define FW_SHOW(text) (int)((text).size < 80 ? (text).size : 80), (text).data

static inline fw_text fw_text_of(const char *string) { return (fw_text){string, strlen(string)}; }

static inline fw_text fw_text_after(fw_text text, size_t count)
{
    return (fw_text){text.data + count, text.size - count};
}

static inline bool fw_text_equal(fw_text a, fw_text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool fw_text_is(fw_text text, const char *string)
{
    return fw_text_equal(text, fw_text_of(string));
}

static inline bool fw_text_starts_with(fw_text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && fw_text_is((fw_text){text.data, size}, prefix);
}

static inline bool fw_text_ends_with(fw_text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && fw_text_is((fw_text){text.data + text.size - size, size}, suffix);
}

/* Unlike <ctype.h>, these ignore the host's locale. */
static inline bool fw_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool fw_is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool fw_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char fw_to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c); }

/* Byte order: negative, zero or positive. */
int fw_text_compare(fw_text a, fw_text b);

/* Equality, ignoring the case of ASCII letters. */
bool fw_text_equal_folded(fw_text a, fw_text b);

fw_text fw_text_trim(fw_text text);

/* Moves what precedes the first `separator` of `rest` to `item`. False once `rest` is used up. */
bool fw_text_next_item(fw_text *rest, char separator, fw_text *item);

/* Takes the next run of bytes that are not white space. It is empty once `rest` has none. */
fw_text fw_text_next_word(fw_text *rest);

/* How many digits the text starts with. */
static inline size_t fw_count_digits(fw_text text)
{
    size_t count = 0;
    while (count < text.size && fw_is_digit(text.data[count])) {
        count++;
    }
    return count;
}
