#include "core/projection.h"

#include "core/memory.h"
#include "core/pipeline.h"

typedef struct {
    fw_source source; /* shares the projection's schema */
    const fw_source *whole;
    const size_t *places;
} projected_source;

/* Trades each kept column, with its memory, for its counterpart in `all`. Names stay put. */
static void trade_columns(fw_column *kept, const size_t *places, fw_column *all)
{
    for (size_t i = 0; i < kept->child_count; i++) {
        fw_column *ours = &kept->children[i];
        fw_column *theirs = &all->children[places[i]];
        fw_column held = *ours;
        *ours = *theirs;
        *theirs = held;
        theirs->name = ours->name;
        ours->name = held.name;
    }
    kept->length = all->length;
}

static bool read_projected(const fw_source *source, const fw_range *ranges, size_t range_count,
                           fw_batch *batch, fw_error *error)
{
    const projected_source *self = (const projected_source *)source;
    fw_batch all = {.positions = batch->positions, .block = batch->block};
    bool ok = fw_column_init_like(&all.rows, &self->whole->schema, error);
    if (ok) {
        trade_columns(&batch->rows, self->places, &all.rows);
        ok = self->whole->read(self->whole, ranges, range_count, &all, error);
        trade_columns(&batch->rows, self->places, &all.rows);
    }
    batch->positions = all.positions;
    batch->block = all.block;
    fw_column_free(&all.rows);
    return ok;
}

static void locate_projected(const fw_source *source, uint64_t position, fw_buffer *place)
{
    const fw_source *whole = ((const projected_source *)source)->whole;
    whole->locate(whole, position, place);
}

static void destroy_projected(fw_source *source) { free(source); }

fw_source *fw_project_source(const fw_source *source, fw_projection projection, fw_error *error)
{
    projected_source *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    *self = (projected_source){
        {*projection.schema, source->size, read_projected, locate_projected, destroy_projected},
        source,
        projection.places,
    };
    return &self->source;
}

typedef struct {
    fw_stream *stream;
    const size_t *places;
    const fw_monitor *monitor;
    fw_spool *spool;
    fw_batch *batches; /* by slot */
    fw_column kept;
} draining;

static bool take_block(void *context, fw_step step, bool *finished, fw_error *error)
{
    draining *self = context;
    fw_batch *batch = &self->batches[step.slot];
    return (batch->rows.type == FW_STRUCT || fw_batch_init(batch, &self->stream->schema, error)) &&
           fw_monitor_report(self->monitor, "reading", -1, error) &&
           self->stream->take(self->stream, batch, finished, error);
}

static bool decode_block(void *context, fw_step step, fw_error *error)
{
    draining *self = context;
    return self->stream->decode(self->stream, &self->batches[step.slot], error);
}

static bool spool_block(void *context, fw_step step, fw_error *error)
{
    draining *self = context;
    fw_column *all = &self->batches[step.slot].rows;
    trade_columns(&self->kept, self->places, all);
    bool ok = fw_spool_add(self->spool, &self->kept, 0, all->length, error);
    trade_columns(&self->kept, self->places, all);
    return ok;
}

fw_source *fw_spool_projection(fw_stream *stream, fw_projection projection,
                               fw_spool_options options, const fw_monitor *monitor, fw_error *error)
{
    size_t slots = fw_pipeline_slots(options.threads);
    draining self = {.stream = stream, .places = projection.places, .monitor = monitor};
    fw_spool_store *store = fw_spool_store_create(FW_SPOOL_BUDGET, error);
    self.spool = store ? fw_spool_create(store, projection.schema, options, error) : nullptr;
    self.batches = self.spool ? fw_allocate(slots, sizeof *self.batches, error) : nullptr;
    fw_pipeline pipeline = {.context = &self,
                            .threads = options.threads,
                            .take = take_block,
                            .work = decode_block,
                            .commit = spool_block};
    bool ok = self.batches && fw_column_init_like(&self.kept, projection.schema, error) &&
              fw_pipeline_run(&pipeline, error);
    for (size_t i = 0; self.batches && i < slots; i++) {
        fw_batch_free(&self.batches[i]);
    }
    free(self.batches);
    fw_column_free(&self.kept);
    fw_source *source = ok ? fw_spool_finish(self.spool, error) : nullptr;
    fw_spool_destroy(self.spool);
    if (store) {
        fw_spool_store_release(store);
    }
    return source;
}
