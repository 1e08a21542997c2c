/* A source over columns that are in memory already, so that training on them needs no spool. */
#pragma once

#include "core/rows.h"

/* `batches` are one or more structs of the same type, which must outlive the source. How the rows
 * are cut into batches does not show in it. A row's position is its number, from 0. */
[[nodiscard]] fw_source *fw_memory_source(const fw_column *const *batches, size_t count,
                                          fw_error *error);
