/* farrow train */
#include "cli/command.h"
#include "cli/describe.h"
#include "cli/output.h"
#include "cli/print.h"
#include "core/clock.h"
#include "core/file.h"
#include "core/printable.h"
#include "engines/duckdb/input.h"
#include "learners/recipe.h"

#include <stdio.h>

typedef struct {
    const char *output;
    bool quiet;
} train_flags;

static const fw_option options[] = {
    {"output", FW_OPTION_TEXT, offsetof(train_flags, output), "MODEL", "where to write the model",
     .letter = 'o'},
    {"quiet", FW_OPTION_FLAG, offsetof(train_flags, quiet), .help = "print no summary",
     .letter = 'q'},
    {},
};

static void print_summary(const fw_model *model, const fw_input_report *report, const char *path,
                          double seconds)
{
    fw_buffer text = {};
    double rows = 0;
    fw_parse_double(fw_model_note(model, "rows"), &rows);
    fw_buffer_printf(&text, "%-18s%s\n", "format", fw_format_names[report->format]);
    fw_describe_notes(model, &text);
    fw_buffer_append_string(&text, "Wrote ");
    fw_append_printable(&text, fw_text_of(path));
    fw_buffer_printf(&text, " in %.3f s: %.0f rows per second.\n", seconds, rows / seconds);
    fputs(fw_buffer_string(&text), stderr);
    fw_buffer_free(&text);
}

static fw_model *train(const fw_invocation *invocation, fw_recipe *recipe, fw_input_settings *input,
                       fw_error *error)
{
    const fw_monitor *monitor = fw_terminal_monitor();
    input->labels_required = true;
    input->label = recipe->settings.label;
    input->threads = (size_t)recipe->settings.threads;
    if (input->label_weights && !recipe->settings.weight) {
        recipe->settings.weight = "weight";
    }
    fw_source *source =
        fw_input_open_source(invocation->words, invocation->word_count, input, monitor, error);
    fw_model *model = source ? fw_recipe_train(recipe, source, monitor, error) : nullptr;
    fw_source_destroy(source);
    fw_print_input_report(input->report);
    return model;
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    double start = fw_seconds();
    train_flags flags = {};
    fw_recipe recipe = fw_recipe_default();
    fw_input_report report = {};
    fw_input_settings input = {.report = &report};
    if (!fw_parse_arguments(invocation, (void *[]){&flags, &recipe.settings, &recipe, &input}, 1,
                            SIZE_MAX, error)) {
        return false;
    }
    if (!flags.output) {
        return fw_fail(error, FW_BAD_USAGE, "say where to write the model, with -o MODEL");
    }
    fw_output output = {}; /* opened first, so that a bad path fails before the work */
    fw_buffer bytes = {};
    bool ok = fw_check_output(invocation->words, invocation->word_count, flags.output, "a model",
                              error) &&
              fw_output_open(&output, flags.output, error);
    fw_model *model = ok ? train(invocation, &recipe, &input, error) : nullptr;
    ok = model && fw_model_encode(model, &bytes, error) &&
         fw_output_write(&output, fw_buffer_text(&bytes), error) &&
         fw_output_commit(&output, error);
    if (ok && !flags.quiet) {
        print_summary(model, &report, flags.output, fw_seconds() - start);
    }
    fw_buffer_free(&bytes);
    fw_output_close(&output);
    fw_model_destroy(model);
    fw_recipe_free(&recipe);
    return ok;
}

const fw_command fw_train_command = {
    .name = "train",
    .usage = "DATA... -o MODEL [options]",
    .summary = "learn a model from labelled rows",
    .details =
        "DATA is files, folders, globs or - for standard input: libsvm, TSV, CSV, JSON lines,\n"
        "Parquet or fastText, compressed or not. Features, table size, passes and step size\n"
        "are chosen for you, and printed.\n\n"
        "Examples:\n"
        "  farrow train reviews.tsv -o model\n"
        "  farrow train clicks.parquet --label clicked --ignore session -o model\n"
        "  farrow train 'day-*.svm.gz' --passes 1 -o model\n"
        "  farrow train tweets.tsv --ngrams 4 --ensemble 5 --combine vote -o model\n"
        "  farrow train today.csv --initial model -o model\n",
    .options = {options, fw_train_options, fw_recipe_options, fw_input_options},
    .run = run,
};
