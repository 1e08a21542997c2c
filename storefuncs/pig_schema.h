/* The file .pig_schema, in which a STORE leaves its names and types for a later LOAD. The format is
 * Pig's own, so either program reads what the other wrote. */
#pragma once

#include "core/column.h"

/* Writes nothing for a relation that has no schema. */
[[nodiscard]] bool fw_pig_schema_write(const char *folder, const fw_column *schema,
                                       fw_error *error);

/* Looks in the folder `path`, or beside the file. If `*found`, then `schema` is a struct whose
 * unnamed fields have no name. Either way, release it with fw_column_free. */
[[nodiscard]] bool fw_pig_schema_read(const char *path, fw_column *schema, bool *found,
                                      fw_error *error);

/* The name that the script gave a field, or nullptr. */
const char *fw_pig_field_name(const fw_column *field);
