/* What learners ask of a problem. */
#include "learners/problem.h"

#include "core/memory.h"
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
    size_t width; /* of the labels' type */
    struct {
        uint64_t stored;
        uint32_t size;
        uint32_t number;
    } entries[256];
} class_memo;

/* Up to eight bytes as a number that, with their size, tells them from any others. Labels of
 * different sizes come at random, so there is no loop. */
static uint64_t pack_bytes(fw_text text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.size < 4) {
        return bytes[0] | (uint64_t)bytes[text.size / 2] << 8 |
               (uint64_t)bytes[text.size - 1] << 16;
    }
    uint32_t first, last;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + text.size - sizeof last, sizeof last);
    return first | (uint64_t)last << 32;
}

/* A label as it is stored. It is empty where the label is null, or a boolean. */
static fw_text stored_form(const fw_column *labels, size_t width, size_t row)
{
    if (fw_column_is_null(labels, row) || (!width && !fw_type_is_string(labels->type))) {
        return (fw_text){};
    }
    return width ? (fw_text){labels->values.data + row * width, width}
                 : fw_column_text(labels, row);
}

static bool read_class(const fw_problem *problem, const fw_column *labels, size_t row,
                       class_memo *memo, fw_target *target, fw_error *error)
{
    fw_text bytes = stored_form(labels, memo->width, row);
    bool memorable = bytes.size && bytes.size <= sizeof(uint64_t);
    uint64_t stored = memorable ? pack_bytes(bytes) : 0;
    size_t slot = ((stored + bytes.size) * 0x9e3779b97f4a7c15U) >> 56;
    bool is_known =
        memorable && memo->entries[slot].stored == stored && memo->entries[slot].size == bytes.size;
    size_t number = is_known ? memo->entries[slot].number : FW_NOT_FOUND;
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
            memo->entries[slot].size = (uint32_t)bytes.size;
            memo->entries[slot].number = (uint32_t)number;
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
    class_memo memo = {.width = fw_type_width(labels->type)};
    for (size_t row = 0; row < batch->rows.length; row++) {
        double weight = 1;
        bool ok = is_regression ? read_value(labels, row, &targets[row], error)
                                : read_class(problem, labels, row, &memo, &targets[row], error);
        if (!ok ||
            (problem->weight_place != FW_NOT_FOUND &&
             !fw_row_weight(&batch->rows.children[problem->weight_place], row, &weight, error))) {
            return fw_source_blame(problem->source, batch, error);
        }
        targets[row].weight = (float)FW_MIN(targets[row].weight * weight, 1e38);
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
