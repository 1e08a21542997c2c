/* What learners ask of a problem. */
#include "learners/problem.h"

#include "features/cell.h"
#include "learners/classes.h"

#include <math.h>

void fw_problem_inputs(const fw_problem *problem, const fw_batch *batch, const fw_column **columns)
{
    for (size_t i = 0; i < problem->model->inputs.count; i++) {
        columns[i] = &batch->rows.children[problem->input_places[i]];
    }
}

static bool read_value(const fw_column *labels, size_t row, fw_target *target, fw_error *error)
{
    double value = 0;
    fw_cell_state state = fw_cell_number(labels, row, &value);
    *target = (fw_target){(float)value, 1};
    if (state == FW_CELL_MISSING) {
        return fw_fail_row(error, row, "the label is null or empty; filter such rows out");
    }
    return (state == FW_CELL_PRESENT && fabs(value) <= 1e30) ||
           fw_cell_fail(labels, row, "a number up to 1e30, as regression needs", error);
}

/* Remembers the class of short labels as they are stored, which spares parsing and hashing them. */
typedef struct {
    struct {
        uint64_t stored;
        size_t class_plus_one;
    } entries[64];
} class_memo;

static bool stored_form(const fw_column *labels, size_t row, uint64_t *stored)
{
    size_t width = fw_type_width(labels->type);
    fw_text bytes =
        width ? (fw_text){labels->values.data + row * width, width} : FW_TEXT_LITERAL("");
    bytes = fw_type_is_string(labels->type) ? fw_column_text(labels, row) : bytes;
    *stored = width ? 0 : 1; /* keeps "a" apart from "\0a" */
    for (size_t i = 0; i < bytes.size && i < sizeof *stored; i++) {
        *stored = *stored << 8 | (unsigned char)bytes.data[i];
    }
    return bytes.size && bytes.size < sizeof *stored + (width != 0) &&
           !fw_column_is_null(labels, row);
}

static bool read_class(const fw_problem *problem, const fw_column *labels, size_t row,
                       class_memo *memo, fw_target *target, fw_error *error)
{
    uint64_t stored;
    bool memorable = stored_form(labels, row, &stored);
    size_t slot = (stored * 0x9e3779b97f4a7c15U) >> 58;
    size_t number = memorable && memo->entries[slot].stored == stored
                        ? memo->entries[slot].class_plus_one - 1
                        : FW_NOT_FOUND;
    if (number == FW_NOT_FOUND) {
        char room[FW_NUMBER_SIZE];
        fw_text label;
        if (!fw_read_label(labels, row, room, &label, error)) {
            return false;
        }
        number = fw_dictionary_find(&problem->model->classes, label);
        if (number == FW_NOT_FOUND) {
            return fw_fail_row(
                error, row, "the label '%.*s' is not among the classes %s", FW_SHOW(label),
                problem->initial ? "of the initial model; train afresh to add a class"
                                 : "that --classes lists");
        }
        if (memorable) {
            memo->entries[slot].stored = stored;
            memo->entries[slot].class_plus_one = number + 1;
        }
    }
    *target = (fw_target){(float)number, (float)problem->class_weights[number]};
    return true;
}

bool fw_problem_targets(const fw_problem *problem, const fw_batch *batch, fw_target *targets,
                        fw_error *error)
{
    const fw_column *labels = &batch->rows.children[problem->label_place];
    bool is_regression = problem->model->classes.count == 0;
    class_memo memo = {0};
    for (size_t row = 0; row < batch->rows.length; row++) {
        double weight = 1;
        bool ok = is_regression ? read_value(labels, row, &targets[row], error)
                                : read_class(problem, labels, row, &memo, &targets[row], error);
        if (!ok ||
            (problem->weight_place != FW_NOT_FOUND &&
             !fw_row_weight(&batch->rows.children[problem->weight_place], row, &weight, error))) {
            return fw_source_blame(problem->source, batch, error);
        }
        targets[row].weight = (float)fmin(targets[row].weight * weight, 1e38);
    }
    return true;
}

void fw_problem_count(fw_problem *problem, const fw_target *targets, size_t count)
{
    problem->row_count += count;
    for (size_t i = 0; problem->model->classes.count && i < count; i++) {
        problem->class_counts[(size_t)targets[i].value]++;
    }
}
