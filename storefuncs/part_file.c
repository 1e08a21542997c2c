/* Each batch is compressed on its own. Readers of each format take such pieces as one file. */
#include "storefuncs/part_file.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/pipeline.h"
#include "loaders/lzo.h"

#include <bzlib.h>
#include <limits.h>
#include <zlib.h>

typedef struct {
    const char *suffix;
    bool (*compress)(fw_text text, fw_buffer *out, fw_error *error);
    void (*start)(fw_buffer *out); /* these may be nullptr */
    void (*end)(fw_buffer *out);
} compression;

static bool compress_gzip(fw_text text, fw_buffer *out, fw_error *error)
{
    enum { WINDOW_WITH_GZIP_HEADER = 15 + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (Bytef *)text.data, .avail_in = (uInt)text.size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_WITH_GZIP_HEADER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return fw_fail_memory(error);
    }
    stream.avail_out = (uInt)deflateBound(&stream, text.size);
    stream.next_out = fw_buffer_scratch(out, stream.avail_out, error);
    bool ok = stream.next_out && deflate(&stream, Z_FINISH) == Z_STREAM_END;
    out->size = stream.total_out;
    deflateEnd(&stream);
    return ok || fw_fail_memory(error);
}

static bool compress_bzip2(fw_text text, fw_buffer *out, fw_error *error)
{
    enum { LARGEST_BLOCKS = 9, MOST_OVERHEAD = 600 };
    unsigned size = (unsigned)(text.size + text.size / 100 + MOST_OVERHEAD);
    char *room = fw_buffer_scratch(out, size, error);
    bool ok = room && BZ2_bzBuffToBuffCompress(room, &size, (char *)text.data, (unsigned)text.size,
                                               LARGEST_BLOCKS, 0, 0) == BZ_OK;
    out->size = size;
    return ok || fw_fail_memory(error);
}

static bool compress_lzo(fw_text text, fw_buffer *out, fw_error *error)
{
    fw_buffer_clear(out);
    fw_lzop_append_blocks(text, out);
    return fw_buffer_check(out, error);
}

static compression compression_of(const char *folder, bool lzo)
{
    fw_text name = fw_text_of(folder);
    name.size -= fw_text_ends_with(name, "/");
    if (lzo || fw_text_ends_with(name, ".lzo")) {
        return (compression){".lzo", compress_lzo, fw_lzop_append_start, fw_lzop_append_end};
    }
    if (fw_text_ends_with(name, ".gz")) {
        return (compression){.suffix = ".gz", .compress = compress_gzip};
    }
    if (fw_text_ends_with(name, ".bz2") || fw_text_ends_with(name, ".bz")) {
        return (compression){.suffix = ".bz2", .compress = compress_bzip2};
    }
    return (compression){.suffix = ""};
}

typedef struct {
    fw_batch batch;
    fw_buffer text;
    fw_buffer packed;
} piece;

typedef struct {
    const fw_text_format *format;
    const fw_store_job *job;
    compression packing;
    fw_output output;
    piece *pieces;
    uint64_t rows;
    bool has_begun;
} writer;

static bool pack(const writer *out, piece *part, fw_error *error)
{
    if (!fw_buffer_check(&part->text, error)) {
        return false;
    }
    if (out->packing.compress && part->text.size > INT_MAX) {
        return fw_fail(error, FW_BAD_INPUT, "%s: a batch of rows is larger than 2 GB",
                       out->job->path);
    }
    return !out->packing.compress ||
           out->packing.compress(fw_buffer_text(&part->text), &part->packed, error);
}

static bool put(writer *out, const piece *part, fw_error *error)
{
    return fw_output_write(
        &out->output, fw_buffer_text(out->packing.compress ? &part->packed : &part->text), error);
}

static bool put_edge(writer *out, void (*append)(fw_buffer *), fw_error *error)
{
    fw_buffer bytes = {};
    if (append) {
        append(&bytes);
    }
    bool ok = fw_buffer_check(&bytes, error) &&
              fw_output_write(&out->output, fw_buffer_text(&bytes), error);
    fw_buffer_free(&bytes);
    return ok;
}

static bool take_rows(void *context, fw_step step, bool *finished, fw_error *error)
{
    writer *out = context;
    return out->job->stream->take(out->job->stream, &out->pieces[step.slot].batch, finished, error);
}

static bool format_rows(void *context, fw_step step, fw_error *error)
{
    const writer *out = context;
    piece *part = &out->pieces[step.slot];
    if (!out->job->stream->decode(out->job->stream, &part->batch, error)) {
        return false;
    }
    fw_buffer_clear(&part->text);
    fw_buffer_append(&part->text, out->format->header.data,
                     step.item == 0 ? out->format->header.size : 0);
    return out->format->append(out->format->settings, &part->batch.rows, &part->text, error) &&
           pack(out, part, error);
}

static bool write_rows(void *context, fw_step step, fw_error *error)
{
    writer *out = context;
    out->rows += out->pieces[step.slot].batch.rows.length;
    out->has_begun = true;
    return put(out, &out->pieces[step.slot], error) &&
           fw_monitor_report(out->job->monitor, "writing", -1, error);
}

static bool write_all(writer *out, fw_error *error)
{
    fw_pipeline pipeline = {
        .context = out,
        .threads = out->job->threads,
        .take = take_rows,
        .work = format_rows,
        .commit = write_rows,
    };
    if (!fw_pipeline_run(&pipeline, error)) {
        return false;
    }
    /* With no rows there is still the header, and a compressed file is never empty. */
    fw_buffer_clear(&out->pieces->text);
    fw_buffer_append_text(&out->pieces->text, out->format->header);
    return out->has_begun || (pack(out, out->pieces, error) && put(out, out->pieces, error));
}

bool fw_write_part_file(const fw_text_format *format, const fw_store_job *job, const char *folder,
                        fw_store_outcome *outcome, fw_error *error)
{
    writer out = {.format = format, .job = job, .packing = compression_of(job->path, format->lzo)};
    size_t slots = fw_pipeline_slots(job->threads);
    fw_buffer path = {};
    fw_buffer_printf(&path, "%s/part-r-%05zu%s", folder, job->part, out.packing.suffix);
    out.pieces = fw_allocate(slots, sizeof *out.pieces, error);
    bool ok = out.pieces && fw_buffer_check(&path, error);
    for (size_t i = 0; ok && i < slots; i++) {
        ok = fw_batch_init(&out.pieces[i].batch, &job->stream->schema, error);
    }
    ok = ok && fw_output_open(&out.output, fw_buffer_string(&path), error) &&
         put_edge(&out, out.packing.start, error) && write_all(&out, error) &&
         put_edge(&out, out.packing.end, error) && fw_output_commit(&out.output, error);
    outcome->rows = out.rows;

    fw_output_close(&out.output);
    for (size_t i = 0; out.pieces && i < slots; i++) {
        fw_batch_free(&out.pieces[i].batch);
        fw_buffer_free(&out.pieces[i].text);
        fw_buffer_free(&out.pieces[i].packed);
    }
    free(out.pieces);
    fw_buffer_free(&path);
    return ok;
}

bool fw_write_side_file(const char *folder, const char *name, const fw_buffer *content,
                        fw_error *error)
{
    fw_buffer path = {};
    fw_buffer_printf(&path, "%s/%s", folder, name);
    bool ok = fw_buffer_check(content, error) && fw_buffer_check(&path, error) &&
              fw_file_write(fw_buffer_string(&path), fw_buffer_text(content), error);
    fw_buffer_free(&path);
    return ok;
}
