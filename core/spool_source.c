#include "core/spool_source.h"

#include "core/memory.h"
#include "core/packing.h"

#include <inttypes.h>

enum { PAGE_SIZE = 4096, NO_RECORD = UINT16_MAX, READ_SIZE = 256 << 10, GROUP_SIZE = 128 };

typedef struct {
    fw_source source;
    fw_pile pile;
    fw_buffer pages; /* uint16_t: where in each page its first record starts, or NO_RECORD */
    fw_stream *origin;
} spool_source;

/* Reads about `size` bytes from the record at `offset` on, and then to the end of a record. */
static bool read_records(const fw_pile *pile, uint64_t offset, size_t size, fw_buffer *out,
                         fw_error *error)
{
    size_t read = FW_MIN(size + sizeof(uint32_t), pile->size - offset);
    if (!fw_buffer_scratch(out, read, error) ||
        !fw_pile_read(pile, offset, read, out->data, error)) {
        return false;
    }
    size_t whole = 0;
    while (whole < FW_MIN(size, read)) {
        whole += fw_record_size(out->data + whole);
    }
    if (whole > read && !fw_buffer_reserve(out, whole - read)) {
        return fw_fail_memory(error);
    }
    out->size = whole;
    return whole <= read ||
           fw_pile_read(pile, offset + read, whole - read, out->data + read, error);
}

bool fw_pile_scan(const fw_pile *pile, fw_record_sink *sink, void *context, fw_error *error)
{
    fw_buffer records = {};
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < pile->size; offset += records.size) {
        ok = read_records(pile, offset, READ_SIZE, &records, error) &&
             sink(context, fw_buffer_text(&records), error);
    }
    fw_buffer_free(&records);
    return ok;
}

static bool index_records(void *context, fw_text records, fw_error *error)
{
    spool_source *self = context;
    for (size_t at = 0; at < records.size; at += fw_record_size(records.data + at)) {
        uint64_t offset = self->source.size + at;
        size_t page = offset / PAGE_SIZE;
        for (size_t next = FW_ITEM_COUNT(uint16_t, self->pages); next <= page; next++) {
            FW_PUSH(uint16_t, &self->pages, next < page ? NO_RECORD : offset % PAGE_SIZE);
        }
    }
    self->source.size += records.size;
    return fw_buffer_check(&self->pages, error);
}

bool fw_spool_source_append(void *context, fw_text records, fw_error *error)
{
    spool_source *self = context;
    return fw_pile_append(&self->pile, records, error) && index_records(self, records, error);
}

bool fw_spool_source_take(fw_source *source, fw_pile *pile, fw_error *error)
{
    spool_source *self = (spool_source *)source;
    return fw_pile_absorb(&self->pile, pile, error) &&
           fw_pile_scan(&self->pile, index_records, self, error);
}

/* The first record in the first page from `page` on that has one, or the end. */
static uint64_t first_record(const spool_source *self, size_t page)
{
    const uint16_t *pages = FW_ITEMS(const uint16_t, self->pages);
    for (; page < FW_ITEM_COUNT(uint16_t, self->pages); page++) {
        if (pages[page] != NO_RECORD) {
            return (uint64_t)page * PAGE_SIZE + pages[page];
        }
    }
    return self->source.size;
}

/* Appends the rows of those records, which start at `offset`, that start in the range. */
static void unpack(fw_text records, uint64_t offset, fw_range range, fw_batch *batch)
{
    size_t end = FW_MIN(records.size, range.end - offset);
    for (size_t at = 0; at < end;) {
        const char *group[GROUP_SIZE];
        size_t count = 0;
        for (; at < end && count < GROUP_SIZE; at += fw_record_size(records.data + at)) {
            if (offset + at >= range.start) {
                group[count++] = records.data + at;
                FW_PUSH(uint64_t, &batch->positions, offset + at);
            }
        }
        fw_unpack_rows(group, count, &batch->rows);
    }
}

static bool read_range(const spool_source *self, fw_range range, fw_batch *batch, fw_error *error)
{
    range.end = FW_MIN(range.end, self->source.size);
    for (uint64_t offset = first_record(self, range.start / PAGE_SIZE); offset < range.end;) {
        uint64_t goal = FW_MIN(range.end, offset + READ_SIZE);
        size_t size = first_record(self, (goal + PAGE_SIZE - 1) / PAGE_SIZE) - offset;
        char *records = fw_buffer_scratch(&batch->block, size, error);
        if (!records || !fw_pile_read(&self->pile, offset, size, records, error)) {
            return false;
        }
        unpack((fw_text){records, size}, offset, range, batch);
        offset += size;
    }
    return true;
}

static bool read_ranges(const fw_source *source, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    fw_column_clear(&batch->rows);
    fw_buffer_clear(&batch->positions);
    for (size_t i = 0; i < range_count; i++) {
        if (!read_range((const spool_source *)source, ranges[i], batch, error)) {
            return false;
        }
    }
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

typedef struct {
    uint64_t bytes_left;
    uint64_t rows;
} row_counter;

static bool count_rows(void *context, fw_text records, fw_error *)
{
    row_counter *counter = context;
    for (size_t at = 0; at < records.size && counter->bytes_left; counter->rows++) {
        size_t size = fw_record_size(records.data + at);
        counter->bytes_left -= FW_MIN(size, counter->bytes_left);
        at += size;
    }
    return counter->bytes_left > 0;
}

static void locate(const fw_source *source, uint64_t position, fw_buffer *place)
{
    const spool_source *self = (const spool_source *)source;
    fw_buffer record = {};
    fw_error ignored; /* this serves the message of another error */
    if (self->origin && read_records(&self->pile, position, 1, &record, &ignored)) {
        fw_text key = fw_record_key(record.data);
        uint64_t original = 0;
        memcpy(&original, key.data, key.size);
        self->origin->locate(self->origin, original, place);
    } else {
        row_counter counter = {.bytes_left = position};
        if (!fw_pile_scan(&self->pile, count_rows, &counter, &ignored) && counter.bytes_left) {
            fw_buffer_append_string(place, "a row");
        } else {
            fw_buffer_printf(place, "row %" PRIu64, counter.rows + 1);
        }
    }
    fw_buffer_free(&record);
}

static void destroy(fw_source *source)
{
    spool_source *self = (spool_source *)source;
    fw_stream_destroy(self->origin);
    fw_pile_clear(&self->pile);
    fw_spool_store_release(self->pile.store);
    fw_buffer_free(&self->pages);
    fw_column_free(&source->schema);
    free(self);
}

fw_source *fw_spool_source_create(fw_spool_store *store, const fw_column *schema, fw_error *error)
{
    spool_source *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    fw_spool_store_retain(store);
    self->pile.store = store;
    self->source = (fw_source){.read = read_ranges, .locate = locate, .destroy = destroy};
    if (!fw_column_init_like(&self->source.schema, schema, error)) {
        destroy(&self->source);
        return nullptr;
    }
    return &self->source;
}

void fw_spool_source_keep_origin(fw_source *source, fw_stream *origin)
{
    ((spool_source *)source)->origin = origin;
}
