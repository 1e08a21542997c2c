/* Each viewer's best scored pairs. */
#pragma once

#include "pairs/rows.h"

/* It holds at most about twice the rows that it will keep, however many a viewer has. */
typedef struct {
    size_t most; /* a viewer */
    fw_column rows;
    fw_column spare;
    size_t kept; /* by the last selection */
    fw_buffer items, buckets;
} fw_top;

/* Whether or not this succeeds, release with fw_top_free. */
[[nodiscard]] bool fw_top_init(fw_top *top, const fw_column *scored, size_t most, fw_error *error);
void fw_top_free(fw_top *top);

void fw_top_clear(fw_top *top);
[[nodiscard]] bool fw_top_add(fw_top *top, const fw_column *scored, fw_error *error);

/* Leaves the result in `rows`, whatever the order in which they came: viewers by fw_viewer_hash,
 * and each one's pairs by falling score and then by the entity's key. */
[[nodiscard]] bool fw_top_select(fw_top *top, fw_error *error);

static inline uint64_t fw_viewer_hash(const fw_column *scored, size_t row)
{
    return fw_column_is_null(scored->children, row) ? 0 : fw_key_hash(scored->children, row);
}
