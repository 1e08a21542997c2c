/* Converts the "index:value" entries of a window of libsvm text with vector instructions.
 *
 * Each colon is converted on its own: the digits before it, and the number after it. That knows
 * nothing of lines, labels or comments, so the parser stays in charge. Where it comes to a token
 * that starts where an entry does, it takes the whole run of entries that follow one another with
 * rising indices. It reads all else itself, including every entry whose shape is unusual or whose
 * rounding is in doubt, so the result is the same with or without this kernel. */
#pragma once

#include "core/text.h"
#include "core/tiers.h"

#include <stdint.h>

enum {
    FW_MOST_CONVERTED = 1 << 22, /* bytes in a window, so that offsets leave room for flags */
    FW_NOT_CONVERTED = 1 << 23,
    FW_OFFSET_BITS = FW_NOT_CONVERTED - 1,
    FW_ENTRY_SLACK = 80, /* items that each array needs beyond the colons */
};

/* An entry's `next` equals its successor's `start` if just a space lies between them. */
typedef struct {
    uint32_t start; /* the offset of the index, plus FW_NOT_CONVERTED */
    uint32_t next;  /* past the byte that follows the value, which is in the top byte, XOR ' ' */
} fw_extent;

typedef struct {
    size_t count;
    uint32_t *colons; /* offsets in the window, given by the caller */
    fw_extent *extents;
    uint8_t *breaks; /* a bit for each entry that ends a run */
    uint64_t *indices;
    float *values;
} fw_entries;

typedef void fw_entry_converter(const char *text, fw_entries entries);
FW_DECLARE_TIERS(fw_entry_converter, fw_convert_entries); /* there is no portable one */

/* The last entry of the run that `first` is in. */
static inline size_t fw_entries_run_end(const fw_entries *entries, size_t first)
{
    for (size_t at = first;; at = (at + 64) / 8 * 8) {
        uint64_t breaks;
        memcpy(&breaks, entries->breaks + at / 8, sizeof breaks);
        if (breaks >> at % 8) {
            return at + (size_t)__builtin_ctzll(breaks >> at % 8);
        }
    }
}
