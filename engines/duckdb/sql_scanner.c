#include "engines/duckdb/sql_scanner.h"

static bool is_word_byte(char c)
{
    return fw_is_letter(c) || fw_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool starts(const char *at, const char *end, const char *prefix)
{
    return fw_text_starts_with((fw_text){at, (size_t)(end - at)}, prefix);
}

/* Block comments nest. */
static const char *skip_block_comment(const char *at, const char *end)
{
    size_t depth = 0;
    do {
        int change = starts(at, end, "/*") - starts(at, end, "*/");
        depth += (size_t)change;
        at += change ? 2 : 1;
    } while (depth && at < end);
    return depth ? nullptr : at;
}

/* Stops at a comment that is never closed, which is then DuckDB's to report. */
static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end) {
        const char *after = fw_is_space(*at) ? at + 1 : nullptr;
        if (starts(at, end, "--")) {
            for (after = at; after < end && *after != '\n' && *after != '\r';) {
                after++;
            }
        } else if (starts(at, end, "/*")) {
            after = skip_block_comment(at, end);
        }
        if (!after) {
            break;
        }
        at = after;
    }
    return at;
}

static const char *skip_quoted(const char *at, const char *end, bool has_escapes)
{
    char quote = *at++;
    while (at < end && (*at != quote || (at + 1 < end && at[1] == quote))) {
        at += at + 1 < end && (*at == quote || (has_escapes && *at == '\\')) ? 2 : 1;
    }
    return at < end ? at + 1 : end;
}

/* $tag$ ... $tag$; anything else that starts with a dollar sign is a parameter. */
static const char *skip_dollar(const char *start, const char *end)
{
    const char *at = start + 1;
    while (at < end && is_word_byte(*at)) {
        at++;
    }
    if (at == end || *at != '$' || fw_is_digit(start[1])) {
        return at;
    }
    size_t tag = (size_t)(++at - start);
    const char *closing = memmem(at, (size_t)(end - at), start, tag);
    return closing ? closing + tag : end;
}

static const char *skip_token(const char *at, const char *end)
{
    if (starts(at, end, "e'") || starts(at, end, "E'")) {
        return skip_quoted(at + 1, end, true);
    }
    if (*at == '\'' || *at == '"') {
        return skip_quoted(at, end, false);
    }
    if (*at == '$') {
        return skip_dollar(at, end);
    }
    if (!is_word_byte(*at)) {
        return starts(at, end, "/*") ? end : at + 1;
    }
    while (at < end && (is_word_byte(*at) || *at == '$')) {
        at++;
    }
    return at;
}

fw_text fw_sql_next_token(fw_text *rest)
{
    const char *end = rest->data + rest->size;
    const char *start = skip_blanks(rest->data, end);
    const char *after = start < end ? skip_token(start, end) : end;
    *rest = (fw_text){after, (size_t)(end - after)};
    return (fw_text){start, (size_t)(after - start)};
}

bool fw_sql_next_statement(fw_text *rest, fw_text *statement)
{
    do {
        *statement = fw_sql_next_token(rest);
    } while (fw_text_is(*statement, ";"));
    for (fw_text token; (token = fw_sql_next_token(rest)).size && !fw_text_is(token, ";");) {
        statement->size = (size_t)(token.data + token.size - statement->data);
    }
    return statement->size > 0;
}
