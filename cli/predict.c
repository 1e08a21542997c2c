/* farrow predict */
#include "cli/row_job.h"

typedef struct {
    bool probabilities;
    fw_combine combine;
} predict_flags;

static const fw_option options[] = {
    {"probabilities", FW_OPTION_FLAG, offsetof(predict_flags, probabilities),
     .help = "add each class's probability, in a column p_CLASS"},
    {"combine", FW_OPTION_CHOICE, offsetof(predict_flags, combine), "RULE",
     "vote, probability or average, in place of an ensemble's own rule",
     .choices = fw_combine_names},
    {},
};

static size_t probability_count(const fw_row_job *job)
{
    return ((const predict_flags *)job->settings)->probabilities ? job->model->classes.count : 0;
}

static void write_header(const fw_row_job *job, fw_buffer *text)
{
    fw_buffer_append_string(text, "label\tconfidence\tscore\t");
    for (size_t i = 0; i < probability_count(job); i++) {
        fw_buffer_append_string(text, "p_");
        fw_write_text_cell(text, fw_dictionary_text(&job->model->classes, i));
    }
}

static bool write_block(fw_row_block *block, fw_error *error)
{
    const fw_dictionary *classes = &block->job->model->classes;
    size_t probabilities = probability_count(block->job);
    fw_predictions predictions;
    if (!fw_scorer_run(block->scorer, block->rows, 0, block->rows->length, &predictions, error)) {
        return false;
    }
    for (size_t row = 0; row < predictions.count; row++) {
        int32_t label = predictions.labels[row];
        fw_write_kept_cells(block, row);
        fw_write_text_cell(&block->text, label < 0 ? FW_TEXT_LITERAL("")
                                                   : fw_dictionary_text(classes, (size_t)label));
        fw_write_number_cell(&block->text, predictions.confidence[row]);
        fw_write_number_cell(&block->text, predictions.scores[row]);
        for (size_t i = 0; i < probabilities; i++) {
            fw_write_number_cell(&block->text, predictions.probabilities[row * probabilities + i]);
        }
        fw_end_line(&block->text);
    }
    return true;
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    predict_flags flags = {};
    fw_row_job job = {.settings = &flags, .write_header = write_header, .write_block = write_block};
    if (!fw_parse_arguments(invocation, (void *[]){&job.flags, &flags, &job.input}, 2, SIZE_MAX,
                            error)) {
        return false;
    }
    job.combine = flags.combine;
    return fw_run_row_job(&job, invocation, error);
}

const fw_command fw_predict_command = {
    .name = "predict",
    .usage = "MODEL DATA... [options]",
    .summary = "score rows with a model",
    .details = "Writes a header, then one TSV row for each input row, in order:\n"
               "  label       the predicted class\n"
               "  confidence  that class's probability\n"
               "  score       the positive class's probability, or a regression's value\n\n"
               "A tab, line end or backslash in a cell, and a quote that starts one, are written\n"
               "\\t, \\n, \\r, \\\\ and \\\".\n\n"
               "Examples:\n"
               "  farrow predict model new.tsv\n"
               "  farrow predict model 'today/*.parquet' --keep id -o scores.tsv\n"
               "  echo 'what a fine film' | farrow predict model -\n",
    .options = {fw_row_job_options, options, fw_input_options},
    .run = run,
};
