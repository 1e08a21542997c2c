/* From digits and a power of ten to binary floating point, quickly where that is certain to be
 * correctly rounded. Each conversion returns false where it is not, and leaves the rest to libc. */
#pragma once

#include <float.h>
#include <stdint.h>
#include <string.h>

enum { FW_LEAST_POWER = -64, FW_MOST_POWER = 39, FW_MOST_WIDE_POWER = 27 };

/* 1e-64 to 1e39, each correctly rounded. Those from 1e0 to 1e22 are exact. */
extern const double fw_powers_of_ten[FW_MOST_POWER - FW_LEAST_POWER + 1];

/* 1e0 to 1e27, which are exact where a long double has 64 bits of precision. */
extern const long double fw_wide_powers_of_ten[FW_MOST_WIDE_POWER + 1];

/* A double has 29 more bits than a float, and lies halfway between two floats when they are
 * 1000...0. A product of three rounded factors is off by less than FW_TIE_MARGIN in that place. */
enum { FW_SPARE_BITS = (1 << 29) - 1, FW_TIE = 1 << 28, FW_TIE_MARGIN = 4 };

static inline bool fw_decimal_to_float(uint64_t digits, int64_t power, float *value)
{
    if (power < FW_LEAST_POWER || power > FW_MOST_POWER) {
        return false;
    }
    double near = (double)digits * fw_powers_of_ten[power - FW_LEAST_POWER];
    uint64_t bits;
    memcpy(&bits, &near, sizeof bits);
    bool near_tie = (bits & FW_SPARE_BITS) - (FW_TIE - FW_TIE_MARGIN) <= 2 * (size_t)FW_TIE_MARGIN;
    if (near_tie || near > FLT_MAX || (near < FLT_MIN && digits)) {
        return false;
    }
    *value = (float)near;
    return true;
}

static inline bool fw_has_wide_power(int64_t power)
{
    return LDBL_MANT_DIG >= 64 && power >= -FW_MOST_WIDE_POWER && power <= FW_MOST_WIDE_POWER;
}

/* value * 10^power, rounded once. It needs fw_has_wide_power. */
static inline long double fw_scale_wide(long double value, int64_t power)
{
    return power < 0 ? value / fw_wide_powers_of_ten[-power] : value * fw_wide_powers_of_ten[power];
}

static inline bool fw_decimal_to_double(uint64_t digits, int64_t power, double *value)
{
    /* Clinger, "How to Read Floating Point Numbers Accurately", 1990: two exact operands. */
    if (digits < UINT64_C(1) << DBL_MANT_DIG && power >= -22 && power <= 22) {
        double scale = fw_powers_of_ten[(power < 0 ? -power : power) - FW_LEAST_POWER];
        *value = power < 0 ? (double)digits / scale : (double)digits * scale;
        return true;
    }
    if (!fw_has_wide_power(power)) {
        return false;
    }
    /* Rounding twice errs only from halfway between two doubles, where the mirror image of the
     * nearer one is a double too. */
    long double wide = fw_scale_wide((long double)digits, power);
    *value = (double)wide;
    long double mirror = wide + (wide - *value);
    return wide == *value || (double)mirror != mirror;
}
