/* Thrift's binary protocol. All is big-endian. A struct is fields and then a 0; a field is a type's
 * code, an i16 id and a value. Strings start with an i32 size; lists and sets with their items'
 * code and an i32 count; maps with two codes and a count. */
#pragma once

#include "loaders/records/schema.h"

typedef enum {
    FW_THRIFT_STOP = 0,
    FW_THRIFT_BOOL = 2,
    FW_THRIFT_BYTE = 3,
    FW_THRIFT_DOUBLE = 4,
    FW_THRIFT_I16 = 6,
    FW_THRIFT_I32 = 8,
    FW_THRIFT_I64 = 10,
    FW_THRIFT_STRING = 11,
    FW_THRIFT_STRUCT = 12,
    FW_THRIFT_MAP = 13,
    FW_THRIFT_SET = 14,
    FW_THRIFT_LIST = 15,
    FW_THRIFT_UUID = 16,
} fw_thrift_code;

static inline fw_thrift_code fw_thrift_code_of(const fw_wire_type *type)
{
    static const unsigned char codes[FW_WIRE_NAMED] = {
        [FW_WIRE_BOOL] = FW_THRIFT_BOOL,      [FW_WIRE_INT8] = FW_THRIFT_BYTE,
        [FW_WIRE_INT16] = FW_THRIFT_I16,      [FW_WIRE_INT32] = FW_THRIFT_I32,
        [FW_WIRE_INT64] = FW_THRIFT_I64,      [FW_WIRE_DOUBLE] = FW_THRIFT_DOUBLE,
        [FW_WIRE_ENUM] = FW_THRIFT_I32,       [FW_WIRE_STRING] = FW_THRIFT_STRING,
        [FW_WIRE_BYTES] = FW_THRIFT_STRING,   [FW_WIRE_OPAQUE] = FW_THRIFT_STRUCT,
        [FW_WIRE_MESSAGE] = FW_THRIFT_STRUCT, [FW_WIRE_LIST] = FW_THRIFT_LIST,
        [FW_WIRE_SET] = FW_THRIFT_SET,        [FW_WIRE_MAP] = FW_THRIFT_MAP,
    };
    return (fw_thrift_code)codes[type->kind];
}

/* The size of a value with this code, or 0 where that varies or the code is none. */
static inline size_t fw_thrift_width(size_t code)
{
    static const unsigned char widths[] = {
        [FW_THRIFT_BOOL] = 1, [FW_THRIFT_BYTE] = 1, [FW_THRIFT_DOUBLE] = 8, [FW_THRIFT_I16] = 2,
        [FW_THRIFT_I32] = 4,  [FW_THRIFT_I64] = 8,  [FW_THRIFT_UUID] = 16,
    };
    return code < sizeof widths ? widths[code] : 0;
}
