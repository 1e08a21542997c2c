/* Dates and times as people write them. */
#pragma once

#include "core/text.h"

/* What 01/02/2024 means. Model files hold these numbers. */
typedef enum {
    FW_MONTH_FIRST,
    FW_DAY_FIRST,
    FW_ORDER_UNKNOWN, /* only a date that reads one way is read */
} fw_date_order;

/* Seconds since 1970. A time with no zone is in UTC. */
bool fw_parse_date(fw_text text, fw_date_order order, double *seconds);
