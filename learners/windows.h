/* Shuffling in bounded memory, after Xu et al., "CorgiPile" (SIGMOD 2022).
 *
 * A source is cut into equal strata, and each stratum into small ranges. A window takes one range
 * from every stratum, so it mirrors the whole input even where that is sorted by label:
 *
 *   stratum 0        stratum 1        stratum 2
 *   [ |#| | | ]      [ | | |#| ]      [#| | | | ]      # one window
 *
 * The windows tile the source, and any run of them is a fair sample. */
#pragma once

#include "core/rows.h"

enum { FW_MOST_STRATA = 32 };

typedef struct {
    uint64_t source_size;
    uint64_t range_size;
    uint64_t count;
    size_t strata; /* 1 gives the windows in the source's own order */
    uint64_t seed;
} fw_windows;

/* Windows of about `window_size` each. */
fw_windows fw_windows_plan(uint64_t source_size, uint64_t window_size, size_t strata,
                           uint64_t seed);

[[nodiscard]] bool fw_windows_read(const fw_windows *windows, uint64_t window,
                                   const fw_source *source, fw_batch *batch, fw_error *error);

/* A permutation of 0 .. count - 1 that takes no memory, and spreads any run of indices evenly. */
uint64_t fw_spread(uint64_t index, uint64_t count, uint64_t seed);

/* Deals `count` rows to an ensemble: member m takes the rows at the places m, m + members, ... Each
 * round starts with a random member, or rows whose classes alternate would give each one class. */
size_t fw_dealt_row(size_t place, size_t members, size_t count, uint64_t seed);
