/* Listing an input's files, surveying them, and turning positions back into places. */
#include "loaders/files.h"

#include "core/memory.h"
#include "loaders/formats.h"
#include "loaders/lines.h"
#include "loaders/paths.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OPEN_FILES = 64, MOST_FILES = 1 << 23 };

static bool list(fw_files *files, const char *const *paths, size_t path_count, fw_error *error)
{
    fw_buffer found = {};
    bool ok = true;
    for (size_t i = 0; ok && i < path_count; i++) {
        ok = fw_expand_path(paths[i], &found, &files->arena, error);
    }
    size_t count = FW_ITEM_COUNT(const char *, found);
    ok = ok && (count <= MOST_FILES ||
                fw_fail(error, FW_BAD_INPUT, "the input has more than %d files", MOST_FILES));
    files->files =
        ok ? fw_arena_allocate(&files->arena, count + 1, sizeof *files->files, error) : nullptr;
    for (; files->files && files->count < count; files->count++) {
        files->files[files->count] =
            (fw_input_file){.path = FW_ITEMS(const char *, found)[files->count], .descriptor = -1};
    }
    fw_buffer_free(&found);
    if (files->files && count == 0) { /* an empty folder: keep its name for messages */
        files->files[0].path =
            fw_arena_copy(&files->arena, fw_text_of(path_count ? paths[0] : "the input"), error);
    }
    return files->files && files->files[0].path;
}

static bool find_sample(fw_files *files, fw_error *error)
{
    for (; files->sampled < files->count; files->sampled++) {
        const char *path = files->files[files->sampled].path;
        if (!fw_feed_open(&files->sample, path, &files->settings, error)) {
            return false;
        }
        if (fw_without_byte_order_mark(fw_files_sample(files)).size) {
            break;
        }
        fw_feed_close(&files->sample);
    }
    return true;
}

fw_files *fw_files_open(const char *const *paths, size_t path_count,
                        const fw_input_settings *settings, fw_error *error)
{
    fw_files *files = fw_allocate(1, sizeof *files, error);
    if (!files) {
        return nullptr;
    }
    files->settings = *settings;
    if (!list(files, paths, path_count, error) || !find_sample(files, error)) {
        fw_files_close(files);
        return nullptr;
    }
    return files;
}

fw_text fw_files_sample(const fw_files *files) { return fw_feed_head(&files->sample); }

const char *fw_files_sample_name(const fw_files *files)
{
    return fw_path_name(files->files[files->sampled < files->count ? files->sampled : 0].path);
}

bool fw_files_check_not_empty(const fw_files *files, fw_error *error)
{
    return files->sampled < files->count ||
           fw_fail(error, FW_BAD_INPUT, "%s is empty", fw_files_sample_name(files));
}

bool fw_files_open_feed(fw_files *files, size_t index, fw_feed *feed, fw_error *error)
{
    if (index != files->sampled || !files->sample.bytes) {
        return fw_feed_open(feed, files->files[index].path, &files->settings, error);
    }
    *feed = files->sample;
    files->sample = (fw_feed){};
    return true;
}

/* Learns from its head whether a file is plain, and if so where its rows start. */
static bool survey_head(const fw_files *files, const fw_feed *feed, fw_input_file *file,
                        fw_error *error)
{
    uint64_t size = fw_bytes_plain_size(feed->bytes);
    bool is_lines = !feed->framed && !feed->carriage_ends && !files->parser->loader->binary;
    file->plain = (size && is_lines) || !feed->pending.size;
    if (!file->plain) {
        return true;
    }
    size_t preamble = 0;
    if (!fw_parser_preamble(files->parser, fw_feed_head(feed), &preamble, error)) {
        return fw_fail_within(error, "%s", feed->name);
    }
    file->span = feed->pending.size ? size : 0;
    file->rows_start = preamble;
    if (files->count <= MOST_OPEN_FILES && file->span) {
        file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    }
    return true;
}

static bool survey(fw_files *files, size_t index, fw_error *error)
{
    fw_input_file *file = &files->files[index];
    struct stat status;
    file->plain = index < files->sampled;
    file->span = file->plain ? 0 : FW_FEED_SPAN;
    if (index == files->sampled) {
        return survey_head(files, &files->sample, file, error);
    }
    if (file->plain || strcmp(file->path, "-") == 0 ||
        (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return true;
    }
    fw_feed feed;
    bool ok = fw_feed_open(&feed, file->path, &files->settings, error) &&
              survey_head(files, &feed, file, error);
    fw_feed_close(&feed);
    return ok;
}

bool fw_files_prepare(fw_files *files, const fw_loader *loader, fw_error *error)
{
    if (loader->needs_rows && !fw_files_check_not_empty(files, error)) {
        return false;
    }
    fw_text sample = fw_files_sample(files);
    files->overshoot = 128 + FW_MIN(2 * sample.size / (fw_count_newlines(sample) + 1), 8192);
    files->parser = fw_parser_create(loader, &files->settings, sample, error);
    if (!files->parser) {
        return fw_fail_within(error, "%s", fw_files_sample_name(files));
    }
    files->all_plain = true;
    for (size_t i = 0; i < files->count; i++) {
        if (!survey(files, i, error)) {
            return false;
        }
        files->files[i].base = files->end;
        files->end += files->files[i].span;
        files->all_plain &= files->files[i].plain;
    }
    if (files->sampled < files->count && files->files[files->sampled].plain) {
        fw_feed_close(&files->sample);
    }
    return true;
}

size_t fw_files_find(const fw_files *files, uint64_t position)
{
    size_t low = 0;
    for (size_t high = files->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(files->files[middle].base <= position ? &low : &high) = middle;
    }
    return low;
}

/* Only messages need line numbers, so they are counted then, by reading the file again. */
static bool count_lines(const char *path, uint64_t size, uint64_t *lines)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    char chunk[32 << 10];
    for (ssize_t got; size && (got = read(descriptor, chunk, FW_MIN(size, sizeof chunk))) > 0;) {
        *lines += fw_count_newlines((fw_text){chunk, (size_t)got});
        size -= (uint64_t)got;
    }
    close(descriptor);
    return size == 0;
}

void fw_files_locate(const fw_files *files, uint64_t position, fw_buffer *place)
{
    const fw_input_file *file = &files->files[fw_files_find(files, position)];
    uint64_t offset = position - file->base;
    uint64_t line = file->plain ? 0 : offset;
    if (file->plain ? count_lines(file->path, offset, &line) : !file->framed) {
        fw_buffer_printf(place, "%s:%" PRIu64, fw_path_name(file->path), line + 1);
    } else {
        fw_buffer_printf(place, "%s, byte %" PRIu64, fw_path_name(file->path), offset);
    }
}

bool fw_files_fail_at(const fw_files *files, uint64_t position, fw_error *error)
{
    if (error->status == FW_BAD_INPUT) {
        fw_buffer place = {};
        fw_files_locate(files, position, &place);
        fw_error_prefix(error, "%s", fw_buffer_string(&place));
        fw_buffer_free(&place);
    }
    return false;
}

void fw_files_close(fw_files *files)
{
    if (!files) {
        return;
    }
    for (size_t i = 0; i < files->count; i++) {
        if (files->files[i].descriptor >= 0) {
            close(files->files[i].descriptor);
        }
    }
    fw_feed_close(&files->sample);
    fw_parser_destroy(files->parser);
    fw_arena_free(&files->arena);
    free(files);
}
