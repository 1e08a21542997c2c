#include "learners/linear/supply.h"

#include "core/cpu.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/random.h"
#include "learners/linear/validation.h"

#include <math.h>
#include <stdatomic.h>

enum {
    MOST_CACHED_WINDOWS = 4096,
    PROFILE_ROWS = 512,
    PROFILE_RUN = 8,

    /* A window should fit a core's cache once hashed, and still mix many rows. */
    HASHED_WINDOW_SIZE = 1 << 20,
    LEAST_WINDOW_SIZE = 128 << 10,
    USUAL_WINDOW_SIZE = 512 << 10,
    MOST_WINDOW_SIZE = 4 << 20,
    LEAST_WINDOW_ROWS = 4 * FW_MOST_STRATA,
    FEW_STRATA = 8,
    MANY_WINDOWS = 128,

    /* More would only wait for the learner, and each costs a few megabytes. */
    MOST_THREADS = 12,
};

typedef struct {
    fw_batch batch;
    const fw_column **columns;
    fw_feature_workspace workspace;
    fw_buffer order;
    fw_buffer targets; /* in the window's order, then in the batch's */
    fw_buffer folds;
    fw_examples fresh;
    const fw_examples *examples; /* `fresh`, or a window in the cache */
} slot;

struct fw_supply {
    fw_supply_request request;
    fw_supply_profile profile;
    fw_validation validation;
    fw_windows windows;
    size_t threads;
    size_t slot_count;
    slot *slots;

    /* What is cached depends on timing, but a cached window is the same as a fresh one. */
    char *cache;
    atomic_size_t cache_used;
    const fw_examples *cached[MOST_CACHED_WINDOWS];

    const fw_visit *visit;
    uint64_t first_item; /* of the pipeline that is running */
};

static bool hash_rows(const fw_supply *supply, slot *self, const fw_batch *batch, size_t first,
                      size_t count, fw_error *error)
{
    const fw_supply_request *request = &supply->request;
    fw_selection rows = {self->columns, first, count};
    fw_problem_inputs(request->problem, batch, self->columns);
    if (!fw_featurise(request->featuriser, rows, &self->workspace, &self->fresh.vectors, error)) {
        return fw_source_blame(request->problem->source, batch, error);
    }
    return !request->scaling || !fw_featuriser_has(request->featuriser, FW_KIND_MAP) ||
           fw_scaling_apply(request->scaling, fw_kernels_for(request->featuriser->cpu),
                            &self->fresh.vectors, error);
}

static bool read_targets(const fw_supply *supply, slot *self, fw_error *error)
{
    const fw_scaling *scaling = supply->request.scaling;
    size_t count = self->batch.rows.length;
    fw_target *targets = fw_buffer_scratch(&self->targets, 2 * count * sizeof *targets, error);
    if (!targets ||
        !fw_problem_targets(supply->request.problem, &self->batch, targets + count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        targets[i] = targets[count + FW_ITEMS(uint32_t, self->order)[i]];
    }
    for (size_t i = 0; scaling && i < count; i++) {
        double value = (targets[i].value - scaling->target_centre) / scaling->target_spread;
        double weight = targets[i].weight / supply->profile.mean_weight;
        targets[i] =
            (fw_target){(float)FW_MAX(FW_MIN(value, 1e6), -1e6), (float)FW_MIN(weight, 1e6)};
    }
    self->fresh.targets = targets;
    return true;
}

static void order_rows(const fw_supply *supply, uint64_t window, uint32_t *order, size_t count)
{
    if (supply->request.shuffle) {
        fw_random random = fw_random_seeded(supply->windows.seed, window);
        fw_random_permutation(&random, order, count);
        return;
    }
    const fw_train_settings *settings = supply->request.problem->settings;
    bool is_dealt = settings->ensemble > 1 && !settings->bagging;
    uint64_t seed = fw_hash_pair(supply->windows.seed, window);
    for (size_t i = 0; i < count; i++) {
        order[i] =
            (uint32_t)(is_dealt ? fw_dealt_row(i, (size_t)settings->ensemble, count, seed) : i);
    }
}

static bool prepare_window(const fw_supply *supply, slot *self, uint64_t window, fw_error *error)
{
    const fw_problem *problem = supply->request.problem;
    if (!fw_windows_read(&supply->windows, window, problem->source, &self->batch, error)) {
        return false;
    }
    size_t count = self->batch.rows.length;
    uint32_t *order = fw_buffer_scratch(&self->order, count * sizeof *order, error);
    uint8_t *folds = fw_buffer_scratch(&self->folds, count, error);
    if (!order || !folds) {
        return false;
    }
    order_rows(supply, window, order, count);
    self->fresh.window = window;
    self->fresh.folds = folds;
    if (!read_targets(supply, self, error) ||
        !hash_rows(supply, self, &self->batch, 0, count, error)) {
        return false;
    }
    fw_vectors_reorder(&self->fresh.vectors, order, count);
    return fw_buffer_check(&self->fresh.vectors.rows, error) &&
           (fw_assign_folds(&supply->validation, &self->batch.rows, order, window, folds, error) ||
            fw_source_blame(problem->source, &self->batch, error));
}

static size_t padded(size_t size) { return (size + 63) / 64 * 64; }

static void *stash(char **room, const void *data, size_t size)
{
    void *copy = size ? memcpy(*room, data, size) : *room;
    *room += padded(size);
    return copy;
}

static fw_buffer stash_buffer(char **room, const fw_buffer *buffer)
{
    return fw_buffer_borrow(stash(room, buffer->data, buffer->size), buffer->size);
}

/* Lays the entries out in the order of their rows, so that later passes read them as a stream. */
static void stash_vectors(char **room, fw_vectors *vectors)
{
    const fw_vectors from = *vectors;
    vectors->rows = stash_buffer(room, &from.rows);
    vectors->indices = fw_buffer_borrow(*room, 0);
    vectors->values = fw_buffer_borrow(*room + padded(from.indices.size), 0);
    *room += padded(from.indices.size) + padded(from.values.size);
    for (size_t i = 0; i < from.count; i++) {
        fw_vector row = fw_vectors_row(&from, i);
        fw_vector_extent *extent = &FW_ITEMS(fw_vector_extent, vectors->rows)[i];
        extent->first_index = (uint32_t)FW_ITEM_COUNT(uint32_t, vectors->indices);
        extent->first_value = (uint32_t)FW_ITEM_COUNT(float, vectors->values);
        memcpy(vectors->indices.data + vectors->indices.size, row.indices,
               row.size * sizeof(uint32_t));
        vectors->indices.size += row.size * sizeof(uint32_t);
        if (row.values) {
            memcpy(vectors->values.data + vectors->values.size, row.values,
                   row.size * sizeof(float));
            vectors->values.size += row.size * sizeof(float);
        }
    }
}

static void keep_window(fw_supply *supply, const fw_examples *examples)
{
    const fw_vectors *vectors = &examples->vectors;
    size_t size = padded(sizeof *examples) + padded(vectors->rows.size) +
                  padded(vectors->indices.size) + padded(vectors->values.size) +
                  padded(vectors->count * sizeof(fw_target)) + padded(vectors->count);
    /* Windows that are kept lie evenly among the rest, so that later passes keep each core busy. */
    double share = (double)supply->request.cache_budget /
                   (double)(size * FW_MIN(supply->visit->windows, MOST_CACHED_WINDOWS));
    bool is_due = fmod((double)examples->window * share, 1) < share;
    if (!is_due || examples->window >= MOST_CACHED_WINDOWS ||
        supply->cache_used + size > supply->request.cache_budget) {
        return;
    }
    size_t start = atomic_fetch_add(&supply->cache_used, size);
    if (start + size > supply->request.cache_budget) {
        return;
    }
    char *room = supply->cache + start;
    fw_examples *copy = stash(&room, examples, sizeof *examples);
    stash_vectors(&room, &copy->vectors);
    copy->targets = stash(&room, examples->targets, vectors->count * sizeof(fw_target));
    copy->folds = stash(&room, examples->folds, vectors->count);
    supply->cached[examples->window] = copy;
}

static bool fetch(void *context, fw_step step, fw_error *error)
{
    fw_supply *supply = context;
    const fw_visit *visit = supply->visit;
    slot *self = &supply->slots[step.slot];
    uint64_t pass = (supply->first_item + step.item) / visit->windows;
    uint64_t window = step.item % visit->windows;
    if (supply->request.shuffle) { /* only rotated, so that each run stays a fair sample */
        window =
            (window + fw_hash_pair(supply->windows.seed, ~pass) % visit->windows) % visit->windows;
    }
    self->examples = window < MOST_CACHED_WINDOWS ? supply->cached[window] : nullptr;
    if (self->examples) {
        return true;
    }
    self->examples = &self->fresh;
    if (!prepare_window(supply, self, window, error)) {
        return false;
    }
    if (pass == 0 && (visit->keep || visit->passes > 1)) {
        keep_window(supply, self->examples);
    }
    return true;
}

static bool deliver(void *context, fw_step step, fw_error *error)
{
    fw_supply *supply = context;
    const fw_visit *visit = supply->visit;
    const fw_examples *examples = supply->slots[step.slot].examples;
    step.item += supply->first_item;
    visit->consume(visit->context, examples, step);
    if (step.lane != 0) {
        return true;
    }
    if (visit->count_rows && step.item < visit->windows) {
        fw_problem_count(supply->request.problem, examples->targets, examples->vectors.count);
    }
    double fraction = (double)(step.item + 1) / (double)(visit->windows * visit->passes);
    return fw_monitor_report(supply->request.problem->monitor, visit->stage, fraction, error);
}

/* The first pass runs apart from the rest, which only read the cache that it fills. */
bool fw_supply_visit(fw_supply *supply, const fw_visit *visit, fw_error *error)
{
    fw_pipeline pipeline = {.context = supply,
                            .threads = supply->threads,
                            .item_count = visit->windows,
                            .lanes = visit->lanes,
                            .work = fetch,
                            .commit = deliver};
    supply->visit = visit;
    supply->first_item = 0;
    if (!fw_pipeline_run(&pipeline, error)) {
        return false;
    }
    supply->first_item = visit->windows;
    pipeline.item_count *= visit->passes - 1;
    return pipeline.item_count == 0 || fw_pipeline_run(&pipeline, error);
}

static bool measure_vectors(fw_supply *supply, fw_error *error)
{
    const fw_batch *sample = &supply->request.problem->sample;
    slot *self = &supply->slots[0];
    size_t length = sample->rows.length;
    size_t count = FW_MIN(length, PROFILE_ROWS);
    double entries = 0;
    double squares = 0;
    for (size_t done = 0; done < count; done += PROFILE_RUN) { /* from all over the sample */
        size_t run = FW_MIN(count - done, PROFILE_RUN);
        if (!hash_rows(supply, self, sample, done * length / count, run, error)) {
            return false;
        }
        for (size_t i = 0; i < run; i++) {
            fw_vector row = fw_vectors_row(&self->fresh.vectors, i);
            entries += row.size;
            for (size_t j = 0; j < row.size; j++) {
                squares += (double)fw_vector_value(row, j) * fw_vector_value(row, j);
            }
        }
    }
    supply->profile.entries_per_row = fmax(entries / (double)count, 1);
    supply->profile.square_per_row = squares > 1e-6 ? squares / (double)count : 1;
    return true;
}

static void measure_weights(fw_supply *supply)
{
    const fw_problem *problem = supply->request.problem;
    double total = 0;
    for (size_t i = 0; i < problem->sample.rows.length; i++) {
        total += problem->sample_targets[i].weight;
    }
    supply->profile.mean_weight = total > 0 ? total / (double)problem->sample.rows.length : 1;
}

static void plan_windows(fw_supply *supply)
{
    const fw_problem *problem = supply->request.problem;
    double row_size = fmax((double)problem->source->size / problem->total_rows, 1);
    double size = HASHED_WINDOW_SIZE * row_size /
                  (sizeof(uint32_t) * supply->profile.entries_per_row + sizeof(fw_vector_extent));
    size = fmin(fmax(size, LEAST_WINDOW_SIZE), USUAL_WINDOW_SIZE);
    size = fmin(fmax(size, LEAST_WINDOW_ROWS * row_size), MOST_WINDOW_SIZE);
    /* Longer ranges are read faster, and with two classes and many windows they mix as well. */
    bool few_will_do =
        problem->model->classes.count <= 2 && (double)problem->source->size > MANY_WINDOWS * size;
    size_t strata = !supply->request.shuffle ? 1 : few_will_do ? FEW_STRATA : FW_MOST_STRATA;
    supply->windows = fw_windows_plan(problem->source->size, (uint64_t)size, strata,
                                      (uint64_t)problem->settings->seed);
}

static bool open_slots(fw_supply *supply, fw_error *error)
{
    const fw_problem *problem = supply->request.problem;
    size_t threads =
        problem->settings->threads ? (size_t)problem->settings->threads : fw_cpu_count();
    supply->threads = FW_MIN(threads, MOST_THREADS);
    supply->slots = fw_allocate(fw_pipeline_slots(supply->threads), sizeof *supply->slots, error);
    supply->slot_count = supply->slots ? fw_pipeline_slots(supply->threads) : 0;
    for (slot *self = supply->slots; self && self < supply->slots + supply->slot_count; self++) {
        self->columns = fw_allocate(problem->model->inputs.count, sizeof *self->columns, error);
        if (!self->columns || !fw_batch_init(&self->batch, &problem->source->schema, error)) {
            return false;
        }
    }
    return supply->slots != nullptr;
}

fw_supply *fw_supply_open(fw_supply_request request, fw_error *error)
{
    fw_supply *supply = fw_allocate(1, sizeof *supply, error);
    if (!supply) {
        return nullptr;
    }
    supply->request = request;
    supply->cache = fw_reserve_table(supply->request.cache_budget, 1, error);
    if (!supply->cache || !open_slots(supply, error) || !measure_vectors(supply, error) ||

        !fw_plan_validation(&supply->validation, request.problem, error)) {
        fw_supply_close(supply);
        return nullptr;
    }
    measure_weights(supply);
    plan_windows(supply);
    return supply;
}

void fw_supply_close(fw_supply *supply)
{
    if (!supply) {
        return;
    }
    for (size_t i = 0; i < supply->slot_count; i++) {
        slot *self = &supply->slots[i];
        fw_batch_free(&self->batch);
        free(self->columns);
        fw_feature_workspace_free(&self->workspace);
        fw_buffer_free(&self->order);
        fw_buffer_free(&self->targets);
        fw_buffer_free(&self->folds);
        fw_vectors_free(&self->fresh.vectors);
    }
    free(supply->slots);
    free(supply->cache);
    free(supply);
}

const fw_supply_profile *fw_supply_profile_of(const fw_supply *supply) { return &supply->profile; }

uint64_t fw_supply_window_count(const fw_supply *supply) { return supply->windows.count; }

uint64_t fw_supply_key_bits(const fw_supply *supply)
{
    uint64_t key_bits = 0;
    for (size_t i = 0; i < supply->slot_count; i++) {
        key_bits |= supply->slots[i].workspace.key_bits;
    }
    return key_bits;
}
