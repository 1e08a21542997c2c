/* Pig's functions that take a regular expression. */
#include "core/column_truncate.h"
#include "udf/pig/java_regex.h"
#include "udf/pig/kernel.h"
#include "udf/pig/value.h"

/* The thread's expression, set to search `subject`; nullptr if the pattern is malformed. */
static fw_regex *start(const fw_call *call, fw_text subject, fw_text pattern, bool whole,
                       fw_error *error)
{
    fw_regex *regex = *call->scratch;
    bool ok = fw_regex_use(&regex, pattern, whole, error);
    *call->scratch = regex;
    if (ok) {
        fw_regex_start(regex, subject);
    }
    return ok ? regex : nullptr;
}

/* The same where the subject is argument `first`, and the pattern follows it. */
static fw_regex *start_at(const fw_call *call, size_t first, size_t row, bool whole,
                          fw_error *error)
{
    return start(call, fw_text_argument(call, first, row), fw_text_argument(call, first + 1, row),
                 whole, error);
}

/* REPLACE and STRSPLIT do not fail the job over a bad pattern or replacement: they warn. */
static bool give_null_and_warn(const fw_call *call, fw_column *result, const fw_error *error)
{
    if (error->status != FW_BAD_INPUT) {
        return false;
    }
    fw_session_count(call->session, "values became null over a malformed pattern or replacement",
                     1);
    fw_column_truncate(result, result->length);
    return fw_give_null(result);
}

static void append_group(const fw_regex *regex, size_t number, fw_column *column)
{
    fw_text group = fw_regex_group(regex, number);
    if (group.data) {
        fw_column_append_text(column, group);
    } else {
        fw_column_append_null(column);
    }
}

static bool must_match_whole(const fw_call *call, size_t row)
{
    return fw_text_equal_folded(fw_text_argument(call, 0, row), FW_TEXT_LITERAL("true"));
}

FW_ROW_KERNEL(matches)
{
    fw_regex *regex = start_at(call, 0, row, true, error);
    return regex && fw_give_integer(result, fw_regex_find(regex)) && fw_regex_check(regex, error);
}

FW_ROW_KERNEL(extract)
{
    fw_regex *regex = start_at(call, 1, row, must_match_whole(call, row), error);
    if (!regex || !fw_regex_find(regex)) {
        return regex && fw_regex_check(regex, error) && fw_give_null(result);
    }
    append_group(regex, (size_t)fw_integer_argument(call, 3, row), result);
    return true;
}

FW_ROW_KERNEL(extract_all)
{
    fw_regex *regex = start_at(call, 1, row, must_match_whole(call, row), error);
    if (!regex || !fw_regex_find(regex)) {
        return regex && fw_regex_check(regex, error) && fw_give_null(result);
    }
    for (size_t number = 1; number <= fw_regex_group_count(regex); number++) {
        append_group(regex, number, &result->children[0]);
    }
    return fw_give_appended(result);
}

FW_ROW_KERNEL(search)
{
    fw_regex *regex = start_at(call, 0, row, false, error);
    fw_column *tuples = &result->children[0];
    size_t earlier = tuples->length;
    while (regex && fw_regex_find(regex)) {
        append_group(regex, 1, &tuples->children[0]);
        fw_column_end_row(tuples);
    }
    return regex && fw_regex_check(regex, error) &&
           (tuples->length > earlier ? fw_give_appended(result) : fw_give_null(result));
}

static fw_text between(const char *start_of, const char *end)
{
    return (fw_text){start_of, (size_t)(end - start_of)};
}

FW_ROW_KERNEL(replace)
{
    fw_regex *regex = start_at(call, 0, row, false, error);
    if (!regex) {
        return give_null_and_warn(call, result, error);
    }
    fw_text text = fw_text_argument(call, 0, row);
    const char *copied = text.data;
    while (fw_regex_find(regex)) {
        fw_text match = fw_regex_group(regex, 0);
        fw_buffer_append_text(&result->values, between(copied, match.data));
        if (!fw_regex_expand(regex, fw_text_argument(call, 2, row), &result->values)) {
            return give_null_and_warn(call, result, &(fw_error){.status = FW_BAD_INPUT});
        }
        copied = match.data + match.size;
    }
    return fw_regex_check(regex, error) &&
           fw_give_text(result, between(copied, text.data + text.size));
}

static void add_piece(fw_text piece, fw_column *result)
{
    if (fw_pig_is_bag(result)) {
        fw_add_text_tuple(result, piece);
    } else {
        fw_column_append_text(&result->children[0], piece);
    }
}

/* String.split: at most `limit` pieces if it is positive, and if it is 0 no empty ones at the end.
 */
FW_ROW_KERNEL(split)
{
    fw_text text = fw_text_argument(call, 0, row);
    fw_text pattern =
        call->argument_count > 1 ? fw_text_argument(call, 1, row) : FW_TEXT_LITERAL("\\s");
    int64_t limit = call->argument_count > 2 ? fw_integer_argument(call, 2, row) : 0;
    fw_regex *regex = start(call, text, pattern, false, error);
    if (!regex) {
        return give_null_and_warn(call, result, error);
    }
    fw_column *pieces = &result->children[0];
    size_t without_empty_end = pieces->length + (text.size == 0);
    const char *piece = text.data;
    for (int64_t count = 1; (limit <= 0 || count < limit) && fw_regex_find(regex);) {
        fw_text match = fw_regex_group(regex, 0);
        if (match.data + match.size > text.data) {
            add_piece(between(piece, match.data), result);
            without_empty_end = match.data > piece ? pieces->length : without_empty_end;
            piece = match.data + match.size;
            count++;
        }
    }
    add_piece(between(piece, text.data + text.size), result);
    if (limit == 0 && piece == text.data + text.size) {
        fw_column_truncate(pieces, without_empty_end);
    }
    return fw_regex_check(regex, error) && fw_give_appended(result);
}

#define MATCHING .free_scratch = fw_regex_destroy

#define SPLITTER(name, result, help)                                                               \
    {FW_PIG(name, split, result, help, "text"), .usage = "text [, pattern [, limit]]", MATCHING},  \
        {FW_PIG(name, split, result, "", "text", "text"), MATCHING},                               \
    {                                                                                              \
        FW_PIG(name, split, result, "", "text", "text", "int"), MATCHING                           \
    }

const fw_function fw_pig_pattern_functions[] = {
    {FW_PIG("MATCHES", matches, "bool", "", "text", "text"), MATCHING,
     FW_IN_SPARK("regexp_like($1, concat('^(?:', $2, ')', chr(92), 'z'))")},
    {FW_PIG("REGEX_EXTRACT", extract, "text", "A group of the first match, or null.", "text",
            "text", "text", "int"),
     .parameters = {"whole=false"}, .usage = "text, pattern, group", MATCHING},
    {FW_PIG("REGEX_EXTRACT_ALL", extract_all, "list<bytes>",
            "A tuple of the groups, if all the text matches.", "text", "text", "text"),
     .parameters = {"whole=true"}, .usage = "text, pattern", MATCHING},
    {FW_PIG("REGEX_SEARCH", search, "list<struct<match:text>>",
            "A bag of the first group of every match.", "text", "text"),
     .usage = "text, pattern", MATCHING},
    {FW_PIG("REPLACE", replace, "text", "Replaces every match; $1 stands for a group.", "text",
            "text", "text"),
     .usage = "text, pattern, replacement", MATCHING},
    SPLITTER("STRSPLIT", "list<bytes>", "A tuple of the pieces between matches, or white space."),
    SPLITTER("STRSPLITTOBAG", "list<list<bytes>>", "The same pieces as a bag."),
    {},
};
