/* Lends a caller's stream to the engine. */
#include "core/memory.h"
#include "engines/duckdb/engine.h"

typedef struct {
    fw_stream stream; /* shares the lender's schema */
    fw_stream *lender;
    bool started;
} loan;

static bool take_lent(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    loan *self = (loan *)stream;
    self->started = true;
    return self->lender->take(self->lender, batch, finished, error);
}

static bool decode_lent(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    fw_stream *lender = ((loan *)stream)->lender;
    return lender->decode(lender, batch, error);
}

static void keep_lent(fw_stream *stream) { (void)stream; }

static fw_stream *open_loan(void *context, fw_error *error)
{
    loan *self = context;
    return !self->started || fw_fail(error, FW_BAD_USAGE, "a stream can be read only once")
               ? &self->stream
               : NULL;
}

bool fw_engine_attach_stream(fw_engine *engine, const char *name, fw_stream *stream,
                             fw_error *error)
{
    loan *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return false;
    }
    self->lender = stream;
    self->stream = (fw_stream){
        .schema = stream->schema,
        .size = stream->size,
        .take = take_lent,
        .decode = decode_lent,
        .destroy = keep_lent,
    };
    return fw_engine_define_scan(
        engine, name, &(fw_scan){.context = self, .open = open_loan, .destroy = free, .threads = 1}, error);
}
