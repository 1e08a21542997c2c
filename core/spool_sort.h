/* Sorts piles of records of any size by key, and then by a hash of the whole record.
 *
 * It is a distribution sort: a pile that is too large for memory is dealt into buckets that follow
 * one another in the order, and each of those is sorted in the same way. Unlike merging, that does
 * not compare records one by one, and the buckets can be sorted side by side. */
#pragma once

#include "core/spool_source.h"

enum { FW_BUCKET_COUNT = 128 };

static inline size_t fw_bucket_of_hash(uint64_t hash)
{
    return hash / (UINT64_MAX / FW_BUCKET_COUNT + 1);
}

typedef struct {
    uint64_t rank; /* rises with the order: the key's first bytes, or with no keys the hash */
    const char *record;
} fw_ranked_record;

/* `sorted` has room for them all, which are fewer than 2^32. */
[[nodiscard]] bool fw_sort_records(const fw_ranked_record *items, size_t count,
                                   fw_ranked_record *sorted, fw_error *error);

bool fw_pile_sorts_in_memory(const fw_pile *pile);

/* An fw_record_sink that deals records with no key into an array of FW_BUCKET_COUNT piles. */
fw_record_sink fw_deal_by_hash;

/* Gives the sink each pile's records in order, one pile after another, and empties the piles. */
[[nodiscard]] bool fw_sort_piles(fw_pile *piles, size_t count, size_t threads, fw_record_sink *sink,
                                 void *context, fw_error *error);
