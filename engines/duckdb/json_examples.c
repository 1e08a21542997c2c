/* This only tells tokens apart. DuckDB is the judge of what is valid. */
#include "engines/duckdb/json_examples.h"

#include "core/memory.h"
#include "core/number.h"
#include "loaders/bytes.h"
#include "loaders/lines.h"
#include "loaders/loader.h"

enum { BLOCK_SIZE = 256 << 10, MOST_KEPT = 64 << 20 };

/* All that a column's type depends on. Within a list or an object, each is KINDS bits higher. */
typedef enum {
    STRING,
    BOOLEAN,
    NOTHING,
    POSITIVE,
    NEGATIVE,
    UNSIGNED, /* past 2^63 */
    ENORMOUS, /* past 64 bits */
    FRACTION,
    LIST,
    OBJECT,
    KINDS
} kind;

typedef struct {
    fw_json_examples *examples;
    fw_buffer member; /* an entry of `seen` */
    bool is_new;      /* the row has something that none before it had */
    bool is_too_deep;
    fw_error *error;
    bool failed;
} scanner;

/* What follows the string that opens at `at`, or nullptr if the text ends first. */
static const char *pass_string(const char *at, const char *end)
{
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1)))) {
        const char *slashes = at;
        while (slashes[-1] == '\\') {
            slashes--;
        }
        if ((at - slashes) % 2 == 0) {
            return at + 1;
        }
    }
    return nullptr;
}

static bool is_in_word(char c)
{
    return fw_is_digit(c) || fw_is_letter(c) || c == '.' || c == '-' || c == '+';
}

static kind kind_of_word(fw_text word)
{
    enum { SURELY_FITS = 18 };
    const fw_text most = FW_TEXT_LITERAL("18446744073709551615");
    bool is_negative = word.data[0] == '-';
    for (size_t i = is_negative; i < word.size; i++) {
        if (!fw_is_digit(word.data[i])) {
            return word.data[0] == 't' || word.data[0] == 'f' ? BOOLEAN
                   : fw_text_is(word, "null")                 ? NOTHING
                                                              : FRACTION;
        }
    }
    if (word.size <= SURELY_FITS || fw_parse_integer(word, &(int64_t){0})) {
        return is_negative ? NEGATIVE : POSITIVE;
    }
    bool fits =
        word.size < most.size || (word.size == most.size && fw_text_compare(word, most) <= 0);
    return fits && !is_negative ? UNSIGNED : ENORMOUS;
}

static void end_member(scanner *self, fw_text key, uint32_t kinds)
{
    fw_dictionary *seen = &self->examples->seen;
    size_t known = seen->count;
    fw_buffer_clear(&self->member);
    fw_buffer_append_text(&self->member, key);
    FW_PUSH(uint32_t, &self->member, kinds);
    self->failed |= !fw_buffer_check(&self->member, self->error) ||
                    !fw_dictionary_add(seen, fw_buffer_text(&self->member), nullptr, self->error);
    self->is_new |= seen->count > known;
}

/* What follows the row that opens at `at`, or nullptr if the text ends first. */
static const char *pass_row(scanner *self, const char *at, const char *end)
{
    fw_text key = {};
    uint32_t kinds = 0;
    for (size_t depth = 0; at && at < end;) {
        const char *token = at++;
        kind found = KINDS;
        if (*token == '"') {
            at = pass_string(token, end);
            found = key.data ? STRING : KINDS;
            key = key.data || !at ? key : fw_text_between(token, at);
        } else if (*token == '{' || *token == '[') {
            found = *token == '{' ? OBJECT : LIST;
        } else if (is_in_word(*token)) {
            while (at < end && is_in_word(*at)) {
                at++;
            }
            found = kind_of_word(fw_text_between(token, at));
        } else if (*token == '}' || *token == ']' || *token == ',') {
            if (depth == 1 && key.data) {
                end_member(self, key, kinds);
                key = (fw_text){};
                kinds = 0;
            }
            if (*token != ',' && --depth == 0) {
                return at;
            }
        }
        kinds |= found < KINDS && depth && depth <= 2 ? 1U << (found + (depth - 1) * KINDS) : 0;
        depth += found == LIST || found == OBJECT;
        self->is_too_deep |= depth > FW_DEEPEST_JSON;
    }
    return nullptr;
}

/* Gives what is left: the start of a row that goes on in the next block. */
static fw_text pass_rows(scanner *self, fw_text rest, size_t *open_lists)
{
    fw_json_examples *examples = self->examples;
    const char *end = rest.data + rest.size;
    for (const char *at = rest.data; at < end;) {
        if (*at != '{') {
            *open_lists += (size_t)(*at == '[') - (*at == ']' && *open_lists);
            self->is_too_deep |= *open_lists > FW_DEEPEST_JSON;
            examples->is_doubtful |=
                *open_lists > 1 || !(fw_is_space(*at) || strchr("[]," FW_BYTE_ORDER_MARK, *at));
            at++;
            continue;
        }
        const char *newline = examples->by_line ? memchr(at, '\n', (size_t)(end - at)) : nullptr;
        const char *after = pass_row(self, at, newline ? newline : end);
        after = after ? after : newline;
        if (!after) {
            return fw_text_between(at, end);
        }
        if (self->is_new && !examples->is_doubtful) {
            fw_buffer_append_text(&examples->rows, fw_text_between(at, after));
            fw_buffer_append_char(&examples->rows, '\n');
            examples->is_doubtful = examples->rows.size > MOST_KEPT;
        }
        self->is_new = false;
        at = after;
    }
    return (fw_text){end, 0};
}

bool fw_json_examples_add(fw_json_examples *examples, const char *path, const char *name,
                          fw_error *error)
{
    scanner self = {.examples = examples, .error = error};
    fw_buffer block = {};
    size_t open_lists = 0;
    fw_bytes *bytes = fw_bytes_open(path, nullptr, error);
    bool ok = bytes != nullptr;
    for (bool ended = false; ok && !ended && block.size <= FW_LONGEST_RECORD;) {
        ok = fw_bytes_read(bytes, FW_MAX(block.size, BLOCK_SIZE), &block, &ended, error);
        fw_text left = pass_rows(&self, fw_buffer_text(&block), &open_lists);
        ok = ok && !self.failed &&
             (!self.is_too_deep ||
              fw_fail(error, FW_BAD_INPUT,
                      "%s: the JSON is nested deeper than the limit of %d; check its brackets",
                      name, FW_DEEPEST_JSON));
        if (ok) {
            memmove(block.data, left.data, left.size);
            block.size = left.size;
        }
    }
    examples->is_doubtful |= block.size > 0;
    fw_bytes_close(bytes);
    fw_buffer_free(&block);
    fw_buffer_free(&self.member);
    return ok && fw_buffer_check(&examples->rows, error);
}

void fw_json_examples_free(fw_json_examples *examples)
{
    fw_buffer_free(&examples->rows);
    fw_dictionary_free(&examples->seen);
}
