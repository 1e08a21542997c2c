/* The list of the function tables. A new file of functions takes one row in udf/meson.build. */
#include "udf/function.h"

#include "udf/function_tables.h"

#define DECLARE(table) extern const fw_function table[];
#define LIST(table) table,

FW_FUNCTION_TABLES(DECLARE)
DECLARE(fw_pair_functions)
DECLARE(fw_storing_functions)
extern fw_function fw_classifier_functions[]; /* made from the table of learners */

const fw_function *const fw_function_groups[] = {FW_FUNCTION_TABLES(LIST) fw_pair_functions,
                                                 fw_storing_functions, fw_classifier_functions,
                                                 nullptr};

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
