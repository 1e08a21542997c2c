/* The types of Protocol Buffers and Thrift records, read from the user's schema files at run time.
 * One tree serves both: a repeated field is a list, and a struct or a union is a message. */
#pragma once

#include "core/arena.h"
#include "core/column.h"

typedef enum {
    FW_WIRE_BOOL,
    FW_WIRE_INT8,
    FW_WIRE_INT16,
    FW_WIRE_INT32,
    FW_WIRE_SINT32,
    FW_WIRE_SFIXED32,
    FW_WIRE_UINT32,
    FW_WIRE_FIXED32,
    FW_WIRE_INT64,
    FW_WIRE_SINT64,
    FW_WIRE_SFIXED64,
    FW_WIRE_UINT64,
    FW_WIRE_FIXED64,
    FW_WIRE_FLOAT,
    FW_WIRE_DOUBLE,
    FW_WIRE_ENUM,
    FW_WIRE_STRING,
    FW_WIRE_BYTES,
    FW_WIRE_OPAQUE, /* a message that is left encoded, as it contains itself or has no fields */
    FW_WIRE_MESSAGE,
    FW_WIRE_LIST,
    FW_WIRE_SET,
    FW_WIRE_MAP,
    FW_WIRE_NAMED, /* only while schemas are being read: the type that `reference` names */
} fw_wire_kind;

typedef struct fw_wire_type fw_wire_type;

/* A field of a message, or a value of an enum. */
typedef struct fw_wire_field {
    const char *name;
    int32_t number;
    const fw_wire_type *type;
    bool required;
    bool packed;
    bool in_oneof;
    bool omits_default; /* proto3 does not write such a field's zero */
    fw_text fallback;   /* its default as it is spelt; `data` is nullptr where it has none */
    int64_t integer;    /* or as a number */
    double real;
    struct fw_wire_field *next; /* only while schemas are being read */
} fw_wire_field;

enum { FW_LOW_NUMBERS = 64 };

struct fw_wire_type {
    fw_wire_kind kind;
    bool is_thrift;
    const char *name;    /* of a message, an enum or a typedef, within its package */
    const char *package; /* for Thrift, the name of its file */
    const char *java_package;
    const char *reference;    /* FW_WIRE_NAMED */
    const char *scope;        /* where `reference` is looked up */
    const fw_wire_type *key;  /* of a map */
    const fw_wire_type *item; /* of a list, a set or a map */
    fw_wire_field *fields;
    size_t field_count;
    size_t required_count;
    const fw_wire_field **by_number; /* for numbers below FW_LOW_NUMBERS */
};

/* Reads the .proto files, descriptor sets and .thrift files that `path` names (nullptr for those in
 * the working folder), and gives the message `name` as a finite tree in `arena`. `name` is as the
 * schema or Java has it, or empty where there is only one. */
[[nodiscard]] const fw_wire_type *fw_wire_type_load(const char *path, fw_text name, fw_arena *arena,
                                                    fw_error *error);

/* Appends the path of each file that this reads, imports too, with a NUL after each. */
[[nodiscard]] bool fw_wire_schema_files(const char *path, fw_buffer *paths, fw_error *error);

/* The field, or the enum's value, with this number; or nullptr. */
static inline const fw_wire_field *fw_wire_field_find(const fw_wire_type *type, int64_t number)
{
    if (number >= 0 && number < FW_LOW_NUMBERS) {
        return type->by_number[number];
    }
    for (size_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].number == number) {
            return &type->fields[i];
        }
    }
    return nullptr;
}

static inline bool fw_wire_is_sequence(const fw_wire_type *type)
{
    return type->kind == FW_WIRE_LIST || type->kind == FW_WIRE_SET;
}
