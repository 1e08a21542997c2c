/* SPRINTF, after java.util.Formatter: %[index$][flags][width][.precision]conversion. */
#include "core/memory.h"
#include "udf/pig/cast.h"
#include "udf/pig/date_pattern.h"
#include "udf/pig/java_number.h"
#include "udf/pig/java_text.h"
#include "udf/pig/kernel.h"
#include "udf/pig/text_form.h"

#include <inttypes.h>
#include <math.h>
#include <utf8proc.h>

enum { MOST_DIGITS = 5, USUAL_PRECISION = 6 };

typedef struct {
    int index; /* from 1; 0 for the next */
    fw_text flags;
    int width;
    int precision; /* or -1 */
    char conversion;
    char date_field; /* after the conversion "t" */
    bool in_capitals;
} specifier;

static bool has_flag(const specifier *format, char flag)
{
    return memchr(format->flags.data, flag, format->flags.size);
}

static char take_any(fw_text *rest)
{
    char c = (char)(rest->size ? rest->data[0] : '\0');
    fw_take(rest, fw_to_lower(c));
    return c;
}

static specifier take_specifier(fw_text *rest)
{
    specifier format = {.precision = -1};
    fw_text after_index = *rest;
    int index = 0;
    if (fw_take_digits(&after_index, 1, MOST_DIGITS, &index) && fw_take(&after_index, '$')) {
        format.index = index;
        *rest = after_index;
    }
    format.flags.data = rest->data;
    while (rest->size && rest->data[0] && strchr("-#+ 0,(<", rest->data[0])) {
        take_any(rest);
        format.flags.size++;
    }
    fw_take_digits(rest, 1, MOST_DIGITS, &format.width);
    if (fw_take(rest, '.')) {
        fw_take_digits(rest, 1, MOST_DIGITS, &format.precision);
    }
    char letter = take_any(rest);
    format.conversion = fw_to_lower(letter);
    format.in_capitals = letter != format.conversion;
    format.date_field = (char)(format.conversion == 't' ? take_any(rest) : '\0');
    return format;
}

static void append_digits(fw_buffer *out, const fw_decimal *number, int point, int places,
                          bool grouped)
{
    for (int i = point > 0 ? 0 : point - 1; i < point + places; i++) {
        fw_buffer_append(out, ".", i == point);
        fw_buffer_append(out, ",", grouped && i > 0 && i < point && (point - i) % 3 == 0);
        fw_buffer_append_char(out, fw_decimal_digit(number, i));
    }
}

/* Java rounds the shortest decimal, and a half up, where C rounds the binary value. */
static void append_real(fw_buffer *out, const specifier *format, double magnitude)
{
    if (!isfinite(magnitude)) {
        fw_java_append_number(out, magnitude, false);
        return;
    }
    fw_decimal number = fw_decimal_of(magnitude, false);
    number.point = number.count ? number.point : 1;
    int places = format->precision < 0 ? USUAL_PRECISION : format->precision;
    bool scientific = format->conversion == 'e';
    if (format->conversion == 'g') {
        int digits = FW_MAX(places, 1);
        fw_decimal_round(&number, digits - number.point, FW_ROUND_HALF_UP);
        scientific = number.point < -3 || number.point > digits;
        places = digits - (scientific ? 1 : number.point);
    }
    fw_decimal_round(&number, scientific ? places + 1 - number.point : places, FW_ROUND_HALF_UP);
    append_digits(out, &number, scientific ? 1 : number.point, places, has_flag(format, ','));
    if (scientific) {
        fw_buffer_printf(out, "e%+03d", number.point - 1);
    }
}

static void append_integer(fw_buffer *out, const specifier *format, int64_t value)
{
    char room[FW_NUMBER_SIZE];
    fw_text digits = fw_format_integer(value, room);
    fw_take(&digits, '-');
    fw_decimal number = {.count = (int)digits.size};
    memcpy(number.digits, digits.data, digits.size);
    append_digits(out, &number, number.count, 0, has_flag(format, ','));
}

static bool append_date(fw_buffer *out, char field, int64_t datetime, fw_error *error)
{
    static const char *const patterns[] = {
        "HHH",   "Ihh",  "kH",     "lh",        "Mmm",       "Sss",         "LSSS", "zZ",
        "BMMMM", "bMMM", "AEEEE",  "aEEE",      "Yyyyy",     "yyy",         "jDDD", "mMM",
        "ddd",   "ed",   "RHH:mm", "THH:mm:ss", "DMM/dd/yy", "Fyyyy-MM-dd",
    };
    for (size_t i = 0; i < FW_COUNT(patterns); i++) {
        if (patterns[i][0] == field) {
            return fw_date_format(out, fw_text_of(patterns[i] + 1), datetime, error);
        }
    }
    return false;
}

/* Appends the value with no sign. False if the conversion is not one for its type. */
static bool append_body(fw_buffer *out, const specifier *format, fw_pig_value value,
                        fw_error *error)
{
    fw_type type = value.column->type;
    char conversion = format->conversion;
    bool is_integral = fw_type_is_integer(type) || type == FW_BOOL || type == FW_TIMESTAMP;
    int64_t integer = is_integral ? fw_column_integer(value.column, value.row) : 0;
    if (conversion == 's') {
        fw_pig_append_chararray(value, out);
        if (format->precision >= 0) {
            out->size = fw_java_offset(fw_buffer_text(out), (size_t)format->precision);
        }
    } else if (conversion == 'b') {
        fw_buffer_append_string(out, type == FW_BOOL && !integer ? "false" : "true");
    } else if (conversion == 'c' && type == FW_INT32) {
        fw_append_character(out,
                            utf8proc_codepoint_valid((int32_t)integer) ? (int32_t)integer : '?');
    } else if (conversion == 'd' && fw_type_is_integer(type)) {
        append_integer(out, format, integer);
    } else if ((conversion == 'x' || conversion == 'o') && fw_type_is_integer(type)) {
        fw_buffer_printf(out, conversion == 'x' ? "%" PRIx64 : "%" PRIo64,
                         type == FW_INT32 ? (uint32_t)integer : (uint64_t)integer);
    } else if (conversion >= 'e' && conversion <= 'g' && (type == FW_FLOAT || type == FW_DOUBLE)) {
        append_real(out, format, fabs(fw_column_number(value.column, value.row)));
    } else {
        return conversion == 't' &&
               (type == FW_TIMESTAMP ||
                (type == FW_INT64 && fw_datetime_at(integer, 0, &integer))) &&
               append_date(out, format->date_field, integer, error);
    }
    return true;
}

static const char *prefix_of(const specifier *format, fw_pig_value value)
{
    if (format->conversion < 'd' || format->conversion > 'g') {
        const char *base = format->conversion == 'x' ? "0x" : format->conversion == 'o' ? "0" : "";
        return has_flag(format, '#') ? base : "";
    }
    double number = fw_column_number(value.column, value.row);
    if (signbit(number) && !isnan(number)) {
        return has_flag(format, '(') ? "(" : "-";
    }
    return has_flag(format, '+') ? "+" : has_flag(format, ' ') ? " " : "";
}

static void append_repeated(fw_buffer *out, char c, size_t count)
{
    while (count--) {
        fw_buffer_append_char(out, c);
    }
}

static void append_padded(fw_buffer *out, const specifier *format, const char *prefix, fw_text body)
{
    bool in_parentheses = prefix[0] == '(';
    size_t length = strlen(prefix) + fw_java_length(body) + in_parentheses;
    size_t padding = FW_MAX((size_t)format->width, length) - length;
    append_repeated(out, ' ', has_flag(format, '-') || has_flag(format, '0') ? 0 : padding);
    fw_buffer_append_string(out, prefix);
    append_repeated(out, '0', has_flag(format, '0') && !has_flag(format, '-') ? padding : 0);
    (format->in_capitals ? fw_java_append_upper : fw_buffer_append_text)(out, body);
    fw_buffer_append(out, ")", in_parentheses);
    append_repeated(out, ' ', has_flag(format, '-') ? padding : 0);
}

static bool append_formatted(const fw_call *call, size_t row, fw_buffer *body, fw_buffer *out,
                             fw_error *error)
{
    fw_text rest = fw_text_argument(call, 0, row);
    for (size_t next = 1, index = SIZE_MAX; rest.size;) {
        if (!fw_take(&rest, '%')) {
            fw_buffer_append_char(out, take_any(&rest));
            continue;
        }
        specifier format = take_specifier(&rest);
        if (format.conversion == '%' || format.conversion == 'n') {
            fw_buffer_append_char(out, format.conversion == 'n' ? '\n' : '%');
            continue;
        }
        index = format.index ? (size_t)format.index : has_flag(&format, '<') ? index : next++;
        if (index >= call->argument_count) {
            return fw_fail(error, FW_BAD_INPUT, "SPRINTF has too few values for '%.*s'",
                           FW_SHOW(fw_text_argument(call, 0, row)));
        }
        fw_pig_value value = {&call->arguments[index], row};
        fw_buffer_clear(body);
        if (!append_body(body, &format, value, error)) {
            return fw_fail(error, FW_BAD_INPUT, "SPRINTF cannot write a value of type %s by %%%.1s",
                           fw_pig_type_word(value.column), &format.conversion);
        }
        out->failed |= body->failed;
        append_padded(out, &format, prefix_of(&format, value), fw_buffer_text(body));
    }
    return true;
}

FW_ROW_KERNEL(format_text)
{
    fw_buffer body = {};
    bool ok = append_formatted(call, row, &body, &result->values, error);
    fw_buffer_free(&body);
    return ok && fw_give_appended(result);
}

const fw_function fw_pig_format_functions[] = {
    {FW_PIG("SPRINTF", format_text, "text", "The values in a format of Java's, such as '%5.2f'.",
            "text", "any"),
     FW_MAY_FAIL, .variadic = true, .usage = "format, value, ..."},
    {},
};
