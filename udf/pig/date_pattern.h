/* Dates in the patterns of Joda-Time, such as "dd MMM yyyy 'at' HH:mm Z". Names are English. */
#pragma once

#include "udf/pig/calendar.h"

[[nodiscard]] bool fw_date_format(fw_buffer *out, fw_text pattern, int64_t datetime,
                                  fw_error *error);

/* The text is taken to be at `offset` unless it says otherwise. The result always is. */
[[nodiscard]] bool fw_date_parse(fw_text text, fw_text pattern, int offset, int64_t *datetime,
                                 fw_error *error);
