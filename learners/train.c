/* Sets a problem up from a sample, and hands it to a learner. */
#include "learners/train.h"

#include "core/memory.h"
#include "core/printable.h"
#include "learners/classes.h"
#include "learners/learner.h"
#include "learners/ordering.h"
#include "learners/windows.h"

#include <inttypes.h>
#include <math.h>

enum {
    WHOLE_SAMPLE_SIZE = 4 << 20, /* an input up to this size is its own sample */
    SAMPLE_SIZE = 1 << 20,
    MOST_SAMPLE_SIZE = 32 << 20,
    LEAST_SAMPLE_ROWS = 500,
};

static bool check_option(const fw_learner *learner, const char *name, bool is_given,
                         fw_error *error)
{
    return !is_given || strstr(learner->options, name) ||
           fw_fail(error, FW_BAD_USAGE,
                   "option '%s' does not apply to the learner %s, which takes %s", name,
                   learner->name, learner->options);
}

/* Picks the learner and the loss, and refuses what they would have to ignore. */
static const fw_learner *settle(fw_train_settings *settings, const fw_model *initial,
                                fw_error *error)
{
    bool regresses = settings->loss == FW_LOSS_SQUARED || (initial && initial->classes.count == 0);
    const fw_learner *learner =
        fw_learner_find(!settings->learner && regresses ? "linear" : settings->learner, error);
    if (!learner) {
        return nullptr;
    }
    settings->loss = settings->loss == FW_LOSS_DEFAULT ? learner->loss : settings->loss;
    settings->shuffle &= !settings->order_by;
    bool ok = check_option(learner, "passes", settings->passes, error) &&
              check_option(learner, "rate", settings->rate > 0, error) &&
              check_option(learner, "l1", !isnan(settings->l1), error) &&
              check_option(learner, "l2", !isnan(settings->l2), error) &&
              check_option(learner, "cost", settings->cost > 0, error) &&
              check_option(learner, "trees", settings->trees, error) &&
              check_option(learner, "depth", settings->depth, error);
    if (ok && !(learner->losses >> settings->loss & 1)) {
        ok = fw_fail(error, FW_BAD_USAGE,
                     "the learner %s does not offer that loss; pegasos has hinge loss, and linear "
                     "has squared loss",
                     learner->name);
    }
    if (ok && settings->bagging && settings->ensemble < 2) {
        ok = fw_fail(error, FW_BAD_USAGE, "bagging needs an ensemble; add --ensemble N");
    }
    if (ok && settings->loss == FW_LOSS_SQUARED &&
        (settings->positive || settings->classes || settings->class_weights ||
         settings->negative_rate > 0)) {
        ok = fw_fail(error, FW_BAD_USAGE,
                     "a regression has no classes; drop the options about them");
    }
    return ok ? learner : nullptr;
}

static bool take_sample(fw_problem *problem, fw_error *error)
{
    const fw_source *source = problem->source;
    uint64_t size = source->size <= WHOLE_SAMPLE_SIZE ? WHOLE_SAMPLE_SIZE : SAMPLE_SIZE;
    for (;; size *= 4) { /* long rows need a larger one */
        fw_windows windows =
            fw_windows_plan(source->size, size, FW_MOST_STRATA, (uint64_t)problem->settings->seed);
        if (!fw_windows_read(&windows, 0, source, &problem->sample, error)) {
            return false;
        }
        size_t rows = problem->sample.rows.length;
        problem->sample_is_whole = windows.count == 1;
        problem->total_rows = (double)rows * (double)windows.count;
        if (problem->sample_is_whole || rows >= LEAST_SAMPLE_ROWS ||
            (rows && size * 4 > MOST_SAMPLE_SIZE)) {
            return rows || fw_fail(error, FW_BAD_INPUT, "there are no rows to train on");
        }
    }
}

static bool find_supervision(fw_problem *problem, fw_error *error)
{
    const fw_train_settings *settings = problem->settings;
    const fw_column *schema = &problem->source->schema;
    const char *usual =
        problem->initial && problem->initial->label_name ? problem->initial->label_name : "label";
    if (!settings->label && fw_column_place(schema, fw_text_of(usual), 0) == FW_NOT_FOUND) {
        usual = "label";
    }
    if (!fw_find_column(schema, settings->label ? settings->label : usual, "label",
                        &problem->label_place, error) ||
        (settings->weight &&
         !fw_find_column(schema, settings->weight, "weight", &problem->weight_place, error))) {
        return false;
    }
    return !fw_type_is_nested(schema->children[problem->label_place].type) ||
           fw_fail(error, FW_BAD_INPUT,
                   "the label is a list, map or struct; multilabel data is not supported, so give "
                   "one value a row");
}

/* Reads every row in order. That finds every class, and also the first bad row of the input. */
static bool scan(const fw_problem *problem, fw_label_tally *tally, fw_error *error)
{
    const fw_source *source = problem->source;
    fw_windows windows = fw_windows_plan(source->size, SAMPLE_SIZE, 1, 0);
    fw_batch batch;
    bool ok = fw_batch_init(&batch, &source->schema, error);
    fw_label_tally_free(tally);
    for (uint64_t window = 0; ok && window < windows.count; window++) {
        ok = fw_monitor_report(problem->monitor, "checking", (double)window / (double)windows.count,
                               error) &&
             fw_windows_read(&windows, window, source, &batch, error) &&
             (problem->settings->loss == FW_LOSS_SQUARED ||
              fw_tally_labels(tally, &batch.rows.children[problem->label_place], error) ||
              fw_source_blame(source, &batch, error));
    }
    fw_batch_free(&batch);
    return ok;
}

static void note_counts(const fw_problem *problem)
{
    fw_model *model = problem->model;
    fw_buffer name = {};
    fw_model_add_note(model, "rows", "%" PRIu64, problem->row_count);
    for (size_t i = 0; i < model->classes.count; i++) {
        fw_buffer_clear(&name);
        fw_append_printable(&name, fw_dictionary_text(&model->classes, i));
        fw_model_add_note(model, "class", "%s\t%" PRIu64 "%s", fw_buffer_string(&name),
                          problem->class_counts[i],
                          model->classes.count == 2 && i == 1 ? " (positive)" : "");
        model->notes.failed |= name.failed;
    }
    fw_buffer_free(&name);
}

static bool check_weights(const fw_problem *problem, fw_error *error)
{
    size_t row = 0;
    while (row < problem->sample.rows.length && problem->sample_targets[row].weight == 0) {
        row++;
    }
    return row < problem->sample.rows.length || !problem->sample_is_whole ||
           fw_fail(error, FW_BAD_INPUT,
                   "every row has a weight of zero, so there is nothing to learn from");
}

static bool pose(fw_problem *problem, const fw_label_tally *tally, fw_error *error)
{
    const fw_train_settings *settings = problem->settings;
    fw_model *model = problem->model;
    model->combine =
        settings->combine == FW_COMBINE_DEFAULT ? FW_COMBINE_PROBABILITY : settings->combine;
    model->label_name = fw_copy_text(
        fw_text_of(fw_column_name(&problem->source->schema.children[problem->label_place])), error);
    if (!model->label_name ||
        (settings->loss != FW_LOSS_SQUARED &&
         !fw_choose_classes(model, tally, settings, problem->initial, error))) {
        return false;
    }
    problem->class_weights = fw_allocate(model->classes.count, sizeof(double), error);
    problem->class_counts = fw_allocate(model->classes.count, sizeof(uint64_t), error);
    problem->sample_targets = fw_allocate(problem->sample.rows.length, sizeof(fw_target), error);
    return problem->class_weights && problem->class_counts && problem->sample_targets &&
           fw_weigh_classes(&model->classes, tally, settings, problem->class_weights, error) &&
           fw_problem_targets(problem, &problem->sample, problem->sample_targets, error) &&
           check_weights(problem, error) && fw_problem_survey(problem, error);
}

/* `problem` is a copy, so that another attempt starts afresh. */
static fw_model *attempt(fw_problem problem, const fw_learner *learner, const fw_label_tally *tally,
                         fw_error *error)
{
    problem.model = fw_model_create(error);
    bool ok = problem.model && pose(&problem, tally, error);
    if (ok) {
        fw_model_add_note(problem.model, "learner", "%s", learner->name);
        ok = learner->train(&problem, error);
    }
    if (ok) {
        note_counts(&problem);
        ok = fw_buffer_check(&problem.model->notes, error);
    }
    free(problem.sample_targets);
    free(problem.sample_inputs);
    free(problem.fields);
    free(problem.input_places);
    free(problem.class_weights);
    free(problem.class_counts);
    if (!ok) {
        fw_model_destroy(problem.model);
    }
    return ok ? problem.model : nullptr;
}

/* Most inputs show all their classes in the sample. Only when that fails is the whole read first.
 */
static fw_model *solve(fw_problem *problem, const fw_learner *learner, fw_label_tally *tally,
                       fw_error *error)
{
    const fw_train_settings *settings = problem->settings;
    bool ok =
        take_sample(problem, error) &&
        (settings->loss == FW_LOSS_SQUARED ||
         fw_tally_labels(tally, &problem->sample.rows.children[problem->label_place], error) ||
         fw_source_blame(problem->source, &problem->sample, error));
    bool needs_counts = settings->class_weights && strcmp(settings->class_weights, "balanced") == 0;
    if (ok && needs_counts && !problem->sample_is_whole && !scan(problem, tally, error)) {
        return nullptr;
    }
    fw_model *model = ok ? attempt(*problem, learner, tally, error) : nullptr;
    if (model || error->status != FW_BAD_INPUT || problem->sample_is_whole) {
        return model;
    }
    size_t sampled_classes = tally->labels.count;
    fw_error first_bad_row = {};
    if (!scan(problem, tally, &first_bad_row)) {
        *error = first_bad_row;
        return nullptr;
    }
    return ok && tally->labels.count > sampled_classes ? attempt(*problem, learner, tally, error)
                                                       : nullptr;
}

fw_model *fw_train(const fw_training *training, fw_error *error)
{
    fw_train_settings settings = *training->settings;
    const fw_learner *learner = settle(&settings, training->initial, error);
    fw_source *sorted = learner && settings.order_by ? fw_sort_source(training, error) : nullptr;
    if (!learner || (settings.order_by && !sorted)) {
        return nullptr;
    }
    fw_problem problem = {
        .source = sorted ? sorted : training->source,
        .settings = &settings,
        .initial = training->initial,
        .monitor = training->monitor,
        .weight_place = FW_NOT_FOUND,
    };
    fw_label_tally tally = {};
    bool ready = find_supervision(&problem, error) &&
                 fw_batch_init(&problem.sample, &problem.source->schema, error);
    fw_model *model = ready ? solve(&problem, learner, &tally, error) : nullptr;
    fw_label_tally_free(&tally);
    fw_batch_free(&problem.sample);
    fw_source_destroy(sorted);
    return model;
}
