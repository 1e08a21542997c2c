/* Tokens, read one at a time as the parser asks: a file command takes the rest of its line raw, so
 * a script cannot be cut into tokens beforehand. Keywords are words, whose case is ignored. */
#pragma once

#include "pig/compiler.h"

typedef enum {
    FW_TOKEN_END,
    FW_TOKEN_WORD,     /* a, a::b */
    FW_TOKEN_POSITION, /* $0 */
    FW_TOKEN_NUMBER,   /* 1, 1L, .5e3f */
    FW_TOKEN_STRING,   /* 'text' */
    FW_TOKEN_COMMAND,  /* `text` */
    FW_TOKEN_SYMBOL,
    FW_TOKEN_UNCLOSED, /* a string, command or comment that runs to the end */
} fw_token_kind;

typedef struct {
    fw_token_kind kind;
    fw_text text;
} fw_token;

/* The first token of `text`, after spaces and comments. */
fw_token fw_first_token(fw_text text);

/* The token after `token`, which lies within `text`. */
fw_token fw_next_token(fw_text text, fw_token token);

/* Whether it is this keyword or symbol; `spellings` may be several, with spaces between. */
bool fw_token_is(fw_token token, const char *spellings);

static inline bool fw_word_is(const char *word, const char *spellings)
{
    return fw_token_is((fw_token){FW_TOKEN_WORD, fw_text_of(word)}, spellings);
}

typedef struct {
    fw_script *script;
    const fw_passage *passage;
    fw_token token; /* the next to be taken */
} fw_reader;

fw_reader fw_reader_at_start(fw_script *script, const fw_passage *passage);
fw_token fw_take(fw_reader *reader);
fw_token fw_peek(const fw_reader *reader, size_t ahead);

static inline bool fw_at(const fw_reader *reader, const char *spellings)
{
    return fw_token_is(reader->token, spellings);
}

bool fw_accept(fw_reader *reader, const char *spellings);
void fw_expect(fw_reader *reader, const char *spelling);
[[noreturn]] void fw_reject_token(const fw_reader *reader, const char *expected);

/* Where the next token is. It also becomes the place that rejections point at. */
fw_place fw_mark(const fw_reader *reader);

/* The scope of the alias that the next token would name. */
size_t fw_token_scope(const fw_reader *reader);

const char *fw_take_word(fw_reader *reader, const char *expected);

/* These give the content, with escapes decoded. */
const char *fw_take_string(fw_reader *reader, const char *expected);
fw_text fw_take_text(fw_reader *reader);

/* Takes the next token, and gives what follows it up to a semicolon or the end of the line. */
fw_text fw_take_line(fw_reader *reader);

/* Splits such a line at spaces. Quotes group, and are removed. */
fw_words fw_split_line(fw_script *script, fw_text line);

static inline fw_words fw_take_words(fw_reader *reader)
{
    return fw_split_line(reader->script, fw_take_line(reader));
}
