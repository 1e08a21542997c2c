/* The operators and functions of biginteger and bigdecimal. */
#include "core/memory.h"
#include "udf/pig/big_number.h"
#include "udf/pig/kernel.h"

enum { LEAST_QUOTIENT_SCALE = 6, AVERAGE_DIGITS = 34 };

static bool give(fw_column *result, fw_big *number, fw_error *error)
{
    if (number->overflowed) {
        return fw_fail(error, FW_BAD_INPUT, "a number would have more than %d digits",
                       FW_BIG_DIGITS);
    }
    fw_big_append(result, number);
    return true;
}

static void negate(fw_big *number) { number->negative = !number->negative && number->count; }

/* BigInteger.mod, which is never negative. */
static void take_modulo(fw_big *number, const fw_big *modulus)
{
    fw_big multiple = *number;
    fw_big_divide(&multiple, modulus, 0, false);
    fw_big_multiply(&multiple, modulus);
    negate(&multiple);
    fw_big_add(number, &multiple);
    if (number->negative) {
        fw_big_add(number, modulus);
    }
}

FW_ROW_KERNEL(calculate)
{
    char sign = call->function->pig_name[0];
    fw_big left;
    fw_big right;
    fw_big_read((fw_pig_value){&call->arguments[0], row}, &left);
    fw_big_read((fw_pig_value){&call->arguments[1], row}, &right);
    if (sign == '%' && (right.count == 0 || right.negative)) {
        return fw_fail(error, FW_BAD_INPUT, "the divisor of %% must be a positive biginteger");
    }
    if (sign == '/' && right.count == 0) {
        return fw_give_null(result);
    }
    if (sign == '/') {
        bool decimal = strstr(call->function->result, "bigdecimal");
        int scale = FW_MAX(LEAST_QUOTIENT_SCALE, left.scale + right.count + 1);
        fw_big_divide(&left, &right, decimal ? scale : 0, decimal);
    } else {
        if (sign == '-') {
            negate(&right);
        }
        (sign == '%' ? take_modulo : sign == '*' ? fw_big_multiply : fw_big_add)(&left, &right);
    }
    return give(result, &left, error);
}

FW_ROW_KERNEL(change_sign)
{
    fw_big number;
    fw_big_read((fw_pig_value){&call->arguments[0], row}, &number);
    if (number.negative || strcmp(call->function->pig_name, "ABS") != 0) {
        negate(&number);
    }
    return give(result, &number, error);
}

/* The mean to 34 digits, with no zeros at its end beyond the sum's own places. */
static void divide_by_count(fw_big *sum, size_t count)
{
    char room[FW_NUMBER_SIZE];
    fw_big divisor;
    fw_big_parse(fw_format_integer((int64_t)count, room), &divisor);
    fw_big rough = *sum;
    fw_big_divide(&rough, &divisor, sum->scale + FW_NUMBER_SIZE, false);
    int scale = rough.scale + AVERAGE_DIGITS - rough.count;
    fw_big mean = *sum;
    fw_big_divide(&mean, &divisor, scale, true);
    for (int i = 0; scale > sum->scale && (i >= mean.count || mean.digits[i] == 0); i++) {
        scale--;
    }
    fw_big_divide(sum, &divisor, scale, true);
}

FW_ROW_KERNEL(add_up)
{
    fw_pig_value bag = {&call->arguments[0], row};
    fw_big sum = {};
    size_t count = 0;
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        fw_pig_value value = fw_pig_field(fw_pig_item(bag, i), 0);
        if (!fw_pig_is_null(value)) {
            fw_big addend;
            fw_big_read(value, &addend);
            fw_big_add(&sum, &addend);
            count++;
        }
    }
    if (count && strcmp(call->function->pig_name, "AVG") == 0) {
        divide_by_count(&sum, count);
    }
    return count ? give(result, &sum, error) : fw_give_null(result);
}

#define FUNCTIONS_OF(type)                                                                         \
    {FW_PIG("+", calculate, type, "", type, type)},                                                \
        {FW_PIG("-", calculate, type, "", type, type)},                                            \
        {FW_PIG("*", calculate, type, "", type, type)},                                            \
        {FW_PIG("/", calculate, type, "", type, type)},                                            \
        {FW_PIG("(negate)", change_sign, type, "", type)},                                         \
        {FW_PIG("ABS", change_sign, type, "", type)},                                              \
        {FW_PIG("SUM", add_up, type, "", FW_BAG_OF(type))},                                        \
    {                                                                                              \
        FW_PIG("AVG", add_up, FW_BIGDECIMAL, "", FW_BAG_OF(type))                                  \
    }

const fw_function fw_pig_big_functions[] = {
    FUNCTIONS_OF(FW_BIGINTEGER),
    FUNCTIONS_OF(FW_BIGDECIMAL),
    {FW_PIG("%", calculate, FW_BIGINTEGER, "", FW_BIGINTEGER, FW_BIGINTEGER), FW_MAY_FAIL},
    {},
};
