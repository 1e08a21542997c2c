/* Every row has a rank: a hash of its position, a hash of its key, or its time. A fold is a range
 * of ranks, cut at the quantiles of a sample, so folds are as equal as the rows allow and no row
 * is copied or remembered. */
#include "learners/cross_validation.h"

#include "core/cut_stream.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/sort.h"
#include "core/source_stream.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "learners/ordering.h"
#include "learners/scorer.h"

#include <math.h>

enum { SAMPLE_SIZE = 1 << 18 };

typedef struct {
    const fw_source *source;
    const char *name; /* of the key's or the time's column; nullptr for folds by row */
    size_t column;
    bool by_time;
    uint64_t seed;
} ranker;

static bool rank_row(const ranker *ranks, const fw_batch *batch, size_t row, double *rank,
                     fw_error *error)
{
    const fw_column *column = &batch->rows.children[ranks->column];
    if (ranks->by_time) {
        return fw_row_moment(column, row, rank, error) ||
               fw_source_blame(ranks->source, batch, error);
    }
    char room[FW_SPELLING_SIZE];
    uint64_t identity = ranks->name ? fw_hash_text(fw_cell_category(column, row, room), 0)
                                    : FW_ITEMS(uint64_t, batch->positions)[row];
    *rank = fw_hash_to_unit(fw_hash_pair(~ranks->seed, identity)); /* unlike training's draws */
    return true;
}

/* ---- Where to cut ---- */

typedef struct {
    double *ranks;
    uint64_t seen;
    fw_random random;
} reservoir;

static bool sample_batch(const ranker *ranks, const fw_batch *batch, reservoir *sample,
                         fw_error *error)
{
    for (size_t row = 0; row < batch->rows.length; row++, sample->seen++) {
        double rank;
        if (!rank_row(ranks, batch, row, &rank, error)) {
            return false;
        }
        uint64_t at =
            sample->seen < SAMPLE_SIZE
                ? sample->seen
                : (uint64_t)(fw_random_unit(&sample->random) * (double)(sample->seen + 1));
        if (at < SAMPLE_SIZE) {
            sample->ranks[at] = rank;
        }
    }
    return true;
}

static bool draw_sample(const ranker *ranks, const fw_monitor *monitor, reservoir *sample,
                        fw_error *error)
{
    fw_batch batch = {};
    fw_stream *stream = fw_source_stream(ranks->source, error);
    bool ok = stream && fw_batch_init(&batch, &stream->schema, error);
    for (bool finished = false; ok && !finished;) {
        ok = stream->take(stream, &batch, &finished, error) &&
             (finished || (stream->decode(stream, &batch, error) &&
                           sample_batch(ranks, &batch, sample, error) &&
                           fw_monitor_report(monitor, "drawing folds", -1, error)));
    }
    fw_batch_free(&batch);
    fw_stream_destroy(stream);
    return ok;
}

/* Part i has the ranks from cuts[i] up to cuts[i + 1]. Equal ranks share a part, and none is empty.
 */
static bool cut_sample(const ranker *ranks, double *sample, size_t size, size_t parts, double *cuts,
                       fw_error *error)
{
    fw_sort_numbers(sample, size);
    size_t distinct_left = size > 0;
    for (size_t i = 1; i < size; i++) {
        distinct_left += sample[i] != sample[i - 1];
    }
    if (distinct_left < parts) {
        return fw_fail(error, FW_BAD_INPUT, "these folds need %zu %s%s, and there are %zu", parts,
                       ranks->name ? "distinct values of " : "rows", ranks->name ? ranks->name : "",
                       distinct_left);
    }
    cuts[0] = -INFINITY;
    cuts[parts] = INFINITY;
    for (size_t i = 1, part = 1; i < size && part < parts; i++) {
        if (sample[i] != sample[i - 1]) {
            distinct_left--;
            if (i >= part * size / parts || distinct_left == parts - part) {
                cuts[part++] = sample[i];
            }
        }
    }
    return true;
}

static bool find_cuts(const ranker *ranks, const fw_monitor *monitor, size_t parts, double *cuts,
                      fw_error *error)
{
    reservoir sample = {.ranks = fw_allocate(SAMPLE_SIZE, sizeof(double), error),
                        .random = fw_random_seeded(ranks->seed, 0)};
    bool ok = sample.ranks && draw_sample(ranks, monitor, &sample, error) &&
              cut_sample(ranks, sample.ranks, FW_MIN(sample.seen, SAMPLE_SIZE), parts, cuts, error);
    free(sample.ranks);
    return ok;
}

/* ---- The rows of a source whose ranks are inside, or outside, a range ---- */

typedef struct {
    fw_source base; /* its schema is the whole source's own, not a copy */
    const ranker *ranks;
    double from, to;
    bool inside;
} fold_source;

static bool keep_fold(const fold_source *fold, const fw_batch *whole, fw_batch *kept,
                      fw_error *error)
{
    fw_column_clear(&kept->rows);
    fw_buffer_clear(&kept->positions);
    for (size_t row = 0, first = 0; row <= whole->rows.length; row++) {
        bool is_row = row < whole->rows.length;
        double rank = 0;
        if (is_row && !rank_row(fold->ranks, whole, row, &rank, error)) {
            return false;
        }
        if (is_row && (rank >= fold->from && rank < fold->to) == fold->inside) {
            continue;
        }
        if (row > first) {
            fw_column_append_rows(&kept->rows, &whole->rows, first, row - first);
            fw_buffer_append(&kept->positions, FW_ITEMS(uint64_t, whole->positions) + first,
                             (row - first) * sizeof(uint64_t));
        }
        first = row + 1;
    }
    return fw_column_check(&kept->rows, error) && fw_buffer_check(&kept->positions, error);
}

static bool read_fold(const fw_source *base, const fw_range *ranges, size_t range_count,
                      fw_batch *batch, fw_error *error)
{
    const fold_source *fold = (const fold_source *)base;
    const fw_source *source = fold->ranks->source;
    fw_batch whole;
    bool ok = fw_batch_init(&whole, &source->schema, error) &&
              source->read(source, ranges, range_count, &whole, error) &&
              keep_fold(fold, &whole, batch, error);
    fw_batch_free(&whole);
    return ok;
}

static void locate_in_fold(const fw_source *base, uint64_t position, fw_buffer *place)
{
    const fw_source *source = ((const fold_source *)base)->ranks->source;
    source->locate(source, position, place);
}

static fold_source view(const ranker *ranks, double from, double to, bool inside)
{
    fw_source base = {.schema = ranks->source->schema,
                      .size = ranks->source->size,
                      .read = read_fold,
                      .locate = locate_in_fold};
    return (fold_source){base, ranks, from, to, inside};
}

/* ---- Training and evaluating ---- */

static bool validate_fold(fw_training training, const ranker *ranks, double from, double to,
                          fw_evaluation *evaluation, fw_error *error)
{
    fold_source held_out = view(ranks, from, to, true);
    fold_source rest = view(ranks, from, ranks->by_time ? INFINITY : to, false);
    training.source = &rest.base;
    fw_model *model = fw_train(&training, error);
    fw_evaluation_job job = {
        .model = model,
        .stream = model ? fw_cut_stream(fw_source_stream(&held_out.base, error),
                                        fw_rows_at_once(model), error)
                        : nullptr,
        .weight = training.settings->weight,
        .threads = (size_t)training.settings->threads,
        .monitor = training.monitor,
    };
    bool ok = job.stream && fw_evaluate(&job, evaluation, error);
    fw_stream_destroy(job.stream);
    fw_model_destroy(model);
    return ok;
}

static bool choose_ranker(const fw_training *training, ranker *ranks, fw_error *error)
{
    const fw_train_settings *settings = training->settings;
    *ranks =
        (ranker){.source = training->source,
                 .name = settings->validate_time ? settings->validate_time : settings->validate_key,
                 .by_time = settings->validate_time,
                 .seed = (uint64_t)settings->seed};
    if (settings->validate_time && settings->validate_key) {
        return fw_fail(error, FW_BAD_USAGE, "folds are by key or by time, not both");
    }
    return !ranks->name ||
           fw_find_column(&ranks->source->schema, ranks->name,
                          ranks->by_time ? "validate-time" : "validate-key", &ranks->column, error);
}

bool fw_cross_validate(const fw_training *training, size_t fold_count, fw_evaluation *folds,
                       fw_error *error)
{
    ranker ranks;
    double *cuts = fw_allocate(fold_count + 2, sizeof *cuts, error);
    bool ok = cuts && choose_ranker(training, &ranks, error) &&
              find_cuts(&ranks, training->monitor, fold_count + ranks.by_time, cuts, error);
    for (size_t i = 0; ok && i < fold_count; i++) {
        const double *range = cuts + i + ranks.by_time;
        ok = validate_fold(*training, &ranks, range[0], range[1], &folds[i], error) ||
             fw_fail_within(error, "fold %zu", i + 1);
    }
    free(cuts);
    return ok;
}
