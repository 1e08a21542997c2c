/* A slice of the viewers or the entities, in memory and found by key. Once it is indexed, threads
 * may share it.
 *
 * A row's numbers lie side by side, so that a pair fetches a few cache lines rather than one for
 * each feature. */
#pragma once

#include "pairs/rows.h"

typedef struct fw_slice fw_slice;

/* `schema` is a struct of the key and the features. `name` is for messages, and must outlive it. */
[[nodiscard]] fw_slice *fw_slice_create(const fw_column *schema, const char *name, fw_error *error);
void fw_slice_destroy(fw_slice *slice);

/* What a row with no strings or lists takes. Those add their own size. */
size_t fw_slice_row_bytes(const fw_column *schema);

/* Drops the rows, and makes room for as many new ones as will be added. */
[[nodiscard]] bool fw_slice_reset(fw_slice *slice, uint64_t rows, fw_error *error);

[[nodiscard]] bool fw_slice_add(fw_slice *slice, const fw_column *rows, fw_error *error);

/* Call it after the last row. A key that repeats is an error, and a null key matches nothing. */
[[nodiscard]] bool fw_slice_index(fw_slice *slice, fw_error *error);

/* Writes the slice's row for each key, or FW_NO_ROW, and returns how many are not there. */
size_t fw_slice_find(const fw_slice *slice, const fw_column *keys, size_t first, size_t count,
                     uint32_t *rows);

/* Fills `out`, which is empty, with one column's values in those rows; null for FW_NO_ROW. */
void fw_slice_gather(const fw_slice *slice, size_t column, const uint32_t *rows, size_t count,
                     bool all_found, fw_column *out);

/* A column of strings or lists, in place. */
const fw_column *fw_slice_column(const fw_slice *slice, size_t column);

/* The one wording of this fault, whichever plan finds it. Always false. */
bool fw_fail_repeated_key(const char *table, const fw_column *keys, size_t row, fw_error *error);
