/* Scoring whole batches on several threads, straight into the caller's arrays. */
#include "api/internal.h"
#include "core/memory.h"
#include "core/options.h"
#include "core/pipeline.h"
#include "learners/scorer.h"

enum { ROWS_PER_ITEM = 4096 };

typedef struct {
    int64_t threads;
    fw_combine combine;
} scoring_settings;

static const fw_option scoring_options[] = {
    {"threads", FW_OPTION_INTEGER, offsetof(scoring_settings, threads), .most = 4096},
    {"combine", FW_OPTION_CHOICE, offsetof(scoring_settings, combine), .choices = fw_combine_names},
    {},
};

typedef struct {
    const fw_column *input;
    size_t first;
    size_t count;
    size_t output_row;
} item;

typedef struct {
    const fw_model *model;
    scoring_settings settings;
    const farrow_predictions *out;
    fw_monitor monitor;
    fw_buffer items;
    fw_scorer **scorers; /* by slot, made when first needed */
} job;

/* Copies the item's rows of `width` bytes each, unless the caller does not want them. */
static void deliver(void *to, const void *from, const item *rows, size_t width)
{
    if (to && width) {
        memcpy((char *)to + rows->output_row * width, from, rows->count * width);
    }
}

static bool score_item(void *context, fw_step step, fw_error *error)
{
    const job *run = context;
    const item *rows = &FW_ITEMS(const item, run->items)[step.item];
    fw_scorer **scorer = &run->scorers[step.slot];
    fw_predictions made;
    *scorer = *scorer ? *scorer : fw_scorer_create(run->model, run->settings.combine, error);
    if (!*scorer || !fw_scorer_run(*scorer, rows->input, rows->first, rows->count, &made, error)) {
        if (error->row) {
            error->row += rows->output_row - rows->first;
        }
        return false;
    }
    size_t classes = run->model->classes.count;
    deliver(run->out->labels, made.labels, rows, sizeof(int32_t));
    deliver(run->out->confidence, made.confidence, rows, sizeof(double));
    deliver(run->out->scores, made.scores, rows, sizeof(double));
    deliver(run->out->probabilities, made.probabilities, rows, classes * sizeof(double));
    deliver(run->out->margins, made.margins, rows, fw_output_count(classes) * sizeof(double));
    return true;
}

static bool report_item(void *context, fw_step step, fw_error *error)
{
    const job *run = context;
    size_t count = FW_ITEM_COUNT(item, run->items);
    return fw_monitor_report(&run->monitor, "scoring", (double)(step.item + 1) / (double)count,
                             error);
}

static bool cut_into_items(job *run, const farrow_batch *const *batches, size_t count,
                           fw_error *error)
{
    size_t most = fw_rows_at_once(run->model);
    most = most && most < ROWS_PER_ITEM ? most : ROWS_PER_ITEM;
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        const fw_column *input = fw_api_input(batches[i]);
        for (size_t first = 0; first < input->length; first += most) {
            size_t size = FW_MIN(most, input->length - first);
            FW_PUSH(item, &run->items, {input, first, size, done + first});
        }
        done += input->length;
    }
    return fw_buffer_check(&run->items, error);
}

static bool score_items(job *run, fw_error *error)
{
    fw_pipeline pipeline = {
        .context = run,
        .threads = (size_t)run->settings.threads,
        .item_count = FW_ITEM_COUNT(item, run->items),
        .work = score_item,
        .commit = report_item,
    };
    size_t slots = fw_pipeline_slots(pipeline.threads);
    run->scorers = fw_allocate(slots, sizeof(fw_scorer *), error);
    bool ok = run->scorers && fw_pipeline_run(&pipeline, error);
    for (size_t i = 0; run->scorers && i < slots; i++) {
        fw_scorer_destroy(run->scorers[i]);
    }
    free(run->scorers);
    return ok;
}

bool farrow_predict(const farrow_model *model, const farrow_batch *const *batches, size_t count,
                    const char *options, const farrow_progress *progress,
                    const farrow_predictions *predictions, farrow_error *error)
{
    fw_error failure;
    job run = {
        .model = fw_api_model(model), .out = predictions, .monitor = fw_api_monitor(progress)};
    const fw_option_group groups[] = {{scoring_options, &run.settings}, {}};
    bool ok = fw_options_parse(groups, fw_api_options(options), nullptr, &failure) &&
              cut_into_items(&run, batches, count, &failure) && score_items(&run, &failure);
    fw_buffer_free(&run.items);
    return fw_api_report(ok, &failure, error);
}
