/* Rows as the lines of Pig's JsonStorage: a tuple is an object, a bag an array of objects, and a
 * map an object of strings. */
#pragma once

#include "udf/pig/value.h"

/* Fails if the rows, or a tuple in them, have no schema to take names from. */
[[nodiscard]] bool fw_json_check_schema(const fw_column *schema, fw_error *error);

/* `room` is scratch space. */
void fw_json_append_map(fw_pig_value map, fw_buffer *room, fw_buffer *out);

void fw_json_append_lines(const fw_column *rows, fw_buffer *out);
