#include "engines/direct/reading.h"

#include "core/memory.h"
#include "core/spool.h"
#include "engines/direct/machine.h"
#include "loaders/reader.h"

static bool describe_outputs(const fw_reading *reading, fw_column *schema, fw_error *error)
{
    const fw_program *program = reading->scan.program;
    if (reading->names) {
        return fw_column_init_like(schema, reading->names, error);
    }
    bool ok = fw_column_init(schema, FW_STRUCT, nullptr, error);
    for (size_t i = 0; ok && i < program->outputs.count; i++) {
        size_t output = program->outputs.items[i];
        fw_column *column = fw_column_add_child(schema, FW_NULL, nullptr, error);
        ok = column &&
             (output == FW_NOT_FOUND ||
              fw_column_init_like(column, program->instructions.items[output].shape, error));
    }
    return ok;
}

/* ---- As a stream ---- */

typedef struct {
    fw_stream stream;
    fw_stream *loaded;
    fw_machine *machine;
    _Atomic uint64_t *rows_read;
} program_stream;

static bool take(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    fw_stream *loaded = ((program_stream *)stream)->loaded;
    return loaded->take(loaded, batch, finished, error);
}

static bool decode_loaded(void *context, fw_batch *batch, fw_error *error)
{
    program_stream *self = context;
    bool ok = self->loaded->decode(self->loaded, batch, error);
    *self->rows_read += batch->rows.length;
    return ok;
}

static bool decode(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    return fw_machine_run(((program_stream *)stream)->machine, decode_loaded, stream, batch, error);
}

static bool sift(void *context, fw_buffer *positions, fw_error *error)
{
    program_stream *self = context;
    size_t lines = FW_ITEM_COUNT(uint64_t, *positions);
    bool ok = fw_machine_sift(self->machine, positions, error);
    *self->rows_read += lines - FW_ITEM_COUNT(uint64_t, *positions);
    return ok;
}

/* Sifted lines are parsed one by one, which pays only if most are dropped. */
static bool sifts_most(fw_machine *machine)
{
    enum { TRIALS = 256 };
    fw_buffer positions = {};
    for (uint64_t i = 0; i < TRIALS; i++) {
        FW_PUSH(uint64_t, &positions, i);
    }
    fw_error ignored;
    bool most = fw_machine_sift(machine, &positions, &ignored) &&
                FW_ITEM_COUNT(uint64_t, positions) < TRIALS / 3;
    fw_buffer_free(&positions);
    return most;
}

static void locate_in_stream(const fw_stream *stream, uint64_t position, fw_buffer *place)
{
    const fw_stream *loaded = ((const program_stream *)stream)->loaded;
    loaded->locate(loaded, position, place);
}

static void destroy_stream(fw_stream *stream)
{
    program_stream *self = (program_stream *)stream;
    fw_machine_destroy(self->machine);
    fw_stream_destroy(self->loaded);
    fw_column_free(&stream->schema);
    free(self);
}

fw_stream *fw_reading_stream(const fw_reading *reading, fw_error *error)
{
    const fw_plan_scan *scan = &reading->scan;
    program_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    self->stream = (fw_stream){
        .take = take, .decode = decode, .locate = locate_in_stream, .destroy = destroy_stream};
    self->rows_read = reading->rows_read;
    *self->rows_read = 0;
    self->loaded =
        fw_load_stream(scan->loader, scan->paths.items, scan->paths.count, &scan->settings, error);
    if (self->loaded) {
        fw_load_project(self->loaded, scan->wanted);
        self->stream.size = self->loaded->size;
        self->machine =
            fw_machine_create(scan->program, &self->loaded->schema, reading->session, error);
    }
    if (!self->machine || !describe_outputs(reading, &self->stream.schema, error)) {
        fw_error_prefix(error, "%s", scan->place);
        destroy_stream(&self->stream);
        return nullptr;
    }
    if (scan->program->sieve_length && sifts_most(self->machine)) {
        fw_load_sift(self->loaded, (fw_sieve){sift, self});
    }
    return &self->stream;
}

/* ---- As a source: plain files are read in place, and the program is run at each reading ---- */

typedef struct {
    fw_source source;
    fw_source *loaded;
    fw_machine *machine;
    fw_session *session; /* its own, whose counts are of readings and not of rows */
    bool drops_rows;
} program_source;

typedef struct {
    const fw_source *loaded;
    const fw_range *ranges;
    size_t range_count;
    size_t bytes; /* of what was loaded */
} request;

static bool read_loaded(void *context, fw_batch *batch, fw_error *error)
{
    request *wanted = context;
    bool ok =
        wanted->loaded->read(wanted->loaded, wanted->ranges, wanted->range_count, batch, error);
    wanted->bytes = fw_column_bytes(&batch->rows);
    return ok;
}

static bool read_ranges(const fw_source *source, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    const program_source *self = (const program_source *)source;
    return fw_machine_run(self->machine, read_loaded,
                          &(request){self->loaded, ranges, range_count, 0}, batch, error);
}

static void locate_in_source(const fw_source *source, uint64_t position, fw_buffer *place)
{
    const fw_source *loaded = ((const program_source *)source)->loaded;
    loaded->locate(loaded, position, place);
}

static bool open_in_place(program_source *self, const fw_reading *reading, fw_error *error)
{
    const fw_plan_scan *scan = &reading->scan;
    self->session = fw_session_create(nullptr, error);
    self->loaded = self->session
                       ? fw_load_source(scan->loader, scan->paths.items, scan->paths.count,
                                        &scan->settings, nullptr, error)
                       : nullptr;
    if (!self->loaded) {
        return false;
    }
    self->source =
        (fw_source){.size = self->loaded->size, .read = read_ranges, .locate = locate_in_source};
    self->machine = fw_machine_create(scan->program, &self->loaded->schema, self->session, error);
    return self->machine && describe_outputs(reading, &self->source.schema, error);
}

static void close_in_place(program_source *self)
{
    fw_machine_destroy(self->machine);
    fw_source_destroy(self->loaded);
    fw_session_release(self->session);
    fw_column_free(&self->source.schema);
}

/* Where the program keeps under half of the bytes, a spool of them is quicker to read again, and a
 * sample of the file might hold too few rows. A bad row is left for the spool to report. */
static bool keeps_most(const program_source *self)
{
    enum { PROBES = 16, PROBE_SIZE = 8 << 10 };
    uint64_t stride = self->source.size / PROBES + 1;
    fw_range ranges[PROBES];
    for (size_t i = 0; i < PROBES; i++) {
        ranges[i] = (fw_range){FW_MIN(i * stride, self->source.size),
                               FW_MIN(i * stride + FW_MIN(stride, PROBE_SIZE), self->source.size)};
    }
    request probe = {self->loaded, ranges, PROBES, 0};
    fw_batch batch = {};
    fw_error ignored;
    bool most = fw_batch_init(&batch, &self->source.schema, &ignored) &&
                fw_machine_run(self->machine, read_loaded, &probe, &batch, &ignored) &&
                fw_column_bytes(&batch.rows) * 2 >= probe.bytes &&
                (batch.rows.length || !self->drops_rows);
    fw_batch_free(&batch);
    return most;
}

/* If reading in place gave warnings, goes through the stream once to count them. */
static bool count_warnings(const program_source *self, fw_stream *stream, const fw_monitor *monitor,
                           fw_error *error)
{
    fw_buffer warnings = {};
    fw_session_take_warnings(self->session, &warnings);
    bool finished = warnings.size == 0;
    fw_buffer_free(&warnings);
    fw_batch batch = {};
    bool ok = fw_batch_init(&batch, &stream->schema, error);
    while (ok && !finished) {
        ok = fw_monitor_report(monitor, "reading", -1, error) &&
             stream->take(stream, &batch, &finished, error) &&
             (finished || stream->decode(stream, &batch, error));
    }
    fw_batch_free(&batch);
    return ok;
}

bool fw_reading_as_source(const fw_reading *reading, fw_source_user *use, void *context,
                          fw_error *error)
{
    const fw_monitor *monitor = fw_session_monitor(reading->session);
    fw_stream *stream = fw_reading_stream(reading, error);
    program_source in_place = {.drops_rows = reading->scan.program->drops_rows};
    bool ok = stream && (!stream->size || open_in_place(&in_place, reading, error));
    if (ok && stream->size && in_place.source.size == stream->size && keeps_most(&in_place)) {
        ok = use(context, &in_place.source, error) &&
             count_warnings(&in_place, stream, monitor, error);
        *reading->rows_read = UINT64_MAX;
    } else if (ok) {
        fw_source *spool =
            fw_spool_adopt_stream(stream, reading->scan.settings.threads, monitor, error);
        stream = nullptr;
        ok = spool && use(context, spool, error);
        fw_source_destroy(spool);
    }
    close_in_place(&in_place);
    fw_stream_destroy(stream);
    return ok;
}
