/* Walks through JSON text in place. Most of a line is usually skipped, so nothing is built.
 *
 * Failure is sticky: after malformed text `failed` is set, and everything seems to be at its end.
 */
#pragma once

#include "core/buffer.h"

typedef struct {
    const char *at;
    const char *end;
    bool failed;
} fw_json;

/* The first character of what comes next, or 0. */
char fw_json_peek(fw_json *in);

/* Enters an object or an array, if one with this bracket is next. */
bool fw_json_enter(fw_json *in, char bracket);

/* Moves to the next item of the array that was entered, or leaves it and gives false. */
bool fw_json_next_item(fw_json *in);

/* The same for an object. `name` is as it was written, escapes and all. */
bool fw_json_next_member(fw_json *in, fw_text *name);

/* Moves past a value of any kind, and gives its text: a string's without the quotes. */
fw_text fw_json_take(fw_json *in);

/* The characters that a string's text stands for. Uses `room` if it has escapes. */
fw_text fw_json_unescape(fw_text text, fw_buffer *room);
