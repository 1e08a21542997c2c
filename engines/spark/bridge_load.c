/* The loaders, for Spark's workers. */
#include "api/internal.h"
#include "core/arrow.h"
#include "core/memory.h"
#include "engines/spark/bridge.h"
#include "loaders/reader.h"
#include "loaders/records/schema.h"

struct farrow_spark_reader {
    fw_input_settings settings;
    fw_input_report report;
    fw_column declared;
    fw_arena arena;
    const bool *wanted;
    fw_parser *parser;
    fw_stream *file;
};

static bool set_up(farrow_spark_reader *reader, const fw_loader *loader, const char *const *options,
                   fw_error *error)
{
    for (; options[0]; options += 2) {
        if (!fw_loader_set(loader, &reader->settings, fw_text_of(options[0]),
                           fw_text_of(options[1]), &reader->arena, error)) {
            return false;
        }
    }
    reader->parser = fw_parser_create(loader, &reader->settings, FW_TEXT_LITERAL(""), error);
    if (reader->parser) {
        fw_parser_project(reader->parser, reader->wanted);
    }
    return reader->parser != nullptr;
}

farrow_spark_reader *farrow_spark_reader_create(const char *loader, const char *const *options,
                                                const struct ArrowSchema *declared_schema,
                                                const struct ArrowArray *declared,
                                                const bool *wanted, farrow_error *error)
{
    fw_error failure;
    farrow_spark_reader *reader = fw_allocate(1, sizeof *reader, &failure);
    if (reader) {
        reader->settings = (fw_input_settings){.declared = declared ? &reader->declared : nullptr,
                                               .threads = 1,
                                               .report = &reader->report};
        reader->wanted = wanted;
        if ((declared &&
             !fw_arrow_import(declared_schema, declared, &reader->declared, &failure)) ||
            !set_up(reader, fw_loader_find(fw_text_of(loader)), options, &failure)) {
            farrow_spark_reader_destroy(reader);
            reader = nullptr;
        }
    }
    return fw_api_deliver(reader, &failure, error);
}

void farrow_spark_reader_destroy(farrow_spark_reader *reader)
{
    fw_stream_destroy(reader->file);
    if (reader->parser) {
        fw_parser_destroy(reader->parser);
    }
    fw_column_free(&reader->declared);
    fw_arena_free(&reader->arena);
    free(reader);
}

/* Moves the rows out, with their positions as one more column. */
static bool export_batch(fw_batch *batch, struct ArrowSchema *schema, struct ArrowArray *rows,
                         fw_error *error)
{
    fw_column *positions = fw_column_add_child(&batch->rows, FW_INT64, nullptr, error);
    if (!positions) {
        return false;
    }
    positions->length = batch->rows.length;
    positions->values = batch->positions;
    batch->positions = (fw_buffer){};
    return fw_arrow_export(&batch->rows, schema, rows, error);
}

bool farrow_spark_parse(farrow_spark_reader *reader, const char *lines, size_t size,
                        uint64_t position, const char *name, struct ArrowSchema *schema,
                        struct ArrowArray *rows, farrow_error *error)
{
    fw_error failure;
    fw_batch batch;
    bool ok =
        fw_batch_init(&batch, &reader->parser->schema, &failure) &&
        fw_parse_bytes(reader->parser, (fw_text){lines, size}, position, name, &batch, &failure) &&
        export_batch(&batch, schema, rows, &failure);
    fw_batch_free(&batch);
    return fw_api_report(ok, &failure, error);
}

bool farrow_spark_open_file(farrow_spark_reader *reader, const char *path, farrow_error *error)
{
    fw_error failure;
    const char *kept = fw_arena_copy(&reader->arena, fw_text_of(path), &failure);
    fw_stream_destroy(reader->file);
    reader->file =
        kept ? fw_load_stream(reader->parser->loader, &kept, 1, &reader->settings, &failure)
             : nullptr;
    if (reader->file) {
        fw_load_project(reader->file, reader->wanted);
    }
    return fw_api_report(reader->file != nullptr, &failure, error);
}

bool farrow_spark_read(farrow_spark_reader *reader, bool *finished, struct ArrowSchema *schema,
                       struct ArrowArray *rows, farrow_error *error)
{
    fw_error failure;
    fw_stream *file = reader->file;
    fw_batch batch;
    *finished = false;
    bool ok = fw_batch_init(&batch, &file->schema, &failure) &&
              file->take(file, &batch, finished, &failure) &&
              (*finished || file->decode(file, &batch, &failure)) &&
              export_batch(&batch, schema, rows, &failure);
    fw_batch_free(&batch);
    return fw_api_report(ok, &failure, error);
}

uint64_t farrow_spark_skipped_rows(const farrow_spark_reader *reader)
{
    return reader->report.skipped_rows;
}

char *farrow_spark_schema_files(const char *schema, size_t *size, farrow_error *error)
{
    fw_error failure;
    fw_buffer paths = {};
    fw_buffer_reserve(&paths, 0); /* so that no paths are not NULL */
    if (!fw_wire_schema_files(schema, &paths, &failure)) {
        fw_buffer_free(&paths);
    }
    *size = paths.size;
    return fw_api_deliver(paths.data, &failure, error);
}
