/* farrow eval */
#include "cli/eval.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/print.h"
#include "core/cut_stream.h"
#include "core/file.h"
#include "engines/duckdb/input.h"
#include "learners/scorer.h"

#include <stddef.h>

typedef struct {
    const char *label;
    const char *weight;
    fw_combine combine;
    bool json;
    const char *report;
    int64_t threads;
} eval_settings;

#define FIELD(name) offsetof(eval_settings, name)

static const fw_option options[] = {
    {"label", FW_OPTION_TEXT, FIELD(label), "COL",
     .help = "the column of true labels; by default, the one that the model was trained with"},
    {"weight", FW_OPTION_TEXT, FIELD(weight), "COL", .help = "a column of row weights"},
    {"combine", FW_OPTION_CHOICE, FIELD(combine), "RULE",
     .help = "overrides how an ensemble's members are combined", .choices = fw_combine_names},
    {"json", FW_OPTION_FLAG, FIELD(json), .help = "print one JSON object"},
    {"report", FW_OPTION_TEXT, FIELD(report), "FILE.html",
     .help = "also write a page with curves, calibration and the confusion matrix"},
    {"threads", FW_OPTION_INTEGER, FIELD(threads), "N", .help = "by default, every core",
     .least = 1, .most = 1024},
    {},
};

static bool evaluate(const fw_invocation *invocation, const eval_settings *settings,
                     fw_input_settings input, fw_evaluation *evaluation, fw_error *error)
{
    fw_model *model = fw_model_load(invocation->words[0], error);
    if (!model) {
        return false;
    }
    fw_input_report report = {};
    input.labels_required = true;
    input.label = settings->label ? settings->label : model->label_name;
    input.inputs = &model->inputs;
    input.threads = (size_t)settings->threads;
    input.report = &report;
    fw_stream *rows =
        fw_input_open_stream(invocation->words + 1, invocation->word_count - 1, &input, error);
    fw_evaluation_job job = {
        .model = model,
        .stream = fw_cut_stream(rows, fw_rows_at_once(model), error),
        .label = settings->label,
        .weight = settings->weight || !input.label_weights ? settings->weight : "weight",
        .combine = settings->combine,
        .threads = input.threads,
        .monitor = fw_terminal_monitor(),
    };
    bool ok = job.stream && fw_evaluate(&job, evaluation, error) &&
              fw_evaluation_check_labels(evaluation, error);
    fw_stream_destroy(job.stream);
    fw_model_destroy(model);
    fw_terminal_clear();
    fw_print_input_report(&report);
    return ok;
}

static bool write_report(fw_invocation *invocation, const fw_evaluation *evaluation,
                         fw_output *output, fw_error *error)
{
    const char *title =
        fw_arena_printf(&invocation->arena, error, "%s on %s%s", invocation->words[0],
                        invocation->words[1], invocation->word_count > 2 ? " and more" : "");
    if (!title) {
        return false;
    }
    fw_buffer page = {};
    fw_evaluation_page(evaluation, fw_text_of(title), &page);
    bool ok = fw_buffer_check(&page, error) &&
              fw_output_write(output, fw_buffer_text(&page), error) &&
              fw_output_commit(output, error);
    fw_buffer_free(&page);
    return ok;
}

static bool print(const fw_evaluation *evaluation, bool json, fw_error *error)
{
    if (json) {
        return fw_print_json(fw_evaluation_json(evaluation), error);
    }
    fw_buffer text = {};
    fw_evaluation_text(evaluation, &text);
    return fw_print_buffer(&text, error);
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    eval_settings settings = {};
    fw_input_settings input = {};
    if (!fw_parse_arguments(invocation, (void *[]){&settings, &input}, 2, SIZE_MAX, error)) {
        return false;
    }
    fw_output report = {};
    fw_evaluation evaluation = {};
    bool ok = !settings.report || /* a path that cannot be written fails before the work */
              (fw_check_output(invocation->words, invocation->word_count, settings.report, "a page",
                               error) &&
               fw_output_open(&report, settings.report, error));
    ok = ok && evaluate(invocation, &settings, input, &evaluation, error) &&
         (!settings.report || write_report(invocation, &evaluation, &report, error)) &&
         print(&evaluation, settings.json, error);
    fw_evaluation_free(&evaluation);
    fw_output_close(&report);
    return ok;
}

const fw_command fw_eval_command = {
    .name = "eval",
    .usage = "MODEL DATA... [options]",
    .summary = "measure a model on labelled rows",
    .details =
        "Prints accuracy, log loss, AUC, macro recall and F1 beside a constant baseline, then\n"
        "each class's figures and the confusion matrix. A regression gets RMSE, MAE and R\n"
        "squared.\n\n"
        "Examples:\n"
        "  farrow eval model test.tsv\n"
        "  farrow eval model test.svm --json | jq .auc\n"
        "  farrow eval model 'week/*.parquet' --weight views --report week.html\n",
    .options = {options, fw_input_options},
    .run = run,
};
