/* Schoolbook arithmetic on decimal digits: such numbers are rare in scripts, and short. */
#include "udf/pig/big_number.h"

#include "core/memory.h"

enum { LARGEST_EXPONENT = 100000, LEAST_PLAIN_EXPONENT = -6 };

static bool holds(const fw_column *column, const char *name)
{
    return column->type == FW_STRUCT && column->child_count == 1 &&
           column->children[0].type == FW_TEXT &&
           strcmp(fw_column_name(&column->children[0]), name) == 0;
}

bool fw_column_is_big(const fw_column *column)
{
    return holds(column, "bigdecimal") || holds(column, "biginteger");
}

static int digit_at(const fw_big *number, int index)
{
    return index >= 0 && index < number->count ? number->digits[index] : 0;
}

static void tidy(fw_big *number)
{
    while (number->count && number->digits[number->count - 1] == 0) {
        number->count--;
    }
    number->negative &= number->count > 0;
}

static void push_digit(fw_big *number, int digit)
{
    number->overflowed |= number->count == FW_BIG_DIGITS && digit;
    if (number->count < FW_BIG_DIGITS) {
        number->digits[number->count++] = (uint8_t)digit;
    }
}

/* Adds zeros at the end, or cuts digits off it. */
static void rescale(fw_big *number, int scale)
{
    int added = scale - number->scale;
    number->scale = scale;
    number->overflowed |= number->count && number->count + added > FW_BIG_DIGITS;
    if (number->overflowed || number->count == 0 || number->count + added <= 0) {
        number->count = 0;
    } else if (added > 0) {
        memmove(number->digits + added, number->digits, (size_t)number->count);
        memset(number->digits, 0, (size_t)added);
        number->count += added;
    } else {
        number->count += added;
        memmove(number->digits, number->digits - added, (size_t)number->count);
    }
    tidy(number);
}

bool fw_big_parse(fw_text text, fw_big *number)
{
    *number = (fw_big){.negative = fw_text_starts_with(text, "-")};
    size_t start = number->negative || fw_text_starts_with(text, "+");
    size_t end = start;
    while (end < text.size && fw_to_lower(text.data[end]) != 'e') {
        end++;
    }
    int64_t exponent = 0;
    if (end < text.size && (!fw_parse_integer(fw_text_after(text, end + 1), &exponent) ||
                            exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT)) {
        return false;
    }
    bool has_point = false;
    for (size_t at = end; at-- > start;) {
        if (fw_is_digit(text.data[at])) {
            push_digit(number, text.data[at] - '0');
        } else if (text.data[at] != '.' || has_point) {
            return false;
        } else {
            has_point = true;
            number->scale = (int)(end - at - 1);
        }
    }
    bool has_digits = number->count > 0;
    number->scale -= (int)exponent;
    tidy(number);
    return has_digits && !number->overflowed;
}

fw_text fw_big_text(fw_pig_value value)
{
    return fw_column_text(&value.column->children[0], value.row);
}

void fw_big_read(fw_pig_value value, fw_big *number) { fw_big_parse(fw_big_text(value), number); }

void fw_big_spell(const fw_big *number, fw_buffer *out)
{
    int count = FW_MAX(number->count, 1);
    int exponent = count - 1 - number->scale;
    bool plain = number->scale >= 0 && exponent >= LEAST_PLAIN_EXPONENT;
    int places = plain ? number->scale : count - 1;
    fw_buffer_append(out, "-", number->negative && number->count);
    for (int i = FW_MAX(count - 1, places); i >= 0; i--) {
        fw_buffer_append(out, ".", i + 1 == places);
        fw_buffer_append_char(out, (char)('0' + digit_at(number, i)));
    }
    if (!plain) {
        fw_buffer_printf(out, "E%+d", exponent);
    }
}

void fw_big_append(fw_column *column, fw_big *number)
{
    if (holds(column, "biginteger")) {
        rescale(number, 0);
    }
    fw_big_spell(number, &column->children[0].values);
    fw_column_end_row(&column->children[0]);
    fw_column_end_row(column);
}

int64_t fw_big_to_long(const fw_big *number)
{
    uint64_t bits = 0;
    for (int i = number->count - 1; i >= number->scale; i--) {
        bits = bits * 10 + (uint64_t)digit_at(number, i);
    }
    return (int64_t)(number->negative ? -bits : bits);
}

static int compare_magnitudes(const fw_big *a, const fw_big *b)
{
    int order = 0;
    int lowest = -FW_MAX(a->scale, b->scale);
    for (int power = FW_MAX(a->count - a->scale, b->count - b->scale); !order && power >= lowest;
         power--) {
        order = digit_at(a, power + a->scale) - digit_at(b, power + b->scale);
    }
    return order;
}

int fw_big_compare(const fw_big *a, const fw_big *b)
{
    int order = a->negative == b->negative ? compare_magnitudes(a, b) : 1;
    return a->negative ? -order : order;
}

/* Adds or subtracts the digits of a number with the same scale. The result is not below zero. */
static void combine(fw_big *number, const fw_big *other, int sign)
{
    int count = number->count;
    number->count = 0;
    for (int i = 0, carry = 0; i < FW_MAX(count, other->count) || carry; i++) {
        int sum = (i < count ? number->digits[i] : 0) + sign * digit_at(other, i) + carry;
        carry = sum < 0 ? -1 : sum / 10;
        push_digit(number, sum - 10 * carry);
    }
    tidy(number);
}

void fw_big_add(fw_big *sum, const fw_big *addend)
{
    fw_big other = *addend;
    rescale(&other, FW_MAX(sum->scale, other.scale));
    rescale(sum, other.scale);
    other.overflowed = sum->overflowed = other.overflowed || sum->overflowed;
    int sign = sum->negative == other.negative ? 1 : -1;
    if (compare_magnitudes(sum, &other) >= 0) {
        combine(sum, &other, sign);
    } else {
        combine(&other, sum, sign);
        *sum = other;
    }
}

void fw_big_multiply(fw_big *product, const fw_big *factor)
{
    fw_big first = *product;
    product->count = 0;
    product->scale += factor->scale;
    product->negative ^= factor->negative;
    product->overflowed |= factor->overflowed || abs(product->scale) > LARGEST_EXPONENT;
    for (int place = 0, sum = 0; place < first.count + factor->count; place++, sum /= 10) {
        for (int i = 0; i < first.count; i++) {
            sum += first.digits[i] * digit_at(factor, place - i);
        }
        push_digit(product, sum % 10);
    }
    tidy(product);
}

void fw_big_divide(fw_big *quotient, const fw_big *divisor, int scale, bool rounded)
{
    bool negative = quotient->negative != divisor->negative;
    rescale(quotient, scale + rounded + divisor->scale);
    fw_big rest = {.scale = divisor->scale};
    for (int i = quotient->count - 1; i >= 0; i--) {
        rescale(&rest, rest.scale + 1);
        rest.scale--;
        rest.digits[0] = quotient->digits[i];
        rest.count = FW_MAX(rest.count, 1);
        for (quotient->digits[i] = 0; compare_magnitudes(&rest, divisor) >= 0;
             quotient->digits[i]++) {
            combine(&rest, divisor, -1);
        }
    }
    quotient->scale = scale + rounded;
    quotient->overflowed |= rest.overflowed;
    if (rounded) {
        combine(quotient, &(fw_big){.count = 1, .digits = {5}}, 1);
    }
    quotient->negative = negative;
    rescale(quotient, scale);
}
