/* What a user can say about features. Zero or nullptr leaves the choice to farrow. */
#pragma once

#include <stdint.h>

typedef struct {
    const char *ngrams; /* sizes of byte n-grams: "4", "3-6", or "0" for none */
    const char *words;  /* sizes of word n-grams: "1", "1-2", or "0" for none */
    bool keep_case;
    int64_t bits;       /* the table has 2^bits slots */
    const char *ignore; /* "id,name" */
    const char *kinds;  /* "zip:category,title:text" */
    const char *cross;  /* "site:hour,age:sex" */
} fw_feature_settings;
