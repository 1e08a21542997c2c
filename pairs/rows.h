/* Small operations on the rows of the join's tables.
 *
 * A table's keys come first: one for viewers and entities, and for pairs the viewer's and then the
 * entity's. A key is FW_INT64 or FW_TEXT. Scored pairs are the two keys and a double. */
#pragma once

#include "core/column.h"
#include "core/hash.h"

#define FW_NO_ROW UINT32_MAX

/* For lookups, and unrelated to the grid's hash. Distinct integers have distinct hashes. */
static inline uint64_t fw_key_hash(const fw_column *keys, size_t row)
{
    return keys->type == FW_INT64 ? fw_hash_integer(FW_ITEMS(const uint64_t, keys->values)[row])
                                  : fw_hash_text(fw_column_text(keys, row), 0);
}

/* Integers by value and strings by bytes, with null last. */
int fw_key_compare(const fw_column *keys, size_t first, size_t second);

/* For messages. May point into `room`. */
fw_text fw_key_spell(const fw_column *keys, size_t row, char room[FW_NUMBER_SIZE]);

/* Scales a hash to 0 .. count - 1, keeping the order of hashes. */
static inline size_t fw_hash_below(uint64_t hash, size_t count)
{
    return (size_t)(((unsigned __int128)hash * count) >> 64);
}

/* Appends the listed rows of a column with the same type. FW_NO_ROW gives a null. */
void fw_column_take(fw_column *column, const fw_column *from, const uint32_t *rows, size_t count);

/* Adds a child with the type of `model`. */
[[nodiscard]] bool fw_column_add_like(fw_column *parent, const fw_column *model, fw_error *error);

/* The dot product of two lists of numbers; NaN if either is null, FW_NO_ROW or holds a null. */
[[nodiscard]] bool fw_dot_product(const fw_column *first, size_t first_row, const fw_column *second,
                                  size_t second_row, double *product, fw_error *error);

/* Fails unless the column holds lists of numbers. */
[[nodiscard]] bool fw_check_embedding(const fw_column *column, fw_error *error);
