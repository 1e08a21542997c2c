#include "core/hoard.h"

#include "core/memory.h"
#include "core/packing.h"
#include "core/pipeline.h"

enum { SLAB_SIZE = 4 << 20, CACHE_LINE = 64, GROUP_SIZE = 32 };

typedef struct {
    char *records;
    size_t size;
    size_t capacity;
    size_t charged; /* to the store, for the slab and its records' items */
} slab;

typedef struct fw_hoard_bucket {
    fw_buffer items; /* fw_ranked_record */
    uint64_t bytes;
} bucket;

/* ---- Filling ---- */

static slab *slab_with_room(const fw_hoard *hoard, size_t size)
{
    size_t count = FW_ITEM_COUNT(slab, hoard->slabs);
    slab *last = count ? &FW_ITEMS(slab, hoard->slabs)[count - 1] : nullptr;
    return last && size <= last->capacity - last->size ? last : nullptr;
}

static slab *add_slab(fw_hoard *hoard, size_t size, fw_error *error)
{
    if (!hoard->buckets) {
        hoard->buckets = fw_allocate(FW_BUCKET_COUNT, sizeof(bucket), error);
    }
    if (!hoard->buckets ||
        (!fw_buffer_reserve(&hoard->slabs, sizeof(slab)) && !fw_fail_memory(error))) {
        return nullptr;
    }
    slab added = {fw_reserve_table(size, 1, error), .capacity = size - FW_BUFFER_PADDING};
    return added.records
               ? memcpy(fw_buffer_extend(&hoard->slabs, sizeof added), &added, sizeof added)
               : nullptr;
}

bool fw_hoard_add(fw_hoard *hoard, fw_text records, size_t limit, bool *added, fw_error *error)
{
    slab *into = slab_with_room(hoard, records.size);
    size_t charge = into ? 0 : FW_MAX(records.size + FW_BUFFER_PADDING, SLAB_SIZE);
    *added = fw_spool_store_hoard(hoard->store, 0) + charge <= limit;
    if (!*added) {
        return true;
    }
    into = into ? into : add_slab(hoard, charge, error);
    if (!into) {
        return false;
    }
    const char *copy = memcpy(into->records + into->size, records.data, records.size);
    into->size += records.size;
    bool ok = true;
    for (size_t at = 0; ok && at < records.size; at += fw_record_size(records.data + at)) {
        uint64_t hash = fw_record_hash(records.data + at);
        bucket *own = &hoard->buckets[fw_bucket_of_hash(hash)];
        FW_PUSH(fw_ranked_record, &own->items, {hash, copy + at});
        own->bytes += fw_record_size(records.data + at);
        charge += 2 * sizeof(fw_ranked_record); /* one here, and one in the sorted list */
        ok = fw_buffer_check(&own->items, error);
    }
    into->charged += charge;
    fw_spool_store_hoard(hoard->store, (ptrdiff_t)charge);
    return ok;
}

static void drop_buckets(fw_hoard *hoard)
{
    for (size_t i = 0; hoard->buckets && i < FW_BUCKET_COUNT; i++) {
        fw_buffer_free(&hoard->buckets[i].items);
    }
    free(hoard->buckets);
    hoard->buckets = nullptr;
}

void fw_hoard_clear(fw_hoard *hoard)
{
    for (size_t i = 0; i < FW_ITEM_COUNT(slab, hoard->slabs); i++) {
        slab each = FW_ITEMS(slab, hoard->slabs)[i];
        fw_spool_store_hoard(hoard->store, -(ptrdiff_t)each.charged);
        free(each.records);
    }
    fw_buffer_free(&hoard->slabs);
    drop_buckets(hoard);
}

bool fw_hoard_absorb(fw_hoard *hoard, fw_hoard *other, fw_error *error)
{
    if (!hoard->buckets || !other->buckets) {
        *hoard = hoard->buckets ? *hoard : *other;
        *other = (fw_hoard){.store = hoard->store};
        return true;
    }
    fw_buffer_append_text(&hoard->slabs, fw_buffer_text(&other->slabs));
    if (!fw_buffer_check(&hoard->slabs, error)) {
        return false;
    }
    fw_buffer_free(&other->slabs);
    bool ok = true;
    for (size_t i = 0; ok && i < FW_BUCKET_COUNT; i++) {
        fw_buffer_append_text(&hoard->buckets[i].items, fw_buffer_text(&other->buckets[i].items));
        hoard->buckets[i].bytes += other->buckets[i].bytes;
        ok = fw_buffer_check(&hoard->buckets[i].items, error);
    }
    drop_buckets(other);
    return ok;
}

bool fw_hoard_scan(const fw_hoard *hoard, fw_record_sink *sink, void *context, fw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(slab, hoard->slabs); i++) {
        slab each = FW_ITEMS(slab, hoard->slabs)[i];
        ok = sink(context, (fw_text){each.records, each.size}, error);
    }
    return ok;
}

/* ---- The source ---- */

typedef struct {
    fw_source source;
    fw_hoard hoard;
    /* In order. Each `rank` is the record's position, and one more item marks the end. */
    fw_ranked_record *items;
    struct {
        size_t row;
        uint64_t position;
    } starts[FW_BUCKET_COUNT + 1];
} hoard_source;

static bool sort_bucket(void *context, fw_step step, fw_error *error)
{
    enum { AHEAD = 32 };
    const hoard_source *self = context;
    fw_buffer *unsorted = &self->hoard.buckets[step.item].items;
    fw_ranked_record *items = self->items + self->starts[step.item].row;
    size_t count = FW_ITEM_COUNT(fw_ranked_record, *unsorted);
    if (!fw_sort_records(FW_ITEMS(fw_ranked_record, *unsorted), count, items, error)) {
        return false;
    }
    fw_buffer_free(unsorted);
    uint64_t position = self->starts[step.item].position;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(items[FW_MIN(i + AHEAD, count - 1)].record);
        items[i].rank = position;
        position += fw_record_size(items[i].record);
    }
    return true;
}

/* The first row at or after the position. */
static size_t row_at(const hoard_source *self, uint64_t position)
{
    size_t low = 0;
    for (size_t high = self->starts[FW_BUCKET_COUNT].row; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->items[middle].rank < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void unpack_range(const hoard_source *self, fw_range range, fw_batch *batch)
{
    range.end = FW_MIN(range.end, self->source.size);
    const fw_ranked_record *item = &self->items[row_at(self, range.start)];
    while (item->rank < range.end) {
        const char *group[GROUP_SIZE];
        size_t count = 0;
        for (; count < GROUP_SIZE && item->rank < range.end; item++) {
            for (size_t at = 0; at < item[1].rank - item->rank + CACHE_LINE - 1; at += CACHE_LINE) {
                __builtin_prefetch(item->record + at);
            }
            group[count++] = item->record;
            FW_PUSH(uint64_t, &batch->positions, item->rank);
        }
        fw_unpack_rows(group, count, &batch->rows);
    }
}

static bool read_ranges(const fw_source *source, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    fw_column_clear(&batch->rows);
    fw_buffer_clear(&batch->positions);
    for (size_t i = 0; i < range_count; i++) {
        unpack_range((const hoard_source *)source, ranges[i], batch);
    }
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

static void locate(const fw_source *source, uint64_t position, fw_buffer *place)
{
    fw_buffer_printf(place, "row %zu", row_at((const hoard_source *)source, position) + 1);
}

static void destroy(fw_source *source)
{
    hoard_source *self = (hoard_source *)source;
    fw_hoard_clear(&self->hoard);
    fw_spool_store_release(self->hoard.store);
    fw_column_free(&source->schema);
    free(self->items);
    free(self);
}

fw_source *fw_hoard_finish(fw_hoard *hoard, const fw_column *schema, size_t threads,
                           fw_error *error)
{
    hoard_source *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    fw_spool_store_retain(hoard->store);
    self->hoard = *hoard;
    *hoard = (fw_hoard){.store = hoard->store};
    for (size_t i = 0; i < FW_BUCKET_COUNT; i++) {
        const bucket *each = &self->hoard.buckets[i];
        self->starts[i + 1].row =
            self->starts[i].row + FW_ITEM_COUNT(fw_ranked_record, each->items);
        self->starts[i + 1].position = self->starts[i].position + each->bytes;
    }
    size_t rows = self->starts[FW_BUCKET_COUNT].row;
    self->source = (fw_source){.size = self->starts[FW_BUCKET_COUNT].position,
                               .read = read_ranges,
                               .locate = locate,
                               .destroy = destroy};
    self->items = fw_reserve_table(rows + 1, sizeof *self->items, error);
    if (!self->items || !fw_column_init_like(&self->source.schema, schema, error) ||
        !fw_pipeline_run(&(fw_pipeline){self, threads, FW_BUCKET_COUNT, .work = sort_bucket},
                         error)) {
        destroy(&self->source);
        return nullptr;
    }
    self->items[rows] = (fw_ranked_record){.rank = self->source.size};
    return &self->source;
}
