#include "storefuncs/record_encoding.h"

#include "loaders/records/protobuf_wire.h"
#include "loaders/records/thrift_wire.h"

/* ---- Values, whatever the protocol ---- */

static bool fail_value(fw_pig_value value, const char *wanted, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text text = fw_type_is_nested(value.column->type) ? FW_TEXT_LITERAL("a tuple, bag or map")
                   : fw_pig_is_null(value) ? FW_TEXT_LITERAL("null")
                                           : fw_column_spell(value.column, value.row, room);
    return fw_fail(error, FW_BAD_INPUT, "expected %s, not %.*s; cast it, or change the schema",
                   wanted, FW_SHOW(text));
}

/* Pig holds unsigned numbers wrapped, as Java does, so those may be either way. */
static bool fits(fw_wire_kind kind, int64_t value)
{
    return kind == FW_WIRE_INT8    ? value == (int8_t)value
           : kind == FW_WIRE_INT16 ? value == (int16_t)value
           : kind < FW_WIRE_UINT32 || kind == FW_WIRE_ENUM
               ? value == (int32_t)value
               : kind >= FW_WIRE_INT64 || (value >= INT32_MIN && value <= UINT32_MAX);
}

static bool integer_of(const fw_wire_type *type, fw_pig_value value, int64_t *integer)
{
    if (fw_type_is_integer(value.column->type) || value.column->type == FW_BOOL) {
        *integer = fw_column_integer(value.column, value.row);
        return true;
    }
    char room[FW_NUMBER_SIZE];
    fw_text text = fw_column_spell(value.column, value.row, room);
    for (size_t i = 0; i < type->field_count; i++) {
        if (fw_text_is(text, type->fields[i].name)) {
            *integer = type->fields[i].number;
            return true;
        }
    }
    *integer = fw_text_is(text, "true");
    return (type->kind == FW_WIRE_BOOL && (*integer || fw_text_is(text, "false"))) ||
           fw_parse_integer(text, integer);
}

/* The bits of a number, a boolean or an enum, extended by its sign. */
static bool bits_of(const fw_wire_type *type, fw_pig_value value, uint64_t *bits, fw_error *error)
{
    const fw_column *column = value.column;
    if (type->kind != FW_WIRE_FLOAT && type->kind != FW_WIRE_DOUBLE) {
        int64_t integer = 0;
        bool ok = integer_of(type, value, &integer) && fits(type->kind, integer);
        *bits = type->kind == FW_WIRE_BOOL     ? integer != 0
                : type->kind == FW_WIRE_UINT32 ? (uint32_t)integer
                                               : (uint64_t)integer;
        return ok || fail_value(value,
                                type->kind == FW_WIRE_ENUM ? "a name of the enum"
                                                           : "a whole number in range",
                                error);
    }
    double real = fw_type_is_number(column->type) ? fw_column_number(column, value.row) : 0;
    if (!fw_type_is_number(column->type) &&
        !(fw_type_is_string(column->type) &&
          fw_parse_double(fw_column_text(column, value.row), &real))) {
        return fail_value(value, "a number", error);
    }
    *bits = 0;
    if (type->kind == FW_WIRE_FLOAT) {
        memcpy(bits, &(float){(float)real}, sizeof(float));
    } else {
        memcpy(bits, &real, sizeof real);
    }
    return true;
}

/* Checks that the value is there, and is nested just where its type is. */
static bool check_shape(const fw_wire_type *type, fw_pig_value value, fw_error *error)
{
    fw_type given = fw_pig_is_null(value) ? FW_NULL : value.column->type;
    if (type->kind == FW_WIRE_MESSAGE) {
        bool is_tuple = given == FW_STRUCT || (given == FW_LIST && !fw_pig_is_bag(value.column));
        return (is_tuple || fail_value(value, "a tuple", error)) &&
               (fw_pig_size(value) <= type->field_count ||
                fw_fail(error, FW_BAD_INPUT, "the tuple has %zu fields, and %s only %zu",
                        fw_pig_size(value), type->name, type->field_count));
    }
    if (type->kind > FW_WIRE_MESSAGE) {
        bool is_map = type->kind == FW_WIRE_MAP;
        return given == (is_map ? FW_MAP : FW_LIST) ||
               fail_value(value, is_map ? "a map" : "a bag", error);
    }
    return (given != FW_NULL && !fw_type_is_nested(given)) || fail_value(value, "a scalar", error);
}

/* A list's item, which unless it is a message may lie in a tuple of one field. */
static fw_pig_value item_of(const fw_wire_type *list, fw_pig_value bag, size_t index)
{
    fw_pig_value item = fw_pig_item(bag, index);
    bool is_tuple = item.column->type == FW_STRUCT ||
                    (item.column->type == FW_LIST && !fw_wire_is_sequence(list->item));
    return is_tuple && list->item->kind != FW_WIRE_MESSAGE && fw_pig_size(item) == 1
               ? fw_pig_field(item, 0)
               : item;
}

static void put_spelling(fw_pig_value value, fw_buffer *out)
{
    char room[FW_NUMBER_SIZE];
    fw_buffer_append_text(out, fw_column_spell(value.column, value.row, room));
}

/* ---- Protocol Buffers ---- */

static bool put_proto_value(const fw_wire_type *type, fw_pig_value value, fw_buffer *out,
                            fw_error *error)
{
    fw_proto_encoding encoding = fw_proto_encoding_of(type->kind);
    size_t start = out->size;
    uint64_t bits = 0;
    if (type->kind == FW_WIRE_MESSAGE
            ? !fw_record_encode(type, value, out, error)
            : !check_shape(type, value, error) ||
                  (encoding != FW_PROTO_SIZED && !bits_of(type, value, &bits, error))) {
        return false;
    }
    if (encoding == FW_PROTO_SIZED) {
        if (type->kind != FW_WIRE_MESSAGE) {
            put_spelling(value, out);
        }
        fw_proto_insert_size(out, start);
    } else if (encoding == FW_PROTO_VARINT) {
        bool zigzag = type->kind == FW_WIRE_SINT32 || type->kind == FW_WIRE_SINT64;
        fw_proto_put_varint(out, zigzag ? bits << 1 ^ -(bits >> 63) : bits);
    } else {
        fw_buffer_append(out, &bits, encoding == FW_PROTO_FIXED32 ? sizeof(uint32_t) : sizeof bits);
    }
    return true;
}

static bool put_proto_list(const fw_wire_field *field, fw_pig_value bag, fw_buffer *out,
                           fw_error *error)
{
    const fw_wire_type *list = field->type;
    fw_proto_encoding encoding = fw_proto_encoding_of(list->item->kind);
    if (!check_shape(list, bag, error)) {
        return false;
    }
    bool packed = field->packed && encoding != FW_PROTO_SIZED && fw_pig_size(bag);
    if (packed) {
        fw_proto_put_tag(out, field->number, FW_PROTO_SIZED);
    }
    size_t start = out->size;
    for (size_t i = 0; i < fw_pig_size(bag); i++) {
        if (!packed) {
            fw_proto_put_tag(out, field->number, encoding);
        }
        if (!put_proto_value(list->item, item_of(list, bag, i), out, error)) {
            return false;
        }
    }
    if (packed) {
        fw_proto_insert_size(out, start);
    }
    return true;
}

static bool put_proto_field(const fw_wire_field *field, fw_pig_value value, fw_buffer *out,
                            fw_error *error)
{
    static const char zeros[sizeof(uint64_t)] = {};
    if (field->type->kind == FW_WIRE_LIST) {
        return put_proto_list(field, value, out, error);
    }
    size_t tag_start = out->size;
    fw_proto_put_tag(out, field->number, fw_proto_encoding_of(field->type->kind));
    size_t start = out->size;
    if (!put_proto_value(field->type, value, out, error)) {
        return false;
    }
    size_t size = out->size - start;
    if (field->omits_default && field->type->kind < FW_WIRE_OPAQUE && size &&
        size <= sizeof zeros && memcmp(out->data + start, zeros, size) == 0) {
        out->size = tag_start;
    }
    return true;
}

/* ---- Thrift ---- */

static void put_big_endian(fw_buffer *out, uint64_t value, size_t width)
{
    uint64_t bytes = __builtin_bswap64(value << (64 - 8 * width));
    fw_buffer_append(out, &bytes, width);
}

static bool put_thrift_value(const fw_wire_type *type, fw_pig_value value, fw_buffer *out,
                             fw_error *error);

static bool put_thrift_collection(const fw_wire_type *type, fw_pig_value value, fw_buffer *out,
                                  fw_error *error)
{
    if (type->key) {
        put_big_endian(out, fw_thrift_code_of(type->key), 1);
    }
    put_big_endian(out, fw_thrift_code_of(type->item), 1);
    put_big_endian(out, fw_pig_size(value), sizeof(int32_t));
    bool ok = true;
    for (size_t i = 0; ok && i < fw_pig_size(value); i++) {
        fw_pig_value item = type->key ? fw_pig_item(value, i) : item_of(type, value, i);
        fw_pig_value key = {value.column->children, item.row};
        ok = (!type->key || put_thrift_value(type->key, key, out, error)) &&
             put_thrift_value(type->item, item, out, error);
    }
    return ok;
}

static bool put_thrift_value(const fw_wire_type *type, fw_pig_value value, fw_buffer *out,
                             fw_error *error)
{
    uint64_t bits = 0;
    if (type->kind == FW_WIRE_MESSAGE) {
        return fw_record_encode(type, value, out, error);
    }
    if (!check_shape(type, value, error) ||
        (type->kind <= FW_WIRE_ENUM && !bits_of(type, value, &bits, error))) {
        return false;
    }
    if (type->kind > FW_WIRE_MESSAGE) {
        return put_thrift_collection(type, value, out, error);
    }
    if (type->kind <= FW_WIRE_ENUM) {
        put_big_endian(out, bits, fw_thrift_width(fw_thrift_code_of(type)));
        return true;
    }
    char room[FW_NUMBER_SIZE];
    fw_text text = fw_column_spell(value.column, value.row, room);
    if (type->kind != FW_WIRE_OPAQUE) {
        put_big_endian(out, text.size, sizeof(int32_t));
    }
    fw_buffer_append_text(out, text);
    return true;
}

static bool put_thrift_field(const fw_wire_field *field, fw_pig_value value, fw_buffer *out,
                             fw_error *error)
{
    put_big_endian(out, fw_thrift_code_of(field->type), 1);
    put_big_endian(out, (uint64_t)field->number, sizeof(int16_t));
    return put_thrift_value(field->type, value, out, error);
}

/* ---- Records ---- */

/* Whether the value is what reading gives for a field that was not set. */
static bool is_default(const fw_wire_field *field, fw_pig_value value)
{
    const fw_wire_type *type = field->type;
    fw_error error;
    if (fw_pig_is_null(value) || !check_shape(type, value, &error)) {
        return fw_pig_is_null(value);
    }
    if (type->kind == FW_WIRE_MESSAGE) {
        bool all = true;
        for (size_t i = 0; all && i < type->field_count; i++) {
            all = is_default(&type->fields[i], fw_pig_field(value, i));
        }
        return all;
    }
    if (type->kind == FW_WIRE_LIST) {
        return fw_pig_size(value) == 0;
    }
    char room[FW_NUMBER_SIZE];
    return fw_type_is_number(value.column->type)
               ? fw_column_number(value.column, value.row) == (double)field->integer + field->real
               : fw_text_equal(fw_column_spell(value.column, value.row, room), field->fallback);
}

/* Reading gives every member of a oneof a value, and writing them all would keep only the last. */
static bool is_unset(const fw_wire_field *field, fw_pig_value value)
{
    return fw_pig_is_null(value) || (field->in_oneof && is_default(field, value));
}

bool fw_record_encode(const fw_wire_type *message, fw_pig_value tuple, fw_buffer *out,
                      fw_error *error)
{
    if (!check_shape(message, tuple, error)) {
        return false;
    }
    for (size_t i = 0; i < message->field_count; i++) {
        const fw_wire_field *field = &message->fields[i];
        fw_pig_value value = fw_pig_field(tuple, i);
        bool ok =
            is_unset(field, value)
                ? !field->required || fw_fail(error, FW_BAD_INPUT, "it is required, and is null")
                : (message->is_thrift ? put_thrift_field : put_proto_field)(field, value, out,
                                                                            error);
        if (!ok) {
            return fw_fail_within(error, "field %s", field->name);
        }
    }
    if (message->is_thrift) {
        fw_buffer_append_char(out, FW_THRIFT_STOP);
    }
    return true;
}
