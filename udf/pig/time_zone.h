/* Time zones, as far as Pig's ToDate uses them. */
#pragma once

#include "core/error.h"
#include "core/text.h"

#include <stdint.h>

/* The minutes east of UTC of "+05:30" or "Asia/Tokyo" at `now`, in seconds since 1970. A name is
 * looked up in the system's database, of which only each zone's present rule is read. */
[[nodiscard]] bool fw_time_zone_offset(fw_text zone, int64_t now, int *offset, fw_error *error);
