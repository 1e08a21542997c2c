#include "pairs/pass.h"

#include "core/memory.h"
#include "core/pipeline.h"
#include "pairs/top.h"

typedef struct {
    fw_pair_kernel *kernel;
    fw_batch batch;
    fw_column made; /* terms or scores */
    fw_dealt_rows dealt;
    fw_pair_counts counts;
} worker;

struct fw_pair_crew {
    const fw_pair_recipe *recipe;
    fw_pair_plan plan;
    fw_pair_grid grid;
    size_t threads, worker_count;
    const fw_monitor *monitor;
    worker *workers;
    fw_pair_pass *pass;
};

fw_pair_crew *fw_pair_crew_create(const fw_pair_recipe *recipe, fw_pair_plan plan,
                                  fw_pair_grid grid, size_t threads, const fw_monitor *monitor,
                                  fw_error *error)
{
    fw_pair_crew *crew = fw_allocate(1, sizeof *crew, error);
    if (!crew) {
        return nullptr;
    }
    *crew = (fw_pair_crew){recipe, plan, grid, threads, .monitor = monitor};
    crew->workers = fw_allocate(fw_pipeline_slots(threads), sizeof(worker), error);
    bool ok = crew->workers != nullptr;
    while (ok && crew->worker_count < fw_pipeline_slots(threads)) {
        worker *w = &crew->workers[crew->worker_count++];
        w->kernel = fw_pair_kernel_create(recipe, plan, error);
        ok = w->kernel != nullptr;
    }
    if (!ok) {
        fw_pair_crew_destroy(crew);
        return nullptr;
    }
    return crew;
}

void fw_pair_crew_destroy(fw_pair_crew *crew)
{
    if (crew) {
        for (size_t i = 0; i < crew->worker_count; i++) {
            fw_pair_kernel_destroy(crew->workers[i].kernel);
        }
        free(crew->workers);
        free(crew);
    }
}

static bool take_batch(void *context, fw_step step, bool *finished, fw_error *error)
{
    fw_pair_crew *crew = context;
    fw_pair_pass *pass = crew->pass;
    bool has_room = pass->most_batches == 0 || step.item < pass->most_batches;
    if (has_room && !pass->stream->take(pass->stream, &crew->workers[step.slot].batch,
                                        &pass->finished, error)) {
        return false;
    }
    *finished = !has_room || pass->finished;
    return true;
}

static size_t bin_of(const fw_pair_crew *crew, const fw_column *rows, size_t row)
{
    const fw_pair_pass *pass = crew->pass;
    if (pass->work == FW_WORK_SCORE) {
        return fw_hash_below(fw_viewer_hash(rows, row), fw_bins_count(pass->bins));
    }
    if (pass->table == FW_PAIRS) {
        return fw_pair_cell(crew->grid, &rows->children[0], &rows->children[1], row);
    }
    return fw_key_slice(&rows->children[0], row, fw_bins_count(pass->bins));
}

static bool deal(const fw_pair_crew *crew, const fw_column *rows, fw_dealt_rows *dealt,
                 fw_error *error)
{
    uint32_t *bins = fw_buffer_scratch(&dealt->bins, rows->length * sizeof *bins, error);
    for (size_t row = 0; bins && row < rows->length; row++) {
        bins[row] = (uint32_t)bin_of(crew, rows, row);
    }
    return bins && fw_bins_deal(crew->pass->bins, rows, dealt, error);
}

/* A pair in the wrong cell finds no viewer or no entity, so only then is it worth a look. */
static bool score(const fw_pair_crew *crew, worker *w, fw_error *error)
{
    const fw_column *pairs = &w->batch.rows;
    w->counts = (fw_pair_counts){};
    return fw_pair_kernel_score(w->kernel, crew->pass->slices, pairs, &w->made, &w->counts,
                                error) &&
           (w->counts.without_viewer + w->counts.without_entity == 0 ||
            fw_check_cell(crew->grid, crew->pass->cell, pairs, error));
}

static const fw_column *product_of(const fw_pair_pass *pass, const worker *w)
{
    return pass->work == FW_WORK_NONE ? &w->batch.rows : &w->made;
}

static bool work_on_batch(void *context, fw_step step, fw_error *error)
{
    const fw_pair_crew *crew = context;
    const fw_pair_pass *pass = crew->pass;
    worker *w = &crew->workers[step.slot];
    fw_column_clear(&w->made);
    return pass->stream->decode(pass->stream, &w->batch, error) &&
           (pass->work != FW_WORK_REDUCE ||
            fw_pair_kernel_reduce(w->kernel, pass->table, &w->batch.rows, &w->made, error)) &&
           (pass->work != FW_WORK_SCORE || score(crew, w, error)) &&
           (!pass->bins || deal(crew, product_of(pass, w), &w->dealt, error));
}

static bool deliver_batch(void *context, fw_step step, fw_error *error)
{
    const fw_pair_crew *crew = context;
    const fw_pair_pass *pass = crew->pass;
    const worker *w = &crew->workers[step.slot];
    const fw_column *rows = product_of(pass, w);
    if (!fw_monitor_report(crew->monitor, pass->stage, pass->fraction, error)) {
        return false;
    }
    if (pass->work == FW_WORK_SCORE) {
        pass->counts->pairs += w->counts.pairs;
        pass->counts->without_viewer += w->counts.without_viewer;
        pass->counts->without_entity += w->counts.without_entity;
    }
    if (pass->bins) {
        return fw_bins_add(pass->bins, &w->dealt, error);
    }
    if (pass->slice) {
        return fw_slice_add(pass->slice, rows, error);
    }
    fw_column_append_rows(pass->column, rows, 0, rows->length);
    return fw_column_check(pass->column, error);
}

static bool prepare_worker(const fw_pair_crew *crew, worker *w, fw_error *error)
{
    const fw_pair_pass *pass = crew->pass;
    return fw_batch_init(&w->batch, &pass->stream->schema, error) &&
           (pass->work == FW_WORK_REDUCE
                ? fw_pair_slice_shape(crew->recipe, crew->plan, pass->table, &w->made, error)
                : fw_column_init_like(&w->made, &crew->recipe->scored, error));
}

bool fw_pair_pass_run(fw_pair_crew *crew, fw_pair_pass *pass, fw_error *error)
{
    crew->pass = pass;
    bool ok = true;
    for (size_t i = 0; ok && i < crew->worker_count; i++) {
        ok = prepare_worker(crew, &crew->workers[i], error);
    }
    fw_pipeline pipeline = {crew, crew->threads, .take = take_batch, .work = work_on_batch,
                            .commit = deliver_batch};
    ok = ok && fw_pipeline_run(&pipeline, error);
    for (worker *w = crew->workers; w < crew->workers + crew->worker_count; w++) {
        fw_batch_free(&w->batch);
        fw_column_free(&w->made);
        fw_dealt_rows_free(&w->dealt);
        *w = (worker){.kernel = w->kernel};
    }
    return ok;
}
