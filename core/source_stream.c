#include "core/source_stream.h"

#include "core/memory.h"

enum { BLOCK_SIZE = 256 << 10 };

typedef struct {
    fw_stream base; /* its schema is the source's own, not a copy */
    const fw_source *source;
    uint64_t next;
} source_stream;

static bool take(fw_stream *base, fw_batch *batch, bool *finished, fw_error *error)
{
    source_stream *stream = (source_stream *)base;
    fw_range range = {stream->next, FW_MIN(stream->next + BLOCK_SIZE, base->size)};
    *finished = range.start == range.end;
    stream->next = range.end;
    fw_buffer_clear(&batch->block);
    FW_PUSH(fw_range, &batch->block, range);
    return fw_buffer_check(&batch->block, error);
}

static bool decode(fw_stream *base, fw_batch *batch, fw_error *error)
{
    const fw_source *source = ((source_stream *)base)->source;
    fw_range range = *FW_ITEMS(fw_range, batch->block);
    return source->read(source, &range, 1, batch, error);
}

static void locate(const fw_stream *base, uint64_t position, fw_buffer *place)
{
    const fw_source *source = ((const source_stream *)base)->source;
    source->locate(source, position, place);
}

static void destroy(fw_stream *base) { free(base); }

fw_stream *fw_source_stream(const fw_source *source, fw_error *error)
{
    source_stream *stream = fw_allocate(1, sizeof *stream, error);
    if (!stream) {
        return nullptr;
    }
    stream->base = (fw_stream){source->schema, source->size, take, decode, locate, destroy};
    stream->source = source;
    return &stream->base;
}
