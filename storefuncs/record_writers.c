/* Elephant Bird's store functions: records in frames or as Base64 lines, and maps as JSON lines,
 * all compressed with LZO. */
#include "core/wire.h"
#include "loaders/frames.h"
#include "loaders/records/base64.h"
#include "loaders/records/protobuf_wire.h"
#include "storefuncs/json_form.h"
#include "storefuncs/part_file.h"
#include "storefuncs/record_encoding.h"
#include "udf/pig/text_form.h"

enum { RECORDS_A_FRAME = 100, FRAME_SIZE = 1 << 20 };

typedef struct {
    const fw_wire_type *message; /* nullptr where rows hold their records as bytes */
    const char *class_name;
} settings;

typedef struct {
    bool has_schema;
    bool (*append)(const void *settings, const fw_column *rows, fw_buffer *out, fw_error *error);
} record_writer;

static bool append_record(const settings *chosen, const fw_column *rows, size_t row, fw_buffer *out,
                          fw_error *error)
{
    fw_pig_value tuple = fw_pig_row(rows, row);
    if (chosen->message) {
        return fw_record_encode(chosen->message, tuple, out, error);
    }
    fw_pig_value bytes = fw_pig_field(tuple, 0);
    if (fw_pig_is_null(bytes) || !fw_type_is_string(bytes.column->type)) {
        return fw_fail(error, FW_BAD_INPUT, "each row's first field must be a bytearray");
    }
    fw_buffer_append_text(out, fw_column_text(bytes.column, bytes.row));
    return true;
}

static bool append_frames(const void *untyped, const fw_column *rows, fw_buffer *out,
                          fw_error *error)
{
    const settings *chosen = untyped;
    for (size_t row = 0; row < rows->length && !out->failed;) {
        fw_buffer_append_string(out, FW_FRAME_MARKER);
        fw_put_u32(out, 0);
        size_t start = out->size;
        fw_proto_put_tag(out, FW_FRAME_VERSION, FW_PROTO_VARINT);
        fw_proto_put_varint(out, 1);
        fw_proto_put_tag(out, FW_FRAME_CLASS, FW_PROTO_SIZED);
        fw_proto_put_varint(out, strlen(chosen->class_name));
        fw_buffer_append_string(out, chosen->class_name);
        size_t end = row + RECORDS_A_FRAME;
        do {
            fw_proto_put_tag(out, FW_FRAME_RECORD, FW_PROTO_SIZED);
            size_t record_start = out->size;
            if (!append_record(chosen, rows, row, out, error)) {
                return false;
            }
            fw_proto_insert_size(out, record_start);
            row++;
        } while (row < rows->length && row < end && out->size - start < FRAME_SIZE);
        if (!out->failed) {
            memcpy(out->data + start - sizeof(uint32_t), &(uint32_t){(uint32_t)(out->size - start)},
                   sizeof(uint32_t));
        }
    }
    return true;
}

static bool append_base64(const void *chosen, const fw_column *rows, fw_buffer *out,
                          fw_error *error)
{
    fw_buffer record = {};
    bool ok = true;
    for (size_t row = 0; ok && row < rows->length; row++) {
        fw_buffer_clear(&record);
        ok = append_record(chosen, rows, row, &record, error) && fw_buffer_check(&record, error) &&
             (record.size || fw_fail(error, FW_BAD_INPUT,
                                     "a record with no field set would be an empty line, which "
                                     "readers pass over; store it in blocks instead"));
        fw_base64_encode(fw_buffer_text(&record), out);
        fw_buffer_append_char(out, '\n');
    }
    fw_buffer_free(&record);
    return ok;
}

static bool append_json(const void *, const fw_column *rows, fw_buffer *out, fw_error *error)
{
    if (rows->children[0].type != FW_MAP) {
        return fw_fail(error, FW_BAD_INPUT,
                       "LzoJsonStorage stores a map a row; for tuples, use JsonStorage");
    }
    fw_buffer room = {};
    for (size_t row = 0; row < rows->length; row++) {
        fw_json_append_map((fw_pig_value){rows->children, row}, &room, out);
        fw_buffer_append_char(out, '\n');
    }
    out->failed |= room.failed;
    fw_buffer_free(&room);
    return true;
}

static bool configure(const fw_storefunc *function, const fw_store_job *job, settings *chosen,
                      fw_arena *arena, fw_error *error)
{
    size_t most = ((const record_writer *)function->detail)->has_schema ? 2 : 0;
    if (job->argument_count > most || (most && job->argument_count == 0)) {
        return fw_fail(error, FW_BAD_USAGE, "%s takes %s", function->pig_name,
                       most ? function->usage : "no arguments");
    }
    *chosen = (settings){.class_name = most ? job->arguments[0] : "byte[]"};
    if (most) {
        chosen->message = fw_wire_type_load(job->argument_count > 1 ? job->arguments[1] : nullptr,
                                            fw_text_of(chosen->class_name), arena, error);
    }
    return !most || chosen->message;
}

static bool check(const fw_storefunc *function, const fw_store_job *job, const fw_column *,
                  fw_error *error)
{
    fw_arena arena = {};
    bool ok = configure(function, job, &(settings){}, &arena, error);
    fw_arena_free(&arena);
    return ok;
}

static bool write_records(const fw_storefunc *function, const fw_store_job *job, const char *folder,
                          fw_store_outcome *outcome, fw_error *error)
{
    fw_arena arena = {};
    settings chosen;
    fw_text_format format = {.append = ((const record_writer *)function->detail)->append,
                             .settings = &chosen,
                             .lzo = true};
    bool ok = configure(function, job, &chosen, &arena, error) &&
              fw_write_part_file(&format, job, folder, outcome, error);
    fw_arena_free(&arena);
    return ok;
}

#define ROW(name, has_schema, append, text)                                                        \
    {.pig_name = (name),                                                                           \
     .usage = (has_schema) ? "type [, schema file]" : "",                                          \
     .help = (text),                                                                               \
     .detail = &(const record_writer){has_schema, append},                                         \
     .check = check,                                                                               \
     .write = write_records}

const fw_storefunc fw_record_storefuncs[] = {
    ROW("LzoProtobufBlockPigStorage", true, append_frames, "Protocol Buffers records, in blocks."),
    ROW("LzoProtobufB64LinePigStorage", true, append_base64,
        "Protocol Buffers records, in Base64."),
    ROW("LzoThriftBlockPigStorage", true, append_frames, "Thrift records, in blocks."),
    ROW("LzoThriftB64LinePigStorage", true, append_base64, "Thrift records, in Base64."),
    ROW("LzoRawBytesStorage", false, append_frames, "Each row's bytearray as a record, in blocks."),
    ROW("LzoJsonStorage", false, append_json, "Each row's map as a line of JSON."),
    {},
};
