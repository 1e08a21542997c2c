/* Numbers as much of the world writes them: 0,5 and 1.234,5 and 1 234,5. */
#pragma once

#include "core/column.h"

typedef enum {
    FW_NOT_LOCAL,    /* not a number, or one that reads the same everywhere */
    FW_MAYBE_LOCAL,  /* 1,234 or 1.234, which is a thousand times more elsewhere, or less */
    FW_SURELY_LOCAL, /* 0,5 or 1.234,5 */
} fw_locality;

fw_locality fw_judge_number(fw_text text);

/* Writes each such value from `first_row` on as 1234.5. The column owns its bytes. */
void fw_rewrite_decimal_commas(fw_column *column, size_t first_row);
