#include "pig/lexer.h"

#include "core/memory.h"
#include "udf/pig/java_text.h"

#include <utf8proc.h>

static char at(fw_text text, size_t index) { return index < text.size ? text.data[index] : '\0'; }
static bool starts_word(char c) { return fw_is_letter(c) || c == '_'; }

static size_t skip_digits(fw_text text, size_t index)
{
    while (fw_is_digit(at(text, index))) {
        index++;
    }
    return index;
}

static size_t word_size(fw_text text)
{
    size_t size = 0;
    for (;;) {
        if (starts_word(at(text, size)) || fw_is_digit(at(text, size))) {
            size++;
        } else if (at(text, size) == ':' && at(text, size + 1) == ':' &&
                   starts_word(at(text, size + 2))) {
            size += 2;
        } else {
            return size;
        }
    }
}

static size_t number_size(fw_text text)
{
    size_t size = skip_digits(text, 0);
    if (at(text, size) == '.' && fw_is_digit(at(text, size + 1))) {
        size = skip_digits(text, size + 1);
    }
    size_t exponent = size + 1 + (at(text, size + 1) == '-' || at(text, size + 1) == '+');
    if (fw_to_lower(at(text, size)) == 'e' && fw_is_digit(at(text, exponent))) {
        size = skip_digits(text, exponent);
    }
    char first = fw_to_lower(at(text, size));
    char second = fw_to_lower(at(text, size + 1));
    if (first == 'b' && (second == 'i' || second == 'd')) {
        return size + 2;
    }
    return size + (first == 'l' || first == 'f');
}

static fw_token quoted(fw_text text, fw_token_kind kind)
{
    size_t size = 1;
    while (size < text.size && text.data[size] != text.data[0]) {
        size += kind == FW_TOKEN_STRING && text.data[size] == '\\' ? 2 : 1;
    }
    return size < text.size ? (fw_token){kind, {text.data, size + 1}}
                            : (fw_token){FW_TOKEN_UNCLOSED, text};
}

/* Stops at a comment that is never closed. */
static fw_text skip_blanks(fw_text text)
{
    for (;;) {
        const char *end = nullptr;
        if (fw_is_space(at(text, 0))) {
            end = text.data + 1;
        } else if (fw_text_starts_with(text, "--")) {
            end = memchr(text.data, '\n', text.size);
            end = end ? end : text.data + text.size;
        } else if (fw_text_starts_with(text, "/*")) {
            end = memmem(text.data + 2, text.size - 2, "*/", 2);
            end = end ? end + 2 : nullptr;
        }
        if (!end) {
            return text;
        }
        text = fw_text_after(text, end - text.data);
    }
}

static size_t symbol_size(fw_text text)
{
    fw_token pair = {FW_TOKEN_SYMBOL, {text.data, FW_MIN(text.size, 2)}};
    size_t size = fw_token_is(pair, "== != <= >= .. =>") ? 2 : 1;
    while ((at(text, size) & 0xc0) == 0x80) {
        size++;
    }
    return size;
}

fw_token fw_first_token(fw_text text)
{
    text = skip_blanks(text);
    char first = at(text, 0);
    if (text.size == 0 || fw_text_starts_with(text, "/*")) {
        return (fw_token){text.size ? FW_TOKEN_UNCLOSED : FW_TOKEN_END, text};
    }
    if (first == '\'' || first == '`') {
        return quoted(text, first == '`' ? FW_TOKEN_COMMAND : FW_TOKEN_STRING);
    }
    if (starts_word(first)) {
        return (fw_token){FW_TOKEN_WORD, {text.data, word_size(text)}};
    }
    if (fw_is_digit(first) || (first == '.' && fw_is_digit(at(text, 1)))) {
        return (fw_token){FW_TOKEN_NUMBER, {text.data, number_size(text)}};
    }
    if (first == '$' && fw_is_digit(at(text, 1))) {
        return (fw_token){FW_TOKEN_POSITION, {text.data, skip_digits(text, 1)}};
    }
    return (fw_token){FW_TOKEN_SYMBOL, {text.data, symbol_size(text)}};
}

fw_token fw_next_token(fw_text text, fw_token token)
{
    return fw_first_token(fw_text_after(text, token.text.data + token.text.size - text.data));
}

bool fw_token_is(fw_token token, const char *spellings)
{
    fw_text rest = fw_text_of(spellings);
    for (fw_text spelling; fw_text_next_item(&rest, ' ', &spelling);) {
        if (fw_text_equal_folded(token.text, spelling)) {
            return true;
        }
    }
    return false;
}

fw_reader fw_reader_at_start(fw_script *script, const fw_passage *passage)
{
    return (fw_reader){script, passage, fw_first_token(passage->text)};
}

fw_token fw_take(fw_reader *reader)
{
    fw_token token = reader->token;
    reader->token = fw_next_token(reader->passage->text, token);
    return token;
}

fw_token fw_peek(const fw_reader *reader, size_t ahead)
{
    fw_reader copy = *reader;
    while (ahead-- > 0) {
        fw_take(&copy);
    }
    return copy.token;
}

bool fw_accept(fw_reader *reader, const char *spellings)
{
    bool found = fw_at(reader, spellings);
    if (found) {
        fw_take(reader);
    }
    return found;
}

void fw_expect(fw_reader *reader, const char *spelling)
{
    if (!fw_accept(reader, spelling)) {
        fw_reject_token(reader, fw_is_letter(*spelling)
                                    ? spelling
                                    : fw_format_text(reader->script, "'%s'", spelling));
    }
}

void fw_reject_token(const fw_reader *reader, const char *expected)
{
    fw_script *script = reader->script;
    fw_token token = reader->token;
    fw_mark(reader);
    if (token.kind == FW_TOKEN_UNCLOSED) {
        fw_reject(script, "this %s is never closed",
                  token.text.data[0] == '/' ? "comment" : "quote");
    }
    if (token.kind == FW_TOKEN_END) {
        while (script->place.offset &&
               fw_is_space(reader->passage->text.data[script->place.offset - 1])) {
            script->place.offset--;
        }
        fw_reject(script, "expected %s, but the script ends", expected);
    }
    const char *hint = fw_at(reader, "\" “ ‘")   ? "; text goes in plain single quotes"
                       : fw_at(reader, "\u00a0") ? "; that is a no-break space, so retype it"
                       : fw_at(reader, "=")      ? "; values are compared with =="
                                                 : "";
    fw_reject(script, "expected %s, but found %.*s%s", expected, FW_SHOW(token.text), hint);
}

static size_t offset_of(const fw_reader *reader)
{
    return reader->token.text.data - reader->passage->text.data;
}

fw_place fw_mark(const fw_reader *reader)
{
    return reader->script->place = (fw_place){reader->passage, offset_of(reader)};
}

size_t fw_token_scope(const fw_reader *reader)
{
    size_t offset = offset_of(reader);
    for (size_t i = 0; i < reader->passage->splices.count; i++) {
        fw_splice splice = reader->passage->splices.items[i];
        if (splice.start <= offset && offset + reader->token.text.size <= splice.end) {
            return splice.scope;
        }
    }
    return reader->passage->scope;
}

const char *fw_take_word(fw_reader *reader, const char *expected)
{
    if (reader->token.kind != FW_TOKEN_WORD) {
        fw_reject_token(reader, expected);
    }
    return fw_keep(reader->script, fw_take(reader).text);
}

/* Appends what the escape at the start of `text` stands for, and returns its size. */
static size_t append_escape(fw_script *script, fw_text text)
{
    static const char letters[] = "ntbrf\\'";
    int32_t point;
    size_t size = fw_read_unicode_escape(text, '?', &point);
    if (size == 0) {
        const char *letter = memchr(letters, fw_to_lower(at(text, 1)), sizeof letters - 1);
        if (!letter) {
            fw_reject(script, "\\%c is not an escape; a backslash itself is written \\\\",
                      at(text, 1));
        }
        fw_buffer_append_char(&script->scratch, "\n\t\b\r\f\\'"[letter - letters]);
        return 2;
    }
    fw_append_character(&script->scratch, point);
    return size;
}

static fw_text unescape(fw_script *script, fw_text text)
{
    size_t start = script->scratch.size;
    while (text.size) {
        utf8proc_int32_t point;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data,
                                                 (utf8proc_ssize_t)text.size, &point);
        if (size < 0) {
            fw_reject(script, "this text is not UTF-8; save the script in that encoding");
        }
        if (point == '\\') {
            size = (utf8proc_ssize_t)append_escape(script, text);
        } else {
            fw_buffer_append(&script->scratch, text.data, (size_t)size);
        }
        text = fw_text_after(text, (size_t)size);
    }
    return fw_keep_scratch(script, start);
}

fw_text fw_take_text(fw_reader *reader)
{
    fw_mark(reader);
    fw_token token = fw_take(reader);
    fw_text content = {token.text.data + 1, token.text.size - 2};
    return token.kind == FW_TOKEN_STRING
               ? unescape(reader->script, content)
               : (fw_text){fw_keep(reader->script, content), content.size};
}

const char *fw_take_string(fw_reader *reader, const char *expected)
{
    if (reader->token.kind != FW_TOKEN_STRING) {
        fw_reject_token(reader, expected);
    }
    return fw_take_text(reader).data;
}

fw_text fw_take_line(fw_reader *reader)
{
    fw_text rest =
        fw_text_after(reader->passage->text, offset_of(reader) + reader->token.text.size);
    size_t size = 0;
    for (char quote = 0; size < rest.size && rest.data[size] != '\n'; size++) {
        char c = rest.data[size];
        bool comment = fw_is_space(c) && fw_text_starts_with(fw_text_after(rest, size + 1), "-- ");
        if (!quote && (c == ';' || comment)) {
            break;
        }
        if (c == quote || (!quote && (c == '\'' || c == '"'))) {
            quote = quote ? 0 : c;
        }
    }
    reader->token = fw_first_token(fw_text_after(rest, size));
    return fw_text_trim((fw_text){rest.data, size});
}

fw_words fw_split_line(fw_script *script, fw_text line)
{
    fw_words words = {};
    while ((line = fw_text_trim(line)).size) {
        size_t start = script->scratch.size;
        for (char quote = 0; line.size && (quote || !fw_is_space(*line.data));
             line = fw_text_after(line, 1)) {
            char c = *line.data;
            if (c == quote || (!quote && (c == '\'' || c == '"'))) {
                quote = quote ? 0 : c;
            } else {
                fw_buffer_append_char(&script->scratch, c);
            }
        }
        FW_ADD(script, words, fw_keep_scratch(script, start).data);
    }
    return words;
}
