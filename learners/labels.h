/* The columns that supervise learning: labels, which name classes, and weights. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"

enum { FW_MAX_CLASSES = 10000 };

/* A label as its class is written: "1", "+1" and "1.0" are all "1". May point into `room`. */
fw_text fw_label_spell(const fw_column *labels, size_t row, char room[FW_NUMBER_SIZE]);
fw_text fw_label_canonical(fw_text label, char room[FW_NUMBER_SIZE]);

/* Negative, zero or positive. Numbers come first, by value; the rest follow in byte order. */
int fw_label_compare(fw_text a, fw_text b);

/* The only one of the first `count` classes that reads as `label` does; or FW_NOT_FOUND. */
size_t fw_label_find_alike(const fw_dictionary *classes, size_t count, fw_text label);

/* The place of the column that `option` names, or else of the first whose name reads alike. */
[[nodiscard]] bool fw_find_column(const fw_column *schema, const char *name, const char *option,
                                  size_t *place, fw_error *error);

/* The same match, giving FW_NOT_FOUND instead of an error. `guess` is tried first. */
size_t fw_column_place(const fw_column *schema, fw_text name, size_t guess);

/* A row's weight, which must be a number that is not negative. */
[[nodiscard]] bool fw_row_weight(const fw_column *weights, size_t row, double *weight,
                                 fw_error *error);
