/* COR and COV: a measure of every pair of several bags of numbers, which run side by side. */
#include "udf/pig/kernel.h"
#include "udf/pig/value.h"

#include <math.h>

/* Sums of the products of deviations from the means, kept by Welford's update. */
typedef struct {
    double count, mean_x, mean_y, xx, yy, xy;
} moments;

/* A place where either bag has a null is passed over. */
static moments moments_of(fw_pig_value first, fw_pig_value second)
{
    moments sums = {};
    for (size_t i = 0; i < fw_pig_size(first); i++) {
        fw_pig_value a = fw_pig_field(fw_pig_item(first, i), 0);
        fw_pig_value b = fw_pig_field(fw_pig_item(second, i), 0);
        if (fw_pig_is_null(a) || fw_pig_is_null(b)) {
            continue;
        }
        double x = fw_column_number(a.column, a.row);
        double y = fw_column_number(b.column, b.row);
        double dx = x - sums.mean_x;
        double dy = y - sums.mean_y;
        sums.count++;
        sums.mean_x += dx / sums.count;
        sums.mean_y += dy / sums.count;
        sums.xx += dx * (x - sums.mean_x);
        sums.yy += dy * (y - sums.mean_y);
        sums.xy += dx * (y - sums.mean_y);
    }
    return sums;
}

static double correlation(moments sums) { return sums.xy / sqrt(sums.xx * sums.yy); }
static double covariance(moments sums) { return sums.xy / sums.count; }

typedef struct {
    double (*of)(moments sums);
} measure;

static void append_name(fw_column *column, fw_text names, size_t index)
{
    fw_text name = {};
    size_t seen = 0;
    while (seen <= index && fw_text_next_item(&names, ',', &name)) {
        seen++;
    }
    if (seen > index && name.size) {
        fw_buffer_append_text(&column->values, name);
    } else {
        fw_buffer_printf(&column->values, "var%zu", index);
    }
    fw_column_end_row(column);
}

FW_ROW_KERNEL(measure_pairs)
{
    const measure *wanted = call->function->detail;
    const fw_column *bags = call->arguments + 1;
    fw_column *tuples = result->children;
    for (size_t i = 0; i + 1 < call->argument_count; i++) {
        for (size_t j = i + 1; j + 1 < call->argument_count; j++) {
            fw_pig_value first = {&bags[i], row};
            fw_pig_value second = {&bags[j], row};
            if (fw_pig_size(first) != fw_pig_size(second)) {
                return fw_fail(error, FW_BAD_INPUT, "%s needs bags of one size, not %zu and %zu",
                               call->function->pig_name, fw_pig_size(first), fw_pig_size(second));
            }
            append_name(&tuples->children[0], fw_text_argument(call, 0, row), i);
            append_name(&tuples->children[1], fw_text_argument(call, 0, row), j);
            fw_column_append_number(&tuples->children[2], wanted->of(moments_of(first, second)));
            fw_column_end_row(tuples);
        }
    }
    return fw_give_appended(result);
}

#define OF_PAIRS(name, help)                                                                       \
    FW_PIG(name, measure_pairs, "list<struct<first:text,second:text,value:double>>", help, "text", \
           FW_BAG_OF("double"), FW_BAG_OF("double"), FW_BAG_OF("double")),                         \
        .variadic = true, .parameters = {"names...="}, .usage = "bag, bag, ...", FW_MAY_FAIL

const fw_function fw_pig_statistics[] = {
    {OF_PAIRS("COR", "Pearson's correlation of each pair of columns, where neither is null."),
     .detail = &(const measure){correlation}},
    {OF_PAIRS("COV", "The population covariance of each such pair."),
     .detail = &(const measure){covariance}},
    {},
};
