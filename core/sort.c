#include "core/sort.h"

#include "core/memory.h"

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void fw_sort_numbers(double *numbers, size_t count)
{
    if (count) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
    }
}

/* A stable merge sort, several times as fast as qsort with its calls. Returns where it ended. */
static fw_keyed *sort_by_key(fw_keyed *from, fw_keyed *to, size_t count)
{
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = FW_MIN(start + run, count);
            size_t end = FW_MIN(start + 2 * run, count);
            for (size_t at = start, left = start, right = middle; at < end; at++) {
                bool takes_right =
                    left == middle || (right < end && from[right].key < from[left].key);
                to[at] = from[takes_right ? right : left];
                right += takes_right;
                left += !takes_right;
            }
        }
        fw_keyed *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

size_t fw_sum_by_key(fw_keyed *items, size_t count)
{
    const fw_keyed *sorted = sort_by_key(items, items + count, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && items[kept - 1].key == sorted[i].key) {
            items[kept - 1].value += sorted[i].value;
        } else {
            items[kept++] = sorted[i];
        }
    }
    return kept;
}
