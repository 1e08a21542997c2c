/* A field is an input column with the rule that makes features of it. */
#pragma once

#include "core/column.h"
#include "features/date.h"

/* Model files hold these numbers: add at the end only. */
typedef enum {
    FW_KIND_NUMBER,   /* its standard score, rank and bin, or that it is missing */
    FW_KIND_CODE,     /* an integer that is read both as a number and as a category */
    FW_KIND_CATEGORY, /* its value, or that it is missing */
    FW_KIND_TEXT,     /* its byte n-grams and words */
    FW_KIND_TIME,     /* its hour and its weekday */
    FW_KIND_MAP,      /* the entries of a map, list or struct; an absent entry is zero */
    FW_KIND_IGNORED,
} fw_kind;

enum { FW_MAX_BINS = 32 };

typedef struct {
    fw_kind kind;
    uint64_t seed; /* the hash of the column's name */
    fw_date_order date_order;
    bool direct; /* integer keys that fit the table are slots, so that they never collide */
    bool closed; /* training saw no other keys, so any that turn up later are dropped */
    double centre;
    double spread;
    uint32_t edge_count;
    double edges[FW_MAX_BINS - 1]; /* rising; a value's bin is the count of edges not above it */
} fw_field;

const char *fw_kind_name(fw_kind kind);

static inline bool fw_kind_is_scalar(fw_kind kind)
{
    return kind <= FW_KIND_CATEGORY || kind == FW_KIND_TIME;
}

/* The field that a column's type alone suggests, for hashing without a look at the data. */
fw_field fw_field_of_type(const fw_column *column);
