/* The known name that a misspelt one is closest to. */
#pragma once

#include <stddef.h>

/* Set `wanted`, and offer each candidate. `best` stays nullptr unless one is close. */
typedef struct {
    const char *wanted;
    const char *best;
    size_t distance;
} fw_suggestion;

/* Accepts nullptr. */
void fw_suggest(fw_suggestion *suggestion, const char *candidate);
