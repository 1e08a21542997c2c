/* Rows as Protocol Buffers or Thrift records: the reverse of loaders/records/. Fields are matched
 * by position. A null, or a field past a short tuple's end, is left unset. */
#pragma once

#include "loaders/records/schema.h"
#include "udf/pig/value.h"

/* Appends the record. A value that its field cannot hold is an error, which names the field. */
[[nodiscard]] bool fw_record_encode(const fw_wire_type *message, fw_pig_value tuple, fw_buffer *out,
                                    fw_error *error);
