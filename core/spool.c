#include "core/spool.h"

#include "core/hoard.h"
#include "core/memory.h"
#include "core/packing.h"
#include "core/pipeline.h"

#include <math.h>

enum { PACKED_AT_ONCE = 128 << 10 };

struct fw_spool {
    fw_column schema;
    fw_spool_options options;
    fw_pile records;
    /* A large spool in order of content hoards its rows while it may, and then deals them as they
     * come, which saves a pass. */
    fw_hoard hoard;
    fw_pile *buckets;
};

fw_spool *fw_spool_create(fw_spool_store *store, const fw_column *schema, fw_spool_options options,
                          fw_error *error)
{
    if (options.order == FW_SPOOL_BY_COLUMN &&
        fw_type_is_nested(schema->children[options.column].type)) {
        fw_fail(error, FW_BAD_USAGE, "cannot order rows by '%s'; use a number, a time or a text",
                fw_column_name(&schema->children[options.column]));
        return nullptr;
    }
    fw_spool *spool = fw_allocate(1, sizeof *spool, error);
    if (!spool) {
        return nullptr;
    }
    fw_spool_store_retain(store);
    spool->records.store = spool->hoard.store = store;
    spool->options = options;
    if (!fw_column_init_like(&spool->schema, schema, error)) {
        fw_spool_destroy(spool);
        return nullptr;
    }
    return spool;
}

static void drop_rows(fw_spool *spool)
{
    fw_pile_clear(&spool->records);
    fw_hoard_clear(&spool->hoard);
    for (size_t i = 0; spool->buckets && i < FW_BUCKET_COUNT; i++) {
        fw_pile_clear(&spool->buckets[i]);
    }
    free(spool->buckets);
    spool->buckets = nullptr;
}

void fw_spool_destroy(fw_spool *spool)
{
    if (spool) {
        drop_rows(spool);
        fw_spool_store_release(spool->records.store);
        fw_column_free(&spool->schema);
        free(spool);
    }
}

/* Bits whose unsigned order is the number's. */
static uint64_t ordered_bits(const fw_column *column, size_t row)
{
    const uint64_t sign = UINT64_C(1) << 63;
    if (column->type != FW_FLOAT && column->type != FW_DOUBLE) {
        return (uint64_t)fw_column_integer(column, row) ^ (column->type == FW_UINT64 ? 0 : sign);
    }
    double number = fw_column_number(column, row) + 0.0; /* -0 becomes 0 */
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? UINT64_MAX : bits & sign ? ~bits : bits | sign;
}

/* Bytes whose order is the value's, with nulls first. They are never empty. */
static fw_text sort_key(const fw_column *column, size_t row, fw_buffer *key)
{
    bool is_null = fw_column_is_null(column, row);
    fw_buffer_clear(key);
    fw_buffer_append_char(key, (char)!is_null);
    if (!is_null && fw_type_is_string(column->type)) {
        fw_buffer_append_text(key, fw_column_text(column, row));
    } else if (!is_null) {
        FW_PUSH(uint64_t, key, __builtin_bswap64(ordered_bits(column, row)));
    }
    return fw_buffer_text(key);
}

static bool is_large(const fw_spool *spool) { return spool->hoard.buckets || spool->buckets; }

static bool start_buckets(fw_spool *spool, fw_error *error)
{
    if (!spool->buckets) {
        spool->buckets = fw_allocate(FW_BUCKET_COUNT, sizeof *spool->buckets, error);
        for (size_t i = 0; spool->buckets && i < FW_BUCKET_COUNT; i++) {
            spool->buckets[i].store = spool->records.store;
        }
    }
    return spool->buckets != nullptr;
}

static bool keep_in_large(void *context, fw_text records, fw_error *error)
{
    fw_spool *spool = context;
    bool hoarded = false;
    return (spool->buckets ||
            fw_hoard_add(&spool->hoard, records, spool->options.extra_memory, &hoarded, error)) &&
           (hoarded ||
            (start_buckets(spool, error) && fw_deal_by_hash(spool->buckets, records, error)));
}

static bool keep(fw_spool *spool, fw_text records, size_t count, fw_error *error)
{
    if (is_large(spool)) {
        return keep_in_large(spool, records, error);
    }
    spool->records.rows += count;
    return fw_pile_append(&spool->records, records, error);
}

/* Between additions, a large spool has nothing in `records`. */
static bool rest(fw_spool *spool, fw_error *error)
{
    if (spool->options.order != FW_SPOOL_BY_CONTENT ||
        (!is_large(spool) && fw_pile_sorts_in_memory(&spool->records))) {
        return fw_pile_rest(&spool->records, error);
    }
    bool ok = fw_pile_scan(&spool->records, keep_in_large, spool, error);
    fw_pile_clear(&spool->records);
    for (size_t i = 0; ok && spool->buckets && i < FW_BUCKET_COUNT; i++) {
        ok = fw_pile_rest(&spool->buckets[i], error);
    }
    return ok;
}

bool fw_spool_add(fw_spool *spool, const fw_column *rows, size_t first, size_t count,
                  fw_error *error)
{
    const fw_column *order = spool->options.order == FW_SPOOL_BY_COLUMN
                                 ? &rows->children[spool->options.column]
                                 : nullptr;
    fw_buffer packed = {};
    fw_buffer key = {};
    bool ok = true;
    for (size_t row = first; ok && row < first + count;) {
        size_t start = row;
        fw_buffer_clear(&packed);
        for (; row < first + count && packed.size < PACKED_AT_ONCE; row++) {
            fw_pack_row(rows, row, order ? sort_key(order, row, &key) : (fw_text){}, &packed);
            packed.failed |= key.failed;
        }
        ok = fw_buffer_check(&packed, error) &&
             keep(spool, fw_buffer_text(&packed), row - start, error);
    }
    fw_buffer_free(&packed);
    fw_buffer_free(&key);
    return ok && rest(spool, error);
}

bool fw_spool_absorb(fw_spool *spool, fw_spool *other, fw_error *error)
{
    bool ok = fw_pile_absorb(&spool->records, &other->records, error) &&
              fw_hoard_absorb(&spool->hoard, &other->hoard, error) &&
              (!other->buckets || start_buckets(spool, error));
    for (size_t i = 0; ok && other->buckets && i < FW_BUCKET_COUNT; i++) {
        ok = fw_pile_absorb(&spool->buckets[i], &other->buckets[i], error);
    }
    drop_rows(other);
    return ok && rest(spool, error);
}

static bool fill_source(fw_spool *spool, fw_source *source, fw_error *error)
{
    size_t threads = spool->options.threads;
    if (spool->options.order == FW_SPOOL_AS_ADDED) {
        return fw_spool_source_take(source, &spool->records, error);
    }
    if (!spool->buckets) {
        return fw_sort_piles(&spool->records, 1, threads, fw_spool_source_append, source, error);
    }
    bool ok = fw_hoard_scan(&spool->hoard, fw_deal_by_hash, spool->buckets, error);
    fw_hoard_clear(&spool->hoard);
    return ok && fw_sort_piles(spool->buckets, FW_BUCKET_COUNT, threads, fw_spool_source_append,
                               source, error);
}

fw_source *fw_spool_finish(fw_spool *spool, fw_error *error)
{
    if (is_large(spool) && !spool->buckets) {
        return fw_hoard_finish(&spool->hoard, &spool->schema, spool->options.threads, error);
    }
    fw_source *source = fw_spool_source_create(spool->records.store, &spool->schema, error);
    bool ok = source && fill_source(spool, source, error);
    drop_rows(spool);
    if (!ok) {
        fw_source_destroy(source);
        return nullptr;
    }
    return source;
}

/* ---- Draining a stream ---- */

typedef struct {
    fw_batch batch;
    fw_buffer packed;
} drain_slot;

typedef struct {
    fw_stream *stream;
    const fw_monitor *monitor;
    fw_source *source;
    drain_slot *slots;
} drain;

static bool take_block(void *context, fw_step step, bool *finished, fw_error *error)
{
    drain *self = context;
    return self->stream->take(self->stream, &self->slots[step.slot].batch, finished, error);
}

static bool pack_block(void *context, fw_step step, fw_error *error)
{
    drain *self = context;
    drain_slot *slot = &self->slots[step.slot];
    if (!self->stream->decode(self->stream, &slot->batch, error)) {
        return false;
    }
    fw_buffer_clear(&slot->packed);
    for (size_t row = 0; row < slot->batch.rows.length; row++) {
        uint64_t position = FW_ITEMS(uint64_t, slot->batch.positions)[row];
        fw_text key = {(const char *)&position, position ? 8 - __builtin_clzll(position) / 8 : 0};
        fw_pack_row(&slot->batch.rows, row, key, &slot->packed);
    }
    return fw_buffer_check(&slot->packed, error);
}

static bool keep_block(void *context, fw_step step, fw_error *error)
{
    drain *self = context;
    const drain_slot *slot = &self->slots[step.slot];
    double fraction = -1;
    if (self->stream->size && slot->batch.positions.size) {
        fraction =
            (double)FW_ITEMS(uint64_t, slot->batch.positions)[0] / (double)self->stream->size;
    }
    return fw_spool_source_append(self->source, fw_buffer_text(&slot->packed), error) &&
           fw_monitor_report(self->monitor, "reading", fraction, error);
}

static fw_source *drain_stream(drain *self, size_t threads, fw_error *error)
{
    fw_spool_store *store = fw_spool_store_create(FW_SPOOL_BUDGET, error);
    self->source = store ? fw_spool_source_create(store, &self->stream->schema, error) : nullptr;
    fw_spool_store_release(store);
    size_t slot_count = fw_pipeline_slots(threads);
    self->slots = self->source ? fw_allocate(slot_count, sizeof *self->slots, error) : nullptr;
    bool ok = self->slots != nullptr;
    for (size_t i = 0; ok && i < slot_count; i++) {
        ok = fw_batch_init(&self->slots[i].batch, &self->stream->schema, error);
    }
    fw_pipeline pipeline = {.context = self,
                            .threads = threads,
                            .take = take_block,
                            .work = pack_block,
                            .commit = keep_block};
    ok = ok && fw_pipeline_run(&pipeline, error);
    for (size_t i = 0; self->slots && i < slot_count; i++) {
        fw_batch_free(&self->slots[i].batch);
        fw_buffer_free(&self->slots[i].packed);
    }
    free(self->slots);
    if (!ok) {
        fw_source_destroy(self->source);
        return nullptr;
    }
    return self->source;
}

fw_source *fw_spool_adopt_stream(fw_stream *stream, size_t threads, const fw_monitor *monitor,
                                 fw_error *error)
{
    drain self = {.stream = stream, .monitor = monitor};
    fw_source *source = drain_stream(&self, threads, error);
    if (source) {
        fw_spool_source_keep_origin(source, stream);
    } else {
        fw_stream_destroy(stream);
    }
    return source;
}
