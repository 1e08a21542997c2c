#include "learners/windows.h"

#include "core/hash.h"
#include "core/memory.h"

static uint64_t divide_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

uint64_t fw_spread(uint64_t index, uint64_t count, uint64_t seed)
{
    /* A stride near the golden section leaves no large gaps. */
    double section = 0.6 + 0.036 * fw_hash_to_unit(fw_hash_pair(seed, 0));
    uint64_t stride = (uint64_t)(section * (double)count) + 1;
    while (common_divisor(stride, count) != 1) {
        stride++;
    }
    return (uint64_t)(((__uint128_t)index * stride + fw_hash_pair(seed, 1)) % count);
}

fw_windows fw_windows_plan(uint64_t source_size, uint64_t window_size, size_t strata, uint64_t seed)
{
    fw_windows windows = {.source_size = source_size,
                          .count = FW_MAX(divide_up(source_size, window_size), 1),
                          .seed = seed};
    windows.strata = windows.count > 1 ? strata : 1;
    windows.range_size = divide_up(source_size, windows.count * windows.strata);
    return windows;
}

bool fw_windows_read(const fw_windows *windows, uint64_t window, const fw_source *source,
                     fw_batch *batch, fw_error *error)
{
    fw_range ranges[FW_MOST_STRATA];
    size_t count = 0;
    for (size_t stratum = 0; stratum < windows->strata; stratum++) {
        uint64_t within = windows->strata == 1 ? window
                                               : fw_spread(window, windows->count,
                                                           fw_hash_pair(windows->seed, stratum));
        uint64_t start = (stratum * windows->count + within) * windows->range_size;
        if (start < windows->source_size) {
            ranges[count++] =
                (fw_range){start, FW_MIN(start + windows->range_size, windows->source_size)};
        }
    }
    return source->read(source, ranges, count, batch, error);
}

size_t fw_dealt_row(size_t place, size_t members, size_t count, uint64_t seed)
{
    size_t first = place - place % members;
    size_t size = FW_MIN(members, count - first);
    return first + (place - first + fw_hash_pair(seed, first) % size) % size;
}
