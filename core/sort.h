/* Sorting numbers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Into rising order. None may be NaN. */
void fw_sort_numbers(double *numbers, size_t count);

typedef struct {
    uint64_t key;
    float value;
} fw_keyed;

/* Sorts by key, and adds up the values of equal keys. Returns how many are left. `items` must have
 * room for twice `count`. */
size_t fw_sum_by_key(fw_keyed *items, size_t count);
