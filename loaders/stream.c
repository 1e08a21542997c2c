/* Files as a stream. Taking from plain files only claims a range, so that they are read as well as
 * parsed on every thread; other files are read in `take`. */
#include "core/memory.h"
#include "core/pig_datum.h"
#include "loaders/files.h"
#include "loaders/formats.h"
#include "loaders/lines.h"
#include "loaders/reader.h"

enum { BLOCK_SIZE = 256 << 10 };

typedef struct {
    fw_stream stream;
    fw_files *files;
    size_t index;  /* of the file that is being read */
    uint64_t next; /* the first position that has not been taken */
    fw_feed feed;  /* open while that file is not plain */

    /* The share of corrupt records is judged by whichever call turns out to be the last. */
    bool exhausted;
    atomic_size_t unfinished; /* blocks that are not yet decoded, and 1 until all are taken */
    _Atomic uint64_t sound, corrupt, first_corrupt;
} file_stream;

/* What `take` leaves at the start of a batch's block. Bytes from a feed follow it. */
typedef struct {
    fw_range range;
    bool plain;
    bool framed;
} claim;

static void claim_plain(file_stream *self, claim *taken)
{
    const fw_files *files = self->files;
    *taken = (claim){.range = {self->next, self->next + BLOCK_SIZE}, .plain = true};
    for (; self->index < files->count && files->files[self->index].plain; self->index++) {
        const fw_input_file *file = &files->files[self->index];
        self->next = FW_MIN(file->base + file->span, taken->range.end);
        if (self->next < file->base + file->span) {
            break;
        }
    }
    taken->range.end = self->next;
}

static bool open_feed(file_stream *self, fw_error *error)
{
    fw_files *files = self->files;
    if (!fw_files_open_feed(files, self->index, &self->feed, error)) {
        return false;
    }
    if (self->feed.framed) {
        files->files[self->index].framed = true;
        bool is_pigs = fw_starts_with_datum_record(fw_feed_head(&self->feed));
        const fw_loader *loader = files->parser->loader;
        return (loader->binary && is_pigs == (loader == &fw_pig_binary_loader)) ||
               fw_fail(error, FW_BAD_INPUT, "%s holds %s", self->feed.name,
                       is_pigs ? "Pig's binary records; LOAD it in a script, USING BinStorage"
                               : "Elephant Bird's blocks of records; read it as protobuf or "
                                 "thrift, with --schema");
    }
    fw_text head = fw_feed_head(&self->feed);
    size_t preamble = 0;
    if (!fw_parser_preamble(files->parser, head, &preamble, error)) {
        return fw_fail_within(error, "%s", self->feed.name);
    }
    self->next += fw_count_newlines((fw_text){head.data, preamble});
    fw_feed_skip(&self->feed, preamble);
    return true;
}

static bool claim_fed(file_stream *self, claim *taken, fw_buffer *block, fw_error *error)
{
    if ((!self->feed.bytes && !open_feed(self, error)) ||
        !fw_feed_take(&self->feed, BLOCK_SIZE, block, error)) {
        return false;
    }
    fw_text bytes = fw_text_after(fw_buffer_text(block), sizeof *taken);
    uint64_t span = self->feed.framed ? bytes.size : fw_count_newlines(bytes);
    *taken = (claim){.range = {self->next, self->next + span}, .framed = self->feed.framed};
    self->next += span;
    if (self->feed.ended) {
        fw_feed_close(&self->feed);
        self->next = self->files->files[self->index++].base + FW_FEED_SPAN;
    }
    return true;
}

static bool finish_one(file_stream *self, fw_error *error)
{
    return --self->unfinished > 0 ||
           fw_parser_check_corruption(self->files->parser, self->corrupt, self->sound, error) ||
           fw_files_fail_at(self->files, self->first_corrupt, error);
}

static bool take(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error)
{
    file_stream *self = (file_stream *)stream;
    claim taken = {};
    if (!fw_buffer_scratch(&batch->block, sizeof taken, error)) {
        return false;
    }
    while (taken.range.start == taken.range.end && self->index < self->files->count) {
        if (self->files->files[self->index].plain) {
            claim_plain(self, &taken);
        } else if (!claim_fed(self, &taken, &batch->block, error)) {
            return false;
        }
    }
    memcpy(batch->block.data, &taken, sizeof taken);
    *finished = taken.range.start == taken.range.end;
    self->unfinished += !*finished;
    bool just_finished = *finished && !self->exhausted;
    self->exhausted = *finished;
    return !just_finished || finish_one(self, error);
}

/* Turns the positions of rows from offsets in `lines` to line numbers. */
static void number_by_line(fw_text lines, fw_range numbers, fw_buffer *positions)
{
    uint64_t *rows = FW_ITEMS(uint64_t, *positions);
    size_t count = FW_ITEM_COUNT(uint64_t, *positions);
    uint64_t line = numbers.start;
    for (size_t row = 0, counted = 0; row < count; row++) {
        size_t offset = rows[row];
        bool is_next_line = row && count == numbers.end - numbers.start;
        line +=
            is_next_line ? 1 : fw_count_newlines((fw_text){lines.data + counted, offset - counted});
        counted = offset;
        rows[row] = line;
    }
}

static void note_corrupt(file_stream *self, size_t count, uint64_t first)
{
    self->corrupt += count;
    for (uint64_t known = self->first_corrupt;
         first < known && !atomic_compare_exchange_weak(&self->first_corrupt, &known, first);) {
    }
}

static bool decode_fed(file_stream *self, claim taken, fw_batch *batch, fw_error *error)
{
    const fw_files *files = self->files;
    fw_block block = {.bytes = fw_text_after(fw_buffer_text(&batch->block), sizeof taken),
                      .path = files->files[fw_files_find(files, taken.range.start)].path,
                      .position = taken.framed ? taken.range.start : 0,
                      .framed = taken.framed};
    fw_parser_start_batch(batch);
    bool ok = fw_parser_append(files->parser, &block, batch, error);
    fw_buffer_free(&block.scratch);
    if (!ok || block.corrupt_count) {
        fw_text before = {block.bytes.data, block.failed_at};
        uint64_t offset = taken.framed ? before.size : fw_count_newlines(before);
        if (!ok) {
            return fw_files_fail_at(files, taken.range.start + offset, error);
        }
        note_corrupt(self, block.corrupt_count, taken.range.start + offset);
    }
    self->sound += batch->rows.length;
    if (!taken.framed) {
        number_by_line(block.bytes, taken.range, &batch->positions);
    }
    return true;
}

static bool decode(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    file_stream *self = (file_stream *)stream;
    claim taken;
    memcpy(&taken, batch->block.data, sizeof taken);
    return (taken.plain ? fw_files_read(self->files, &taken.range, 1, batch, error)
                        : decode_fed(self, taken, batch, error)) &&
           finish_one(self, error);
}

static void locate(const fw_stream *stream, uint64_t position, fw_buffer *place)
{
    fw_files_locate(((const file_stream *)stream)->files, position, place);
}

static void destroy(fw_stream *stream)
{
    file_stream *self = (file_stream *)stream;
    fw_feed_close(&self->feed);
    fw_files_close(self->files);
    free(self);
}

fw_stream *fw_prepared_files_stream(fw_files *files, fw_error *error)
{
    file_stream *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        fw_files_close(files);
        return nullptr;
    }
    self->files = files;
    self->unfinished = 1;
    self->first_corrupt = UINT64_MAX;
    self->stream = (fw_stream){.schema = files->parser->schema, /* a view: the parser frees it */
                               .size = files->all_plain ? files->end : 0,
                               .take = take,
                               .decode = decode,
                               .locate = locate,
                               .destroy = destroy};
    return &self->stream;
}

fw_stream *fw_files_stream(fw_files *files, const fw_loader *loader, fw_error *error)
{
    if (!fw_files_prepare(files, loader, error)) {
        fw_files_close(files);
        return nullptr;
    }
    return fw_prepared_files_stream(files, error);
}

fw_stream *fw_load_stream(const fw_loader *loader, const char *const *paths, size_t path_count,
                          const fw_input_settings *settings, fw_error *error)
{
    fw_files *files = fw_files_open(paths, path_count, settings, error);
    return files ? fw_files_stream(files, loader, error) : nullptr;
}

void fw_load_project(fw_stream *stream, const bool *wanted)
{
    fw_parser_project(((file_stream *)stream)->files->parser, wanted);
}

void fw_load_sift(fw_stream *stream, fw_sieve sieve)
{
    ((file_stream *)stream)->files->sieve = sieve;
}
