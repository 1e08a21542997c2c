/* Pig's string functions that take no pattern. Positions count UTF-16 units, from 0. */
#include "core/memory.h"
#include "udf/pig/java_number.h"
#include "udf/pig/java_text.h"
#include "udf/pig/kernel.h"

#include <utf8proc.h>

static fw_text before(fw_text text, size_t offset) { return (fw_text){text.data, offset}; }

FW_ROW_KERNEL(concatenate)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        fw_buffer_append_text(&result->values, fw_text_argument(call, i, row));
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(upper)
{
    fw_java_append_upper(&result->values, fw_text_argument(call, 0, row));
    return fw_give_appended(result);
}

FW_ROW_KERNEL(lower)
{
    fw_java_append_lower(&result->values, fw_text_argument(call, 0, row));
    return fw_give_appended(result);
}

static bool give_with_first(fw_text text, int32_t (*change)(int32_t), fw_column *result)
{
    if (text.size) {
        fw_append_character(&result->values, change(fw_take_character(&text)));
    }
    return fw_give_text(result, text);
}

FW_ROW_KERNEL(upper_first)
{
    return give_with_first(fw_text_argument(call, 0, row), utf8proc_toupper, result);
}

FW_ROW_KERNEL(lower_first)
{
    return give_with_first(fw_text_argument(call, 0, row), utf8proc_tolower, result);
}

FW_ROW_KERNEL(trim) { return fw_give_text(result, fw_java_trim(fw_text_argument(call, 0, row))); }

FW_ROW_KERNEL(substring)
{
    fw_text text = fw_text_argument(call, 0, row);
    int64_t length = (int64_t)fw_java_length(text);
    int64_t start = fw_integer_argument(call, 1, row);
    int64_t end = FW_MIN(fw_integer_argument(call, 2, row), length);
    if (start < 0 || start > end) {
        return fw_give_null(result);
    }
    if (start == end || (size_t)length == text.size) {
        return fw_give_text(result, (fw_text){text.data + start, (size_t)(end - start)});
    }
    /* Half of a character that takes two units is written as "?", as Java writes it. */
    enum { PAIR_SIZE = 4 };
    size_t first = fw_java_offset(text, (size_t)start);
    size_t last = fw_java_offset(text, (size_t)end);
    bool cuts_last = fw_java_length(before(text, last)) > (size_t)end;
    fw_buffer_append(&result->values, "?", fw_java_length(before(text, first)) > (size_t)start);
    fw_buffer_append(&result->values, text.data + first,
                     last - first - (cuts_last ? PAIR_SIZE : 0));
    fw_buffer_append(&result->values, "?", cuts_last);
    return fw_give_appended(result);
}

static bool give_position(fw_text text, const char *found, fw_column *result)
{
    return fw_give_integer(
        result, found ? (int64_t)fw_java_length(before(text, (size_t)(found - text.data))) : -1);
}

FW_ROW_KERNEL(index_of)
{
    fw_text text = fw_text_argument(call, 0, row);
    fw_text wanted = fw_text_argument(call, 1, row);
    int64_t start = call->argument_count > 2 ? fw_integer_argument(call, 2, row) : 0;
    fw_text rest = fw_text_after(text, fw_java_offset(text, (size_t)FW_MAX(start, 0)));
    return give_position(text, memmem(rest.data, rest.size, wanted.data, wanted.size), result);
}

FW_ROW_KERNEL(last_index_of)
{
    fw_text text = fw_text_argument(call, 0, row);
    fw_text wanted = fw_text_argument(call, 1, row);
    for (size_t end = text.size + 1; end-- > wanted.size;) {
        if (memcmp(text.data + end - wanted.size, wanted.data, wanted.size) == 0) {
            return give_position(text, text.data + end - wanted.size, result);
        }
    }
    return give_position(text, nullptr, result);
}

static int32_t take_folded(fw_text *rest)
{
    return utf8proc_tolower(utf8proc_toupper(fw_take_character(rest)));
}

FW_ROW_KERNEL(equals_ignoring_case)
{
    fw_text a = fw_text_argument(call, 0, row);
    fw_text b = fw_text_argument(call, 1, row);
    bool same = true;
    while (same && a.size && b.size) {
        same = take_folded(&a) == take_folded(&b);
    }
    return fw_give_integer(result, same && a.size == b.size);
}

static bool contains(fw_text set, fw_text character)
{
    if (character.size > 1) {
        return memmem(set.data, set.size, character.data, character.size);
    }
    bool found = false;
    for (size_t i = 0; i < set.size; i++) {
        found |= set.data[i] == character.data[0];
    }
    return found;
}

FW_ROW_KERNEL(tokenize)
{
    fw_text delimiters =
        call->argument_count > 1 ? fw_text_argument(call, 1, row) : FW_TEXT_LITERAL(" \",()*");
    fw_text rest = fw_text_argument(call, 0, row);
    const char *token = rest.data;
    while (rest.size) {
        const char *character = rest.data;
        if ((unsigned char)*character < 0x80) {
            rest = fw_text_after(rest, 1);
        } else {
            fw_take_character(&rest);
        }
        bool ends_token =
            contains(delimiters, (fw_text){character, (size_t)(rest.data - character)});
        const char *end = ends_token ? character : rest.data;
        if ((ends_token || rest.size == 0) && end > token) {
            fw_add_text_tuple(result, (fw_text){token, (size_t)(end - token)});
        }
        token = ends_token ? rest.data : token;
    }
    return fw_give_appended(result);
}

#define TOKENS "list<struct<token:text>>"

const fw_function fw_pig_string_functions[] = {
    {FW_PIG("CONCAT", concatenate, "bytes", "", "bytes", "bytes"),
     FW_IN_SQL("($1 || $2)", "concat($1, $2)")},
    {FW_PIG("CONCAT", concatenate, "text", "", "text", "text"),
     FW_IN_SQL("($1 || $2)", "concat($1, $2)")},
    {FW_PIG("CONCAT", concatenate, "bytes", "", "bytes", "bytes", "bytes"), .variadic = true},
    {FW_PIG("CONCAT", concatenate, "text", "The texts joined, or null if one is null.", "text",
            "text", "text"),
     .variadic = true, .usage = "text, text, ..."},
    {FW_PIG("UPPER", upper, "text", "In capitals.", "text"), FW_IN_SPARK("upper($1)")},
    {FW_PIG("LOWER", lower, "text", "In small letters.", "text"), FW_IN_SPARK("lower($1)")},
    {FW_PIG("UCFIRST", upper_first, "text", "With the first letter a capital.", "text")},
    {FW_PIG("LCFIRST", lower_first, "text", "With the first letter small.", "text")},
    {FW_PIG("TRIM", trim, "text", "Without spaces and control characters at the ends.", "text")},
    {FW_PIG("LTRIM", nullptr, "text", "Without spaces at the start.", "text"),
     FW_IN_SQL("ltrim($1, ' ')", "ltrim($1)")},
    {FW_PIG("RTRIM", nullptr, "text", "Without spaces at the end.", "text"),
     FW_IN_SQL("rtrim($1, ' ')", "rtrim($1)")},
    {FW_PIG("STARTSWITH", nullptr, "bool", "Whether the first text starts with the second.", "text",
            "text"),
     FW_IN_SQL("starts_with($1, $2)", "startswith($1, $2)")},
    {FW_PIG("ENDSWITH", nullptr, "bool", "Whether the first text ends with the second.", "text",
            "text"),
     FW_IN_SQL("ends_with($1, $2)", "endswith($1, $2)")},
    {FW_PIG("EqualsIgnoreCase", equals_ignoring_case, "bool", "Equality, whatever the case.",
            "text", "text")},
    {FW_PIG("SUBSTRING", substring, "text", "From start, counted from 0, to just before end.",
            "text", "int", "int"),
     .usage = "text, start, end"},
    {FW_PIG("INDEXOF", index_of, "int", "Where part first occurs, or -1.", "text", "text"),
     .usage = "text, part [, start]"},
    {FW_PIG("INDEXOF", index_of, "int", "", "text", "text", "int")},
    {FW_PIG("LAST_INDEX_OF", last_index_of, "int", "Where part last occurs, or -1.", "text",
            "text"),
     .usage = "text, part"},
    {FW_PIG("TOKENIZE", tokenize, TOKENS,
            "A bag of the words between the given characters, or between spaces and \",()*.",
            "text"),
     .usage = "text [, characters]"},
    {FW_PIG("TOKENIZE", tokenize, TOKENS, "", "text", "text")},
    {},
};
