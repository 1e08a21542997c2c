/* Decodes Protocol Buffers straight into columns.
 *
 * Fields may come in any order and more than once, so a row stays open while its fields are read:
 * a later scalar replaces an earlier one, and items and nested fields add to what is there. Closing
 * the row then gives each field that never came its default. */
#include "loaders/formats.h"
#include "loaders/records/columns.h"
#include "loaders/records/protobuf_wire.h"

static bool read_fields(const fw_parser *parser, const fw_wire_type *message, fw_text bytes,
                        fw_column *column);

static void close_fields(const fw_parser *parser, const fw_wire_type *message, fw_column *column)
{
    for (size_t i = 0; i < message->field_count; i++) {
        const fw_wire_field *field = &message->fields[i];
        fw_column *child = &column->children[i];
        if (child->length > column->length || child->type == FW_NULL) {
            continue;
        }
        if (field->type->kind == FW_WIRE_MESSAGE) {
            close_fields(parser, field->type, child);
            child->length++;
        } else if (field->type->kind == FW_WIRE_LIST) {
            fw_wire_end_list(field->type, child);
        } else {
            fw_wire_append_default(parser, field, child);
        }
    }
}

static inline uint64_t own_bits(fw_wire_kind kind, uint64_t bits)
{
    if (kind == FW_WIRE_SINT32 || kind == FW_WIRE_SINT64) {
        return bits >> 1 ^ -(bits & 1);
    }
    return kind == FW_WIRE_BOOL ? bits != 0 : kind == FW_WIRE_UINT32 ? (uint32_t)bits : bits;
}

[[gnu::always_inline]] static inline void append_scalar(const fw_parser *parser,
                                                        const fw_wire_type *type,
                                                        const fw_proto_field *value,
                                                        fw_column *column)
{
    if (type->kind >= FW_WIRE_STRING) {
        fw_parser_append_padded(parser, column, value->bytes);
    } else if (type->kind == FW_WIRE_ENUM) {
        fw_wire_append_enum(type, (int32_t)value->bits, column);
    } else {
        fw_wire_append_bits(column, own_bits(type->kind, value->bits));
    }
}

static bool read_items(const fw_parser *parser, const fw_wire_type *type, fw_proto_field value,
                       fw_column *items)
{
    fw_proto_field item = {.encoding = fw_proto_encoding_of(type->kind)};
    if (value.encoding == FW_PROTO_SIZED && item.encoding != FW_PROTO_SIZED) { /* packed */
        while (value.bytes.size) {
            if (!fw_proto_read_value(&value.bytes, &item)) {
                return false;
            }
            append_scalar(parser, type, &item, items);
        }
        return true;
    }
    if (value.encoding != item.encoding) {
        return false;
    }
    if (type->kind != FW_WIRE_MESSAGE) {
        append_scalar(parser, type, &value, items);
        return true;
    }
    bool ok = fw_protobuf_decode(parser, type, value.bytes, items);
    items->length += ok;
    return ok;
}

/* A known field in another encoding means that the schema is not the data's, so it is corrupt. */
static bool read_fields(const fw_parser *parser, const fw_wire_type *message, fw_text bytes,
                        fw_column *column)
{
    size_t required = 0;
    for (fw_proto_field value; fw_proto_next_field(&bytes, &value);) {
        const fw_wire_field *field = fw_wire_field_find(message, (int64_t)value.number);
        fw_column *child = field ? &column->children[field - message->fields] : nullptr;
        required += field && field->required;
        if (!child || child->type == FW_NULL) {
            continue;
        }
        const fw_wire_type *type = field->type;
        if (type->kind == FW_WIRE_LIST) {
            if (!read_items(parser, type->item, value, fw_wire_item_column(type, child))) {
                return false;
            }
        } else if (value.encoding != fw_proto_encoding_of(type->kind)) {
            return false;
        } else if (type->kind == FW_WIRE_MESSAGE) {
            if (!read_fields(parser, type, value.bytes, child)) {
                return false;
            }
        } else {
            if (child->length > column->length) {
                fw_column_truncate(child, column->length);
            }
            append_scalar(parser, type, &value, child);
        }
    }
    return bytes.size == 0 && required >= message->required_count;
}

bool fw_protobuf_decode(const fw_parser *parser, const fw_wire_type *message, fw_text record,
                        fw_column *rows)
{
    if (!read_fields(parser, message, record, rows)) {
        return false;
    }
    close_fields(parser, message, rows);
    return true;
}
