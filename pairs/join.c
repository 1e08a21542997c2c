#include "pairs/join.h"

#include "core/memory.h"
#include "core/pipeline.h"
#include "pairs/pass.h"
#include "pairs/top.h"

#include <inttypes.h>
#include <malloc.h>

enum { BATCHES_A_WORKER = 8, ROWS_A_RANKING = 1 << 16, MOST_RANKINGS = 4096 };

typedef struct {
    fw_stream stream;
    fw_pair_join *join;
    fw_pair_crew *crew;
    fw_bins *bins[FW_PAIR_TABLES];
    fw_slice *slices[FW_PAIR_TABLES];
    size_t held[FW_PAIR_TABLES]; /* which slice each has */

    size_t cells_done; /* in the order of visits, which is by entity slice */
    fw_stream *pairs;  /* of the cell in hand */

    fw_bins *rankings; /* for the top K: all scored pairs, by viewer */
    size_t rankings_done;
    fw_top *tops; /* one for each of the pipeline's slots */

    fw_column *out;
} joiner;

static size_t slice_count(const fw_pair_join *join, fw_pair_table table)
{
    if (table == FW_PAIRS) {
        return fw_pair_grid_cells(join->grid);
    }
    return table == FW_VIEWERS ? join->grid.viewer_slices : join->grid.entity_slices;
}

/* ---- Shuffling and loading ---- */

/* Runs a pass over a whole table, or over one of its bins. */
static bool read_table(joiner *j, fw_pair_pass pass, const fw_bins *from, size_t bin,
                       fw_error *error)
{
    const fw_pair_join *join = j->join;
    bool reduces = !from && join->plan == FW_PLAN_PARTIAL && pass.table != FW_PAIRS;
    pass.work = reduces ? FW_WORK_REDUCE : FW_WORK_NONE;
    pass.stream = from ? fw_bins_open(from, bin, error)
                       : join->open(join->context, pass.table, FW_NOT_FOUND, error);
    bool ok = pass.stream && fw_pair_pass_run(j->crew, &pass, error);
    fw_stream_destroy(pass.stream);
    return ok;
}

static bool shuffle(joiner *j, fw_pair_table table, const fw_column *shape, fw_error *error)
{
    fw_pair_join *join = j->join;
    j->bins[table] = fw_bins_create(shape, slice_count(join, table), join->shuffle_memory, error);
    fw_pair_pass pass = {
        .table = table, .stage = "partitioning", .fraction = -1, .bins = j->bins[table]};
    if (!pass.bins || !read_table(j, pass, nullptr, 0, error) ||
        !fw_bins_finish(pass.bins, error)) {
        return false;
    }
    join->shuffled_bytes += fw_bins_bytes(pass.bins);
    return true;
}

static bool prepare_table(joiner *j, fw_pair_table table, fw_error *error)
{
    const fw_pair_join *join = j->join;
    bool is_whole = slice_count(join, table) == 1;
    if (table == FW_PAIRS) {
        return is_whole || join->pairs_are_in_cells ||
               shuffle(j, table, &join->recipe->reads[table], error);
    }
    j->slices[table] = fw_pair_slice_create(join->recipe, join->plan, table, error);
    j->held[table] = FW_NOT_FOUND;
    fw_column shape = {};
    bool ok = j->slices[table] &&
              (is_whole || (fw_pair_slice_shape(join->recipe, join->plan, table, &shape, error) &&
                            shuffle(j, table, &shape, error)));
    fw_column_free(&shape);
    return ok;
}

static double fraction_done(const joiner *j)
{
    return (double)j->join->counts.pairs / (double)(j->join->rows[FW_PAIRS] + 1);
}

static bool hold_slice(joiner *j, fw_pair_table table, size_t number, fw_error *error)
{
    fw_slice *slice = j->slices[table];
    if (!slice || j->held[table] == number) {
        return true;
    }
    j->held[table] = number;
    uint64_t rows = j->bins[table] ? fw_bins_rows(j->bins[table], number) : j->join->rows[table];
    fw_pair_pass pass = {
        .table = table, .stage = "scoring", .fraction = fraction_done(j), .slice = slice};
    return fw_slice_reset(slice, rows, error) &&
           read_table(j, pass, j->bins[table], number, error) && fw_slice_index(slice, error);
}

/* ---- Scoring ---- */

static size_t cell_in_hand(const joiner *j)
{
    fw_pair_grid grid = j->join->grid;
    return j->cells_done % grid.viewer_slices * grid.entity_slices +
           j->cells_done / grid.viewer_slices;
}

static bool start_cell(joiner *j, fw_error *error)
{
    const fw_pair_join *join = j->join;
    size_t cell = cell_in_hand(j);
    if (!hold_slice(j, FW_ENTITIES, cell % join->grid.entity_slices, error) ||
        !hold_slice(j, FW_VIEWERS, cell / join->grid.entity_slices, error)) {
        return false;
    }
    j->pairs = j->bins[FW_PAIRS]
                   ? fw_bins_open(j->bins[FW_PAIRS], cell, error)
                   : join->open(join->context, FW_PAIRS,
                                join->pairs_are_in_cells ? cell : FW_NOT_FOUND, error);
    return j->pairs != nullptr;
}

static bool has_cells_left(const joiner *j)
{
    return j->cells_done < slice_count(j->join, FW_PAIRS);
}

static bool score_some(joiner *j, fw_error *error)
{
    if (!j->pairs && !start_cell(j, error)) {
        return false;
    }
    fw_pair_pass pass = {
        .stream = j->pairs,
        .stage = "scoring",
        .fraction = fraction_done(j),
        .most_batches = BATCHES_A_WORKER * fw_pipeline_slots(j->join->threads),
        .work = FW_WORK_SCORE,
        .slices = j->slices,
        .cell = cell_in_hand(j),
        .counts = &j->join->counts,
        .bins = j->rankings,
        .column = j->out,
    };
    bool ok = fw_pair_pass_run(j->crew, &pass, error);
    if (pass.finished) {
        fw_stream_destroy(j->pairs);
        j->pairs = nullptr;
        j->cells_done++;
    }
    return ok;
}

static void release_tables(joiner *j)
{
    fw_stream_destroy(j->pairs);
    j->pairs = nullptr;
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        fw_bins_destroy(j->bins[table]);
        fw_slice_destroy(j->slices[table]);
        j->bins[table] = nullptr;
        j->slices[table] = nullptr;
    }
}

/* ---- Ranking ---- */

/* A viewer's pairs are in as many cells as there are entity slices, so all are scored first. */
static bool score_all_for_ranking(joiner *j, fw_error *error)
{
    const fw_pair_join *join = j->join;
    size_t count = FW_MIN(join->rows[FW_PAIRS] / ROWS_A_RANKING + 1, MOST_RANKINGS);
    j->rankings = fw_bins_create(&join->recipe->scored, count, join->shuffle_memory, error);
    j->tops = j->rankings ? fw_allocate(fw_pipeline_slots(join->threads), sizeof(fw_top), error)
                          : nullptr;
    bool ok = j->tops != nullptr;
    for (size_t i = 0; ok && i < fw_pipeline_slots(join->threads); i++) {
        ok = fw_top_init(&j->tops[i], &join->recipe->scored, join->top, error);
    }
    while (ok && has_cells_left(j)) {
        ok = score_some(j, error);
    }
    release_tables(j);
    return ok && fw_bins_finish(j->rankings, error);
}

static bool rank_bin(void *context, fw_step step, fw_error *error)
{
    const joiner *j = context;
    fw_top *top = &j->tops[step.slot];
    fw_top_clear(top);
    fw_batch batch = {};
    fw_stream *scored = fw_bins_open(j->rankings, j->rankings_done + step.item, error);
    bool finished = false, ok = scored && fw_batch_init(&batch, &scored->schema, error);
    while (ok && !finished) {
        ok = scored->take(scored, &batch, &finished, error) &&
             (finished ||
              (scored->decode(scored, &batch, error) && fw_top_add(top, &batch.rows, error)));
    }
    fw_batch_free(&batch);
    fw_stream_destroy(scored);
    return ok && fw_top_select(top, error);
}

static bool deliver_ranking(void *context, fw_step step, fw_error *error)
{
    const joiner *j = context;
    const fw_column *best = &j->tops[step.slot].rows;
    fw_column_append_rows(j->out, best, 0, best->length);
    double fraction = (double)j->rankings_done / (double)fw_bins_count(j->rankings);
    return fw_column_check(j->out, error) &&
           fw_monitor_report(j->join->monitor, "ranking", fraction, error);
}

static bool rank_some(joiner *j, fw_error *error)
{
    size_t left = fw_bins_count(j->rankings) - j->rankings_done;
    size_t count = FW_MIN(left, 2 * j->join->threads);
    fw_pipeline pipeline = {j, j->join->threads, count, .work = rank_bin,
                            .commit = deliver_ranking};
    bool ok = fw_pipeline_run(&pipeline, error);
    j->rankings_done += count;
    return ok;
}

/* ---- The stream ---- */

static bool start(joiner *j, fw_error *error)
{
    const fw_pair_join *join = j->join;
    j->crew = fw_pair_crew_create(join->recipe, join->plan, join->grid, join->threads,
                                  join->monitor, error);
    bool ok = j->crew != nullptr;
    for (fw_pair_table table = 0; ok && join->plan != FW_PLAN_JOIN && table < FW_PAIR_TABLES;
         table++) {
        ok = prepare_table(j, table, error);
    }
#ifdef __GLIBC__
    malloc_trim(0); /* or what partitioning has freed would stay resident beside the slices */
#endif
    return ok && (join->top == 0 || score_all_for_ranking(j, error));
}

static bool has_work_left(const joiner *j)
{
    return j->rankings ? j->rankings_done < fw_bins_count(j->rankings) : has_cells_left(j);
}

static bool take_scored(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    joiner *j = (joiner *)stream;
    j->out = &batch->rows;
    fw_column_clear(j->out);
    bool ok = j->crew || start(j, error);
    while (ok && j->out->length == 0 && has_work_left(j)) {
        ok = j->rankings ? rank_some(j, error) : score_some(j, error);
    }
    *finished = j->out->length == 0;
    uint64_t *positions =
        ok ? fw_buffer_scratch(&batch->positions, j->out->length * sizeof *positions, error)
           : nullptr;
    for (size_t i = 0; positions && i < j->out->length; i++) {
        positions[i] = j->join->rows_given++;
    }
    return positions != nullptr;
}

static bool keep_scored(fw_stream *, fw_batch *, fw_error *) { return true; }

static void locate_scored(const fw_stream *, uint64_t position, fw_buffer *place)
{
    fw_buffer_printf(place, "scored pair %" PRIu64, position + 1);
}

static void destroy_joiner(fw_stream *stream)
{
    joiner *j = (joiner *)stream;
    release_tables(j);
    for (size_t i = 0; j->tops && i < fw_pipeline_slots(j->join->threads); i++) {
        fw_top_free(&j->tops[i]);
    }
    free(j->tops);
    fw_bins_destroy(j->rankings);
    fw_pair_crew_destroy(j->crew);
    free(j);
}

fw_stream *fw_pair_join_open(fw_pair_join *join, fw_error *error)
{
    joiner *j = fw_allocate(1, sizeof *j, error);
    if (!j) {
        return nullptr;
    }
    j->join = join;
    j->stream = (fw_stream){join->recipe->scored, 0, take_scored, keep_scored, locate_scored,
                            destroy_joiner};
    return &j->stream;
}
