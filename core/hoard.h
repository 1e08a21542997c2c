/* Records that stay where they were first put in memory. Only a list of them is sorted by content,
 * so a source over them copies nothing. It equals the source that sorting a pile of them gives. */
#pragma once

#include "core/spool_sort.h"

/* Start with `{.store = store}`. */
typedef struct {
    fw_spool_store *store;
    fw_buffer slabs;
    struct fw_hoard_bucket *buckets; /* FW_BUCKET_COUNT of them, or nullptr while it is empty */
} fw_hoard;

/* Adds the records, unless the store's hoards would then take over `limit` bytes. */
[[nodiscard]] bool fw_hoard_add(fw_hoard *hoard, fw_text records, size_t limit, bool *added,
                                fw_error *error);

/* Moves the records of `other`, which has the same store. */
[[nodiscard]] bool fw_hoard_absorb(fw_hoard *hoard, fw_hoard *other, fw_error *error);

/* In no particular order. */
[[nodiscard]] bool fw_hoard_scan(const fw_hoard *hoard, fw_record_sink *sink, void *context,
                                 fw_error *error);

/* Moves the records, of which there are some, to a new source. */
[[nodiscard]] fw_source *fw_hoard_finish(fw_hoard *hoard, const fw_column *schema, size_t threads,
                                         fw_error *error);

void fw_hoard_clear(fw_hoard *hoard);
