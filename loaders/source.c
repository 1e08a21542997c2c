/* Files as a source. */
#include "core/memory.h"
#include "core/spool.h"
#include "loaders/files.h"
#include "loaders/reader.h"

typedef struct {
    fw_source source;
    fw_files *files;
} file_source;

static bool read_ranges(const fw_source *source, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    return fw_files_read(((const file_source *)source)->files, ranges, range_count, batch, error);
}

static void locate(const fw_source *source, uint64_t position, fw_buffer *place)
{
    fw_files_locate(((const file_source *)source)->files, position, place);
}

static void destroy(fw_source *source)
{
    fw_files_close(((file_source *)source)->files);
    free(source);
}

/* Whether reading counts things, which a second pass would count again. */
static bool keeps_counts(const fw_parser *parser)
{
    return parser->settings.skip_bad_rows || parser->settings.nan_missing;
}

fw_source *fw_files_source(fw_files *files, const fw_loader *loader, const fw_monitor *monitor,
                           fw_error *error)
{
    bool prepared = fw_files_prepare(files, loader, error);
    if (prepared && (!files->all_plain || keeps_counts(files->parser))) {
        size_t threads = files->settings.threads;
        fw_stream *stream = fw_prepared_files_stream(files, error);
        return stream ? fw_spool_adopt_stream(stream, threads, monitor, error) : nullptr;
    }
    file_source *self = prepared ? fw_allocate(1, sizeof *self, error) : nullptr;
    if (!self) {
        fw_files_close(files);
        return nullptr;
    }
    self->files = files;
    self->source = (fw_source){.schema = files->parser->schema, /* a view: the parser frees it */
                               .size = files->end,
                               .read = read_ranges,
                               .locate = locate,
                               .destroy = destroy};
    return &self->source;
}

fw_source *fw_load_source(const fw_loader *loader, const char *const *paths, size_t path_count,
                          const fw_input_settings *settings, const fw_monitor *monitor,
                          fw_error *error)
{
    fw_files *files = fw_files_open(paths, path_count, settings, error);
    return files ? fw_files_source(files, loader, monitor, error) : nullptr;
}
