/* Functions that apply a model. In SQL the input follows the model; in Pig it follows the
 * parameters of the DEFINE. */
#include "core/memory.h"
#include "core/pipeline.h"
#include "learners/explain.h"
#include "learners/labels.h"
#include "learners/learner.h"
#include "udf/model_cache.h"
#include "udf/pig/kernel.h"

#include <math.h>
#include <stdio.h>

#define PREDICTION_TYPE "struct<label:text,confidence:double,score:double>"

enum { USUAL_TOP = 5, SLICES = 8, MOST_THREADS = 8 };

static size_t input_place(const fw_call *call)
{
    return call->function->parameters[0] ? call->argument_count - 1 : 1;
}

/* The argument that is neither the model nor the input, or the last such; or nullptr. */
static const fw_column *setting(const fw_call *call)
{
    size_t place = input_place(call) == 1 ? 2 : call->argument_count - 2;
    return place < call->argument_count ? &call->arguments[place] : nullptr;
}

/* ClassifyWithEnsemble's member type says nothing that the model does not, so a script may leave it
 * out, and give the rule in its place. */
static bool read_combine(const fw_model_run *run, fw_combine *combine, fw_error *error)
{
    const fw_column *rule = setting(run->call);
    fw_text name = rule ? fw_column_text(rule, run->first) : FW_TEXT_LITERAL("");
    if (!name.size && run->call->argument_count == 4) {
        fw_text member = fw_column_text(&run->call->arguments[1], run->first);
        name = memchr(member.data, '.', member.size) ? name : member;
    }
    return fw_parse_combine(name, combine, error);
}

static void append_numbers(fw_column *column, const double *numbers, size_t count)
{
    fw_buffer_append(&column->values, numbers, count * sizeof *numbers);
    for (size_t row = 0; row < count; row++) {
        if (isnan(numbers[row])) {
            fw_column_set_null(column, column->length + row);
        }
    }
    column->length += count;
}

static void append_labels(const fw_model *model, const fw_predictions *predictions,
                          fw_column *labels)
{
    for (size_t row = 0; row < predictions->count; row++) {
        int32_t label = predictions->labels[row];
        if (label < 0) {
            fw_column_append_null(labels);
        } else {
            fw_column_append_text(labels, fw_dictionary_text(&model->classes, (size_t)label));
        }
    }
}

static void append_predictions(const fw_model *model, const fw_predictions *predictions,
                               fw_column *result)
{
    append_labels(model, predictions, &result->children[0]);
    append_numbers(&result->children[1], predictions->confidence, predictions->count);
    append_numbers(&result->children[2], predictions->scores, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        if (predictions->labels[row] < 0 && isnan(predictions->scores[row])) {
            fw_column_set_null(result, result->length + row);
        }
    }
    result->length += predictions->count;
}

static void append_probabilities(const fw_model *model, const fw_predictions *predictions,
                                 fw_column *result)
{
    size_t classes = model->classes.count;
    for (size_t row = 0; row < predictions->count; row++) {
        if (predictions->labels[row] < 0 || isnan(predictions->probabilities[row * classes])) {
            fw_column_append_null(result);
            continue;
        }
        for (size_t i = 0; i < classes; i++) {
            fw_column_append_text(&result->children[0], fw_dictionary_text(&model->classes, i));
        }
        append_numbers(&result->children[1], &predictions->probabilities[row * classes], classes);
        fw_column_end_row(result);
    }
}

/* The result's type says which part of the predictions is wanted. */
static void append_wanted(const fw_model *model, const fw_predictions *predictions,
                          fw_column *result)
{
    (result->type == FW_STRUCT ? append_predictions
     : result->type == FW_MAP  ? append_probabilities
                               : append_labels)(model, predictions, result);
}

typedef struct {
    const fw_model_run *run;
    fw_combine combine;
    size_t slice_rows;
    fw_column *result;
    struct {
        fw_scorer *scorer;
        fw_predictions predictions;
    } slots[MOST_THREADS + 2]; /* see fw_pipeline_slots */
} scoring;

static bool score_slice(void *context, fw_step step, fw_error *error)
{
    scoring *self = context;
    const fw_model_run *run = self->run;
    fw_scorer **scorer = &self->slots[step.slot].scorer;
    *scorer = *scorer ? *scorer : fw_borrow_scorer(run->cached, self->combine, error);
    size_t done = step.item * self->slice_rows;
    return *scorer && fw_scorer_run(*scorer, &run->call->arguments[input_place(run->call)],
                                    run->first + done, FW_MIN(self->slice_rows, run->count - done),
                                    &self->slots[step.slot].predictions, error);
}

static bool append_slice(void *context, fw_step step, fw_error *)
{
    const scoring *self = context;
    append_wanted(self->run->model, &self->slots[step.slot].predictions, self->result);
    return true;
}

static bool score_run(const fw_model_run *run, fw_column *result, fw_error *error)
{
    /* A run is worth its share of the threads that the whole call is. */
    size_t threads = (run->call->spare_threads + 1) * run->count / run->call->rows;
    threads = FW_MAX(FW_MIN(threads, MOST_THREADS), 1);
    size_t most = fw_rows_at_once(run->model);
    scoring self = {run, .slice_rows = threads > 1 ? run->count / SLICES + 1 : run->count,
                    .result = result};
    self.slice_rows = most && most < self.slice_rows ? most : self.slice_rows;
    fw_pipeline pipeline = {&self, threads, (run->count + self.slice_rows - 1) / self.slice_rows,
                            .work = score_slice, .commit = append_slice};
    fw_step whole = {};
    bool ok = read_combine(run, &self.combine, error) &&
              (pipeline.item_count > 1
                   ? fw_pipeline_run(&pipeline, error)
                   : score_slice(&self, whole, error) && append_slice(&self, whole, error));
    for (size_t i = 0; i < FW_COUNT(self.slots); i++) {
        if (self.slots[i].scorer) {
            fw_return_scorer(run->cached, self.combine, self.slots[i].scorer);
        }
    }
    return ok;
}

static bool explain_run(const fw_model_run *run, fw_column *result, fw_error *error)
{
    const fw_column *given = setting(run->call);
    char room[FW_NUMBER_SIZE];
    int64_t top = USUAL_TOP;
    if (given && (!fw_parse_integer(fw_column_spell(given, run->first, room), &top) || top < 0)) {
        return fw_fail(error, FW_BAD_USAGE, "the number of contributions must be 0 or more");
    }
    return fw_explain(run->model, &run->call->arguments[input_place(run->call)], run->first,
                      run->count, (size_t)top, result, error);
}

static bool visit_inputs(const fw_call *call, fw_model_visitor visit, fw_column *result,
                         fw_error *error)
{
    bool untyped_null = call->arguments[input_place(call)].type == FW_NULL;
    for (size_t row = 0; untyped_null && row < call->rows; row++) {
        fw_column_append_null(result);
    }
    return untyped_null || fw_visit_models(call, input_place(call), visit, result, error);
}

static bool score(const fw_call *call, fw_column *result, fw_error *error)
{
    return visit_inputs(call, score_run, result, error);
}

static bool explain(const fw_call *call, fw_column *result, fw_error *error)
{
    return visit_inputs(call, explain_run, result, error);
}

/* A true label in the spelling of a predicted one, so that "+1" equals "1". */
FW_ROW_KERNEL(spell_label)
{
    char room[FW_NUMBER_SIZE];
    return fw_give_text(result, fw_label_spell(&call->arguments[0], row, room));
}

#define IN_SQL(name, type, function)                                                               \
    .sql_name = (name), .result = (type), .kernel = (function), .views_first = true
#define IN_PIG(name, type, function)                                                               \
    .pig_name = (name), .result = (type), .kernel = (function), .views_first = true,               \
    .reads_path = true, .packs_arguments = true

const fw_function fw_scoring_functions[] = {
    {IN_SQL("farrow_predict", PREDICTION_TYPE, score), .arguments = {"any", "any"},
     .usage = "model, input [, combine]",
     .help = "The prediction. `combine` overrides an ensemble's rule: 'vote', 'probability' or "
             "'average'."},
    {IN_SQL("farrow_predict", PREDICTION_TYPE, score), .arguments = {"any", "any", "text"},
     .help = ""},
    {IN_SQL("farrow_probabilities", "map<text,double>", score), .arguments = {"any", "any"},
     .usage = "model, input [, combine]",
     .help = "Each class's probability, by name. Null where the learner gives none."},
    {IN_SQL("farrow_probabilities", "map<text,double>", score), .arguments = {"any", "any", "text"},
     .help = ""},
    {IN_SQL("farrow_explain", FW_EXPLANATION_TYPE, explain), .arguments = {"any", "any"},
     .usage = "model, input [, top]",
     .help = "A linear model's `top` (5) largest contributions, which with `rest` sum to the "
             "margin."},
    {IN_SQL("farrow_explain", FW_EXPLANATION_TYPE, explain), .arguments = {"any", "any", "long"},
     .help = ""},

    {IN_PIG("ClassifyWithEnsemble", PREDICTION_TYPE, score),
     .parameters = {"model", "member_type=", "combine="},
     .arguments = {"text", "text", "text", "any"}, .usage = "input, ...",
     .help = "The prediction of a model's members, combined by 'vote', 'probability' or 'average'. "
             "`member_type`, such as 'classifier.LR', is accepted and not needed."},
    {IN_PIG("ClassProbabilities", "map<text,double>", score), .parameters = {"model", "combine="},
     .arguments = {"text", "text", "any"}, .usage = "input, ...",
     .help = "Each class's probability, by name."},
    {IN_PIG("ExplainPrediction", FW_EXPLANATION_TYPE, explain), .parameters = {"model", "top=5"},
     .arguments = {"text", "text", "any"}, .usage = "input, ...",
     .help = "A linear model's largest contributions, which with `rest` sum to the margin."},
    {IN_PIG("IdentifyLanguage", "text", score), .parameters = {"model"},
     .arguments = {"text", "any"}, .usage = "text",
     .help = "The label from a model that was trained on (language, text) rows."},
    {FW_PIG("(label)", spell_label, "bytes", "", "any")},
    {IN_PIG("ClassifyWithLR", PREDICTION_TYPE, score), .parameters = {"model"},
     .arguments = {"text", "any"}, .help = ""},
    {},
};

/* A name for each learner, as scripts expect. A model knows its learner, so they all do the same.
 * The table is filled before main, and never changes after. */
fw_function fw_classifier_functions[FW_MOST_LEARNERS + 1];

[[gnu::constructor]] static void name_classifiers(void)
{
    static char names[FW_MOST_LEARNERS][64];
    for (size_t i = 0; i < FW_MOST_LEARNERS && fw_learners[i]; i++) {
        snprintf(names[i], sizeof names[i], "ClassifyWith%sClassifier", fw_learners[i]->pig_name);
        fw_classifier_functions[i] = (fw_function){
            IN_PIG(names[i], PREDICTION_TYPE, score),
            .parameters = {"model"},
            .arguments = {"text", "any"},
            .usage = "input, ...",
            .help = "The prediction of the model, from text, a feature map or named columns.",
        };
    }
}
