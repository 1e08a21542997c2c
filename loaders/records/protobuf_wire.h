/* Protocol Buffers' wire format: a message is a run of fields, each a varint of its number and its
 * encoding, and then its value. */
#pragma once

#include "core/buffer.h"
#include "loaders/records/schema.h"

typedef enum {
    FW_PROTO_VARINT = 0,
    FW_PROTO_FIXED64 = 1,
    FW_PROTO_SIZED = 2,
    FW_PROTO_FIXED32 = 5,
} fw_proto_encoding;

typedef struct {
    uint64_t number;
    fw_proto_encoding encoding;
    uint64_t bits; /* unless it is sized */
    fw_text bytes; /* if it is */
} fw_proto_field;

static inline fw_proto_encoding fw_proto_encoding_of(fw_wire_kind kind)
{
    if (kind == FW_WIRE_SFIXED32 || kind == FW_WIRE_FIXED32 || kind == FW_WIRE_FLOAT) {
        return FW_PROTO_FIXED32;
    }
    if (kind == FW_WIRE_SFIXED64 || kind == FW_WIRE_FIXED64 || kind == FW_WIRE_DOUBLE) {
        return FW_PROTO_FIXED64;
    }
    return kind >= FW_WIRE_STRING ? FW_PROTO_SIZED : FW_PROTO_VARINT;
}

static inline bool fw_proto_read_varint(fw_text *rest, uint64_t *value)
{
    enum { LONGEST = 10 };
    if (__builtin_expect(rest->size && !(rest->data[0] & 0x80), true)) {
        *value = (uint64_t)rest->data[0];
        *rest = (fw_text){rest->data + 1, rest->size - 1};
        return true;
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < rest->size && i < LONGEST; i++) {
        bits |= (uint64_t)(rest->data[i] & 0x7f) << 7 * i;
        if (!(rest->data[i] & 0x80)) {
            *rest = (fw_text){rest->data + i + 1, rest->size - i - 1};
            *value = bits;
            return true;
        }
    }
    return false;
}

/* Reads a value in `field`'s encoding. */
[[gnu::always_inline]] static inline bool fw_proto_read_value(fw_text *rest, fw_proto_field *field)
{
    uint64_t size = field->encoding == FW_PROTO_FIXED32 ? sizeof(uint32_t) : sizeof(uint64_t);
    if (field->encoding == FW_PROTO_VARINT) {
        return fw_proto_read_varint(rest, &field->bits);
    }
    if ((field->encoding == FW_PROTO_SIZED && !fw_proto_read_varint(rest, &size)) ||
        size > rest->size) {
        return false;
    }
    field->bits = 0;
    field->bytes = (fw_text){rest->data, size};
    if (field->encoding == FW_PROTO_FIXED32) {
        memcpy(&field->bits, rest->data, sizeof(uint32_t));
    } else if (field->encoding == FW_PROTO_FIXED64) {
        memcpy(&field->bits, rest->data, sizeof(uint64_t));
    } else if (field->encoding != FW_PROTO_SIZED) {
        return false;
    }
    *rest = (fw_text){rest->data + size, rest->size - size};
    return true;
}

/* False at the end, and at a malformed field, which is left in `rest`. */
[[gnu::always_inline]] static inline bool fw_proto_next_field(fw_text *rest, fw_proto_field *field)
{
    fw_text after = *rest;
    uint64_t tag = 0;
    if (!fw_proto_read_varint(&after, &tag) || tag >> 3 == 0) {
        return false;
    }
    *field = (fw_proto_field){.number = tag >> 3, .encoding = (fw_proto_encoding)(tag & 7)};
    if (!fw_proto_read_value(&after, field)) {
        return false;
    }
    *rest = after;
    return true;
}

static inline void fw_proto_put_varint(fw_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        fw_buffer_append_char(out, (char)(value | 0x80));
    }
    fw_buffer_append_char(out, (char)value);
}

static inline void fw_proto_put_tag(fw_buffer *out, int32_t number, fw_proto_encoding encoding)
{
    fw_proto_put_varint(out, (uint64_t)number << 3 | encoding);
}

/* Puts their size before the bytes from `start` on. */
static inline void fw_proto_insert_size(fw_buffer *out, size_t start)
{
    size_t size = out->size - start;
    fw_proto_put_varint(out, size);
    if (!out->failed) {
        char varint[10];
        size_t width = out->size - start - size;
        memcpy(varint, out->data + start + size, width);
        memmove(out->data + start + width, out->data + start, size);
        memcpy(out->data + start, varint, width);
    }
}
