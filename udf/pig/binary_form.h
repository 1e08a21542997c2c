/* Rows as the records of Pig's BinStorage (core/pig_datum.h). */
#pragma once

#include "core/column.h"
#include "core/pig_datum.h"

/* Pig's code for the type that a column holds. */
fw_datum_tag fw_pig_type_code(const fw_column *column);

void fw_pig_append_records(const fw_column *rows, fw_buffer *out);
