/* Reading a bytearray as any of Pig's types [Utf8StorageConverter]. */
#pragma once

#include "core/column.h"

/* Appends `text` as a value of the column's type. What does not read as one, at any depth, becomes
 * null. Returns how many values did. */
size_t fw_pig_parse(fw_text text, fw_column *column);

/* Appends a JSON object to a column of maps, or an array to one of bags; false if `text` is not
 * that. Elephant Bird's JsonLoader leaves nested values as JSON, for casts to read. */
bool fw_pig_parse_json(fw_text text, fw_column *column, size_t *failures);
