/* Emoticons, which give tweets their labels and must then leave the text. One is eyes (: ; =), an
 * optional tear (') and nose (-) or a space, and a mouth, which may repeat. "(:" and "):" count
 * where they stand alone. */
#include "udf/function.h"

typedef struct {
    const char *mouths;
    char reversed_mouth;
} mood;

static const mood positive = {")D]", '('};
static const mood negative = {"([", ')'};

static bool is_word_at(fw_text text, size_t at)
{
    return at < text.size && (fw_is_letter(text.data[at]) || fw_is_digit(text.data[at]));
}

static bool is_at(fw_text text, size_t at, char c) { return at < text.size && text.data[at] == c; }

/* Where the emoticon whose eyes are at `eyes` ends, or 0. "Re:Dear" and "f=(x)" have none, and
 * only a round mouth after a colon may stand a space away. */
static size_t forward_end(fw_text text, size_t eyes, const mood *wanted)
{
    size_t at = eyes + 1;
    bool spaced = text.data[eyes] == ':' && is_at(text, at, ' ');
    at += spaced;
    at += !spaced && is_at(text, at, '\'');
    at += !spaced && is_at(text, at, '-');
    if (at == text.size || !text.data[at] || !strchr(wanted->mouths, text.data[at]) ||
        (spaced && text.data[at] != wanted->mouths[0])) {
        return 0;
    }
    char mouth = text.data[at];
    while (is_at(text, at, mouth)) {
        at++;
    }
    bool may_touch_word = mouth == ')' || (mouth == '(' && text.data[eyes] == ':' && !spaced);
    return may_touch_word || !is_word_at(text, at) ? at : 0;
}

/* The first emoticon at or after `from`; its size is 0 if there is none. */
static fw_text find_emoticon(fw_text text, size_t from, const mood *wanted)
{
    for (size_t at = from; at < text.size; at++) {
        char c = text.data[at];
        if (c != ':' && c != ';' && c != '=') {
            continue;
        }
        size_t end = forward_end(text, at, wanted);
        if (end) {
            return (fw_text){text.data + at, end - at};
        }
        if (c == ':' && at > from && text.data[at - 1] == wanted->reversed_mouth &&
            (at == 1 || fw_is_space(text.data[at - 2])) &&
            (at + 1 == text.size || fw_is_space(text.data[at + 1]))) {
            return (fw_text){text.data + at - 1, 2};
        }
    }
    return (fw_text){text.data + text.size, 0};
}

static bool contain(const fw_call *call, fw_column *result, fw_error *)
{
    for (size_t row = 0; row < call->rows; row++) {
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else {
            fw_text text = fw_column_text(&call->arguments[0], row);
            fw_column_append_integer(result,
                                     find_emoticon(text, 0, call->function->detail).size > 0);
        }
    }
    return true;
}

static bool remove_all(const fw_call *call, fw_column *result, fw_error *)
{
    for (size_t row = 0; row < call->rows; row++) {
        if (fw_call_has_null(call, row)) {
            fw_column_append_null(result);
            continue;
        }
        fw_text text = fw_column_text(&call->arguments[0], row);
        for (size_t from = 0; from < text.size;) {
            fw_text found = find_emoticon(text, from, call->function->detail);
            size_t start = (size_t)(found.data - text.data);
            fw_buffer_append(&result->values, text.data + from, start - from);
            from = start + found.size;
        }
        fw_column_end_row(result);
    }
    return true;
}

#define CONTAINS(mood) .arguments = {"text"}, .result = "bool", .kernel = contain, .detail = &(mood)
#define REMOVES(mood)                                                                              \
    .arguments = {"text"}, .result = "text", .kernel = remove_all, .detail = &(mood)

const fw_function fw_emoticon_functions[] = {
    {"ContainsPositiveEmoticon", "farrow_has_positive_emoticon", CONTAINS(positive),
     .help = "Whether the text has one such as `:)`, `:-D`, `;)` or `=]`."},
    {"ContainsNegativeEmoticon", "farrow_has_negative_emoticon", CONTAINS(negative),
     .help = "Whether the text has one such as `:(`, `:-(`, `:'(` or `=[`."},
    {"RemovePositiveEmoticons", "farrow_remove_positive_emoticons", REMOVES(positive),
     .help = "The text without them."},
    {"RemoveNegativeEmoticons", "farrow_remove_negative_emoticons", REMOVES(negative),
     .help = "The text without them."},
    {},
};
