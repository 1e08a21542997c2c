/* Which column is the label, which are inputs, and which are left out. */
#include "core/memory.h"
#include "core/printable.h"
#include "features/cell.h"
#include "features/survey.h"
#include "learners/labels.h"
#include "learners/problem.h"
#include "learners/scorer.h"

#include <math.h>

enum { ROWS_TO_JUDGE = 20, TERMS_OF_A_TOTAL = 6 };

static bool is_named(const fw_column *schema, size_t place, const char *name)
{
    return name && fw_column_place(schema, fw_text_of(name), place) == place;
}

/* What a column is for, unless it is an input: then nullptr. */
static const char *other_role(const fw_problem *problem, size_t place)
{
    const fw_train_settings *settings = problem->settings;
    const fw_column *schema = &problem->source->schema;
    if (place == problem->label_place || place == problem->weight_place) {
        return place == problem->label_place ? "the label" : "the weight";
    }
    if (fw_kind_is_given(&settings->features, fw_column_name(&schema->children[place]))) {
        return nullptr;
    }
    if (is_named(schema, place, settings->order_by)) {
        return "the order of training";
    }
    return is_named(schema, place, settings->validate_key) ||
                   is_named(schema, place, settings->validate_time)
               ? "for validation"
               : nullptr;
}

/* Whether a column's values and the labels are the same, or rename each other one for one.
 * A sample with one label, as where a class is rare, shows neither. */
static bool copies_label(const fw_column *column, const fw_column *labels, bool may_rename,
                         bool *copies, fw_error *error)
{
    fw_dictionary values = {};
    fw_dictionary classes = {};
    bool same = true;
    bool ok = true;
    for (size_t row = 0; ok && (same || may_rename) && row < column->length; row++) {
        char value_room[FW_SPELLING_SIZE];
        char label_room[FW_SPELLING_SIZE];
        fw_text value = fw_cell_category(column, row, value_room);
        fw_text label = fw_cell_category(labels, row, label_room);
        size_t value_number = 0;
        size_t class_number = 0;
        same &= fw_text_equal(value, label);
        ok = fw_dictionary_add(&values, value, &value_number, error) &&
             fw_dictionary_add(&classes, label, &class_number, error);
        may_rename &= value_number == class_number; /* both are numbered by first appearance */
    }
    *copies = column->length >= ROWS_TO_JUDGE && classes.count > 1 &&
              (same || (may_rename && classes.count * 4 <= column->length));
    fw_dictionary_free(&values);
    fw_dictionary_free(&classes);
    return ok;
}

static bool check_for_leak(const fw_problem *problem, const fw_survey *survey,
                           const fw_column *column, const fw_finding *finding, fw_error *error)
{
    bool copies = false;
    if (finding->by_request || finding->field.kind == FW_KIND_MAP ||
        finding->field.kind == FW_KIND_IGNORED) {
        return true;
    }
    const char *name = fw_column_name(column);
    return copies_label(column, &problem->sample.rows.children[problem->label_place],
                        !survey->alone, &copies, error) &&
           (!copies ||
            fw_fail(error, FW_BAD_INPUT,
                    "column '%s' is a copy of the label, so the model would learn nothing else; "
                    "leave it out with --ignore %s, or keep it with --kinds %s:category",
                    name, name, name));
}

static void note_role(fw_model *model, const fw_column *column, const char *role,
                      const char *reason)
{
    fw_buffer name = {};
    fw_append_printable(&name,
                        fw_text_of(column->name && *column->name ? column->name : "(unnamed)"));
    fw_model_add_note(model, "column", "%s\t%s%s", fw_buffer_string(&name), role, reason);
    model->notes.failed |= name.failed;
    fw_buffer_free(&name);
}

static bool add_input(fw_problem *problem, const fw_survey *survey, size_t place, fw_error *error)
{
    fw_model *model = problem->model;
    const fw_column *column = &problem->sample.rows.children[place];
    fw_finding finding;
    if (!fw_survey_column(survey, column, &finding, error) ||
        !check_for_leak(problem, survey, column, &finding, error)) {
        return fw_source_blame(problem->source, &problem->sample, error);
    }
    if (finding.field.kind == FW_KIND_IGNORED) {
        note_role(model, column, "left out: ", finding.reason);
        return true;
    }
    note_role(model, column,
              finding.field.kind == FW_KIND_TIME ? "hour and weekday"
                                                 : fw_kind_name(finding.field.kind),
              "");
    size_t input = model->inputs.count;
    problem->fields[input] = finding.field;
    problem->input_places[input] = place;
    return fw_dictionary_add(&model->inputs, fw_text_of(fw_column_name(column)), nullptr, error) &&
           (model->inputs.count > input ||
            fw_fail(error, FW_BAD_INPUT, "two columns are named '%s'; rename one",
                    fw_column_name(column)));
}

static bool find_inputs(fw_problem *problem, fw_error *error)
{
    const fw_column *schema = &problem->source->schema;
    size_t candidates = 0;
    for (size_t place = 0; place < schema->child_count; place++) {
        candidates += !other_role(problem, place);
    }
    fw_survey survey = {&problem->settings->features, problem->total_rows,
                        .alone = candidates == 1};
    for (size_t place = 0; place < schema->child_count; place++) {
        const char *role = other_role(problem, place);
        if (role) {
            note_role(problem->model, &schema->children[place], role, "");
        } else if (!add_input(problem, &survey, place, error)) {
            return false;
        }
    }
    return problem->model->inputs.count ||
           fw_fail(error, FW_BAD_INPUT,
                   "there is no column to learn from beside the label; check the separator, or "
                   "keep one with --kinds");
}

/* Training goes on with the columns that the initial model has, read as it reads them. */
static bool adopt_inputs(fw_problem *problem, fw_error *error)
{
    const fw_column *schema = &problem->source->schema;
    size_t count = problem->initial->inputs.count;
    const fw_column **columns = fw_allocate(count, sizeof *columns, error);
    bool ok = columns && fw_model_bind(problem->initial, schema, columns, error) &&
              fw_dictionary_add_all(&problem->model->inputs, &problem->initial->inputs, error);
    for (size_t i = 0; ok && i < count; i++) {
        problem->input_places[i] = (size_t)(columns[i] - schema->children);
        problem->fields[i] = fw_field_of_type(columns[i]);
        note_role(problem->model, columns[i], "as in the initial model", "");
        ok = !fw_kind_is_given(&problem->settings->features, fw_column_name(columns[i])) ||
             fw_fail(error, FW_BAD_USAGE,
                     "training goes on with the initial model's columns as they are; take '%s' out "
                     "of --ignore and --kinds, or train afresh",
                     fw_column_name(columns[i]));
    }
    free(columns);
    return ok;
}

/* A spreadsheet's last row of totals would be a class of its own, or wreck a regression. */
static bool check_for_totals(const fw_problem *problem, fw_error *error)
{
    const fw_column *labels = &problem->sample.rows.children[problem->label_place];
    const uint64_t *positions = FW_ITEMS(const uint64_t, problem->sample.positions);
    size_t last = 0, terms = 0;
    double sum = 0, value = 0;
    for (size_t row = 0; row < labels->length; row++) {
        if (fw_cell_number(labels, row, &value) != FW_CELL_PRESENT || value < 0) {
            return true;
        }
        sum += value;
        terms += value > 0;
        last = positions[row] > positions[last] ? row : last;
    }
    if (terms < TERMS_OF_A_TOTAL || fw_cell_number(labels, last, &value) != FW_CELL_PRESENT ||
        fabs(sum - 2 * value) > value / 1e4) {
        return true;
    }
    fw_error_set(error, FW_BAD_INPUT,
                 "the last row's label is the sum of the others, so it looks like a spreadsheet's "
                 "row of totals; remove that row, or move it if it is data");
    error->row = last + 1;
    return fw_source_blame(problem->source, &problem->sample, error);
}

bool fw_problem_survey(fw_problem *problem, fw_error *error)
{
    const fw_column *schema = &problem->source->schema;
    size_t most =
        FW_MAX(schema->child_count, problem->initial ? problem->initial->inputs.count : 0);
    problem->fields = fw_allocate(most, sizeof *problem->fields, error);
    problem->input_places = fw_allocate(most, sizeof *problem->input_places, error);
    problem->sample_inputs = fw_allocate(most, sizeof *problem->sample_inputs, error);
    bool ok = problem->fields && problem->input_places && problem->sample_inputs &&
              (!problem->sample_is_whole || check_for_totals(problem, error)) &&
              fw_check_named_columns(&problem->settings->features, schema, error) &&
              (problem->initial ? adopt_inputs(problem, error) : find_inputs(problem, error));
    if (ok) {
        fw_problem_inputs(problem, &problem->sample, problem->sample_inputs);
    }
    return ok;
}
