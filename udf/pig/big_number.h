/* Java's BigDecimal, and BigInteger as one whose scale is 0.
 *
 * In a column, each is a struct of one text: the number as Java prints it, under the name
 * "bigdecimal" or "biginteger". */
#pragma once

#include "udf/pig/value.h"

enum { FW_BIG_DIGITS = 1000 };

/* The digits times 10 ^ -scale. Arithmetic that would need too many of them sets `overflowed`. */
typedef struct {
    int count; /* 0 for zero */
    int scale;
    bool negative;
    bool overflowed;
    uint8_t digits[FW_BIG_DIGITS]; /* the least significant first */
} fw_big;

bool fw_column_is_big(const fw_column *column);

/* Whether the column holds tuples, bags or maps. */
static inline bool fw_pig_is_container(const fw_column *column)
{
    return fw_type_is_nested(column->type) && !fw_column_is_big(column);
}

bool fw_big_parse(fw_text text, fw_big *number);
fw_text fw_big_text(fw_pig_value value);
void fw_big_read(fw_pig_value value, fw_big *number);

/* As BigDecimal.toString does. */
void fw_big_spell(const fw_big *number, fw_buffer *out);

/* Appends a row. A column of integers takes the whole part. */
void fw_big_append(fw_column *column, fw_big *number);

/* The low 64 bits of the whole part. */
int64_t fw_big_to_long(const fw_big *number);

int fw_big_compare(const fw_big *a, const fw_big *b);
void fw_big_add(fw_big *sum, const fw_big *addend);
void fw_big_multiply(fw_big *product, const fw_big *factor);

/* The quotient has `scale` places: rounded to the nearest, with a half going up, or else cut off.
 * The divisor is not zero. */
void fw_big_divide(fw_big *quotient, const fw_big *divisor, int scale, bool rounded);
