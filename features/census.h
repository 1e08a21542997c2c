/* Counts of what a column's values look like, from which survey.c decides their kind. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"

typedef struct {
    size_t present; /* values that are not null or empty */
    size_t distinct;
    size_t bytes;
    size_t spaces;
    size_t tokens; /* values like a serial number or a hash: ASCII, with a digit, unspaced */

    fw_buffer numbers; /* double: the values that are numbers, sorted */
    bool integers_only;
    size_t not_numbers;      /* nor words for a missing number */
    size_t first_not_number; /* its row */
    size_t dressed_numbers;  /* with a comma, a space or a unit */
    size_t leading_zeros;

    /* Of `not_numbers`. A date such as 01/02/2024 counts in both. */
    size_t month_first_dates;
    size_t day_first_dates;
    size_t ambiguous_dates;
    bool order_matters; /* one of those is another day when read the other way */
} fw_census;

/* Whether or not this succeeds, release with fw_census_free. */
[[nodiscard]] bool fw_take_census(const fw_column *column, fw_census *census, fw_error *error);
void fw_census_free(fw_census *census);
