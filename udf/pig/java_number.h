/* Numbers as Java reads, rounds and prints them. */
#pragma once

#include "core/buffer.h"
#include "core/number.h"

/* String.trim: drops spaces and control characters. */
fw_text fw_java_trim(fw_text text);

/* Double.valueOf, which also takes " 7 ", "1.5f", "NaN" and "-Infinity". */
bool fw_java_parse_double(fw_text text, double *value);

/* The casts (long) and (int): towards zero, stopping at the type's limits, with NaN as 0. */
int64_t fw_java_to_long(double value);
int32_t fw_java_to_int(double value);

/* Double.toString, or Float.toString if `single`: "3.0", "1.0E7", "Infinity". */
void fw_java_append_number(fw_buffer *out, double value, bool single);

/* The shortest decimal that reads back as a finite number: 0.DIGITS times 10 ^ point. */
typedef struct {
    char digits[FW_NUMBER_SIZE]; /* with no zero at either end, so zero has none */
    int count;
    int point;
    bool negative;
} fw_decimal;

/* In the order of java.math.RoundingMode. */
typedef enum {
    FW_ROUND_UP,
    FW_ROUND_DOWN,
    FW_ROUND_CEILING,
    FW_ROUND_FLOOR,
    FW_ROUND_HALF_UP,
    FW_ROUND_HALF_DOWN,
    FW_ROUND_HALF_EVEN,
} fw_rounding;

fw_decimal fw_decimal_of(double value, bool single);
double fw_decimal_value(const fw_decimal *decimal);

/* Keeps `places` digits after the point. */
void fw_decimal_round(fw_decimal *decimal, int64_t places, fw_rounding mode);

/* Any index is allowed: beyond the digits lie zeros. */
static inline char fw_decimal_digit(const fw_decimal *decimal, int64_t index)
{
    return (char)(index >= 0 && index < decimal->count ? decimal->digits[index] : '0');
}
