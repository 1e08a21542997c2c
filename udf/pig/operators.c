/* Arithmetic and comparison, where Java's differ from SQL's: integers wrap, division truncates and
 * gives null for a zero divisor, and -0.0 is below 0.0. */
#include "udf/pig/kernel.h"
#include "udf/pig/value.h"

#include <math.h>

static bool is_real(const fw_column *column) { return !fw_type_is_integer(column->type); }

static uint64_t bits(const fw_call *call, size_t index, size_t row)
{
    return (uint64_t)fw_integer_argument(call, index, row);
}

/* Floats are worked out as doubles, which rounds to the same float. */
FW_ROW_KERNEL(add)
{
    return is_real(result)
               ? fw_give_number(result,
                                fw_number_argument(call, 0, row) + fw_number_argument(call, 1, row))
               : fw_give_integer(result, (int64_t)(bits(call, 0, row) + bits(call, 1, row)));
}

FW_ROW_KERNEL(subtract)
{
    return is_real(result)
               ? fw_give_number(result,
                                fw_number_argument(call, 0, row) - fw_number_argument(call, 1, row))
               : fw_give_integer(result, (int64_t)(bits(call, 0, row) - bits(call, 1, row)));
}

FW_ROW_KERNEL(multiply)
{
    return is_real(result)
               ? fw_give_number(result,
                                fw_number_argument(call, 0, row) * fw_number_argument(call, 1, row))
               : fw_give_integer(result, (int64_t)(bits(call, 0, row) * bits(call, 1, row)));
}

FW_ROW_KERNEL(negate)
{
    return is_real(result) ? fw_give_number(result, -fw_number_argument(call, 0, row))
                           : fw_give_integer(result, (int64_t)-bits(call, 0, row));
}

FW_ROW_KERNEL(divide)
{
    double divisor = fw_number_argument(call, 1, row);
    if (divisor == 0 && !signbit(divisor)) {
        return fw_give_null(result);
    }
    if (is_real(result)) {
        return fw_give_number(result, fw_number_argument(call, 0, row) / divisor);
    }
    return fw_give_integer(result, divisor == -1 ? (int64_t)-bits(call, 0, row)
                                                 : fw_integer_argument(call, 0, row) /
                                                       fw_integer_argument(call, 1, row));
}

FW_ROW_KERNEL(modulo)
{
    int64_t divisor = fw_integer_argument(call, 1, row);
    if (divisor == 0) {
        return fw_fail(error, FW_BAD_INPUT, "the divisor of %% is zero; filter such rows out");
    }
    return fw_give_integer(result, divisor == -1 ? 0 : fw_integer_argument(call, 0, row) % divisor);
}

/* The outcomes that make a comparison true. */
typedef struct {
    bool less, equal, greater;
} relation;

FW_ROW_KERNEL(compare)
{
    const relation *holds = call->function->detail;
    int order = fw_pig_compare((fw_pig_value){&call->arguments[0], row},
                               (fw_pig_value){&call->arguments[1], row});
    return fw_give_integer(result, order < 0 ? holds->less : order ? holds->greater : holds->equal);
}

static bool assert_true(const fw_call *call, fw_column *result, fw_error *error)
{
    for (size_t row = 0; row < call->rows; row++) {
        if (fw_column_is_null(&call->arguments[0], row) || !fw_integer_argument(call, 0, row)) {
            bool explained =
                call->argument_count > 1 && !fw_column_is_null(&call->arguments[1], row);
            fw_text reason = explained ? fw_text_argument(call, 1, row) : FW_TEXT_LITERAL("");
            return fw_fail(error, FW_BAD_INPUT, "assertion violated%s%.*s", reason.size ? ": " : "",
                           (int)reason.size, reason.data);
        }
        fw_column_append_integer(result, true);
    }
    return fw_column_check(result, error);
}

#define WRAPPED(wide) "CAST(((" wide " + 2147483648) & 4294967295) - 2147483648 AS INTEGER)"

#define ARITHMETIC(sign, kernel)                                                                   \
    {FW_PIG(sign, kernel, "int", "", "int", "int"),                                                \
     FW_IN_SQL(WRAPPED("CAST($1 AS BIGINT) " sign " $2"), "($1 " sign " $2)")},                    \
        {FW_PIG(sign, kernel, "long", "", "long", "long"), FW_IN_SPARK("($1 " sign " $2)")},       \
        {FW_PIG(sign, kernel, "float", "", "float", "float"),                                      \
         FW_IN_SQL("($1 " sign " $2)", "($1 " sign " $2)")},                                       \
    {                                                                                              \
        FW_PIG(sign, kernel, "double", "", "double", "double"),                                    \
            FW_IN_SQL("($1 " sign " $2)", "($1 " sign " $2)")                                      \
    }

#define COMPARISON_OF(type, sign, ...)                                                             \
    {                                                                                              \
        FW_PIG(sign, compare, "bool", "", type, type), .detail = &(const relation) { __VA_ARGS__ } \
    }

#define COMPARISON(...)                                                                            \
    COMPARISON_OF("float", __VA_ARGS__), COMPARISON_OF("double", __VA_ARGS__),                     \
        COMPARISON_OF("timestamp", __VA_ARGS__), COMPARISON_OF(FW_BIGINTEGER, __VA_ARGS__),        \
        COMPARISON_OF(FW_BIGDECIMAL, __VA_ARGS__)

const fw_function fw_pig_operators[] = {
    ARITHMETIC("+", add),
    ARITHMETIC("-", subtract),
    ARITHMETIC("*", multiply),
    {FW_PIG("/", divide, "int", "", "int", "int"), FW_IN_SPARK("CAST(($1 div $2) AS INT)")},
    {FW_PIG("/", divide, "long", "", "long", "long"), FW_IN_SPARK("($1 div $2)")},
    {FW_PIG("/", divide, "float", "", "float", "float"), FW_IN_SPARK("CAST($1 / $2 AS FLOAT)")},
    {FW_PIG("/", divide, "double", "", "double", "double"), FW_IN_SPARK("($1 / $2)")},
    {FW_PIG("%", modulo, "int", "", "int", "int"), FW_MAY_FAIL},
    {FW_PIG("%", modulo, "long", "", "long", "long"), FW_MAY_FAIL},
    {FW_PIG("(negate)", negate, "int", "", "int"),
     FW_IN_SQL(WRAPPED("- CAST($1 AS BIGINT)"), "(- $1)")},
    {FW_PIG("(negate)", negate, "long", "", "long"), FW_IN_SPARK("(- $1)")},
    {FW_PIG("(negate)", negate, "float", "", "float"), FW_IN_SQL("(- $1)", "(- $1)")},
    {FW_PIG("(negate)", negate, "double", "", "double"), FW_IN_SQL("(- $1)", "(- $1)")},
    COMPARISON("==", .equal = true),
    COMPARISON("!=", .less = true, .greater = true),
    COMPARISON("<", .less = true),
    COMPARISON("<=", .less = true, .equal = true),
    COMPARISON(">", .greater = true),
    COMPARISON(">=", .greater = true, .equal = true),
    {FW_PIG("Assert", assert_true, "bool", "True, or else the job fails with the message.", "bool",
            "text"),
     .usage = "condition [, message]", FW_MAY_FAIL},
    {FW_PIG("Assert", assert_true, "bool", "", "bool"), FW_MAY_FAIL},
    {},
};
