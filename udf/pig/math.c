/* Pig's mathematical functions. Where SQL raises an error, as for SQRT(-1), these give NaN. */
#include "udf/pig/java_number.h"
#include "udf/pig/kernel.h"

#include <math.h>

typedef struct {
    double (*apply)(double);
} real_function;

FW_ROW_KERNEL(apply_real_function)
{
    const real_function *function = call->function->detail;
    return fw_give_number(result, function->apply(fw_number_argument(call, 0, row)));
}

FW_ROW_KERNEL(absolute)
{
    if (!fw_type_is_integer(result->type)) {
        return fw_give_number(result, fabs(fw_number_argument(call, 0, row)));
    }
    int64_t value = fw_integer_argument(call, 0, row);
    return fw_give_integer(result, value < 0 ? (int64_t)-(uint64_t)value : value);
}

FW_ROW_KERNEL(round_half_up)
{
    double value = fw_number_argument(call, 0, row);
    double rounded = floor(value) + (value - floor(value) >= 0.5);
    return fw_give_integer(result, result->type == FW_INT32 ? fw_java_to_int(rounded)
                                                            : fw_java_to_long(rounded));
}

FW_ROW_KERNEL(round_to)
{
    double value = fw_number_argument(call, 0, row);
    int64_t mode =
        call->argument_count > 2 ? fw_integer_argument(call, 2, row) : FW_ROUND_HALF_EVEN;
    if (mode < FW_ROUND_UP || mode > FW_ROUND_HALF_EVEN) {
        return fw_fail(error, FW_BAD_INPUT, "ROUND_TO has no mode %d; they are 0 to 6", (int)mode);
    }
    if (!isfinite(value)) {
        return fw_give_null(result);
    }
    fw_decimal decimal = fw_decimal_of(value, false);
    fw_decimal_round(&decimal, fw_integer_argument(call, 1, row), (fw_rounding)mode);
    return fw_give_number(result, fw_decimal_value(&decimal));
}

#define REAL(name, function, help)                                                                 \
    FW_PIG(name, apply_real_function, "double", help, "double"), .detail = &(const real_function)  \
    {                                                                                              \
        function                                                                                   \
    }

const fw_function fw_pig_math_functions[] = {
    {FW_PIG("ABS", absolute, "double", "The absolute value, of any type of number.", "double"),
     FW_IN_SQL("abs($1)", "abs($1)")},
    {FW_PIG("ABS", absolute, "float", "", "float"), FW_IN_SQL("abs($1)", "abs($1)")},
    {FW_PIG("ABS", absolute, "long", "", "long"), FW_IN_SPARK("abs($1)")},
    {FW_PIG("ABS", absolute, "int", "", "int"), FW_IN_SPARK("abs($1)")},
    {REAL("ACOS", acos, "The arc cosine."), FW_IN_SPARK("acos($1)")},
    {REAL("ASIN", asin, "The arc sine."), FW_IN_SPARK("asin($1)")},
    {REAL("ATAN", atan, "The arc tangent."), FW_IN_SPARK("atan($1)")},
    {REAL("CBRT", cbrt, "The cube root."), FW_IN_SPARK("cbrt($1)")},
    {REAL("CEIL", ceil, "The nearest whole number above."), FW_IN_SQL("ceil($1)", nullptr)},
    {REAL("COS", cos, "The cosine."), FW_IN_SPARK("cos($1)")},
    {REAL("COSH", cosh, "The hyperbolic cosine."), FW_IN_SPARK("cosh($1)")},
    {REAL("EXP", exp, "The power of e."), FW_IN_SPARK("exp($1)")},
    {REAL("FLOOR", floor, "The nearest whole number below."), FW_IN_SQL("floor($1)", nullptr)},
    {REAL("LOG", log, "The natural logarithm.")},
    {REAL("LOG10", log10, "The logarithm to base 10.")},
    {FW_PIG("ROUND", round_half_up, "long", "The nearest integer; a half goes up.", "double")},
    {FW_PIG("ROUND", round_half_up, "int", "", "float")},
    {FW_PIG("ROUND_TO", round_to, "double",
            "Rounds to decimal places; a half goes to even, or as Java's rounding mode says.",
            "double", "int"),
     .usage = "number, places [, mode]"},
    {FW_PIG("ROUND_TO", round_to, "double", "", "double", "int", "int")},
    {FW_PIG("ROUND_TO", round_to, "float", "", "float", "int")},
    {FW_PIG("ROUND_TO", round_to, "float", "", "float", "int", "int")},
    {REAL("SIN", sin, "The sine."), FW_IN_SPARK("sin($1)")},
    {REAL("SINH", sinh, "The hyperbolic sine."), FW_IN_SPARK("sinh($1)")},
    {REAL("SQRT", sqrt, "The square root."), FW_IN_SPARK("sqrt($1)")},
    {REAL("TAN", tan, "The tangent."), FW_IN_SPARK("tan($1)")},
    {REAL("TANH", tanh, "The hyperbolic tangent."), FW_IN_SPARK("tanh($1)")},
    {},
};
