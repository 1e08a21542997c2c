/* Blocks are decoded and scored on any thread, and tallied in order. One lane counts and sums, and
 * the others share the classes' rankings, which cost more. */
#include "learners/evaluation.h"

#include "core/memory.h"
#include "core/pipeline.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "learners/scorer.h"

#include <math.h>

enum {
    SCORES_FOR_ALL_CLASSES = 4 * FW_RANKING_LIMIT,
    USUAL_LEAST_SCORES = 1024, /* for a class */
    MOST_SCORES = 1 << 21,
    MOST_RANKING_LANES = 16,
};

typedef struct {
    double weight;
    double value;  /* a regression's label */
    size_t number; /* of the model's class, or FW_NOT_FOUND */
} truth;

typedef struct {
    fw_batch batch;
    fw_scorer *scorer;
    fw_column *inputs; /* shallow copies of the columns that the model may read */
    fw_predictions predictions;
    fw_buffer truths;
} slot;

typedef struct {
    const fw_evaluation_job *job;
    fw_evaluation *result;
    size_t label_column;
    size_t weight_column; /* FW_NOT_FOUND without weights */
    slot *slots;
    size_t slot_count;
    fw_ranking *rankings; /* by the model's class */
    size_t ranking_lanes;
    fw_mean log_loss;
    fw_regression regression;
} evaluator;

/* ---- Reading the truth ---- */

static size_t find_class(const fw_dictionary *classes, const fw_column *labels, size_t row)
{
    size_t number = fw_type_is_string(labels->type)
                        ? fw_dictionary_find(classes, fw_column_text(labels, row))
                        : FW_NOT_FOUND;
    if (number != FW_NOT_FOUND) { /* the usual case: it is spelt as its class is */
        return number;
    }
    char room[FW_NUMBER_SIZE];
    fw_text label = fw_label_spell(labels, row, room);
    number = fw_dictionary_find(classes, label);
    return number != FW_NOT_FOUND ? number : fw_label_find_alike(classes, classes->count, label);
}

static bool read_truth(const evaluator *run, const fw_column *rows, size_t row, truth *actual,
                       fw_error *error)
{
    const fw_column *labels = &rows->children[run->label_column];
    const fw_dictionary *classes = &run->job->model->classes;
    actual->weight = 1;
    if (run->weight_column != FW_NOT_FOUND &&
        !fw_row_weight(&rows->children[run->weight_column], row, &actual->weight, error)) {
        return false;
    }
    if (fw_column_is_null(labels, row) || fw_type_is_nested(labels->type)) {
        return fw_fail_row(error, row, "the label is missing; filter out such rows");
    }
    if (classes->count) {
        actual->number = find_class(classes, labels, row);
        return true;
    }
    return fw_cell_number(labels, row, &actual->value) == FW_CELL_PRESENT ||
           fw_cell_fail(labels, row, "a number", error);
}

static bool read_truths(const evaluator *run, slot *block, fw_error *error)
{
    const fw_column *rows = &block->batch.rows;
    truth *truths = fw_buffer_scratch(&block->truths, rows->length * sizeof *truths, error);
    bool ok = truths != nullptr;
    for (size_t row = 0; ok && row < rows->length; row++) {
        ok = read_truth(run, rows, row, &truths[row], error);
    }
    return ok;
}

/* ---- Tallying ---- */

static bool number_unknown_label(fw_evaluation *result, const fw_column *labels, size_t row,
                                 size_t *number, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_dictionary *classes = &result->confusion.classes;
    result->unknown_rows++;
    return fw_dictionary_add(classes, fw_label_spell(labels, row, room), number, error) &&
           (classes->count <= result->model_class_count + FW_MAX_CLASSES ||
            fw_fail(error, FW_BAD_INPUT,
                    "more than %d labels are not classes of the model; is '%s' the label's column?",
                    FW_MAX_CLASSES, fw_column_name(labels)));
}

static bool tally_row(evaluator *run, const slot *block, size_t row, fw_error *error)
{
    fw_evaluation *result = run->result;
    size_t count = result->model_class_count;
    truth actual = FW_ITEMS(const truth, block->truths)[row];
    result->rows++;
    result->weight += actual.weight;
    if (!count) {
        fw_regression_add(&run->regression, actual.value, block->predictions.scores[row],
                          actual.weight);
        return true;
    }
    size_t predicted = (size_t)block->predictions.labels[row];
    const double *probabilities = block->predictions.probabilities + row * count;
    if (actual.number != FW_NOT_FOUND && !isnan(probabilities[actual.number])) {
        size_t stated = count == 2 ? 1 : predicted;
        fw_calibration_add(&result->calibration, probabilities[stated], actual.number == stated,
                           actual.weight);
        fw_mean_add(&run->log_loss, fw_log_loss(probabilities[actual.number]), actual.weight);
    }
    return (actual.number != FW_NOT_FOUND ||
            number_unknown_label(result, &block->batch.rows.children[run->label_column], row,
                                 &actual.number, error)) &&
           fw_confusion_add(&result->confusion, actual.number, predicted, actual.weight, error);
}

/* With two classes, one ranking tells all. */
static size_t first_ranked(size_t class_count) { return class_count == 2; }

/* By probability, or by margin where the model has none. */
static bool rank_class(const evaluator *run, const slot *block, size_t number, fw_error *error)
{
    const fw_predictions *predictions = &block->predictions;
    size_t count = run->result->model_class_count;
    bool ok = true;
    for (size_t row = 0; ok && row < predictions->count;) {
        fw_scored_row rows[256];
        size_t used = 0;
        for (; row < predictions->count && used < FW_COUNT(rows); row++) {
            truth actual = FW_ITEMS(const truth, block->truths)[row];
            double score = predictions->probabilities[row * count + number];
            if (isnan(score)) {
                score = predictions
                            ->margins[row * fw_output_count(count) + number - first_ranked(count)];
            }
            rows[used] = (fw_scored_row){score, actual.weight, actual.number == number};
            used += actual.number != FW_NOT_FOUND;
        }
        ok = fw_ranking_add(&run->rankings[number], rows, used, error);
    }
    return ok;
}

/* ---- The pipeline ---- */

static bool take_block(void *context, fw_step step, bool *finished, fw_error *error)
{
    evaluator *run = context;
    return run->job->stream->take(run->job->stream, &run->slots[step.slot].batch, finished, error);
}

static bool score_block(void *context, fw_step step, fw_error *error)
{
    evaluator *run = context;
    slot *block = &run->slots[step.slot];
    if (!run->job->stream->decode(run->job->stream, &block->batch, error)) {
        return false;
    }
    const fw_column *rows = &block->batch.rows;
    fw_column input = {.type = FW_STRUCT, .length = rows->length, .children = block->inputs};
    for (size_t i = 0; i < rows->child_count; i++) {
        fw_text name = fw_text_of(fw_column_name(&rows->children[i]));
        bool is_input = fw_dictionary_find(&run->job->model->inputs, name) != FW_NOT_FOUND;
        if (is_input || (i != run->label_column && i != run->weight_column)) {
            block->inputs[input.child_count++] = rows->children[i];
        }
    }
    return (fw_scorer_run(block->scorer, &input, 0, rows->length, &block->predictions, error) &&
            read_truths(run, block, error)) ||
           fw_stream_blame(run->job->stream, &block->batch, error);
}

static bool tally_block(evaluator *run, const slot *block, fw_error *error)
{
    const fw_stream *stream = run->job->stream;
    const uint64_t *positions = FW_ITEMS(uint64_t, block->batch.positions);
    size_t count = block->batch.rows.length;
    for (size_t row = 0; row < count; row++) {
        if (!tally_row(run, block, row, error)) {
            return fw_stream_blame(stream, &block->batch, error);
        }
    }
    double done = count && stream->size ? (double)positions[count - 1] / (double)stream->size : -1;
    return fw_monitor_report(run->job->monitor, "evaluating", done, error);
}

static bool commit_block(void *context, fw_step step, fw_error *error)
{
    evaluator *run = context;
    const slot *block = &run->slots[step.slot];
    if (step.lane == run->ranking_lanes) {
        return tally_block(run, block, error);
    }
    size_t count = run->result->model_class_count;
    bool ok = true;
    for (size_t i = first_ranked(count) + step.lane; ok && i < count; i += run->ranking_lanes) {
        ok = rank_class(run, block, i, error);
    }
    return ok;
}

/* ---- Setting up ---- */

static bool find_columns(evaluator *run, fw_error *error)
{
    const fw_evaluation_job *job = run->job;
    const char *label = job->label ? job->label : job->model->label_name;
    run->weight_column = FW_NOT_FOUND;
    return fw_find_column(&job->stream->schema, label && *label ? label : "label", "label",
                          &run->label_column, error) &&
           (!job->weight || fw_find_column(&job->stream->schema, job->weight, "weight",
                                           &run->weight_column, error));
}

static bool start_slots(evaluator *run, fw_error *error)
{
    const fw_evaluation_job *job = run->job;
    run->slots = fw_allocate(fw_pipeline_slots(job->threads), sizeof(slot), error);
    run->slot_count = run->slots ? fw_pipeline_slots(job->threads) : 0;
    for (slot *one = run->slots; one != run->slots + run->slot_count; one++) {
        one->inputs = fw_allocate(job->stream->schema.child_count, sizeof(fw_column), error);
        one->scorer = one->inputs ? fw_scorer_create(job->model, job->combine, error) : nullptr;
        if (!one->scorer || !fw_batch_init(&one->batch, &job->stream->schema, error)) {
            return false;
        }
    }
    return run->slots;
}

static bool start_classes(evaluator *run, fw_error *error)
{
    const fw_dictionary *classes = &run->job->model->classes;
    run->rankings = fw_allocate(classes->count + 1, sizeof(fw_ranking), error);
    run->result->rankings = fw_allocate(classes->count + 1, sizeof(fw_class_ranking), error);
    if (!run->rankings || !run->result->rankings) {
        return false;
    }
    run->result->model_class_count = classes->count;
    for (size_t i = 0; i < classes->count; i++) {
        size_t share = FW_MAX(SCORES_FOR_ALL_CLASSES / classes->count,
                              FW_MIN(USUAL_LEAST_SCORES, MOST_SCORES / classes->count));
        run->rankings[i].limit = FW_MIN(share, FW_RANKING_LIMIT);
        if (!fw_dictionary_add(&run->result->confusion.classes, fw_dictionary_text(classes, i),
                               nullptr, error)) {
            return false;
        }
    }
    return true;
}

/* ---- Measuring ---- */

static void add_measure(fw_evaluation *result, const char *name, const char *title, double value,
                        double baseline)
{
    result->measures[result->measure_count++] = (fw_measure){name, title, value, baseline};
}

static void measure_regression(const evaluator *run)
{
    fw_regression_figures figures = fw_regression_measure(&run->regression);
    add_measure(run->result, "rmse", "root mean squared error", figures.rmse,
                figures.baseline_rmse);
    add_measure(run->result, "mae", "mean absolute error", figures.mae, NAN);
    add_measure(run->result, "r2", "R squared", figures.r2, 0);
}

/* The means are over the classes that have both positive and negative rows. */
static bool measure_rankings(evaluator *run, fw_mean *auc, fw_mean *precision, fw_error *error)
{
    size_t count = run->result->model_class_count;
    for (size_t i = 0; i < count; i++) {
        fw_class_ranking *ranking = &run->result->rankings[i];
        if (!fw_ranking_curve(&run->rankings[i], &ranking->curve, error)) {
            return false;
        }
        fw_ranking_free(&run->rankings[i]);
        ranking->auc = fw_curve_auc(&ranking->curve);
        ranking->average_precision = fw_curve_average_precision(&ranking->curve);
        if (!isnan(ranking->auc)) {
            fw_mean_add(auc, ranking->auc, 1);
            fw_mean_add(precision, ranking->average_precision, 1);
        }
    }
    if (count == 2) {
        run->result->rankings[0].auc = run->result->rankings[1].auc;
    }
    return true;
}

static bool measure_classes(evaluator *run, fw_error *error)
{
    fw_evaluation *result = run->result;
    fw_mean auc = {};
    fw_mean precision = {};
    result->by_class =
        fw_allocate(result->confusion.classes.count, sizeof(fw_class_figures), error);
    if (!result->by_class || !measure_rankings(run, &auc, &precision, error)) {
        return false;
    }
    fw_confusion_figures figures = fw_confusion_measure(&result->confusion, result->by_class);
    result->commonest = figures.commonest;
    add_measure(result, "accuracy", "accuracy", figures.accuracy, figures.baseline_accuracy);
    add_measure(result, "log_loss", "log loss", fw_mean_value(&run->log_loss),
                figures.baseline_log_loss);
    add_measure(result, "auc", "AUC", fw_mean_value(&auc), 0.5);
    add_measure(result, "average_precision", "average precision", fw_mean_value(&precision), NAN);
    add_measure(result, "macro_precision", "macro precision", figures.macro_precision, NAN);
    add_measure(result, "macro_recall", "macro recall", figures.macro_recall, NAN);
    add_measure(result, "macro_f1", "macro F1", figures.macro_f1, NAN);
    add_measure(result, "calibration_error", "calibration error",
                fw_calibration_error(&result->calibration), NAN);
    return true;
}

static bool measure(evaluator *run, fw_error *error)
{
    if (run->result->weight == 0) {
        return fw_fail(error, FW_BAD_INPUT, "there are no rows to evaluate on%s",
                       run->result->rows ? ": every weight is 0" : "");
    }
    if (run->result->model_class_count) {
        return measure_classes(run, error);
    }
    measure_regression(run);
    return true;
}

bool fw_evaluate(const fw_evaluation_job *job, fw_evaluation *evaluation, fw_error *error)
{
    *evaluation = (fw_evaluation){};
    size_t classes = job->model->classes.count;
    evaluator run = {.job = job,
                     .result = evaluation,
                     .ranking_lanes = FW_MIN(classes - first_ranked(classes), MOST_RANKING_LANES)};
    fw_pipeline pipeline = {.context = &run,
                            .threads = job->threads,
                            .lanes = run.ranking_lanes + 1,
                            .take = take_block,
                            .work = score_block,
                            .commit = commit_block};
    bool ok = find_columns(&run, error) && start_classes(&run, error) && start_slots(&run, error) &&
              fw_pipeline_run(&pipeline, error) && measure(&run, error);
    for (size_t i = 0; i < run.slot_count; i++) {
        fw_batch_free(&run.slots[i].batch);
        fw_scorer_destroy(run.slots[i].scorer);
        free(run.slots[i].inputs);
        fw_buffer_free(&run.slots[i].truths);
    }
    for (size_t i = 0; run.rankings && i < evaluation->model_class_count; i++) {
        fw_ranking_free(&run.rankings[i]);
    }
    free(run.slots);
    free(run.rankings);
    return ok;
}

void fw_evaluation_free(fw_evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->model_class_count; i++) {
        fw_buffer_free(&evaluation->rankings[i].curve);
    }
    free(evaluation->rankings);
    free(evaluation->by_class);
    fw_confusion_free(&evaluation->confusion);
    *evaluation = (fw_evaluation){};
}

bool fw_evaluation_check_labels(const fw_evaluation *evaluation, fw_error *error)
{
    size_t count = evaluation->model_class_count;
    size_t absent = 0;
    while (absent < count && evaluation->by_class[absent].actual > 0) {
        absent++;
    }
    /* Among many classes, a small sample may well lack some and bring a few new ones. */
    bool telling = count == 2 || 4 * evaluation->unknown_rows >= evaluation->rows;
    if (!evaluation->unknown_rows || absent == count || !telling) {
        return true;
    }
    const fw_dictionary *classes = &evaluation->confusion.classes;
    return fw_fail(error, FW_BAD_INPUT,
                   "the data has the label '%.*s', which the model does not know, and lacks its "
                   "class '%.*s'; spell the labels as in training",
                   FW_SHOW(fw_dictionary_text(classes, count)),
                   FW_SHOW(fw_dictionary_text(classes, absent)));
}
