/* Dates and times as people write them. */
#pragma once

#include "core/text.h"

/* Seconds since 1970. A time with no zone is in UTC. `day_first` settles 01/02/2024. */
bool fw_parse_date(fw_text text, bool day_first, double *seconds);
