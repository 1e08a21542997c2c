/* Chooses how each column is read, and which of its categories, words or keys become features. */
#include "core/memory.h"
#include "features/cell.h"
#include "learners/trees/matrix.h"
#include "learners/trees/sweep.h"

enum { MOST_KEYS = 8192, ALWAYS_DENSE = 64 };

typedef struct {
    size_t number;
    size_t rows;
} frequency;

typedef struct {
    fw_dictionary keys;
    fw_buffer frequencies; /* one for each key */
    size_t entries;
    fw_error *error;
    bool failed;
} census;

static void count_key(void *context, fw_text key, float value)
{
    census *seen = context;
    size_t number;
    if (seen->failed || key.size == 0) {
        return;
    }
    if (!fw_dictionary_add(&seen->keys, key, &number, seen->error)) {
        seen->failed = true;
        return;
    }
    if (number == FW_ITEM_COUNT(frequency, seen->frequencies)) {
        FW_PUSH(frequency, &seen->frequencies, {number, 0});
    }
    seen->failed = !fw_buffer_check(&seen->frequencies, seen->error);
    if (!seen->failed) {
        FW_ITEMS(frequency, seen->frequencies)[number].rows += value != 0;
        seen->entries += value != 0;
    }
}

static bool take_census(fw_tree_reading reading, const fw_column *column, census *seen)
{
    for (size_t row = 0; row < column->length && !seen->failed; row++) {
        char room[FW_SPELLING_SIZE];
        if (reading == FW_READ_CATEGORY) {
            count_key(seen, fw_cell_category(column, row, room), 1);
        } else if (!fw_tree_visit_entries(reading, column, row,
                                          (fw_entry_listener){count_key, seen}, seen->error)) {
            return false;
        }
    }
    return !seen->failed;
}

static int commonest_first(const void *first, const void *second)
{
    const frequency *a = first, *b = second;
    if (a->rows != b->rows) {
        return a->rows > b->rows ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

/* Categories are held to what the vector kernel takes. Rarer ones count as missing. */
static bool choose_keys(fw_tree_input *input, const fw_column *column, fw_error *error)
{
    census seen = {.error = error};
    bool chosen = take_census(input->reading, column, &seen);
    size_t most = input->reading == FW_READ_CATEGORY ? FW_SWEEP_OTHER_CODE : MOST_KEYS;
    frequency *frequencies = FW_ITEMS(frequency, seen.frequencies);
    if (chosen && seen.keys.count > 0) {
        qsort(frequencies, seen.keys.count, sizeof *frequencies, commonest_first);
    }
    for (size_t i = 0; chosen && i < FW_MIN(seen.keys.count, most); i++) {
        fw_text key = fw_dictionary_text(&seen.keys, frequencies[i].number);
        chosen = fw_dictionary_add(&input->keys, key, nullptr, error);
    }
    bool is_dense =
        seen.keys.count <= ALWAYS_DENSE || 4 * seen.entries >= seen.keys.count * column->length;
    input->absence = is_dense ? FW_ABSENT_IS_ZERO : FW_ZERO_IS_MISSING;
    fw_dictionary_free(&seen.keys);
    fw_buffer_free(&seen.frequencies);
    return chosen;
}

static fw_tree_reading reading_of(fw_kind kind)
{
    switch (kind) {
    case FW_KIND_CATEGORY:
    case FW_KIND_IGNORED:
        return FW_READ_CATEGORY;
    case FW_KIND_TEXT:
        return FW_READ_WORDS;
    case FW_KIND_TIME:
        return FW_READ_TIME;
    case FW_KIND_MAP:
        return FW_READ_ENTRIES;
    case FW_KIND_NUMBER:
    case FW_KIND_CODE: /* splits can single a code out */
        break;
    }
    return FW_READ_NUMBER;
}

static bool plan_inputs(const fw_problem *problem, fw_forest *forest, fw_error *error)
{
    for (size_t i = 0; i < forest->input_count; i++) {
        fw_tree_input *input = &forest->inputs[i];
        input->reading = reading_of(problem->fields[i].kind);
        input->date_order = problem->fields[i].date_order;
        const fw_column *sample = &problem->sample.rows.children[problem->input_places[i]];
        bool has_keys = input->reading == FW_READ_CATEGORY || fw_tree_input_is_keyed(input);
        if (has_keys && !choose_keys(input, sample, error)) {
            return fw_source_blame(problem->source, &problem->sample, error);
        }
    }
    return fw_forest_number_features(forest, error) &&
           (forest->feature_count > 0 ||
            fw_fail(error, FW_BAD_INPUT, "the rows have no features for trees to split on"));
}

fw_forest *fw_forest_plan(const fw_problem *problem, fw_error *error)
{
    fw_forest *forest = fw_forest_create(problem->model->inputs.count, error);
    if (forest && !plan_inputs(problem, forest, error)) {
        fw_forest_destroy(forest);
        return nullptr;
    }
    return forest;
}
