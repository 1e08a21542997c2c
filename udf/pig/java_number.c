#include "udf/pig/java_number.h"

#include "core/decimal.h"
#include "core/memory.h"

#include <float.h>
#include <math.h>

fw_text fw_java_trim(fw_text text)
{
    while (text.size && (unsigned char)text.data[0] <= ' ') {
        text = fw_text_after(text, 1);
    }
    while (text.size && (unsigned char)text.data[text.size - 1] <= ' ') {
        text.size--;
    }
    return text;
}

/* A well-formed number that is too large: the same digits parse once the exponent is gone. */
static bool overflows(fw_text magnitude)
{
    size_t size = 0;
    while (size < magnitude.size && fw_to_lower(magnitude.data[size]) != 'e') {
        size++;
    }
    double mantissa = 0;
    int64_t exponent = 0;
    return size < magnitude.size && fw_parse_double((fw_text){magnitude.data, size}, &mantissa) &&
           fw_parse_integer(fw_text_after(magnitude, size + 1), &exponent);
}

bool fw_java_parse_double(fw_text text, double *value)
{
    if (fw_parse_double(text, value)) {
        return true;
    }
    text = fw_java_trim(text);
    bool negative = fw_text_starts_with(text, "-");
    size_t sign = negative || fw_text_starts_with(text, "+");
    fw_text word = fw_text_after(text, sign);
    char suffix = (char)(text.size ? fw_to_lower(text.data[text.size - 1]) : 0);
    text.size -= suffix == 'f' || suffix == 'd';
    if (fw_parse_double(text, value)) {
        return true;
    }
    *value = fw_text_is(word, "NaN") ? NAN : negative ? -INFINITY : INFINITY;
    return fw_text_is(word, "NaN") || fw_text_is(word, "Infinity") || overflows(text);
}

int64_t fw_java_to_long(double value)
{
    if (fabs(value) < 0x1p63) {
        return (int64_t)value;
    }
    return isnan(value) ? 0 : value < 0 ? INT64_MIN : INT64_MAX;
}

int32_t fw_java_to_int(double value)
{
    return isnan(value) ? 0 : (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, value));
}

static void drop_last_zeros(fw_decimal *decimal)
{
    while (decimal->count && decimal->digits[decimal->count - 1] == '0') {
        decimal->count--;
    }
}

/* The shortest decimal of a number with a fraction, exactly, where 128 bits suffice. The scale
 * makes the interval that reads back as the number from 1 to 10 wide, so it holds a whole number
 * and at most one multiple of ten [Giulietti, "The Schubfach way to render doubles", 2020]. */
static bool find_digits_quickly(double magnitude, bool single, int64_t *digits, int *places)
{
    enum { MOST_FRACTION_BITS = 63, LOG10_OF_2_IN_18_BITS = 78913 };
    int exponent = 0;
    double fraction = frexp(magnitude, &exponent);
    int bits = (single ? FLT_MANT_DIG : DBL_MANT_DIG) - exponent;
    if (bits < 1 || bits > MOST_FRACTION_BITS || fraction <= 0.5) { /* 0.5 is lopsided */
        return false;
    }
    *places = (bits * LOG10_OF_2_IN_18_BITS >> 18) + 1;
    uint64_t scale = (uint64_t)fw_powers_of_ten[*places - FW_LEAST_POWER];
    uint64_t significand = (uint64_t)(int64_t)(fraction * (single ? 0x1p24 : 0x1p53));
    unsigned __int128 twice = (unsigned __int128)(2 * significand) * scale;
    uint64_t below = (uint64_t)((twice - scale) >> (bits + 1));
    uint64_t tens = (uint64_t)((twice + scale) >> (bits + 1)) / 10 * 10;
    uint64_t odd = (uint64_t)(twice >> (bits + 1)) & 1;
    uint64_t nearest = (uint64_t)((twice + (UINT64_C(1) << bits) - 1 + odd) >> (bits + 1));
    *digits = (int64_t)(tens > below ? tens : nearest);
    return true;
}

/* `digits` over ten to the power of `places`. */
static fw_decimal decimal_from(int64_t digits, int places, bool negative)
{
    fw_decimal decimal = {.negative = negative};
    char room[FW_NUMBER_SIZE];
    fw_text text = fw_format_integer(digits, room);
    memcpy(decimal.digits, text.data, text.size);
    decimal.count = (int)text.size;
    decimal.point = decimal.count - places;
    drop_last_zeros(&decimal);
    return decimal;
}

fw_decimal fw_decimal_of(double value, bool single)
{
    int64_t digits = 0;
    int places = 0;
    if (find_digits_quickly(fabs(value), single, &digits, &places)) {
        return decimal_from(digits, places, value < 0);
    }
    char room[FW_NUMBER_SIZE];
    fw_text text =
        single ? fw_format_float(fabsf((float)value), room) : fw_format_double(fabs(value), room);
    fw_decimal decimal = {.negative = signbit(value)};
    bool after_point = false;
    size_t at = 0;
    for (; at < text.size && text.data[at] != 'e'; at++) {
        if (text.data[at] == '.') {
            after_point = true;
        } else if (decimal.count || text.data[at] != '0') {
            decimal.digits[decimal.count++] = text.data[at];
            decimal.point += !after_point;
        } else {
            decimal.point -= after_point;
        }
    }
    int64_t exponent = 0;
    if (at < text.size && fw_parse_integer(fw_text_after(text, at + 1), &exponent)) {
        decimal.point += (int)exponent;
    }
    drop_last_zeros(&decimal);
    return decimal;
}

double fw_decimal_value(const fw_decimal *decimal)
{
    char text[2 * FW_NUMBER_SIZE + 1];
    size_t size = (size_t)decimal->count;
    memcpy(text, decimal->digits, size);
    text[size++] = 'e';
    char room[FW_NUMBER_SIZE];
    fw_text exponent = fw_format_integer(decimal->point - decimal->count, room);
    memcpy(text + size, exponent.data, exponent.size);
    double magnitude = 0;
    if (decimal->count == 0) {
        return 0;
    }
    if (!fw_parse_double((fw_text){text, size + exponent.size}, &magnitude)) {
        magnitude = INFINITY;
    }
    return decimal->negative ? -magnitude : magnitude;
}

/* Whether to step away from zero when the digits from `kept` on, not all zero, are dropped. */
static bool rounds_away(const fw_decimal *decimal, int64_t kept, fw_rounding mode)
{
    char next = fw_decimal_digit(decimal, kept);
    bool tie = next == '5' && kept + 1 == decimal->count;
    switch (mode) {
    case FW_ROUND_UP:
    case FW_ROUND_DOWN:
        return mode == FW_ROUND_UP;
    case FW_ROUND_CEILING:
    case FW_ROUND_FLOOR:
        return decimal->negative == (mode == FW_ROUND_FLOOR);
    case FW_ROUND_HALF_UP:
    case FW_ROUND_HALF_DOWN:
        return tie ? mode == FW_ROUND_HALF_UP : next >= '5';
    case FW_ROUND_HALF_EVEN:
        break;
    }
    return tie ? fw_decimal_digit(decimal, kept - 1) % 2 : next >= '5';
}

void fw_decimal_round(fw_decimal *decimal, int64_t places, fw_rounding mode)
{
    enum { BEYOND_ANY_DOUBLE = 1000 };
    places = places < -BEYOND_ANY_DOUBLE ? -BEYOND_ANY_DOUBLE : places;
    int64_t kept = decimal->point + places;
    if (kept >= decimal->count || decimal->count == 0) {
        return;
    }
    bool away = rounds_away(decimal, kept, mode);
    decimal->count = kept > 0 ? (int)kept : 0;
    if (!away) {
        drop_last_zeros(decimal);
        return;
    }
    while (decimal->count && decimal->digits[decimal->count - 1] == '9') {
        decimal->count--;
    }
    if (decimal->count) {
        decimal->digits[decimal->count - 1]++;
    } else {
        decimal->digits[decimal->count++] = '1';
        decimal->point = (kept > 0 ? decimal->point : (int)-places) + 1;
    }
}

/* Java prints a whole number that fits a long in full, but for the digits that are below a quarter
 * of its precision. That can be more than the shortest form has [FloatingDecimal.dtoa]. */
static fw_decimal digits_to_print(double value, bool single)
{
    double magnitude = fabs(value);
    if (magnitude < 1 || magnitude >= 0x1p63 || magnitude != floor(magnitude)) {
        return fw_decimal_of(value, single);
    }
    fw_decimal decimal = decimal_from((int64_t)magnitude, 0, value < 0);
    int spare_bits = ilogb(magnitude) - (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    if (spare_bits > 0) {
        fw_decimal_round(&decimal, -(int)(spare_bits * M_LN2 / M_LN10), FW_ROUND_HALF_UP);
    }
    return decimal;
}

void fw_java_append_number(fw_buffer *out, double value, bool single)
{
    if (!isfinite(value)) {
        fw_buffer_append_string(out, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    fw_decimal decimal = digits_to_print(value, single);
    bool scientific = decimal.count && (decimal.point < -2 || decimal.point > 7);
    int point = scientific || decimal.count == 0 ? 1 : decimal.point;
    size_t whole = (size_t)FW_MAX(point, 0);
    size_t count = (size_t)decimal.count;
    memset(decimal.digits + count, '0', sizeof decimal.digits - count);
    fw_buffer_append(out, "-", decimal.negative);
    fw_buffer_append(out, whole ? decimal.digits : "0", FW_MAX(whole, 1));
    fw_buffer_append(out, ".00", 1 + (size_t)FW_MAX(-point, 0));
    fw_buffer_append(out, decimal.digits + whole, count > whole ? count - whole : 1);
    if (scientific) {
        char room[FW_NUMBER_SIZE];
        fw_buffer_append_char(out, 'E');
        fw_buffer_append_text(out, fw_format_integer(decimal.point - 1, room));
    }
}
