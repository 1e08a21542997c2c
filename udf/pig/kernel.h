/* What the tables of Pig's functions are written with.
 *
 * Pig's values as columns: a tuple is a struct, by position, or list<bytes> where it has no schema;
 * a bag is a list of tuples; a map has text keys. A name in parentheses, such as "(cast)", is an
 * operation of the language that only the compiler calls. */
#pragma once

#include "udf/function.h"

/* The start of a table's row. The last arguments are the types of the function's own. */
#define FW_PIG(name, function, result_type, help_text, ...)                                        \
    .pig_name = name, .kernel = function, .result = result_type, .help = help_text,                \
    .arguments = {__VA_ARGS__}

/* Some values are an error, so the function must see only the rows that the script gives it. */
#define FW_MAY_FAIL .is_volatile = true

#define FW_BAG_OF(type) "list<struct<_:" type ">>"
#define FW_BIGINTEGER "struct<biginteger:text>"
#define FW_BIGDECIMAL "struct<bigdecimal:text>"

#define FW_IN_SQL(duckdb, spark)                                                                   \
    .templates = {[FW_DIALECT_DUCKDB] = (duckdb), [FW_DIALECT_SPARK] = (spark)}
#define FW_IN_SPARK(spark) FW_IN_SQL(nullptr, spark)

/* Defines the kernel `name`, which gives null where an argument is null. The body that follows
 * appends any other `row` to `result`. */
#define FW_ROW_KERNEL(name)                                                                        \
    static inline bool name##_row(const fw_call *, size_t, fw_column *, fw_error *);               \
    static bool name(const fw_call *call, fw_column *result, fw_error *error)                      \
    {                                                                                              \
        return fw_pig_each_row(call, name##_row, result, error);                                   \
    }                                                                                              \
    static inline bool name##_row(const fw_call *call, size_t row, fw_column *result,              \
                                  [[maybe_unused]] fw_error *error)

static inline bool fw_pig_each_row(const fw_call *call,
                                   bool (*append)(const fw_call *, size_t, fw_column *, fw_error *),
                                   fw_column *result, fw_error *error)
{
    bool has_nulls = false;
    for (size_t i = 0; i < call->argument_count; i++) {
        has_nulls |= call->arguments[i].validity.size || call->arguments[i].type == FW_NULL;
    }
    for (size_t row = 0; row < call->rows; row++) {
        if (has_nulls && fw_call_has_null(call, row)) {
            fw_column_append_null(result);
        } else if (!append(call, row, result, error)) {
            return false;
        }
    }
    return fw_column_check(result, error);
}

static inline fw_text fw_text_argument(const fw_call *call, size_t index, size_t row)
{
    return fw_column_text(&call->arguments[index], row);
}

static inline int64_t fw_integer_argument(const fw_call *call, size_t index, size_t row)
{
    return fw_column_integer(&call->arguments[index], row);
}

static inline double fw_number_argument(const fw_call *call, size_t index, size_t row)
{
    return fw_column_number(&call->arguments[index], row);
}

/* For `return fw_give_...(result, value)` in a kernel's body. */
static inline bool fw_give_null(fw_column *result)
{
    fw_column_append_null(result);
    return true;
}

static inline bool fw_give_integer(fw_column *result, int64_t value)
{
    fw_column_append_integer(result, value);
    return true;
}

static inline bool fw_give_number(fw_column *result, double value)
{
    fw_column_append_number(result, value);
    return true;
}

static inline bool fw_give_text(fw_column *result, fw_text value)
{
    fw_column_append_text(result, value);
    return true;
}

/* The same for a text or a list whose content was appended piece by piece. */
static inline bool fw_give_appended(fw_column *result)
{
    fw_column_end_row(result);
    return true;
}

/* Adds a tuple of one text to the row of `bag` that is being built. */
static inline void fw_add_text_tuple(fw_column *bag, fw_text text)
{
    fw_column_append_text(&bag->children[0].children[0], text);
    fw_column_end_row(&bag->children[0]);
}
