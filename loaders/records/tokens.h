/* The words, strings and symbols of a .proto or a .thrift file. Failure is the catalogue's. */
#pragma once

#include "loaders/records/catalogue.h"

typedef struct {
    fw_catalogue *catalogue;
    const char *path;
    fw_text source;
    fw_text token; /* a string has its quotes; empty at the end, and after a failure */
} fw_tokens;

fw_tokens fw_tokens_start(fw_catalogue *catalogue, const char *path, fw_text source);

static inline bool fw_tokens_remain(const fw_tokens *tokens)
{
    return tokens->token.size && !tokens->catalogue->failed;
}

/* Takes the token if it is this one. */
bool fw_tokens_accept(fw_tokens *tokens, const char *token);
void fw_tokens_expect(fw_tokens *tokens, const char *token);

/* Whether another item comes before `closer`, which is taken if it does not. */
bool fw_tokens_before(fw_tokens *tokens, const char *closer);

/* A name, which may have dots, or a number. */
const char *fw_tokens_word(fw_tokens *tokens);
int32_t fw_tokens_integer(fw_tokens *tokens);

/* A word, or a string without its quotes; or something in brackets, for which `data` is nullptr. */
fw_text fw_tokens_value(fw_tokens *tokens);

/* Takes one token, or if it opens brackets all up to their end. */
void fw_tokens_skip(fw_tokens *tokens);

/* Fails at the token, which is not the `expected` thing. */
void fw_tokens_fail(fw_tokens *tokens, const char *expected);

/* In decimal, octal or hexadecimal. Those past INT64_MAX wrap. */
bool fw_parse_schema_integer(fw_text text, int64_t *value);

/* A scalar type's name. A table of these ends with a nullptr one. */
typedef struct {
    const char *name;
    fw_wire_kind kind;
} fw_scalar_name;

/* Takes a type's name: one of `scalars`, or one to be looked up from `scope`. */
fw_wire_type *fw_tokens_type(fw_tokens *tokens, const fw_scalar_name *scalars, const char *scope);
