/* Elephant Bird's loaders. A file holds one record in Base64 a line, or frames (loaders/frames.h)
 * whose content is a Protocol Buffers message with the records, of either kind, as a field. */
#include "loaders/formats.h"
#include "loaders/frames.h"
#include "loaders/lines.h"
#include "loaders/records/base64.h"
#include "loaders/records/columns.h"
#include "loaders/records/protobuf_wire.h"

static void count_corrupt(fw_block *block, const char *place)
{
    if (block->corrupt_count++ == 0) {
        block->failed_at = (size_t)(place - block->bytes.data);
    }
}

static void append_record(const fw_parser *parser, fw_text record, const char *place,
                          fw_block *block, fw_batch *batch)
{
    const fw_wire_type *message = parser->state;
    fw_column *rows = &batch->rows;
    if (!message) {
        fw_parser_append_text(parser, rows->children, record);
    } else if (!(message->is_thrift ? fw_thrift_decode : fw_protobuf_decode)(parser, message,
                                                                             record, rows)) {
        fw_column_truncate(rows, rows->length);
        count_corrupt(block, place);
        return;
    }
    fw_parser_end_row(block, place, batch);
}

/* A damaged frame hides an unknown number of records, so unlike a bad record it is an error. */
static bool parse_frames(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    for (fw_text rest = block->bytes; rest.size;) {
        const char *start = rest.data;
        fw_text content = rest;
        bool intact = fw_starts_with_frame(rest);
        if (!fw_next_frame(&rest, &content)) {
            block->failed_at = (size_t)(start - block->bytes.data);
            return fw_fail(error, FW_BAD_INPUT, "the last block is cut short; get the whole file");
        }
        const char *place = content.data;
        for (fw_proto_field field; fw_proto_next_field(&content, &field); place = content.data) {
            if (field.number == FW_FRAME_RECORD && field.encoding == FW_PROTO_SIZED) {
                append_record(parser, field.bytes, place, block, batch);
            }
        }
        if (!intact || content.size) {
            fw_error_set(error, FW_BAD_INPUT,
                         "a block of records is damaged; get a new copy of the file, or pass over "
                         "what is lost with skip_bad_rows");
            if (!fw_parser_reject(parser, block, start, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool parse(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    if (block->framed) {
        return parse_frames(parser, block, batch, error);
    }
    fw_text rest = block->bytes;
    const char *start = rest.data;
    for (fw_text line; fw_next_line(&rest, &line); start = rest.data) {
        fw_buffer_clear(&block->scratch);
        if (!fw_base64_decode(line, &block->scratch)) {
            count_corrupt(block, start);
        } else if (!fw_buffer_check(&block->scratch, error)) {
            return false;
        } else if (block->scratch.size) {
            append_record(parser, fw_buffer_text(&block->scratch), start, block, batch);
        }
    }
    return true;
}

/* The name of the Java class that the first frame says its records have; or nothing. */
static fw_text class_name_in(fw_text sample)
{
    fw_text content = fw_starts_with_frame(sample) && sample.size > FW_FRAME_HEADER_SIZE
                          ? fw_text_after(sample, FW_FRAME_HEADER_SIZE)
                          : FW_TEXT_LITERAL("");
    for (fw_proto_field field; fw_proto_next_field(&content, &field);) {
        if (field.number == FW_FRAME_CLASS && field.encoding == FW_PROTO_SIZED) {
            return field.bytes;
        }
    }
    return FW_TEXT_LITERAL("");
}

static bool prepare(fw_parser *parser, fw_text sample, fw_error *error)
{
    const fw_input_settings *settings = &parser->settings;
    fw_text name = settings->message ? fw_text_of(settings->message) : class_name_in(sample);
    const fw_wire_type *message = fw_wire_type_load(settings->schema, name, &parser->arena, error);
    parser->state = (void *)message;
    return message &&
           fw_wire_add_columns(message, settings->declared != nullptr, &parser->schema, error);
}

static bool prepare_raw(fw_parser *parser, fw_text, fw_error *error)
{
    return fw_column_add_child(&parser->schema, FW_BYTES, "bytes", error);
}

const fw_loader fw_protobuf_loader = {
    .name = "protobuf",
    .pig_names = "ProtobufPigLoader,LzoProtobufBlockPigLoader,LzoProtobufB64LinePigLoader,"
                 "MultiFormatLoader",
    .pig_arguments = "message,schema,bad_rate",
    .sql_name = "read_protobuf",
    .options = "schema,message,bad_rate,skip_bad_rows",
    .help = "Protocol Buffers records in Elephant Bird's block or Base64-line files",
    .prepare = prepare,
    .parse = parse,
    .binary = true,
};

const fw_loader fw_thrift_loader = {
    .name = "thrift",
    .pig_names = "ThriftPigLoader,LzoThriftBlockPigLoader,LzoThriftB64LinePigLoader",
    .pig_arguments = "message,schema,bad_rate",
    .sql_name = "read_thrift",
    .options = "schema,message,bad_rate,skip_bad_rows",
    .help = "Thrift records in Elephant Bird's block or Base64-line files",
    .prepare = prepare,
    .parse = parse,
    .binary = true,
};

const fw_loader fw_raw_records_loader = {
    .name = "records",
    .pig_names = "LzoRawBytesLoader",
    .sql_name = "read_records",
    .options = "bad_rate,skip_bad_rows",
    .help = "the records of Elephant Bird's block or Base64-line files, as bytes",
    .prepare = prepare_raw,
    .parse = parse,
    .binary = true,
};
