#include "loaders/records/tokens.h"

#include "loaders/lines.h"

#include <errno.h>
#include <stdlib.h>

static fw_text after(fw_text text, size_t from, const char *end)
{
    const char *found = memmem(text.data + from, text.size - from, end, strlen(end));
    return fw_text_after(text, found ? (size_t)(found - text.data) + strlen(end) : text.size);
}

static fw_text after_spaces_and_comments(fw_text rest)
{
    for (;;) {
        if (rest.size && fw_is_space(rest.data[0])) {
            rest = fw_text_after(rest, 1);
        } else if (fw_text_starts_with(rest, "//") || fw_text_starts_with(rest, "#")) {
            while (rest.size && rest.data[0] != '\n' && rest.data[0] != '\r') {
                rest = fw_text_after(rest, 1);
            }
        } else if (fw_text_starts_with(rest, "/*")) {
            rest = after(rest, 2, "*/");
        } else {
            return rest;
        }
    }
}

static bool is_word_byte(char c)
{
    return fw_is_letter(c) || fw_is_digit(c) || c == '_' || c == '.' || c == '-' || c == '+';
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

static void advance(fw_tokens *tokens)
{
    fw_text rest = after_spaces_and_comments(fw_text_between(
        tokens->token.data + tokens->token.size, tokens->source.data + tokens->source.size));
    size_t size = rest.size > 0;
    if (size && is_quote(rest.data[0])) {
        while (size < rest.size && rest.data[size] != rest.data[0]) {
            size += rest.data[size] == '\\' ? 2 : 1;
        }
        size = size < rest.size ? size + 1 : 0; /* a string that never ends ends the file */
    } else if (size && is_word_byte(rest.data[0])) {
        while (size < rest.size && is_word_byte(rest.data[size])) {
            size++;
        }
    }
    tokens->token = (fw_text){rest.data, size};
}

fw_tokens fw_tokens_start(fw_catalogue *catalogue, const char *path, fw_text source)
{
    source = fw_without_byte_order_mark(source);
    fw_tokens tokens = {catalogue, path, source, {source.data, 0}};
    advance(&tokens);
    return tokens;
}

void fw_tokens_fail(fw_tokens *tokens, const char *expected)
{
    if (!tokens->catalogue->failed) {
        fw_text found = tokens->token.size ? tokens->token : FW_TEXT_LITERAL("the end");
        fw_error_set(
            tokens->catalogue->error, FW_BAD_INPUT, "%s:%zu: expected %s, not %.*s", tokens->path,
            1 + fw_count_newlines(fw_text_between(tokens->source.data, tokens->token.data)),
            expected, FW_SHOW(found));
    }
    tokens->catalogue->failed = true;
}

bool fw_tokens_accept(fw_tokens *tokens, const char *token)
{
    bool found = fw_tokens_remain(tokens) && fw_text_is(tokens->token, token);
    if (found) {
        advance(tokens);
    }
    return found;
}

void fw_tokens_expect(fw_tokens *tokens, const char *token)
{
    if (!fw_tokens_accept(tokens, token)) {
        fw_tokens_fail(tokens, token);
    }
}

bool fw_tokens_before(fw_tokens *tokens, const char *closer)
{
    if (fw_tokens_remain(tokens) && !fw_text_is(tokens->token, closer)) {
        return true;
    }
    fw_tokens_expect(tokens, closer);
    return false;
}

const char *fw_tokens_word(fw_tokens *tokens)
{
    if (!fw_tokens_remain(tokens) || !is_word_byte(tokens->token.data[0])) {
        fw_tokens_fail(tokens, "a name");
        return "";
    }
    const char *word = fw_catalogue_unescape(tokens->catalogue, tokens->token).data;
    advance(tokens);
    return word;
}

bool fw_parse_schema_integer(fw_text text, int64_t *value)
{
    char spelling[FW_NUMBER_SIZE] = "";
    if (text.size == 0 || text.size >= sizeof spelling) {
        return false;
    }
    char *end = nullptr;
    errno = 0;
    *value = (int64_t)strtoull(memcpy(spelling, text.data, text.size), &end, 0);
    return errno == 0 && end == spelling + text.size;
}

int32_t fw_tokens_integer(fw_tokens *tokens)
{
    int64_t value = 0;
    if (!fw_parse_schema_integer(tokens->token, &value) || value != (int32_t)value) {
        fw_tokens_fail(tokens, "a whole number");
    }
    advance(tokens);
    return (int32_t)value;
}

void fw_tokens_skip(fw_tokens *tokens)
{
    size_t depth = 0;
    do {
        if (!fw_tokens_remain(tokens)) {
            fw_tokens_fail(tokens, depth ? "a closing bracket" : "more");
            return;
        }
        char c = tokens->token.data[0];
        depth += c == '(' || c == '[' || c == '{';
        depth -= depth && (c == ')' || c == ']' || c == '}');
        advance(tokens);
    } while (depth);
}

fw_text fw_tokens_value(fw_tokens *tokens)
{
    fw_text token = tokens->token;
    fw_tokens_skip(tokens);
    if (tokens->catalogue->failed || (!is_quote(token.data[0]) && !is_word_byte(token.data[0]))) {
        return (fw_text){};
    }
    size_t quote = is_quote(token.data[0]);
    return fw_catalogue_unescape(tokens->catalogue,
                                 (fw_text){token.data + quote, token.size - 2 * quote});
}

fw_wire_type *fw_tokens_type(fw_tokens *tokens, const fw_scalar_name *scalars, const char *scope)
{
    for (; scalars->name; scalars++) {
        if (fw_tokens_accept(tokens, scalars->name)) {
            return fw_catalogue_new_type(tokens->catalogue, (fw_wire_type){.kind = scalars->kind});
        }
    }
    fw_wire_type named = {
        .kind = FW_WIRE_NAMED, .reference = fw_tokens_word(tokens), .scope = scope};
    return fw_catalogue_new_type(tokens->catalogue, named);
}
