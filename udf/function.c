/* The list of the function tables. */
#include "udf/function.h"

extern const fw_function fw_model_functions[];
extern const fw_function fw_scoring_functions[];
extern fw_function fw_classifier_functions[];
extern const fw_function fw_training_functions[];
extern const fw_function fw_metric_functions[];
extern const fw_function fw_feature_functions[];
extern const fw_function fw_sampling_functions[];
extern const fw_function fw_emoticon_functions[];
extern const fw_function fw_pair_functions[];
extern const fw_function fw_pig_cast_functions[];
extern const fw_function fw_pig_operators[];
extern const fw_function fw_pig_aggregates[];
extern const fw_function fw_pig_bag_functions[];
extern const fw_function fw_pig_math_functions[];
extern const fw_function fw_pig_string_functions[];
extern const fw_function fw_pig_pattern_functions[];
extern const fw_function fw_pig_format_functions[];
extern const fw_function fw_pig_date_functions[];
extern const fw_function fw_pig_json_functions[];
extern const fw_function fw_pig_binary_functions[];
extern const fw_function fw_pig_big_functions[];

const fw_function *const fw_function_groups[] = {
    fw_training_functions,   fw_model_functions,
    fw_scoring_functions,    fw_classifier_functions,
    fw_metric_functions,     fw_feature_functions,
    fw_sampling_functions,   fw_emoticon_functions,
    fw_pair_functions,       fw_pig_cast_functions,
    fw_pig_operators,        fw_pig_aggregates,
    fw_pig_bag_functions,    fw_pig_math_functions,
    fw_pig_string_functions, fw_pig_pattern_functions,
    fw_pig_format_functions, fw_pig_date_functions,
    fw_pig_json_functions,   fw_pig_binary_functions,
    fw_pig_big_functions,    NULL,
};

const fw_function *fw_function_next(fw_function_cursor *cursor)
{
    for (; cursor->group < FW_COUNT(fw_function_groups); cursor->group++, cursor->row = 0) {
        const fw_function *table = fw_function_groups[cursor->group];
        if (table && table[cursor->row].help) {
            return &table[cursor->row++];
        }
    }
    return NULL;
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
