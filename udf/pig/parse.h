/* Reading a bytearray as any of Pig's types [Utf8StorageConverter]. */
#pragma once

#include "core/column.h"

/* Appends `text` as a value of the column's type. What does not read as one, at any depth, becomes
 * null. Returns how many values did. */
size_t fw_pig_parse(fw_text text, fw_column *column);
