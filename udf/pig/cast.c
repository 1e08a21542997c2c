#include "udf/pig/cast.h"

#include "core/utf8.h"
#include "udf/pig/big_number.h"
#include "udf/pig/calendar.h"
#include "udf/pig/java_number.h"
#include "udf/pig/kernel.h"
#include "udf/pig/parse.h"
#include "udf/pig/text_form.h"

#include <math.h>

const char *fw_pig_type_word(const fw_column *column)
{
    static const char *const words[] = {
        [FW_NULL] = "bytearray",  [FW_BOOL] = "boolean",       [FW_INT32] = "int",
        [FW_INT64] = "long",      [FW_UINT64] = "long",        [FW_FLOAT] = "float",
        [FW_DOUBLE] = "double",   [FW_TIMESTAMP] = "datetime", [FW_TEXT] = "chararray",
        [FW_BYTES] = "bytearray", [FW_LIST] = "tuple",         [FW_MAP] = "map",
        [FW_STRUCT] = "tuple",
    };
    if (fw_column_is_big(column)) {
        return column->children[0].name;
    }
    return fw_pig_is_bag(column) ? "bag" : words[column->type];
}

static size_t fail(fw_column *to)
{
    fw_column_append_null(to);
    return 1;
}

static void append_truncated(double number, fw_column *to)
{
    fw_column_append_integer(to, to->type == FW_INT32 ? fw_java_to_int(number)
                                                      : fw_java_to_long(number));
}

/* Unlike a bytearray, a chararray takes no "L", and stops at the least value [CastUtils]. */
static size_t cast_chararray_to_integer(fw_text text, fw_column *to)
{
    int64_t integer = 0;
    double number = 0;
    if (fw_parse_integer(text, &integer) && (to->type != FW_INT32 || integer == (int32_t)integer)) {
        fw_column_append_integer(to, integer);
        return 0;
    }
    if (!fw_java_parse_double(text, &number) || number > (to->type == FW_INT32 ? 0x1p31 : 0x1p63)) {
        return fail(to);
    }
    append_truncated(number, to);
    return 0;
}

static size_t cast_number(fw_pig_value value, fw_column *to)
{
    fw_type from = value.column->type;
    bool is_real = from == FW_FLOAT || from == FW_DOUBLE;
    double number = fw_column_number(value.column, value.row);
    int64_t integer =
        is_real ? fw_java_to_long(number) : fw_column_integer(value.column, value.row);
    if (from == FW_TIMESTAMP && to->type != FW_TIMESTAMP) {
        integer = fw_datetime_instant(integer);
    } else if (to->type == FW_TIMESTAMP && from != FW_TIMESTAMP &&
               !fw_datetime_at(integer, 0, &integer)) {
        return fail(to);
    }
    if (!is_real || to->type == FW_TIMESTAMP) {
        fw_column_append_integer(to, integer);
    } else if (to->type == FW_BOOL) {
        fw_column_append_integer(to, number != 0);
    } else if (fw_type_is_integer(to->type)) {
        append_truncated(number, to);
    } else {
        fw_column_append_number(to, number);
    }
    return 0;
}

/* To or from a big number. */
static size_t cast_big(fw_pig_value value, fw_column *to)
{
    if (fw_pig_is_container(value.column) || fw_pig_is_container(to)) {
        return fail(to);
    }
    if (fw_type_is_integer(to->type) || to->type == FW_BOOL) {
        fw_big number;
        fw_big_read(value, &number);
        fw_column_append_integer(to, to->type == FW_BOOL ? number.count : fw_big_to_long(&number));
        return 0;
    }
    fw_buffer text = {};
    if (value.column->type == FW_FLOAT || value.column->type == FW_BOOL) {
        fw_java_append_number(&text, fw_column_number(value.column, value.row), false);
    } else {
        fw_pig_append_value(value, &text);
    }
    size_t failures = fw_pig_parse(fw_buffer_text(&text), to);
    to->values.failed |= text.failed;
    fw_buffer_free(&text);
    return failures;
}

size_t fw_pig_cast_into_tuple(fw_pig_value value, fw_column *tuple)
{
    size_t failures = fw_pig_cast(value, &tuple->children[0]);
    fw_column_end_row(tuple);
    return failures;
}

static size_t cast_nested(fw_pig_value value, fw_column *to)
{
    size_t failures = 0;
    if (to->type == FW_STRUCT) {
        for (size_t i = 0; i < to->child_count; i++) {
            failures += fw_pig_cast(fw_pig_field(value, i), &to->children[i]);
        }
    } else {
        /* An array of plain values, as Parquet has them, becomes a bag of tuples of one. */
        bool wraps = value.column->type == FW_LIST && !fw_pig_is_bag(value.column) &&
                     fw_pig_is_bag(to) && to->children[0].child_count == 1;
        for (size_t i = 0, size = fw_pig_size(value); i < size; i++) {
            if (to->type == FW_MAP) {
                size_t entry = fw_column_offset(value.column, value.row) + i;
                fw_pig_cast((fw_pig_value){&value.column->children[0], entry}, &to->children[0]);
            }
            fw_pig_value item = fw_pig_item(value, i);
            fw_column *items = &to->children[to->child_count - 1];
            failures += wraps ? fw_pig_cast_into_tuple(item, items) : fw_pig_cast(item, items);
        }
    }
    fw_column_end_row(to);
    return failures;
}

size_t fw_pig_cast(fw_pig_value value, fw_column *to)
{
    fw_type from = value.column->type;
    if (fw_pig_is_null(value) || to->type == FW_NULL) {
        fw_column_append_null(to);
        return 0;
    }
    if (from == FW_TEXT && fw_type_is_integer(to->type)) {
        return cast_chararray_to_integer(fw_column_text(value.column, value.row), to);
    }
    if (fw_type_is_string(from)) {
        return fw_pig_parse(fw_column_text(value.column, value.row), to);
    }
    if (fw_type_is_string(to->type)) {
        (to->type == FW_TEXT ? fw_pig_append_chararray : fw_pig_append_value)(value, &to->values);
        fw_column_end_row(to);
        return 0;
    }
    if (fw_column_is_big(value.column) || fw_column_is_big(to)) {
        return cast_big(value, to);
    }
    if (fw_type_is_nested(from) != fw_type_is_nested(to->type) ||
        (from == FW_MAP) != (to->type == FW_MAP)) {
        return fail(to);
    }
    return fw_type_is_nested(from) ? cast_nested(value, to) : cast_number(value, to);
}

void fw_pig_count_failed_casts(fw_session *session, const fw_column *to, size_t count)
{
    if (count) {
        fw_buffer warning = {};
        fw_buffer_printf(&warning, "values could not be read as %s, and became null",
                         fw_pig_type_word(to));
        fw_session_count(session, fw_buffer_string(&warning), count);
        fw_buffer_free(&warning);
    }
}

/* The bytes as a whole can be UTF-8 though a character is split between two rows. */
static bool holds_only_utf8(const fw_column *strings)
{
    size_t start = fw_column_offset(strings, 0);
    size_t end = fw_column_offset(strings, strings->length);
    bool splits = false;
    for (size_t row = 1; row < strings->length; row++) {
        size_t at = fw_column_offset(strings, row);
        splits |= at < end && (strings->values.data[at] & 0xc0) == 0x80;
    }
    return start == end ||
           (!splits && fw_utf8_is_valid((fw_text){strings->values.data + start, end - start}));
}

static bool is_plain_copy(const fw_column *from, const fw_column *to)
{
    if (!fw_type_is_string(from->type) || !fw_type_is_string(to->type) || from->length == 0) {
        return false;
    }
    return from->type == FW_TEXT || to->type == FW_BYTES || holds_only_utf8(from);
}

static bool cast(const fw_call *call, fw_column *result, fw_error *error)
{
    const fw_column *from = &call->arguments[0];
    size_t failures = 0;
    if (is_plain_copy(from, result)) {
        fw_column_append_rows(result, from, 0, call->rows);
    } else {
        for (size_t row = 0; row < call->rows; row++) {
            failures += fw_pig_cast((fw_pig_value){from, row}, result);
        }
    }
    fw_pig_count_failed_casts(call->session, result, failures);
    return fw_column_check(result, error);
}

bool fw_pig_strict_number(fw_pig_value value, double *number, fw_error *error)
{
    if (!fw_type_is_string(value.column->type)) {
        *number = fw_column_number(value.column, value.row);
        return true;
    }
    fw_text text = fw_column_text(value.column, value.row);
    return fw_java_parse_double(text, number) ||
           fw_fail(error, FW_BAD_INPUT,
                   "\"%.*s\" is not a number; give the field a type, such as double, to have such "
                   "values become null",
                   FW_SHOW(text));
}

FW_ROW_KERNEL(strict_cast)
{
    double number = 0;
    return fw_pig_strict_number((fw_pig_value){&call->arguments[0], row}, &number, error) &&
           fw_give_number(result, number);
}

const fw_function fw_pig_cast_functions[] = {
    {FW_PIG("(cast)", cast, "any", "", "any")},
    {FW_PIG("(cast)", cast, "bytes", "", "text"), FW_IN_SQL("encode($1)", "CAST($1 AS BINARY)")},
    {FW_PIG("(cast)", cast, "text", "", "int"),
     FW_IN_SQL("CAST($1 AS VARCHAR)", "CAST($1 AS STRING)")},
    {FW_PIG("(cast)", cast, "text", "", "long"),
     FW_IN_SQL("CAST($1 AS VARCHAR)", "CAST($1 AS STRING)")},
    {FW_PIG("(cast)", cast, "text", "", "bytes"),
     FW_IN_SPARK("make_valid_utf8(CAST($1 AS STRING))")},
    {FW_PIG("(cast)", cast, "int", "", "long"), FW_IN_SPARK("CAST($1 AS INT)")},
    {FW_PIG("(cast)", cast, "int", "", "double"), FW_IN_SPARK("CAST($1 AS INT)")},
    {FW_PIG("(cast)", cast, "long", "", "double"), FW_IN_SPARK("CAST($1 AS BIGINT)")},
    {FW_PIG("(cast)", cast, "float", "", "double"), FW_IN_SPARK("CAST($1 AS FLOAT)")},
    {FW_PIG("(strict cast)", strict_cast, "double", "", "bytes"), FW_MAY_FAIL},
    {},
};
