/* farrow cross-validate */
#include "cli/command.h"
#include "cli/eval.h"
#include "cli/print.h"
#include "engines/duckdb/input.h"
#include "learners/cross_validation.h"

#include <inttypes.h>
#include <math.h>
#include <stddef.h>

typedef struct {
    int64_t folds;
    bool json;
} own_settings;

static const fw_option options[] = {
    {"folds", FW_OPTION_INTEGER, offsetof(own_settings, folds), "K", .help = "5 by default",
     .least = 2, .most = 1000, .letter = 'k'},
    {"json", FW_OPTION_FLAG, offsetof(own_settings, json), .help = "print one JSON object"},
    {},
};

typedef struct {
    double mean;
    double deviation;
} summary;

/* Over the folds where the measure is defined. */
static summary summarise(const fw_evaluation *folds, size_t count, size_t measure)
{
    fw_regression spread = {};
    for (size_t i = 0; i < count; i++) {
        double value = folds[i].measures[measure].value;
        if (!isnan(value)) {
            fw_regression_add(&spread, value, value, 1);
        }
    }
    double defined = spread.squared_error.weight;
    return (summary){defined > 0 ? spread.mean : NAN,
                     defined > 1 ? sqrt(spread.spread / (defined - 1)) : NAN};
}

static bool print_text(const fw_evaluation *folds, size_t count, fw_error *error)
{
    fw_grid grid = {};
    fw_grid_printf(&grid, "fold");
    fw_grid_printf(&grid, "rows");
    for (size_t m = 0; m < folds->measure_count; m++) {
        fw_grid_text(&grid, fw_text_of(folds->measures[m].title));
    }
    fw_grid_end_header(&grid);
    for (size_t i = 0; i < count; i++) {
        fw_grid_printf(&grid, "%zu", i + 1);
        fw_grid_printf(&grid, "%" PRIu64, folds[i].rows);
        for (size_t m = 0; m < folds->measure_count; m++) {
            fw_grid_measure(&grid, folds[i].measures[m].value);
        }
    }
    for (int is_mean = 1; is_mean >= 0; is_mean--) {
        fw_grid_text(&grid, fw_text_of(is_mean ? "mean" : "deviation"));
        fw_grid_text(&grid, FW_TEXT_LITERAL(""));
        for (size_t m = 0; m < folds->measure_count; m++) {
            summary overall = summarise(folds, count, m);
            fw_grid_measure(&grid, is_mean ? overall.mean : overall.deviation);
        }
    }
    fw_buffer text = {};
    fw_grid_finish_text(&grid, &text);
    return fw_print_buffer(&text, error);
}

static bool print_json(const fw_evaluation *folds, size_t count, fw_error *error)
{
    json_t *each = json_array();
    json_int_t rows = 0;
    int failed = 0;
    for (size_t i = 0; i < count; i++) {
        failed |= json_array_append_new(each, fw_evaluation_json(&folds[i]));
        rows += (json_int_t)folds[i].rows;
    }
    json_t *all = json_pack("{sI}", "rows", rows);
    json_t *deviations = json_object();
    for (size_t m = 0; m < folds->measure_count; m++) {
        const char *name = folds->measures[m].name;
        summary overall = summarise(folds, count, m);
        failed |= json_object_set_new(all, name, fw_json_measure(overall.mean));
        failed |= json_object_set_new(deviations, name, fw_json_measure(overall.deviation));
    }
    failed |= json_object_set_new(all, "deviation", deviations);
    failed |= json_object_set_new(all, "folds", each);
    return fw_print_json(fw_json_unless(failed, all), error);
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    own_settings own = {.folds = 5};
    fw_train_settings settings = fw_train_defaults();
    fw_input_settings input = {};
    if (!fw_parse_arguments(invocation, (void *[]){&own, &settings, &input}, 1, SIZE_MAX, error)) {
        return false;
    }
    fw_input_report report = {};
    input.labels_required = true;
    input.label = settings.label;
    input.threads = (size_t)settings.threads;
    input.report = &report;
    if (input.label_weights && !settings.weight) {
        settings.weight = "weight";
    }
    size_t count = (size_t)own.folds;
    fw_evaluation *folds = fw_arena_allocate(&invocation->arena, count, sizeof *folds, error);
    if (!folds) {
        return false;
    }
    const fw_monitor *monitor = fw_terminal_monitor();
    fw_source *source =
        fw_input_open_source(invocation->words, invocation->word_count, &input, monitor, error);
    fw_training training = {.source = source, .settings = &settings, .monitor = monitor};
    bool ok = source && fw_cross_validate(&training, count, folds, error);
    fw_source_destroy(source);
    fw_terminal_clear();
    fw_print_input_report(&report);
    ok = ok && (own.json ? print_json : print_text)(folds, count, error);
    for (size_t i = 0; i < count; i++) {
        fw_evaluation_free(&folds[i]);
    }
    return ok;
}

const fw_command fw_cross_validate_command = {
    .name = "cross-validate",
    .usage = "DATA... [--folds K] [options]",
    .summary = "estimate how well training does on rows that it has not seen",
    .details =
        "Trains K times, with the options of `farrow train`, and measures each model on the fold\n"
        "that it left out. No model is written. With --validate-key, a key's rows stay in one "
        "fold.\n"
        "With --validate-time, the rows are cut into K + 1 periods, and each but the first is\n"
        "measured with a model of the earlier ones.\n\n"
        "Examples:\n"
        "  farrow cross-validate reviews.tsv\n"
        "  farrow cross-validate clicks.csv --label clicked --validate-key user --folds 10\n"
        "  farrow cross-validate clicks.csv --label clicked --validate-time day --json\n",
    .options = {options, fw_train_options, fw_input_options},
    .run = run,
};
