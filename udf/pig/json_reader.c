#include "udf/pig/json_reader.h"

#include "core/number.h"
#include "udf/pig/java_text.h"

static fw_text fail(fw_json *in)
{
    in->failed = true;
    in->at = in->end;
    return FW_TEXT_LITERAL("");
}

char fw_json_peek(fw_json *in)
{
    while (in->at < in->end && fw_is_space(*in->at)) {
        in->at++;
    }
    return (char)(in->at < in->end ? *in->at : '\0');
}

bool fw_json_enter(fw_json *in, char bracket)
{
    bool found = fw_json_peek(in) == bracket;
    in->at += found;
    return found;
}

static bool next_before(fw_json *in, char closer)
{
    bool is_first = !in->failed && (in->at[-1] == '{' || in->at[-1] == '[');
    if (fw_json_enter(in, closer)) {
        return false;
    }
    if (!is_first && !fw_json_enter(in, ',')) {
        fail(in);
    }
    return !in->failed;
}

static fw_text take_string(fw_json *in)
{
    const char *start = ++in->at;
    for (const char *quote; (quote = memchr(in->at, '"', (size_t)(in->end - in->at)));) {
        size_t backslashes = 0;
        while (*(quote - 1 - backslashes) == '\\') {
            backslashes++;
        }
        in->at = quote + 1;
        if (backslashes % 2 == 0) {
            return (fw_text){start, (size_t)(quote - start)};
        }
    }
    return fail(in);
}

bool fw_json_next_item(fw_json *in) { return next_before(in, ']'); }

bool fw_json_next_member(fw_json *in, fw_text *name)
{
    if (!next_before(in, '}')) {
        return false;
    }
    *name = fw_json_peek(in) == '"' ? take_string(in) : fail(in);
    if (!fw_json_enter(in, ':')) {
        fail(in);
    }
    return !in->failed;
}

/* Only strings and brackets are looked at, so any depth costs no stack. */
static fw_text take_nested(fw_json *in)
{
    const char *start = in->at;
    for (size_t depth = 0; in->at < in->end;) {
        char c = *in->at;
        if (c == '"') {
            take_string(in);
            continue;
        }
        in->at++;
        depth += c == '{' || c == '[';
        if ((c == '}' || c == ']') && --depth == 0) {
            return (fw_text){start, (size_t)(in->at - start)};
        }
    }
    return fail(in);
}

static fw_text take_word(fw_json *in)
{
    const char *start = in->at;
    while (in->at < in->end && (fw_is_digit(*in->at) || fw_is_letter(*in->at) || *in->at == '.' ||
                                *in->at == '-' || *in->at == '+')) {
        in->at++;
    }
    fw_text word = {start, (size_t)(in->at - start)};
    double number = 0;
    bool valid = fw_text_is(word, "null") || fw_text_is(word, "true") ||
                 fw_text_is(word, "false") || fw_parse_double(word, &number);
    return valid ? word : fail(in);
}

fw_text fw_json_take(fw_json *in)
{
    char first = fw_json_peek(in);
    return first == '"'                   ? take_string(in)
           : first == '{' || first == '[' ? take_nested(in)
                                          : take_word(in);
}

/* Appends what the escape at `at` stands for, and returns its size. */
static size_t unescape_one(fw_text text, size_t at, fw_buffer *out)
{
    [[gnu::nonstring]] static const char letters[5] = "bfnrt";
    int32_t character;
    size_t size = fw_read_unicode_escape(fw_text_after(text, at), 0xfffd, &character);
    if (size == 0) {
        const char *letter = memchr(letters, text.data[at + 1], sizeof letters);
        fw_buffer_append(out, letter ? &"\b\f\n\r\t"[letter - letters] : &text.data[at + 1], 1);
        return 2;
    }
    fw_append_character(out, character);
    return size;
}

fw_text fw_json_unescape(fw_text text, fw_buffer *room)
{
    if (!memchr(text.data, '\\', text.size)) {
        return text;
    }
    room->size = 0;
    for (size_t at = 0; at < text.size;) {
        if (text.data[at] == '\\' && at + 1 < text.size) {
            at += unescape_one(text, at, room);
        } else {
            fw_buffer_append_char(room, text.data[at++]);
        }
    }
    return fw_buffer_text(room);
}
