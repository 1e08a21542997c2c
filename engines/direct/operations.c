#include "engines/direct/operations.h"

#include "udf/pig/cast.h"
#include "udf/pig/parse.h"

static void append_truth(fw_column *result, int truth)
{
    if (truth < 0) {
        fw_column_append_null(result);
    } else {
        fw_column_append_integer(result, truth);
    }
}

static void append_value(fw_column *result, fw_pig_value value)
{
    if (fw_pig_is_null(value)) {
        fw_column_append_null(result);
    } else {
        fw_column_append_rows(result, value.column, value.row, 1);
    }
}

static void append_constant(fw_column *result, fw_text text)
{
    if (!text.data) {
        fw_column_append_null(result);
    } else if (fw_type_is_string(result->type)) {
        fw_column_append_text(result, text);
    } else {
        fw_pig_parse(text, result);
    }
}

/* AND where `decisive` is 0, and OR where it is 1. */
static int combine_truths(int decisive, int left, int right)
{
    return left == decisive || right == decisive ? decisive
           : left < 0 || right < 0               ? -1
                                                 : !decisive;
}

static int compare(size_t outcomes, fw_pig_value left, fw_pig_value right)
{
    if (fw_pig_is_null(left) || fw_pig_is_null(right)) {
        return -1;
    }
    int order = fw_pig_compare(left, right);
    return (outcomes & (order < 0 ? FW_IF_LESS : order ? FW_IF_GREATER : FW_IF_EQUAL)) != 0;
}

static void append_lookup(fw_column *result, fw_pig_value map, fw_pig_value key)
{
    size_t size = fw_pig_is_null(map) || fw_pig_is_null(key) ? 0 : fw_pig_size(map);
    for (size_t i = 0; i < size; i++) {
        if (fw_text_equal(fw_pig_key(map, i), fw_column_text(key.column, key.row))) {
            append_value(result, fw_pig_item(map, i));
            return;
        }
    }
    fw_column_append_null(result);
}

static inline void operate_on_row(const fw_instruction *instruction, const fw_column *operands,
                                  size_t row, fw_column *result)
{
    fw_pig_value first = {&operands[0], row};
    fw_pig_value second = {&operands[1], row};
    int truth;
    switch (instruction->operation) {
    case FW_DO_CONSTANT:
        append_constant(result, instruction->text);
        break;
    case FW_DO_WIDEN:
        fw_pig_cast(first, result);
        break;
    case FW_DO_AND:
    case FW_DO_OR:
        append_truth(result,
                     combine_truths(instruction->operation == FW_DO_OR, fw_truth(first.column, row),
                                    fw_truth(second.column, row)));
        break;
    case FW_DO_NOT:
        truth = fw_truth(first.column, row);
        append_truth(result, truth < 0 ? truth : !truth);
        break;
    case FW_DO_IS_NULL:
        append_truth(result, fw_pig_is_null(first));
        break;
    case FW_DO_COMPARE:
        append_truth(result, compare(instruction->index, first, second));
        break;
    case FW_DO_CHOOSE:
        truth = fw_truth(first.column, row);
        append_value(result, truth < 0 ? first : (fw_pig_value){&operands[2 - truth], row});
        break;
    case FW_DO_FIELD:
        append_value(result, fw_pig_field(first, instruction->index));
        break;
    case FW_DO_LOOKUP:
        append_lookup(result, first, second);
        break;
    case FW_DO_INPUT: /* the machine's own */
    case FW_DO_POSITION:
    case FW_DO_CALL:
    case FW_DO_TUPLE:
    case FW_DO_FILTER:
    case FW_DO_KEEP:
        break;
    }
}

void fw_operate(const fw_instruction *instruction, const fw_column *operands, size_t rows,
                fw_column *result)
{
    for (size_t row = 0; row < rows; row++) {
        operate_on_row(instruction, operands, row, result);
    }
}
