#include "core/suggestion.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdint.h>

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[64];
    size_t size = strlen(b);
    if (size >= FW_COUNT(row)) {
        return SIZE_MAX;
    }
    for (size_t j = 0; j <= size; j++) {
        row[j] = j;
    }
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replaced = diagonal + (fw_to_lower(*a) != fw_to_lower(b[j - 1]));
            diagonal = row[j];
            row[j] = FW_MIN(replaced, FW_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[size];
}

void fw_suggest(fw_suggestion *suggestion, const char *candidate)
{
    size_t distance = candidate ? edit_distance(suggestion->wanted, candidate) : SIZE_MAX;
    if (distance <= (strlen(suggestion->wanted) + 1) / 3 &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
