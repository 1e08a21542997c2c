/* What a number's features are, for the featuriser and for scoring a column at a time. */
#pragma once

#include "features/field.h"

/* What is hashed with a field's seed. Bins, hours and weekdays add their own number. */
enum {
    FW_HASH_MISSING = 0,
    FW_HASH_SCORE = 1,
    FW_HASH_RANK = 2,
    FW_HASH_BIN = 100,
    FW_HASH_HOUR = 200,
    FW_HASH_WEEKDAY = 300,
};

/* In standard deviations. A wild value is told by its bin, and must not swamp the rest. */
static constexpr double FW_MOST_EXTREME = 10.0;

static inline float fw_standard_score(const fw_field *field, double value)
{
    double score = (value - field->centre) / field->spread;
    score = score > FW_MOST_EXTREME ? FW_MOST_EXTREME : score;
    return (float)(score > -FW_MOST_EXTREME ? score : -FW_MOST_EXTREME);
}

/* A trend that skew cannot hide, and that all the bins share. It needs two edges or more. */
static inline float fw_bin_rank(const fw_field *field, size_t bin)
{
    return 3 * ((float)bin / (float)field->edge_count - 0.5F);
}
