/* One of Pig's values, wherever it lies in a column: its parts, and its order among others. */
#pragma once

#include "core/column.h"

typedef struct {
    const fw_column *column;
    size_t row;
} fw_pig_value;

static inline bool fw_pig_is_null(fw_pig_value value)
{
    return fw_column_is_null(value.column, value.row);
}

/* A list is a bag if its items are tuples, and otherwise a tuple with no schema. */
static inline bool fw_pig_is_bag(const fw_column *column)
{
    return column->type == FW_LIST &&
           (column->children[0].type == FW_STRUCT || column->children[0].type == FW_LIST);
}

/* How many fields a tuple has, tuples a bag, or entries a map. */
static inline size_t fw_pig_size(fw_pig_value value)
{
    const fw_column *column = value.column;
    return column->type == FW_STRUCT
               ? column->child_count
               : fw_column_offset(column, value.row + 1) - fw_column_offset(column, value.row);
}

/* A tuple's field, a bag's tuple or a map's value. */
static inline fw_pig_value fw_pig_item(fw_pig_value value, size_t index)
{
    const fw_column *column = value.column;
    if (column->type == FW_STRUCT) {
        return (fw_pig_value){&column->children[index], value.row};
    }
    return (fw_pig_value){&column->children[column->child_count - 1],
                          fw_column_offset(column, value.row) + index};
}

/* A tuple's field, or null if the tuple is null or too short. */
static inline fw_pig_value fw_pig_field(fw_pig_value tuple, size_t index)
{
    static const fw_column nulls = {.type = FW_NULL};
    return !fw_pig_is_null(tuple) && index < fw_pig_size(tuple) ? fw_pig_item(tuple, index)
                                                                : (fw_pig_value){&nulls, 0};
}

/* The keys of a map of features are numbers, which are spelled in `room`. */
static inline fw_text fw_pig_key_in(fw_pig_value map, size_t index, char room[FW_NUMBER_SIZE])
{
    return fw_column_spell(map.column->children, fw_column_offset(map.column, map.row) + index,
                           room);
}

/* The same, valid to the end of the enclosing block. */
#define fw_pig_key(map, index) fw_pig_key_in(map, index, (char[FW_NUMBER_SIZE]){})

/* Java's Double.compare: -0.0 is below 0.0, and NaN is above everything else. */
static inline int fw_pig_compare_numbers(double a, double b)
{
    if (a != b) {
        return a < b ? -1 : a > b ? 1 : !!__builtin_isnan(a) - !!__builtin_isnan(b);
    }
    return !!__builtin_signbit(b) - !!__builtin_signbit(a);
}

/* Pig's order [DataType.compare]: null is least, and a shorter tuple precedes a longer one. */
int fw_pig_compare(fw_pig_value a, fw_pig_value b);

/* Ends a row of a map. Of entries with the same key, the last stays. */
void fw_pig_end_map(fw_column *map);
