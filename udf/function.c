/* The list of the function tables. A new file of functions takes one row here. */
#include "udf/function.h"

// clang-format off
#define TABLES(TABLE) \
    TABLE(fw_training_functions) \
    TABLE(fw_model_functions) \
    TABLE(fw_scoring_functions) \
    TABLE(fw_metric_functions) \
    TABLE(fw_feature_functions) \
    TABLE(fw_sampling_functions) \
    TABLE(fw_emoticon_functions) \
    TABLE(fw_pair_functions) \
    TABLE(fw_storing_functions) \
    TABLE(fw_pig_cast_functions) \
    TABLE(fw_pig_operators) \
    TABLE(fw_pig_aggregates) \
    TABLE(fw_pig_bag_functions) \
    TABLE(fw_pig_math_functions) \
    TABLE(fw_pig_string_functions) \
    TABLE(fw_pig_pattern_functions) \
    TABLE(fw_pig_format_functions) \
    TABLE(fw_pig_date_functions) \
    TABLE(fw_pig_json_functions) \
    TABLE(fw_pig_binary_functions) \
    TABLE(fw_pig_big_functions) \
    TABLE(fw_pig_statistics) \
    TABLE(fw_pig_bloom_functions)
// clang-format on

#define DECLARE(table) extern const fw_function table[];
#define LIST(table) table,

TABLES(DECLARE)
extern fw_function fw_classifier_functions[]; /* made from the table of learners */

const fw_function *const fw_function_groups[] = {TABLES(LIST) fw_classifier_functions, nullptr};

const fw_function *fw_function_next(fw_function_cursor *cursor)
{
    for (; cursor->group < FW_COUNT(fw_function_groups); cursor->group++, cursor->row = 0) {
        const fw_function *table = fw_function_groups[cursor->group];
        if (table && table[cursor->row].help) {
            return &table[cursor->row++];
        }
    }
    return nullptr;
}

size_t fw_function_arity(const fw_function *function)
{
    size_t count = 0;
    while (count < FW_MAX_ARGUMENTS && function->arguments[count]) {
        count++;
    }
    return count;
}

bool fw_call_has_null(const fw_call *call, size_t row)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        if (fw_column_is_null(&call->arguments[i], row)) {
            return true;
        }
    }
    return false;
}
