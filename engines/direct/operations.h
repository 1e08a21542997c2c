/* The instructions that make each row's value from that row's operands alone. */
#pragma once

#include "pig/program.h"

/* Appends `rows` rows to `result`. */
void fw_operate(const fw_instruction *instruction, const fw_column *operands, size_t rows,
                fw_column *result);

/* 1, 0, or -1 for null. */
static inline int fw_truth(const fw_column *condition, size_t row)
{
    return fw_column_is_null(condition, row) ? -1 : fw_bit(&condition->values, row);
}
