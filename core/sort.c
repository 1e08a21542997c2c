#include "core/sort.h"

#include <stdlib.h>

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
