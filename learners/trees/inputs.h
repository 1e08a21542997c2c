/* How a model's columns become the numbered features that trees split on. NaN is missing. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"
#include "features/date.h"

/* Rows are scored in blocks. A block's features lie as [feature][FW_TREE_BLOCK]. */
enum { FW_TREE_BLOCK = 256 };

/* Model files hold the numbers of these two enums: add at the end only. */
typedef enum {
    FW_READ_NUMBER,
    FW_READ_CATEGORY, /* the value's number in `keys`; any other value is missing */
    FW_READ_TIME,     /* two features: the hour, and the weekday from Monday */
    FW_READ_WORDS,    /* a feature for each key: 1 if the text has that word */
    FW_READ_ENTRIES,  /* a feature for each key of a map, list or struct */
} fw_tree_reading;

typedef enum {
    FW_ABSENT_IS_MISSING, /* as in XGBoost */
    FW_ABSENT_IS_ZERO,
    FW_ZERO_IS_MISSING, /* absent is zero too, in a form that lets training stay sparse */
} fw_tree_absence;

typedef struct {
    fw_tree_reading reading;
    fw_tree_absence absence;
    fw_date_order date_order;
    uint32_t width; /* of a model that XGBoost trained on columns with no names; else 0 */
    fw_dictionary keys;

    /* Set by fw_tree_input_prepare. */
    uint32_t first_feature;
    fw_buffer by_integer; /* uint32_t: for a small integer, its number in `keys` plus one, or 0 */
} fw_tree_input;

static inline bool fw_tree_input_is_keyed(const fw_tree_input *input)
{
    return input->reading >= FW_READ_WORDS;
}

size_t fw_tree_input_feature_count(const fw_tree_input *input);

/* Call it once the keys are final. */
[[nodiscard]] bool fw_tree_input_prepare(fw_tree_input *input, size_t first_feature,
                                         fw_error *error);
void fw_tree_input_free(fw_tree_input *input);

/* Writes the input's features for at most a block of rows, starting with its own first feature. */
[[nodiscard]] bool fw_tree_input_read(const fw_tree_input *input, const fw_column *column,
                                      size_t first, size_t count, float *features, fw_error *error);

/* Hears a word or an entry. A key may come twice in a row, and the later value counts. */
typedef struct {
    void (*hear)(void *context, fw_text key, float value);
    void *context;
} fw_entry_listener;

/* Goes through one row of a column that is read as words or entries. */
[[nodiscard]] bool fw_tree_visit_entries(fw_tree_reading reading, const fw_column *column,
                                         size_t row, fw_entry_listener listener, fw_error *error);
