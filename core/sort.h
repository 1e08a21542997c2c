/* Sorting numbers. */
#pragma once

#include <stddef.h>

/* Into rising order. None may be NaN. */
void fw_sort_numbers(double *numbers, size_t count);
