#include "learners/trees/libxgboost.h"

#include "core/library.h"
#include "core/memory.h"

#include <inttypes.h>
#include <stdio.h>

static const fw_symbol symbols[] = {
    FW_SYMBOL(fw_libxgboost, XGBGetLastError),
    FW_SYMBOL(fw_libxgboost, XGDMatrixCreateFromCSR),
    FW_SYMBOL(fw_libxgboost, XGDMatrixSetInfoFromInterface),
    FW_SYMBOL(fw_libxgboost, XGDMatrixSetStrFeatureInfo),
    FW_SYMBOL(fw_libxgboost, XGDMatrixSliceDMatrix),
    FW_SYMBOL(fw_libxgboost, XGDMatrixFree),
    FW_SYMBOL(fw_libxgboost, XGBoosterCreate),
    FW_SYMBOL(fw_libxgboost, XGBoosterSetParam),
    FW_SYMBOL(fw_libxgboost, XGBoosterUpdateOneIter),
    FW_SYMBOL(fw_libxgboost, XGBoosterEvalOneIter),
    FW_SYMBOL(fw_libxgboost, XGBoosterSaveModelToBuffer),
    FW_SYMBOL(fw_libxgboost, XGBoosterFree),
    {},
};

static const fw_library description = {
    .files = {"libxgboost.so", "libxgboost.so.3"},
    .variable = "FARROW_LIBXGBOOST",
    .remedy = "training trees needs XGBoost 2.0 or later: install libxgboost",
    .symbols = symbols,
};

bool fw_libxgboost_load(fw_libxgboost *library, fw_error *error)
{
    return fw_library_load(&description, library, error);
}

bool fw_libxgboost_check(const fw_libxgboost *library, int status, fw_error *error)
{
    if (status == 0) {
        return true;
    }
    const char *message = library->XGBGetLastError(); /* a stack trace follows its first line */
    return fw_fail(error, FW_BAD_INPUT, "XGBoost failed: %.*s", (int)strcspn(message, "\n"),
                   message);
}

/* An array, described in the JSON of NumPy's array interface. */
typedef struct {
    char json[160];
} array;

static array array_of(const void *data, const char *type, size_t rows, size_t columns)
{
    char second[32] = "";
    if (columns > 1) {
        snprintf(second, sizeof second, ",%zu", columns);
    }
    array described;
    snprintf(described.json, sizeof described.json,
             "{\"data\":[%" PRIuPTR ",true],\"shape\":[%zu%s],\"typestr\":\"%s\",\"version\":3}",
             (uintptr_t)data, rows, second, type);
    return described;
}

/* Weights are scaled to a mean of 1, so that their unit does not change what a leaf must hold. */
static bool set_targets(const fw_libxgboost *library, void *matrix, const fw_tree_matrix *rows,
                        size_t indicators, fw_error *error)
{
    const fw_target *targets = FW_ITEMS(const fw_target, rows->targets);
    size_t count = FW_ITEM_COUNT(fw_target, rows->targets), width = FW_MAX(indicators, 1);
    float *weights = fw_allocate(count, (1 + width) * sizeof(float), error);
    if (!weights) {
        return false;
    }
    float *labels = weights + count;
    double total = 0;
    for (size_t row = 0; row < count; row++) {
        total += targets[row].weight;
    }
    for (size_t row = 0; row < count; row++) {
        weights[row] = total > 0 ? (float)(targets[row].weight * (double)count / total) : 0;
        if (indicators) {
            labels[row * width + (size_t)targets[row].value] = 1;
        } else {
            labels[row] = targets[row].value;
        }
    }
    array label = array_of(labels, "<f4", count, width),
          weight = array_of(weights, "<f4", count, 1);
    int status = library->XGDMatrixSetInfoFromInterface(matrix, "label", label.json) ||
                 library->XGDMatrixSetInfoFromInterface(matrix, "weight", weight.json);
    free(weights);
    return fw_libxgboost_check(library, status, error);
}

static bool set_feature_types(const fw_libxgboost *library, void *matrix, const fw_forest *forest,
                              fw_error *error)
{
    const char **types = fw_allocate(forest->feature_count, sizeof *types, error);
    if (!types) {
        return false;
    }
    for (size_t i = 0; i < forest->input_count; i++) {
        const fw_tree_input *input = &forest->inputs[i];
        bool has_categories = input->reading == FW_READ_CATEGORY && input->keys.count > 1;
        for (size_t j = 0; j < fw_tree_input_feature_count(input); j++) {
            types[input->first_feature + j] = has_categories ? "c" : "q";
        }
    }
    int status =
        library->XGDMatrixSetStrFeatureInfo(matrix, "feature_type", types, forest->feature_count);
    free(types);
    return fw_libxgboost_check(library, status, error);
}

bool fw_libxgboost_matrix(const fw_libxgboost *library, const fw_tree_matrix *rows,
                          const fw_forest *forest, size_t indicators, size_t threads, void **matrix,
                          fw_error *error)
{
    size_t entries = FW_ITEM_COUNT(float, rows->values);
    array starts = array_of(rows->starts.data, "<u8", FW_ITEM_COUNT(uint64_t, rows->starts), 1);
    array indices = array_of(rows->indices.data, "<u4", entries, 1);
    array values = array_of(rows->values.data, "<f4", entries, 1);
    char settings[64];
    snprintf(settings, sizeof settings, "{\"missing\":NaN,\"nthread\":%zu}", threads);
    int status = library->XGDMatrixCreateFromCSR(starts.json, indices.json, values.json,
                                                 forest->feature_count, settings, matrix);
    return fw_libxgboost_check(library, status, error) &&
           set_targets(library, *matrix, rows, indicators, error) &&
           set_feature_types(library, *matrix, forest, error);
}
