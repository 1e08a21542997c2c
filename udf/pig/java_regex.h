/* Java's regular expressions, run by PCRE2. Subjects must be valid UTF-8. */
#pragma once

#include "core/buffer.h"

/* Holds the last pattern that it was given, and its last match. For one thread at a time. */
typedef struct fw_regex fw_regex;

/* Makes `*place`, which starts as nullptr, hold this pattern. With `whole`, all must match. */
[[nodiscard]] bool fw_regex_use(fw_regex **place, fw_text pattern, bool whole, fw_error *error);
void fw_regex_destroy(void *untyped);

/* Starts over on a subject. */
void fw_regex_start(fw_regex *regex, fw_text subject);

/* Matcher.find: moves to the next match, or gives false. Check with fw_regex_check after it. */
bool fw_regex_find(fw_regex *regex);

/* Fails if a search gave up, as one does that would backtrack without end. */
[[nodiscard]] bool fw_regex_check(const fw_regex *regex, fw_error *error);

size_t fw_regex_group_count(const fw_regex *regex);

/* A part of the subject. `data` is nullptr if there is no such group, or it took no part. */
fw_text fw_regex_group(const fw_regex *regex, size_t number);

/* Appends a replacement, in which $1 and ${name} are groups and \ escapes. False if malformed. */
bool fw_regex_expand(const fw_regex *regex, fw_text replacement, fw_buffer *out);
