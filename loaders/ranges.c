/* Reading the lines that start in a range of plain files. It uses pread rather than mmap, so that
 * resident memory stays flat and a file that shrinks gives an error, not a signal. */
#include "core/file.h"
#include "core/memory.h"
#include "loaders/files.h"
#include "loaders/formats.h"
#include "loaders/lines.h"

#include <fcntl.h>
#include <unistd.h>

/* A long range is read in steps, so that its bytes are still in the cache when they are parsed. */
enum { STEP_SIZE = 128 << 10 };

typedef struct {
    const fw_files *files;
    const fw_input_file *file;
    int descriptor;
    fw_batch *batch;
    fw_block block;
    fw_buffer positions; /* for the sieve */
} reading;

/* Appends up to `size` bytes to those that the batch's block holds from `origin` on. */
static bool extend(reading *self, uint64_t origin, size_t size, fw_error *error)
{
    fw_buffer *bytes = &self->batch->block;
    uint64_t offset = origin + bytes->size;
    size = FW_MIN(size, self->file->span - offset);
    char *room = fw_buffer_extend(bytes, size);
    if (!room) {
        return fw_fail_memory(error);
    }
    if (!fw_read_at(self->descriptor, room, size, offset, self->file->path, error)) {
        return false;
    }
    if (offset + size == self->file->span) {
        fw_end_last_line(bytes);
    }
    return fw_buffer_check(bytes, error);
}

/* Reads on to the first newline at or after `from` in the block, and gives the offset after it. */
static bool find_line_end(reading *self, uint64_t origin, size_t from, size_t *end, fw_error *error)
{
    const fw_buffer *bytes = &self->batch->block;
    for (size_t searched = from;;) {
        const char *newline = memchr(bytes->data + searched, '\n', bytes->size - searched);
        if (newline) {
            *end = (size_t)(newline + 1 - bytes->data);
            return true;
        }
        searched = bytes->size;
        size_t past = searched - from;
        if (past > FW_LONGEST_RECORD) {
            return fw_fail_long_record(self->file->path, error);
        }
        if (!extend(self, origin, FW_MIN(past + 4096, FW_LONGEST_RECORD + 1 - past), error)) {
            return false;
        }
    }
}

static bool parse(reading *self, fw_text lines, uint64_t position, fw_error *error)
{
    self->block.bytes = lines;
    self->block.path = self->file->path;
    self->block.position = position;
    return fw_parser_append(self->files->parser, &self->block, self->batch, error) ||
           fw_files_fail_at(self->files, position + self->block.failed_at, error);
}

static bool parse_sifted(reading *self, fw_text lines, uint64_t position, fw_error *error)
{
    fw_buffer_clear(&self->positions);
    fw_text rest = lines;
    for (fw_text line; rest.size; fw_next_line(&rest, &line)) {
        FW_PUSH(uint64_t, &self->positions, position + lines.size - rest.size);
    }
    fw_sieve sieve = self->files->sieve;
    bool ok = fw_buffer_check(&self->positions, error) &&
              sieve.sift(sieve.context, &self->positions, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(uint64_t, self->positions); i++) {
        uint64_t kept = FW_ITEMS(uint64_t, self->positions)[i];
        rest = fw_text_after(lines, kept - position);
        const char *newline = memchr(rest.data, '\n', rest.size);
        ok = parse(self, fw_text_between(rest.data, newline + 1), kept, error);
    }
    return ok;
}

/* Parses the lines that start in [start, end) of the file. */
static bool read_step(reading *self, uint64_t start, uint64_t end, fw_error *error)
{
    /* A line starts after a newline, so the byte before the range is needed too. */
    bool is_first = start == self->file->rows_start;
    uint64_t origin = start - !is_first;
    size_t last = end - 1 - origin;
    fw_buffer *bytes = &self->batch->block;
    fw_buffer_clear(bytes);
    if (!extend(self, origin, last + 1 + self->files->overshoot, error)) {
        return false;
    }
    const char *before = is_first ? nullptr : memchr(bytes->data, '\n', last);
    if (!is_first && !before) {
        return true;
    }
    size_t lines_start = before ? (size_t)(before + 1 - bytes->data) : 0;
    size_t lines_end = 0;
    if (!find_line_end(self, origin, last, &lines_end, error)) {
        return false;
    }
    fw_text lines = {bytes->data + lines_start, lines_end - lines_start};
    return (self->files->sieve.sift ? parse_sifted : parse)(
        self, lines, self->file->base + origin + lines_start, error);
}

static bool read_in_file(reading *self, fw_range range, fw_error *error)
{
    const fw_input_file *file = self->file;
    uint64_t start = FW_MAX(range.start, file->base + file->rows_start) - file->base;
    uint64_t end = FW_MIN(range.end - file->base, file->span);
    if (start >= end) {
        return true;
    }
    self->descriptor =
        file->descriptor >= 0 ? file->descriptor : open(file->path, O_RDONLY | O_CLOEXEC);
    if (self->descriptor < 0) {
        return fw_fail_errno(error, "cannot open %s", file->path);
    }
    bool ok = true;
    for (; ok && start < end; start += STEP_SIZE) {
        ok = read_step(self, start, FW_MIN(start + STEP_SIZE, end), error);
    }
    if (file->descriptor < 0) {
        close(self->descriptor);
    }
    return ok;
}

bool fw_files_read(const fw_files *files, const fw_range *ranges, size_t range_count,
                   fw_batch *batch, fw_error *error)
{
    fw_parser_start_batch(batch);
    reading self = {.files = files, .batch = batch};
    const fw_input_file *last = files->files + files->count;
    bool ok = true;
    for (size_t i = 0; ok && i < range_count; i++) {
        self.file = &files->files[fw_files_find(files, ranges[i].start)];
        for (; ok && self.file < last && self.file->base < ranges[i].end; self.file++) {
            ok = read_in_file(&self, ranges[i], error);
        }
    }
    fw_buffer_free(&self.block.scratch);
    fw_buffer_free(&self.positions);
    return ok;
}
