/* Writing numbers. A float or a double is spelt as "%.*g" spells it in the C locale, with the least
 * precision, from 6 or 15 up, that reads back as the same value. */
#include "core/decimal.h"
#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Writes the digits of `value` so that they end at `end`, and returns where they start. */
static char *write_digits(uint64_t value, char *end)
{
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + value % 10);
    if (value >= 10) {
        *--end = (char)('0' + value / 10);
    }
    return end;
}

static char *put(char *at, const char *bytes, size_t size)
{
    return (char *)memcpy(at, bytes, size) + size;
}

static fw_text finish(char room[FW_NUMBER_SIZE], char *end)
{
    *end = '\0';
    return (fw_text){room, (size_t)(end - room)};
}

static char *put_unsigned(char *at, uint64_t value)
{
    char digits[FW_NUMBER_SIZE];
    char *end = digits + sizeof digits;
    char *start = write_digits(value, end);
    return put(at, start, (size_t)(end - start));
}

fw_text fw_format_integer(int64_t value, char room[FW_NUMBER_SIZE])
{
    room[0] = '-';
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return finish(room, put_unsigned(room + (value < 0), magnitude));
}

/* A magnitude of digits * 10^power, where `digits` has `precision` of them. */
typedef struct {
    uint64_t digits;
    int power;
    int precision;
} rounded;

/* Rounds by scaling, unless the result is too near a half for that to be certain. */
static bool round_quickly(double magnitude, bool single, rounded *number)
{
    int binary_exponent = ilogb(magnitude);
    int leading = (int)floor(binary_exponent * 0.30102999566398120) + 1; /* or one less */
    if (leading <= FW_LEAST_POWER + number->precision || leading > FW_MOST_POWER) {
        return false;
    }
    double boundary = fw_powers_of_ten[leading - FW_LEAST_POWER];
    if (magnitude == boundary && (leading < 0 || leading > 22)) {
        return false; /* the table's entry may lie on either side of the true power */
    }
    number->power = leading - (magnitude < boundary) - (number->precision - 1);
    if (single && -number->power <= FW_MOST_POWER) {
        double scaled = magnitude * fw_powers_of_ten[-number->power - FW_LEAST_POWER];
        number->digits = (uint64_t)(int64_t)(scaled + 0.5);
        return fabs(scaled - (double)number->digits) < 0.4999;
    }
    if (!fw_has_wide_power(-number->power)) {
        return false;
    }
    long double scaled = fw_scale_wide(magnitude, -number->power);
    number->digits = (uint64_t)llrintl(scaled);
    return fabsl(scaled - (long double)number->digits) < 0.49L;
}

/* libc rounds exactly. Only the digits are taken, so the locale's point does not matter. */
static void round_slowly(double magnitude, rounded *number)
{
    char spelling[2 * FW_NUMBER_SIZE];
    snprintf(spelling, sizeof spelling, "%.*e", number->precision - 1, magnitude);
    const char *at = spelling;
    for (number->digits = 0; *at != 'e'; at++) {
        number->digits = fw_is_digit(*at) ? number->digits * 10 + (*at - '0') : number->digits;
    }
    number->power = (int)strtol(at + 1, nullptr, 10) - (number->precision - 1);
}

static bool reads_back(rounded number, double magnitude, bool single)
{
    float narrow;
    double wide;
    if (single && fw_decimal_to_float(number.digits, number.power, &narrow)) {
        return narrow == magnitude;
    }
    if (!single && fw_decimal_to_double(number.digits, number.power, &wide)) {
        return wide == magnitude;
    }
    char spelling[FW_NUMBER_SIZE];
    snprintf(spelling, sizeof spelling, "%llue%d", (unsigned long long)number.digits, number.power);
    return (single ? strtof(spelling, nullptr) : strtod(spelling, nullptr)) == magnitude;
}

static char *put_with_point(char *at, const char *digits, size_t count, size_t before_point)
{
    at = put(at, digits, before_point);
    return count > before_point ? put(put(at, ".", 1), digits + before_point, count - before_point)
                                : at;
}

static char *put_rounded(char *at, rounded number)
{
    char room[FW_NUMBER_SIZE];
    const char *digits = write_digits(number.digits, room + sizeof room);
    size_t count = (size_t)(room + sizeof room - digits);
    int leading = number.power + (int)count - 1;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    if (leading < -4 || leading >= number.precision) {
        at = put(put_with_point(at, digits, count, 1), leading < 0 ? "e-0" : "e+0", 3);
        return put_unsigned(at - (abs(leading) >= 10), (uint64_t)abs(leading));
    }
    return leading < 0 ? put(put(at, "0.000", (size_t)(1 - leading)), digits, count)
                       : put_with_point(at, digits, count, (size_t)leading + 1);
}

static fw_text format_shortest(double value, bool single, char room[FW_NUMBER_SIZE])
{
    room[0] = '-';
    char *at = room + (signbit(value) && !isnan(value));
    double magnitude = fabs(value);
    if (!isfinite(value)) {
        return finish(room, put(at, isnan(value) ? "nan" : "inf", 3));
    }
    if (magnitude < (single ? 1e6 : 1e15) && magnitude == (double)(int64_t)magnitude) {
        return finish(room, put_unsigned(at, (uint64_t)magnitude));
    }
    int enough = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (rounded number = {.precision = single ? FLT_DIG : DBL_DIG};; number.precision++) {
        if (!round_quickly(magnitude, single, &number)) {
            round_slowly(magnitude, &number);
        }
        if (number.precision == enough || reads_back(number, magnitude, single)) {
            return finish(room, put_rounded(at, number));
        }
    }
}

fw_text fw_format_double(double value, char room[FW_NUMBER_SIZE])
{
    return format_shortest(value, false, room);
}

fw_text fw_format_float(float value, char room[FW_NUMBER_SIZE])
{
    return format_shortest(value, true, room);
}
