/* An evaluation's tables and sentences, and its JSON. */
#include "cli/eval.h"
#include "core/printable.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_CLASSES_IN_TEXT_MATRIX = 12, MOST_CLASSES_IN_JSON_MATRIX = 1000, MISTAKES_SHOWN = 20 };

static fw_text class_name(const fw_evaluation *evaluation, size_t number)
{
    return fw_dictionary_text(&evaluation->confusion.classes, number);
}

static double class_auc(const fw_evaluation *evaluation, size_t number)
{
    return number < evaluation->model_class_count ? evaluation->rankings[number].auc : NAN;
}

/* ---- Tables ---- */

void fw_grid_measure(fw_grid *grid, double value)
{
    bool tiny = value != 0 && fabs(value) < 0.001;
    fw_grid_printf(grid, isnan(value) ? "-" : tiny ? "%.3g" : "%.4f", value);
}

static void grid_weight(fw_grid *grid, double weight) { fw_grid_printf(grid, "%.10g", weight); }

static void append_class(fw_buffer *out, const char *before, fw_text name)
{
    fw_buffer_printf(out, "%s '", before);
    fw_append_printable(out, name);
    fw_buffer_append_char(out, '\'');
}

void fw_evaluation_preface(const fw_evaluation *evaluation, fw_buffer *out)
{
    fw_buffer_printf(out, "%" PRIu64 " %s", evaluation->rows,
                     evaluation->rows == 1 ? "row" : "rows");
    if (evaluation->weight != (double)evaluation->rows) {
        fw_buffer_printf(out, ", of total weight %.10g", evaluation->weight);
    }
    if (!evaluation->model_class_count) {
        fw_buffer_append_string(out, ". The baseline always answers their mean.\n");
        return;
    }
    if (evaluation->model_class_count == 2) {
        append_class(out, ". The positive class is", class_name(evaluation, 1));
    }
    append_class(out, ". The baseline always answers",
                 class_name(evaluation, evaluation->commonest));
    fw_buffer_append_string(out, ".\n");
    if (evaluation->unknown_rows) {
        append_class(out, "Labels that the model does not know, such as",
                     class_name(evaluation, evaluation->model_class_count));
        fw_buffer_printf(
            out, ", are on %" PRIu64 " of them. They count as wrong, but not in log loss or AUC.\n",
            evaluation->unknown_rows);
    }
}

fw_grid fw_evaluation_measures(const fw_evaluation *evaluation)
{
    fw_grid grid = {};
    fw_grid_header(&grid, "measure,model,baseline");
    for (size_t i = 0; i < evaluation->measure_count; i++) {
        const fw_measure *measure = &evaluation->measures[i];
        fw_grid_text(&grid, fw_text_of(measure->title));
        fw_grid_measure(&grid, measure->value);
        if (isnan(measure->baseline)) {
            fw_grid_text(&grid, FW_TEXT_LITERAL(""));
        } else {
            fw_grid_measure(&grid, measure->baseline);
        }
    }
    return grid;
}

fw_grid fw_evaluation_classes(const fw_evaluation *evaluation)
{
    fw_grid grid = {};
    fw_grid_header(&grid, "class,rows,precision,recall,F1,AUC");
    for (size_t i = 0; i < evaluation->confusion.classes.count; i++) {
        const fw_class_figures *figures = &evaluation->by_class[i];
        fw_grid_text(&grid, class_name(evaluation, i));
        grid_weight(&grid, figures->actual);
        fw_grid_measure(&grid, figures->precision);
        fw_grid_measure(&grid, figures->recall);
        fw_grid_measure(&grid, figures->f1);
        fw_grid_measure(&grid, class_auc(evaluation, i));
    }
    return grid;
}

fw_grid fw_evaluation_mistakes(const fw_evaluation *evaluation)
{
    const fw_confusion *confusion = &evaluation->confusion;
    const double *weights = FW_ITEMS(double, confusion->weights);
    size_t worst[MISTAKES_SHOWN + 1];
    size_t count = 0;
    for (size_t i = 0; i < confusion->pairs.count; i++) {
        fw_class_pair pair = fw_confusion_pair(confusion, i);
        if (pair.actual != pair.predicted) {
            size_t at = count;
            for (; at > 0 && weights[worst[at - 1]] < weights[i]; at--) {
                worst[at] = worst[at - 1];
            }
            worst[at] = i;
            count += count < MISTAKES_SHOWN;
        }
    }
    fw_grid grid = {.left = 1U << 1};
    fw_grid_header(&grid, "true class,mistaken for,rows");
    for (size_t i = 0; i < count; i++) {
        fw_class_pair pair = fw_confusion_pair(confusion, worst[i]);
        fw_grid_text(&grid, class_name(evaluation, pair.actual));
        fw_grid_text(&grid, class_name(evaluation, pair.predicted));
        grid_weight(&grid, weights[worst[i]]);
    }
    return grid;
}

static fw_grid matrix(const fw_evaluation *evaluation)
{
    fw_grid grid = {};
    fw_grid_text(&grid, FW_TEXT_LITERAL("true \\ predicted"));
    for (size_t i = 0; i < evaluation->model_class_count; i++) {
        fw_grid_text(&grid, class_name(evaluation, i));
    }
    fw_grid_end_header(&grid);
    for (size_t actual = 0; actual < evaluation->confusion.classes.count; actual++) {
        fw_grid_text(&grid, class_name(evaluation, actual));
        for (size_t predicted = 0; predicted < evaluation->model_class_count; predicted++) {
            grid_weight(&grid, fw_confusion_weight(&evaluation->confusion, actual, predicted));
        }
    }
    return grid;
}

static void append_table(fw_grid grid, fw_buffer *out)
{
    fw_buffer_append_char(out, '\n');
    fw_grid_finish_text(&grid, out);
}

void fw_evaluation_text(const fw_evaluation *evaluation, fw_buffer *out)
{
    fw_evaluation_preface(evaluation, out);
    append_table(fw_evaluation_measures(evaluation), out);
    if (evaluation->model_class_count) {
        bool fits = evaluation->confusion.classes.count <= MOST_CLASSES_IN_TEXT_MATRIX;
        append_table(fw_evaluation_classes(evaluation), out);
        append_table(fits ? matrix(evaluation) : fw_evaluation_mistakes(evaluation), out);
    }
}

/* ---- JSON. Jansson's setters take nullptr for a value or a container, and then fail. ---- */

json_t *fw_json_measure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *json_weight(double weight)
{
    bool whole = weight == floor(weight) && weight < 0x1p53;
    return whole ? json_integer((json_int_t)weight) : fw_json_measure(weight);
}

static json_t *json_class(const fw_evaluation *evaluation, size_t number)
{
    fw_text name = class_name(evaluation, number);
    return json_stringn(name.data, name.size);
}

json_t *fw_json_unless(int failed, json_t *value)
{
    if (failed) {
        json_decref(value);
    }
    return failed ? nullptr : value;
}

static json_t *classes_json(const fw_evaluation *evaluation)
{
    json_t *classes = json_array();
    int failed = 0;
    for (size_t i = 0; i < evaluation->confusion.classes.count; i++) {
        const fw_class_figures *figures = &evaluation->by_class[i];
        failed |= json_array_append_new(
            classes, json_pack("{so so sf sf sf so}", "label", json_class(evaluation, i), "rows",
                               json_weight(figures->actual), "precision", figures->precision,
                               "recall", figures->recall, "f1", figures->f1, "auc",
                               fw_json_measure(class_auc(evaluation, i))));
    }
    return fw_json_unless(failed, classes);
}

static json_t *matrix_json(const fw_confusion *confusion)
{
    if (confusion->classes.count > MOST_CLASSES_IN_JSON_MATRIX) {
        return json_null();
    }
    json_t *rows = json_array();
    int failed = 0;
    for (size_t actual = 0; actual < confusion->classes.count; actual++) {
        json_t *row = json_array();
        for (size_t predicted = 0; predicted < confusion->classes.count; predicted++) {
            double weight = fw_confusion_weight(confusion, actual, predicted);
            failed |= json_array_append_new(row, json_weight(weight));
        }
        failed |= json_array_append_new(rows, row);
    }
    return fw_json_unless(failed, rows);
}

json_t *fw_evaluation_json(const fw_evaluation *evaluation)
{
    json_t *all = json_pack("{sI so}", "rows", (json_int_t)evaluation->rows, "weight",
                            json_weight(evaluation->weight));
    json_t *baseline = json_object();
    int failed = 0;
    for (size_t i = 0; i < evaluation->measure_count; i++) {
        const fw_measure *measure = &evaluation->measures[i];
        failed |= json_object_set_new(all, measure->name, fw_json_measure(measure->value));
        if (!isnan(measure->baseline)) {
            failed |=
                json_object_set_new(baseline, measure->name, fw_json_measure(measure->baseline));
        }
    }
    failed |= json_object_set(all, "baseline", baseline);
    if (evaluation->model_class_count) {
        bool binary = evaluation->model_class_count == 2;
        failed |=
            json_object_set_new(baseline, "label", json_class(evaluation, evaluation->commonest));
        failed |= json_object_update_new(
            all,
            json_pack("{so sI so so}", "positive", binary ? json_class(evaluation, 1) : json_null(),
                      "unknown_label_rows", (json_int_t)evaluation->unknown_rows, "classes",
                      classes_json(evaluation), "confusion", matrix_json(&evaluation->confusion)));
    }
    json_decref(baseline);
    return fw_json_unless(failed, all);
}
