/* Detects the format, and hands the files to one of our loaders or to DuckDB's table reader. */
#include "cli/input.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/spool.h"
#include "engines/duckdb/table.h"
#include "loaders/detect.h"
#include "loaders/files.h"
#include "loaders/layout.h"
#include "loaders/lines.h"
#include "loaders/paths.h"

#include <sys/stat.h>
#include <unistd.h>

/* DuckDB's stream, with what must outlive it. */
typedef struct {
    fw_stream stream;
    fw_stream *inner;
    fw_files *files;
    fw_buffer copies; /* int: scratch files that hold what DuckDB could not read in place */
} table_stream;

static bool take(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    fw_stream *inner = ((table_stream *)stream)->inner;
    return inner->take(inner, batch, finished, error);
}

static bool decode(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    fw_stream *inner = ((table_stream *)stream)->inner;
    return inner->decode(inner, batch, error);
}

static void locate(const fw_stream *stream, uint64_t position, fw_buffer *place)
{
    const fw_stream *inner = ((const table_stream *)stream)->inner;
    inner->locate(inner, position, place);
}

static void destroy(fw_stream *stream)
{
    table_stream *self = (table_stream *)stream;
    fw_stream_destroy(self->inner);
    for (size_t i = 0; i < FW_ITEM_COUNT(int, self->copies); i++) {
        close(FW_ITEMS(int, self->copies)[i]);
    }
    fw_buffer_free(&self->copies);
    fw_files_close(self->files);
    free(self);
}

/* Tells DuckDB of the header, so that CSV is judged as other tables are. */
static bool settle_csv(fw_files *files, fw_error *error)
{
    fw_input_settings *settings = &files->settings;
    char delimiter;
    if (!fw_input_delimiter(settings, ',', &delimiter, error)) {
        return false;
    }
    fw_text head = fw_skip_top(fw_files_sample(files), (size_t)settings->skip_lines);
    fw_layout layout = fw_layout_judge(head, delimiter, true, settings);
    fw_column schema = {.type = FW_STRUCT};
    fw_buffer names = {0};
    bool ok = fw_layout_add_columns(&layout, true, settings, &schema, error) ||
              fw_fail_within(error, "%s", fw_files_sample_name(files));
    for (size_t i = 0; ok && i < schema.child_count; i++) {
        fw_buffer_printf(&names, "%s%s", i ? "," : "", schema.children[i].name);
    }
    if (ok && !layout.has_header) {
        settings->columns = fw_arena_copy(&files->arena, fw_buffer_text(&names), error);
        ok = settings->columns && fw_buffer_check(&names, error);
    }
    fw_column_free(&schema);
    fw_buffer_free(&names);
    settings->header = layout.has_header ? FW_HEADER_YES : FW_HEADER_NO;
    settings->skip_lines += (int64_t)layout.title_lines;
    if (settings->report) {
        settings->report->has_header = layout.has_header;
        settings->report->title_lines += layout.title_lines;
        settings->report->found_decimal_commas =
            layout.has_decimal_commas && !settings->decimal_comma;
    }
    settings->decimal_comma |= layout.has_decimal_commas;
    settings->delimiter = ok ? fw_arena_copy(&files->arena, (fw_text){&delimiter, 1}, error) : NULL;
    return settings->delimiter;
}

/* Gives a path at which DuckDB can read the feed's bytes. */
static const char *copy_feed(table_stream *self, fw_feed *feed, fw_error *error)
{
    if (!fw_buffer_reserve(&self->copies, sizeof(int))) {
        fw_fail_memory(error);
        return NULL;
    }
    int descriptor = fw_scratch_file(error);
    if (descriptor < 0) {
        return NULL;
    }
    FW_PUSH(int, &self->copies, descriptor);
    return fw_feed_copy(feed, descriptor, error)
               ? fw_arena_printf(&self->files->arena, error, "/proc/self/fd/%d", descriptor)
               : NULL;
}

static bool open_table(table_stream *self, fw_error *error)
{
    fw_files *files = self->files;
    const char **paths = fw_arena_allocate(&files->arena, 2 * files->count, sizeof *paths, error);
    if (!paths || (files->settings.format == FW_FORMAT_CSV && !settle_csv(files, error))) {
        return false;
    }
    const char **names = paths + files->count;
    size_t count = 0;
    for (size_t i = files->sampled; i < files->count; i++) {
        fw_feed feed;
        bool ok = fw_files_open_feed(files, i, &feed, error);
        if (ok && feed.pending.size) {
            bool is_plain = fw_bytes_plain_size(feed.bytes) && !feed.carriage_ends;
            names[count] = feed.name;
            paths[count] = is_plain ? files->files[i].path : copy_feed(self, &feed, error);
            ok = paths[count++] != NULL;
        }
        fw_feed_close(&feed);
        if (!ok) {
            return false;
        }
    }
    self->inner =
        fw_duckdb_open_table(paths, names, count, files->settings.format, &files->settings, error);
    return self->inner;
}

/* Takes over `files`. */
static fw_stream *table_of(fw_files *files, fw_error *error)
{
    table_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        fw_files_close(files);
        return NULL;
    }
    self->files = files;
    if (!open_table(self, error)) {
        destroy(&self->stream);
        return NULL;
    }
    self->stream = (fw_stream){.schema = self->inner->schema, /* a view */
                               .size = self->inner->size,
                               .take = take,
                               .decode = decode,
                               .locate = locate,
                               .destroy = destroy};
    return &self->stream;
}

static fw_files *open_and_detect(char *const *paths, size_t count,
                                 const fw_input_settings *settings, fw_error *error)
{
    fw_files *files = fw_files_open((const char *const *)paths, count, settings, error);
    if (!files || !fw_files_check_not_empty(files, error) ||
        !fw_detect_format(fw_files_sample(files), fw_files_sample_name(files), &files->settings,
                          error)) {
        fw_files_close(files);
        return NULL;
    }
    if (settings->report) {
        settings->report->format = files->settings.format;
    }
    return files;
}

/* NULL for the formats that are DuckDB's. */
static const fw_loader *loader_of(const fw_files *files)
{
    fw_format format = files->settings.format;
    return format < FW_FORMAT_CSV ? fw_loader_find(fw_text_of(fw_format_names[format])) : NULL;
}

fw_stream *fw_input_open_stream(char *const *paths, size_t count, const fw_input_settings *settings,
                                fw_error *error)
{
    fw_files *files = open_and_detect(paths, count, settings, error);
    if (!files) {
        return NULL;
    }
    return loader_of(files) ? fw_files_stream(files, loader_of(files), error)
                            : table_of(files, error);
}

fw_source *fw_input_open_source(char *const *paths, size_t count, const fw_input_settings *settings,
                                const fw_monitor *monitor, fw_error *error)
{
    fw_files *files = open_and_detect(paths, count, settings, error);
    if (!files) {
        return NULL;
    }
    if (loader_of(files)) {
        return fw_files_source(files, loader_of(files), monitor, error);
    }
    fw_stream *stream = table_of(files, error);
    return stream ? fw_spool_adopt_stream(stream, settings->threads, monitor, error) : NULL;
}

bool fw_input_check_output(char *const *paths, size_t count, const char *output, fw_error *error)
{
    struct stat target;
    if (!output || strcmp(output, "-") == 0 || stat(output, &target) != 0 ||
        !S_ISREG(target.st_mode)) {
        return true;
    }
    fw_arena arena = {0};
    fw_buffer files = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = fw_expand_path(paths[i], &files, &arena, error);
    }
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        const char *path = FW_ITEMS(const char *, files)[i];
        struct stat input;
        int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);
        ok = found != 0 || input.st_dev != target.st_dev || input.st_ino != target.st_ino ||
             fw_fail(error, FW_BAD_USAGE, "%s is also an input; choose another name for the output",
                     output);
    }
    fw_buffer_free(&files);
    fw_arena_free(&arena);
    return ok;
}
