/* Scores a linear model's number fields a column at a time, with no hashing and no vectors. A
 * number adds its standard score times one weight, and a sum of weights that its bin decides. */
#pragma once

#include "core/tiers.h"
#include "learners/linear/linear.h"

enum { FW_TABLE_MISSING = FW_MAX_BINS, FW_TABLE_SCORE, FW_TABLE_ROWS, FW_TABULAR_STEP = 256 };

/* Adds one field's share. `values` has FW_TABULAR_STEP items, of which NaN is missing. */
typedef void fw_tabular_kernel(const fw_field *field, const float *table, size_t width,
                               const double *values, size_t count, float *margins);

FW_DECLARE_TIERS(fw_tabular_kernel, fw_add_tabled);

/* One thread's. */
typedef struct {
    fw_featuriser rest; /* the model's, less those fields; it may have none left */
    const fw_column **rest_columns;
    const fw_linear *linear;
    fw_tabular_kernel *kernel;
    bool *is_tabled; /* by the model's field */
    float *tables;   /* for each tabled field, [bin, then missing, then the score][width] */
} fw_tabular;

/* A failure leaves `{}`, on which fw_tabular_free is harmless. */
[[nodiscard]] bool fw_tabular_init(fw_tabular *tabular, const fw_linear *linear, fw_error *error);
void fw_tabular_free(fw_tabular *tabular);

/* What `rest` is to featurise. Valid until the next call. */
fw_selection fw_tabular_rest(fw_tabular *tabular, fw_inputs inputs);

/* Adds the tabled fields' share to margins[row][width]. */
[[nodiscard]] bool fw_tabular_add(const fw_tabular *tabular, fw_inputs inputs, float *margins,
                                  fw_error *error);

/* The whole margins, where `rest` has no fields. */
[[nodiscard]] bool fw_tabular_margins(const fw_tabular *tabular, fw_inputs inputs, float *margins,
                                      fw_error *error);
