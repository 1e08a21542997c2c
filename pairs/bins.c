#include "pairs/bins.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/wire.h"
#include "pairs/rows.h"

#include <unistd.h>

enum { SMALLEST_CHUNK = 4 << 10, LARGEST_CHUNK = 256 << 10 };

static const char file_name[] = "a scratch file in TMPDIR";

typedef struct {
    uint64_t rows;
    fw_column waiting;
    fw_buffer chunks; /* fw_range, within the file */
} bin_state;

struct fw_bins {
    fw_column schema;
    size_t count, chunk_size;
    bin_state *bins;
    int descriptor;
    uint64_t size;
    fw_buffer packed;
};

fw_bins *fw_bins_create(const fw_column *schema, size_t count, size_t memory, fw_error *error)
{
    fw_bins *bins = fw_allocate(1, sizeof *bins, error);
    if (!bins) {
        return nullptr;
    }
    bins->chunk_size = FW_MAX(FW_MIN(memory / count / 2, LARGEST_CHUNK), SMALLEST_CHUNK);
    bins->descriptor = fw_scratch_file(error);
    bins->bins = bins->descriptor >= 0 ? fw_allocate(count, sizeof(bin_state), error) : nullptr;
    bool ok = bins->bins && fw_column_init_like(&bins->schema, schema, error);
    while (ok && bins->count < count) {
        ok = fw_column_init_like(&bins->bins[bins->count++].waiting, schema, error);
    }
    if (!ok) {
        fw_bins_destroy(bins);
        return nullptr;
    }
    return bins;
}

void fw_bins_destroy(fw_bins *bins)
{
    if (!bins) {
        return;
    }
    for (size_t i = 0; i < bins->count; i++) {
        fw_column_free(&bins->bins[i].waiting);
        fw_buffer_free(&bins->bins[i].chunks);
    }
    if (bins->descriptor >= 0) {
        close(bins->descriptor);
    }
    fw_column_free(&bins->schema);
    fw_buffer_free(&bins->packed);
    free(bins->bins);
    free(bins);
}

size_t fw_bins_count(const fw_bins *bins) { return bins->count; }
uint64_t fw_bins_bytes(const fw_bins *bins) { return bins->size; }
uint64_t fw_bins_rows(const fw_bins *bins, size_t bin) { return bins->bins[bin].rows; }

/* ---- Writing ---- */

bool fw_bins_deal(const fw_bins *bins, const fw_column *rows, fw_dealt_rows *dealt, fw_error *error)
{
    uint32_t *ends = fw_buffer_scratch(&dealt->ends, (bins->count + 1) * sizeof *ends, error);
    uint32_t *order = fw_buffer_scratch(&dealt->order, rows->length * sizeof *order, error);
    if (!ends || !order ||
        (dealt->rows.type != FW_STRUCT && !fw_column_init_like(&dealt->rows, rows, error))) {
        return false;
    }
    const uint32_t *bin_of = FW_ITEMS(const uint32_t, dealt->bins);
    memset(ends, 0, dealt->ends.size);
    for (size_t row = 0; row < rows->length; row++) {
        ends[bin_of[row] + 1]++;
    }
    for (size_t i = 0; i < bins->count; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t row = 0; row < rows->length; row++) {
        order[ends[bin_of[row]]++] = row;
    }
    fw_column_clear(&dealt->rows);
    fw_column_take(&dealt->rows, rows, order, rows->length);
    return fw_column_check(&dealt->rows, error);
}

void fw_dealt_rows_free(fw_dealt_rows *dealt)
{
    fw_column_free(&dealt->rows);
    fw_buffer_free(&dealt->bins);
    fw_buffer_free(&dealt->order);
    fw_buffer_free(&dealt->ends);
    *dealt = (fw_dealt_rows){};
}

static void pack(const fw_column *column, fw_buffer *out)
{
    fw_put_u64(out, column->length);
    fw_put_text(out, fw_buffer_text(&column->validity));
    fw_put_text(out, fw_buffer_text(&column->offsets));
    fw_put_text(out, fw_buffer_text(&column->values));
    for (size_t i = 0; i < column->child_count; i++) {
        pack(&column->children[i], out);
    }
}

/* Memory is given back, since a run of rows for one bin can make it far larger than its share. */
static bool write_chunk(fw_bins *bins, bin_state *b, fw_error *error)
{
    fw_buffer_clear(&bins->packed);
    pack(&b->waiting, &bins->packed);
    if (!fw_column_check(&b->waiting, error) || !fw_buffer_check(&bins->packed, error) ||
        !fw_write_all(bins->descriptor, fw_buffer_text(&bins->packed), file_name, error)) {
        return false;
    }
    FW_PUSH(fw_range, &b->chunks, {bins->size, bins->size + bins->packed.size});
    bins->size += bins->packed.size;
    fw_column_free(&b->waiting);
    return fw_column_init_like(&b->waiting, &bins->schema, error) &&
           fw_buffer_check(&b->chunks, error);
}

bool fw_bins_add(fw_bins *bins, const fw_dealt_rows *dealt, fw_error *error)
{
    const uint32_t *ends = FW_ITEMS(const uint32_t, dealt->ends);
    for (size_t i = 0, start = 0; i < bins->count; start = ends[i++]) {
        bin_state *b = &bins->bins[i];
        if (ends[i] == start) {
            continue;
        }
        b->rows += ends[i] - start;
        fw_column_append_rows(&b->waiting, &dealt->rows, start, ends[i] - start);
        if (fw_column_bytes(&b->waiting) >= bins->chunk_size && !write_chunk(bins, b, error)) {
            return false;
        }
    }
    return true;
}

bool fw_bins_finish(fw_bins *bins, fw_error *error)
{
    for (bin_state *b = bins->bins; b < bins->bins + bins->count; b++) {
        if (b->waiting.length > 0 && !write_chunk(bins, b, error)) {
            return false;
        }
    }
    fw_buffer_free(&bins->packed);
    return true;
}

/* ---- Reading ---- */

typedef struct {
    fw_stream stream; /* shares the bins' schema */
    int descriptor;
    const fw_buffer *chunks;
    size_t next;
} bin_stream;

static bool take_chunk(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    bin_stream *self = (bin_stream *)stream;
    *finished = self->next == FW_ITEM_COUNT(fw_range, *self->chunks);
    fw_buffer_clear(&batch->block);
    if (!*finished) {
        FW_PUSH(fw_range, &batch->block, FW_ITEMS(const fw_range, *self->chunks)[self->next++]);
    }
    return fw_buffer_check(&batch->block, error);
}

static void unpack(fw_decoder *in, fw_column *column)
{
    column->length = fw_get_u64(in);
    fw_buffer *buffers[] = {&column->validity, &column->offsets, &column->values};
    for (size_t i = 0; i < FW_COUNT(buffers); i++) {
        fw_buffer_clear(buffers[i]);
        fw_buffer_append_text(buffers[i], fw_get_text(in));
    }
    for (size_t i = 0; i < column->child_count; i++) {
        unpack(in, &column->children[i]);
    }
}

/* Rows have no positions: the join names them by their keys. */
static bool read_chunk(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    fw_range range = *FW_ITEMS(const fw_range, batch->block);
    size_t size = range.end - range.start;
    char *bytes = fw_buffer_scratch(&batch->block, size, error);
    if (!bytes || !fw_read_at(((bin_stream *)stream)->descriptor, bytes, size, range.start,
                              file_name, error)) {
        return false;
    }
    unpack(&(fw_decoder){.rest = {bytes, size}}, &batch->rows);
    return fw_column_check(&batch->rows, error);
}

static void close_bin(fw_stream *stream) { free(stream); }

fw_stream *fw_bins_open(const fw_bins *bins, size_t bin, fw_error *error)
{
    bin_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    *self = (bin_stream){
        .stream = {bins->schema, .take = take_chunk, .decode = read_chunk, .destroy = close_bin},
        .descriptor = bins->descriptor,
        .chunks = &bins->bins[bin].chunks,
    };
    return &self->stream;
}
