/* The calls that training makes to libxgboost, which is loaded on demand. */
#pragma once

#include "learners/trees/matrix.h"

/* From xgboost/c_api.h of version 2.0 and later. Each returns 0 on success. */
typedef struct {
    const char *(*XGBGetLastError)(void);
    int (*XGDMatrixCreateFromCSR)(const char *starts, const char *indices, const char *values,
                                  uint64_t columns, const char *settings, void **matrix);
    int (*XGDMatrixSetInfoFromInterface)(void *matrix, const char *field, const char *array);
    int (*XGDMatrixSetStrFeatureInfo)(void *matrix, const char *field, const char **texts,
                                      uint64_t count);
    int (*XGDMatrixSliceDMatrix)(void *matrix, const int *rows, uint64_t count, void **slice);
    int (*XGDMatrixFree)(void *matrix);
    int (*XGBoosterCreate)(void *const *matrices, uint64_t count, void **booster);
    int (*XGBoosterSetParam)(void *booster, const char *name, const char *value);
    int (*XGBoosterUpdateOneIter)(void *booster, int round, void *matrix);
    int (*XGBoosterEvalOneIter)(void *booster, int round, void **matrices, const char **names,
                                uint64_t count, const char **report);
    int (*XGBoosterSaveModelToBuffer)(void *booster, const char *settings, uint64_t *size,
                                      const char **bytes);
    int (*XGBoosterFree)(void *booster);
} fw_libxgboost;

[[nodiscard]] bool fw_libxgboost_load(fw_libxgboost *library, fw_error *error);

/* Turns a call's result into farrow's. */
[[nodiscard]] bool fw_libxgboost_check(const fw_libxgboost *library, int status, fw_error *error);

/* Copies the rows to a new DMatrix, which the caller frees even if this fails. With `indicators`
 * above 0, a row's class becomes that many labels, of which its own is 1. */
[[nodiscard]] bool fw_libxgboost_matrix(const fw_libxgboost *library, const fw_tree_matrix *rows,
                                        const fw_forest *forest, size_t indicators, size_t threads,
                                        void **matrix, fw_error *error);
