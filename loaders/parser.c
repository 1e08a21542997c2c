/* A parser's life cycle, and what is the same for every format. */
#include "core/utf8.h"
#include "loaders/formats.h"
#include "loaders/frames.h"
#include "loaders/lines.h"

#include <inttypes.h>

fw_parser *fw_parser_create(const fw_loader *loader, const fw_input_settings *settings,
                            fw_text sample, fw_error *error)
{
    fw_arena arena = {};
    fw_parser *parser = fw_arena_allocate(&arena, 1, sizeof *parser, error);
    if (!parser) {
        return nullptr;
    }
    *parser = (fw_parser){
        .loader = loader, .settings = *settings, .cpu = fw_cpu_detect(), .arena = arena};
    if (!settings->report) {
        parser->settings.report =
            fw_arena_allocate(&parser->arena, 1, sizeof(fw_input_report), error);
    }
    if (!parser->settings.report || !fw_column_init(&parser->schema, FW_STRUCT, nullptr, error) ||
        !loader->prepare(parser, fw_skip_top(sample, (size_t)settings->skip_lines), error)) {
        fw_parser_destroy(parser);
        return nullptr;
    }
    return parser;
}

void fw_parser_destroy(fw_parser *parser)
{
    if (parser) {
        fw_arena arena = parser->arena;
        fw_column_free(&parser->schema);
        fw_arena_free(&arena);
    }
}

void fw_parser_project(fw_parser *parser, const bool *wanted)
{
    for (size_t i = 0; i < parser->schema.child_count; i++) {
        fw_column *column = &parser->schema.children[i];
        if (!wanted[i]) {
            char *name = column->name;
            column->name = nullptr;
            fw_column_free(column);
            *column = (fw_column){.type = FW_NULL, .name = name};
        }
    }
}

bool fw_parser_preamble(const fw_parser *parser, fw_text head, size_t *size, fw_error *error)
{
    fw_text rest = fw_skip_top(head, (size_t)parser->settings.skip_lines);
    size_t own = 0;
    bool ok = !parser->loader->preamble || parser->loader->preamble(parser, rest, &own, error);
    *size = head.size - rest.size + own;
    return ok;
}

void fw_parser_start_batch(fw_batch *batch)
{
    fw_column_clear(&batch->rows);
    fw_buffer_clear(&batch->positions);
}

bool fw_parser_append(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    block->failed_at = block->corrupt_count = 0;
    if (!parser->loader->parse(parser, block, batch, error)) {
        return false;
    }
    parser->settings.report->skipped_rows += block->corrupt_count;
    for (size_t i = 0; i < batch->rows.child_count; i++) {
        if (batch->rows.children[i].type == FW_NULL) {
            batch->rows.children[i].length = batch->rows.length;
        }
    }
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

/* Elephant Bird's rule, which forgives one record in any input, unless that is all it has. */
bool fw_parser_check_corruption(const fw_parser *parser, uint64_t corrupt, uint64_t sound,
                                fw_error *error)
{
    double allowed = parser->settings.bad_rate > 0 ? parser->settings.bad_rate : 0.0001;
    bool is_few = corrupt <= (sound > 0) || (double)corrupt <= allowed * (double)(corrupt + sound);
    return is_few || parser->settings.skip_bad_rows ||
           fw_fail(error, FW_BAD_INPUT,
                   "this record is corrupt, and in all %" PRIu64 " of %" PRIu64
                   " are, which is above the rate of %g; check the schema and the type, or raise "
                   "bad_rate",
                   corrupt, corrupt + sound, allowed);
}

bool fw_parser_reject(const fw_parser *parser, fw_block *block, const char *row, fw_error *error)
{
    block->failed_at = (size_t)(row - block->bytes.data);
    bool skipped = parser->settings.skip_bad_rows && error->status == FW_BAD_INPUT;
    parser->settings.report->skipped_rows += skipped;
    return skipped;
}

void fw_parser_append_text(const fw_parser *parser, fw_column *column, fw_text text)
{
    if (column->type == FW_NULL) {
        return;
    }
    if (column->type == FW_BYTES) {
        fw_buffer_append_text(&column->values, text);
    } else if (!fw_utf8_append_repaired(&column->values, text)) {
        parser->settings.report->replaced_bytes = true;
    }
    fw_column_end_row(column);
}

bool fw_parse_bytes(const fw_parser *parser, fw_text bytes, uint64_t position, const char *name,
                    fw_batch *batch, fw_error *error)
{
    size_t skipped = 0;
    if (position == 0 && !fw_parser_preamble(parser, bytes, &skipped, error)) {
        return fw_fail_within(error, "%s", name);
    }
    fw_parser_start_batch(batch);
    fw_buffer_clear(&batch->block);
    fw_buffer_append(&batch->block, bytes.data + skipped, bytes.size - skipped);
    fw_block block = {.path = name,
                      .position = position + skipped,
                      .framed = parser->loader->binary && fw_starts_with_frame(bytes)};
    if (!block.framed) {
        fw_end_last_line(&batch->block);
    }
    block.bytes = fw_buffer_text(&batch->block);
    bool ok =
        fw_buffer_check(&batch->block, error) &&
        ((fw_parser_append(parser, &block, batch, error) &&
          fw_parser_check_corruption(parser, block.corrupt_count, batch->rows.length, error)) ||
         fw_fail_within(error, "%s, byte %" PRIu64, name, block.position + block.failed_at));
    fw_buffer_free(&block.scratch);
    return ok;
}
