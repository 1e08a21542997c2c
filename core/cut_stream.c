#include "core/cut_stream.h"

#include "core/memory.h"

typedef struct {
    fw_stream stream; /* shares the whole's schema */
    fw_stream *whole;
    size_t most_rows;
    fw_batch block;
    size_t given; /* of the block's rows */
} cut_stream;

static bool take(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    cut_stream *self = (cut_stream *)stream;
    fw_stream *whole = self->whole;
    for (*finished = false; self->given == self->block.rows.length; self->given = 0) {
        bool ok = whole->take(whole, &self->block, finished, error);
        if (!ok || *finished || !whole->decode(whole, &self->block, error)) {
            return ok && *finished;
        }
    }
    size_t count = FW_MIN(self->block.rows.length - self->given, self->most_rows);
    fw_column_clear(&batch->rows);
    fw_column_append_rows(&batch->rows, &self->block.rows, self->given, count);
    fw_buffer_clear(&batch->positions);
    fw_buffer_append(&batch->positions, FW_ITEMS(uint64_t, self->block.positions) + self->given,
                     count * sizeof(uint64_t));
    self->given += count;
    return true;
}

static bool check(fw_stream *, fw_batch *batch, fw_error *error)
{
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

static void locate(const fw_stream *stream, uint64_t position, fw_buffer *place)
{
    const fw_stream *whole = ((const cut_stream *)stream)->whole;
    whole->locate(whole, position, place);
}

static void destroy(fw_stream *stream)
{
    cut_stream *self = (cut_stream *)stream;
    fw_batch_free(&self->block);
    fw_stream_destroy(self->whole);
    free(self);
}

fw_stream *fw_cut_stream(fw_stream *whole, size_t most_rows, fw_error *error)
{
    if (!whole || most_rows == 0) {
        return whole;
    }
    cut_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        fw_stream_destroy(whole);
        return nullptr;
    }
    *self = (cut_stream){
        {whole->schema, whole->size, take, check, locate, destroy}, whole, .most_rows = most_rows};
    if (!fw_batch_init(&self->block, &whole->schema, error)) {
        destroy(&self->stream);
        return nullptr;
    }
    return &self->stream;
}
