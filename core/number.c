#include "core/number.h"

#include "core/buffer.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool fw_parse_integer(fw_text text, int64_t *value)
{
    bool negative = text.size && text.data[0] == '-';
    size_t at = negative || (text.size && text.data[0] == '+');
    if (at == text.size) {
        return false;
    }
    int64_t negated = 0; /* the negative range is the larger */
    for (; at < text.size; at++) {
        if (!fw_is_digit(text.data[at]) || __builtin_mul_overflow(negated, 10, &negated) ||
            __builtin_sub_overflow(negated, text.data[at] - '0', &negated)) {
            return false;
        }
    }
    return !__builtin_mul_overflow(negated, negative ? 1 : -1, value);
}

bool fw_parse_double(fw_text text, double *value)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr("0123456789+-.eE", text.data[i])) {
            return false;
        }
    }
    fw_buffer copy = {0};
    fw_buffer_append_text(&copy, text);
    const char *start = fw_buffer_string(&copy);
    char *end = NULL;
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *value = strtod_l(start, &end, c_locale);
    freelocale(c_locale);
    bool whole = end > start && *end == '\0';
    fw_buffer_free(&copy);
    return whole && isfinite(*value);
}

fw_text fw_format_integer(int64_t value, char room[FW_NUMBER_SIZE])
{
    return (fw_text){room, (size_t)snprintf(room, FW_NUMBER_SIZE, "%lld", (long long)value)};
}

static fw_text format_shortest(double value, bool single, char room[FW_NUMBER_SIZE])
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t host_locale = uselocale(c_locale);
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(room, FW_NUMBER_SIZE, "%.*g", digits, value);
        if ((single ? strtof(room, NULL) : strtod(room, NULL)) == value) {
            break;
        }
    }
    uselocale(host_locale);
    freelocale(c_locale);
    return fw_text_of(room);
}

fw_text fw_format_double(double value, char room[FW_NUMBER_SIZE])
{
    return format_shortest(value, false, room);
}

fw_text fw_format_float(float value, char room[FW_NUMBER_SIZE])
{
    return format_shortest(value, true, room);
}
