/* Values as Pig writes them [StorageUtil]: 1.0E7, (1,a), {(1),(2)}, [k#v], and null as nothing. */
#pragma once

#include "udf/pig/value.h"

void fw_pig_append_value(fw_pig_value value, fw_buffer *out);

/* The same for a column of text: a byte that is no part of a character becomes U+FFFD. */
void fw_pig_append_chararray(fw_pig_value value, fw_buffer *out);

/* The tuple that a row of a relation is. A relation with no schema has one column, named "*". */
fw_pig_value fw_pig_row(const fw_column *rows, size_t row);

/* A row as DUMP shows it, without the newline. */
void fw_pig_append_row(const fw_column *rows, size_t row, fw_buffer *out);

/* All the rows as PigStorage's lines. */
void fw_pig_append_lines(const fw_column *rows, char delimiter, fw_buffer *out);

/* Sets `order` to the indices (uint64_t) of a map's entries, as Java's HashMap would list them.
 * Numbered features stay as they are. */
void fw_pig_order_entries(fw_pig_value map, fw_buffer *order);
