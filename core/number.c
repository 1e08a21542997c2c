/* Reading numbers. Writing them is in number_format.c. */
#include "core/number.h"

#include "core/decimal.h"

#include <math.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXACT_DIGITS = 19,      /* as many as always fit in 64 bits */
    DECISIVE_DIGITS = 800,  /* no halfway point between doubles has more */
    ENDLESS_POWER = 1 << 30 /* beyond any number's range, whatever digits precede it */
};

bool fw_parse_integer(fw_text text, int64_t *value)
{
    bool negative = text.size && text.data[0] == '-';
    size_t at = negative || (text.size && text.data[0] == '+');
    if (at == text.size) {
        return false;
    }
    int64_t negated = 0; /* the negative range is the larger */
    for (; at < text.size; at++) {
        if (!fw_is_digit(text.data[at]) || ckd_mul(&negated, negated, 10) ||
            ckd_sub(&negated, negated, text.data[at] - '0')) {
            return false;
        }
    }
    return !ckd_mul(value, negated, negative ? 1 : -1);
}

/* A number as it is written. Its magnitude is digits * 10^power. */
typedef struct {
    bool negative;
    fw_text mantissa; /* with its point, if it has one */
    uint64_t digits;  /* meaningless unless `fits` */
    bool fits;
    int64_t power;
} decimal;

static inline const char *scan_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; at < end && fw_is_digit(*at); at++) {
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    }
    return at;
}

static inline const char *scan_exponent(const char *start, const char *end, int64_t *power)
{
    if (end - start < 2 || fw_to_lower(*start) != 'e') {
        return start;
    }
    const char *first = start + 1 + (start[1] == '-' || start[1] == '+');
    const char *at = first;
    int64_t exponent = 0;
    for (; at < end && fw_is_digit(*at); at++) {
        exponent = exponent < ENDLESS_POWER ? exponent * 10 + (*at - '0') : exponent;
    }
    *power += start[1] == '-' ? -exponent : exponent;
    return at > first ? at : start;
}

static size_t significant_size(fw_text mantissa)
{
    size_t count = 0;
    for (size_t i = 0; i < mantissa.size; i++) {
        count += mantissa.data[i] != '.' && (count || mantissa.data[i] != '0');
    }
    return count;
}

/* Returns the size of the number at the start of `text`, or 0. */
[[gnu::always_inline]] static inline size_t scan(fw_text text, decimal *number)
{
    *number = (decimal){};
    if (text.size == 0) {
        return 0;
    }
    const char *end = text.data + text.size;
    number->negative = text.data[0] == '-';
    const char *start = text.data + (number->negative || text.data[0] == '+');
    const char *at = scan_digits(start, end, &number->digits);
    bool has_point = at < end && *at == '.';
    if (has_point) {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &number->digits);
        number->power = fraction - at;
    }
    number->mantissa = (fw_text){start, (size_t)(at - start)};
    size_t digit_count = number->mantissa.size - has_point;
    number->fits =
        digit_count <= EXACT_DIGITS || significant_size(number->mantissa) <= EXACT_DIGITS;
    return digit_count ? (size_t)(scan_exponent(at, end, &number->power) - text.data) : 0;
}

/* Hands the rare hard case to libc. Spelt as digits and an exponent, with no point, it reads the
 * same in every locale; a last 1 stands for whatever digits do not fit. */
[[gnu::noinline]] static double convert_slowly(fw_text mantissa, int64_t power, bool single)
{
    char spelling[DECISIVE_DIGITS + FW_NUMBER_SIZE] = "0";
    size_t size = 1;
    for (size_t i = 0; i < mantissa.size; i++) {
        char digit = mantissa.data[i];
        if (digit == '.' || (digit == '0' && size == 1)) {
            continue;
        }
        if (size < DECISIVE_DIGITS) {
            spelling[size++] = digit;
        } else {
            spelling[size - 1] = (char)(digit == '0' ? spelling[size - 1] : '1');
            power++;
        }
    }
    snprintf(spelling + size, FW_NUMBER_SIZE, "e%lld", (long long)power);
    return single ? strtof(spelling, nullptr) : strtod(spelling, nullptr);
}

bool fw_parse_double(fw_text text, double *value)
{
    decimal number;
    size_t size = scan(text, &number);
    if (size == 0 || size != text.size) {
        return false;
    }
    if (!number.fits || !fw_decimal_to_double(number.digits, number.power, value)) {
        *value = convert_slowly(number.mantissa, number.power, false);
    }
    *value = number.negative ? -*value : *value;
    return isfinite(*value);
}

size_t fw_scan_float(fw_text text, float *value)
{
    decimal number;
    size_t size = scan(text, &number);
    if (!number.fits || !fw_decimal_to_float(number.digits, number.power, value)) {
        *value = (float)convert_slowly(number.mantissa, number.power, true);
    }
    *value = number.negative ? -*value : *value;
    return size;
}

bool fw_parse_float(fw_text text, float *value)
{
    return text.size && fw_scan_float(text, value) == text.size && isfinite(*value);
}
