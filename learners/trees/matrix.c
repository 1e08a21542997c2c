#include "learners/trees/matrix.h"

#include "core/memory.h"
#include "core/pipeline.h"

enum { RANGE_SIZE = 1 << 20 };

typedef struct {
    fw_batch batch;
    fw_buffer features;  /* of one block */
    fw_tree_matrix rows; /* whose `starts` has each row's size instead */
} slot;

typedef struct {
    fw_problem *problem;
    const fw_forest *forest;
    fw_tree_matrix *matrix;
    slot *slots;
    size_t range_count;
} filling;

void fw_tree_matrix_free(fw_tree_matrix *matrix)
{
    fw_buffer_free(&matrix->starts);
    fw_buffer_free(&matrix->indices);
    fw_buffer_free(&matrix->values);
    fw_buffer_free(&matrix->targets);
}

static bool check_matrix(const fw_tree_matrix *matrix, fw_error *error)
{
    return fw_buffer_check(&matrix->starts, error) && fw_buffer_check(&matrix->indices, error) &&
           fw_buffer_check(&matrix->values, error) && fw_buffer_check(&matrix->targets, error);
}

/* Turns a block on its side, in the order in which it lies in memory. */
static void compress_block(const float *features, size_t feature_count, size_t count,
                           fw_tree_matrix *rows)
{
    static constexpr float largest = 1e38F; /* XGBoost refuses an infinity */
    uint32_t sizes[FW_TREE_BLOCK] = {}, next[FW_TREE_BLOCK], total = 0;
    for (size_t feature = 0; feature < feature_count; feature++) {
        for (size_t row = 0; row < count; row++) {
            sizes[row] += !isnan(features[feature * FW_TREE_BLOCK + row]);
        }
    }
    for (size_t row = 0; row < count; row++) {
        FW_PUSH(uint64_t, &rows->starts, sizes[row]);
        next[row] = total;
        total += sizes[row];
    }
    uint32_t *indices = total ? fw_buffer_extend(&rows->indices, total * sizeof *indices) : nullptr;
    float *values = total ? fw_buffer_extend(&rows->values, total * sizeof *values) : nullptr;
    for (uint32_t feature = 0; indices && values && feature < feature_count; feature++) {
        for (size_t row = 0; row < count; row++) {
            float value = features[(size_t)feature * FW_TREE_BLOCK + row];
            if (!isnan(value)) {
                indices[next[row]] = feature;
                values[next[row]++] = FW_MAX(FW_MIN(value, largest), -largest);
            }
        }
    }
}

static bool compress_batch(const filling *job, slot *s, fw_error *error)
{
    const fw_forest *forest = job->forest;
    size_t block_size = forest->feature_count * FW_TREE_BLOCK * sizeof(float);
    float *features = fw_buffer_scratch(&s->features, block_size, error);
    for (size_t first = 0; features && first < s->batch.rows.length; first += FW_TREE_BLOCK) {
        size_t count = FW_MIN(s->batch.rows.length - first, FW_TREE_BLOCK);
        for (size_t i = 0; i < forest->input_count; i++) {
            const fw_tree_input *input = &forest->inputs[i];
            const fw_column *column = &s->batch.rows.children[job->problem->input_places[i]];
            float *own = features + (size_t)input->first_feature * FW_TREE_BLOCK;
            if (!fw_tree_input_read(input, column, first, count, own, error)) {
                return fw_source_blame(job->problem->source, &s->batch, error);
            }
        }
        compress_block(features, forest->feature_count, count, &s->rows);
    }
    return features && check_matrix(&s->rows, error);
}

static bool read_range(void *context, fw_step step, fw_error *error)
{
    const filling *job = context;
    const fw_source *source = job->problem->source;
    slot *s = &job->slots[step.slot];
    fw_buffer_clear(&s->rows.starts);
    fw_buffer_clear(&s->rows.indices);
    fw_buffer_clear(&s->rows.values);
    fw_range range = {step.item * RANGE_SIZE, FW_MIN((step.item + 1) * RANGE_SIZE, source->size)};
    if (!source->read(source, &range, 1, &s->batch, error)) {
        return false;
    }
    fw_target *targets =
        fw_buffer_scratch(&s->rows.targets, (s->batch.rows.length + 1) * sizeof *targets, error);
    return targets && fw_problem_targets(job->problem, &s->batch, targets, error) &&
           compress_batch(job, s, error);
}

static bool add_range(void *context, fw_step step, fw_error *error)
{
    const filling *job = context;
    const slot *s = &job->slots[step.slot];
    fw_tree_matrix *matrix = job->matrix;
    size_t count = s->batch.rows.length;
    uint64_t end = FW_ITEM_COUNT(float, matrix->values);
    for (size_t row = 0; row < count; row++) {
        end += FW_ITEMS(const uint64_t, s->rows.starts)[row];
        FW_PUSH(uint64_t, &matrix->starts, end);
    }
    fw_buffer_append_text(&matrix->indices, fw_buffer_text(&s->rows.indices));
    fw_buffer_append_text(&matrix->values, fw_buffer_text(&s->rows.values));
    fw_buffer_append(&matrix->targets, s->rows.targets.data, count * sizeof(fw_target));
    fw_problem_count(job->problem, FW_ITEMS(const fw_target, s->rows.targets), count);
    return check_matrix(matrix, error) &&
           fw_monitor_report(job->problem->monitor, "reading",
                             (double)step.item / (double)job->range_count, error);
}

bool fw_tree_matrix_fill(fw_tree_matrix *matrix, fw_problem *problem, const fw_forest *forest,
                         fw_error *error)
{
    size_t threads = (size_t)problem->settings->threads, slot_count = fw_pipeline_slots(threads);
    filling job = {
        .problem = problem,
        .forest = forest,
        .matrix = matrix,
        .slots = fw_allocate(slot_count, sizeof(slot), error),
        .range_count = (problem->source->size + RANGE_SIZE - 1) / RANGE_SIZE,
    };
    bool filled = job.slots != nullptr;
    for (size_t i = 0; filled && i < slot_count; i++) {
        filled = fw_batch_init(&job.slots[i].batch, &problem->source->schema, error);
    }
    FW_PUSH(uint64_t, &matrix->starts, 0);
    fw_pipeline pipeline = {&job, threads, job.range_count, .work = read_range,
                            .commit = add_range};
    filled = filled && fw_pipeline_run(&pipeline, error);
    for (size_t i = 0; job.slots && i < slot_count; i++) {
        fw_batch_free(&job.slots[i].batch);
        fw_buffer_free(&job.slots[i].features);
        fw_tree_matrix_free(&job.slots[i].rows);
    }
    free(job.slots);
    return filled;
}
