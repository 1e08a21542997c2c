/* Functions that reduce a bag to one value. They look at the first field of each tuple, and skip
 * nulls. Straight after a GROUP the compiler uses the engine's aggregates, and builds no bag. */
#include "udf/pig/cast.h"
#include "udf/pig/java_text.h"
#include "udf/pig/kernel.h"

#include <math.h>

typedef struct {
    size_t count;
    uint64_t integer; /* wraps, as Java's long does */
    double sum, least, most;
} totals;

static fw_pig_value first_field(fw_pig_value bag, size_t index)
{
    return fw_pig_field(fw_pig_item(bag, index), 0);
}

static bool add_up(fw_pig_value bag, totals *total, fw_error *error)
{
    *total = (totals){.least = INFINITY, .most = -INFINITY};
    for (size_t i = 0, size = fw_pig_size(bag); i < size; i++) {
        fw_pig_value value = first_field(bag, i);
        double number = 0;
        if (fw_pig_is_null(value)) {
            continue;
        }
        if (!fw_pig_strict_number(value, &number, error)) {
            return false;
        }
        if (fw_type_is_integer(value.column->type)) {
            total->integer += (uint64_t)fw_column_integer(value.column, value.row);
        }
        /* As in Java's Math.min and Math.max, a NaN wins. */
        bool is_least = isnan(number) || fw_pig_compare_numbers(number, total->least) < 0;
        total->least = is_least && !isnan(total->least) ? number : total->least;
        total->most = fw_pig_compare_numbers(number, total->most) > 0 ? number : total->most;
        total->sum += number;
        total->count++;
    }
    return true;
}

static fw_pig_value first_argument(const fw_call *call, size_t row)
{
    return (fw_pig_value){&call->arguments[0], row};
}

FW_ROW_KERNEL(sum)
{
    totals total;
    return add_up(first_argument(call, row), &total, error) &&
           (total.count == 0           ? fw_give_null(result)
            : result->type == FW_INT64 ? fw_give_integer(result, (int64_t)total.integer)
                                       : fw_give_number(result, total.sum));
}

FW_ROW_KERNEL(average)
{
    totals total;
    return add_up(first_argument(call, row), &total, error) &&
           (total.count ? fw_give_number(result, total.sum / (double)total.count)
                        : fw_give_null(result));
}

static bool give_extreme(fw_pig_value bag, int direction, fw_column *result, fw_error *error)
{
    if (result->type == FW_FLOAT || result->type == FW_DOUBLE) {
        totals total;
        return add_up(bag, &total, error) &&
               (total.count ? fw_give_number(result, direction < 0 ? total.least : total.most)
                            : fw_give_null(result));
    }
    fw_pig_value best = {};
    for (size_t i = 0, size = fw_pig_size(bag); i < size; i++) {
        fw_pig_value value = first_field(bag, i);
        if (!fw_pig_is_null(value) &&
            (!best.column || direction * fw_pig_compare(value, best) > 0)) {
            best = value;
        }
    }
    return best.column ? fw_pig_cast(best, result) == 0 : fw_give_null(result);
}

FW_ROW_KERNEL(least) { return give_extreme(first_argument(call, row), -1, result, error); }
FW_ROW_KERNEL(most) { return give_extreme(first_argument(call, row), 1, result, error); }

FW_ROW_KERNEL(count)
{
    fw_pig_value bag = first_argument(call, row);
    int64_t present = 0;
    for (size_t i = 0, size = fw_pig_size(bag); i < size; i++) {
        present += !fw_pig_is_null(first_field(bag, i));
    }
    return fw_give_integer(result, present);
}

FW_ROW_KERNEL(size_of)
{
    fw_type type = call->arguments[0].type;
    size_t size = type == FW_TEXT           ? fw_java_length(fw_text_argument(call, 0, row))
                  : type == FW_BYTES        ? fw_text_argument(call, 0, row).size
                  : fw_type_is_nested(type) ? fw_pig_size(first_argument(call, row))
                                            : 1;
    return fw_give_integer(result, (int64_t)size);
}

static bool is_empty(const fw_call *call, fw_column *result, fw_error *error)
{
    for (size_t row = 0; row < call->rows; row++) {
        if (fw_call_has_null(call, row)) {
            return fw_fail(error, FW_BAD_INPUT, "IsEmpty was given null; test for IS NULL first");
        }
        fw_column_append_integer(result, fw_pig_size(first_argument(call, row)) == 0);
    }
    return fw_column_check(result, error);
}

/* The rows of one function for each type of number, given its results for integers and floats. */
#define OVER_NUMBERS(name, kernel, help, of_int, of_long, of_float)                                \
    {FW_PIG(name, kernel, "double", help, FW_BAG_OF("bytes")), FW_MAY_FAIL, .usage = "bag"},       \
        {FW_PIG(name, kernel, of_int, "", FW_BAG_OF("int"))},                                      \
        {FW_PIG(name, kernel, of_long, "", FW_BAG_OF("long"))},                                    \
        {FW_PIG(name, kernel, of_float, "", FW_BAG_OF("float"))},                                  \
    {                                                                                              \
        FW_PIG(name, kernel, "double", "", FW_BAG_OF("double"))                                    \
    }

#define SIZE_IN_SQL FW_IN_SQL("len($1)", "CAST(array_size($1) AS BIGINT)")

const fw_function fw_pig_aggregates[] = {
    OVER_NUMBERS("AVG", average, "The mean of a column.", "double", "double", "double"),
    OVER_NUMBERS("SUM", sum, "The sum of a column.", "long", "long", "double"),
    OVER_NUMBERS("MIN", least, "The least value of a column.", "int", "long", "float"),
    {FW_PIG("MIN", least, FW_BIGINTEGER, "", FW_BAG_OF(FW_BIGINTEGER))},
    {FW_PIG("MIN", least, FW_BIGDECIMAL, "", FW_BAG_OF(FW_BIGDECIMAL))},
    {FW_PIG("MIN", least, "text", "", FW_BAG_OF("text"))},
    {FW_PIG("MIN", least, "timestamp", "", FW_BAG_OF("timestamp"))},
    OVER_NUMBERS("MAX", most, "The greatest value of a column.", "int", "long", "float"),
    {FW_PIG("MAX", most, FW_BIGINTEGER, "", FW_BAG_OF(FW_BIGINTEGER))},
    {FW_PIG("MAX", most, FW_BIGDECIMAL, "", FW_BAG_OF(FW_BIGDECIMAL))},
    {FW_PIG("MAX", most, "text", "", FW_BAG_OF("text"))},
    {FW_PIG("MAX", most, "timestamp", "", FW_BAG_OF("timestamp"))},
    {FW_PIG("COUNT", count, "long", "How many tuples have a first field that is not null.", "bag")},
    {FW_PIG("COUNT_STAR", size_of, "long", "How many tuples there are.", "bag"), SIZE_IN_SQL},
    {FW_PIG("SIZE", size_of, "long", "", "bag"), SIZE_IN_SQL},
    {FW_PIG("SIZE", size_of, "long", "", "bytes"),
     FW_IN_SQL("octet_length($1)", "CAST(octet_length($1) AS BIGINT)")},
    {FW_PIG("SIZE", size_of, "long",
            "The items of a bag, tuple or map, the UTF-16 units of a text, or a count of bytes.",
            "any")},
    {FW_PIG("IsEmpty", is_empty, "bool", "Whether a bag or a map has nothing in it.", "bag"),
     FW_MAY_FAIL},
    {FW_PIG("IsEmpty", is_empty, "bool", "", "map"), FW_MAY_FAIL},
    {},
};
