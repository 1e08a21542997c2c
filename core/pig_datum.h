/* The values in the files of Pig's BinStorage [DataReaderWriter]. Numbers are big-endian.
 *
 *   record := 01 02 03 tuple
 *   datum  := tag [number] [content]     the number is the value, its size, or its count of items
 *
 * A tuple's and a bag's items, and a map's keys and values in turn, are the datums that follow. */
#pragma once

#include "core/buffer.h"

#include <stdint.h>

#define FW_DATUM_RECORD_MARKER "\x01\x02\x03"

/* Pig's codes for its types [DataType]. */
typedef enum {
    FW_DATUM_NULL = 1,
    FW_DATUM_BOOLEAN = 5,
    FW_DATUM_INT = 10,
    FW_DATUM_LONG = 15,
    FW_DATUM_FLOAT = 20,
    FW_DATUM_DOUBLE = 25,
    FW_DATUM_DATETIME = 30, /* milliseconds; the content is the offset in minutes, in two bytes */
    FW_DATUM_BYTEARRAY = 50,
    FW_DATUM_CHARARRAY = 55,
    FW_DATUM_LONG_CHARARRAY = 60,
    FW_DATUM_BIGINTEGER = 65, /* in two's complement */
    FW_DATUM_BIGDECIMAL = 70, /* as text */
    FW_DATUM_MAP = 100,
    FW_DATUM_TUPLE = 110,
    FW_DATUM_BAG = 120,
} fw_datum_tag;

typedef struct {
    fw_datum_tag tag;
    uint64_t number;
    fw_text content;
} fw_datum;

static inline bool fw_starts_with_datum_record(fw_text bytes)
{
    return fw_text_starts_with(bytes, FW_DATUM_RECORD_MARKER "\x6e");
}

/* Takes a datum, but not its items. False if `rest` ends within it, or it is of no known type. */
bool fw_datum_take(fw_text *rest, fw_datum *datum);

/* Takes a datum with all its items. */
bool fw_datum_skip(fw_text *rest);

/* Moves the tuple of the first record to `tuple`. False, with `rest` as it was, if none is whole.
 */
bool fw_datum_take_record(fw_text *rest, fw_text *tuple);

/* Appends a tag and its number. */
void fw_datum_put(fw_buffer *out, fw_datum_tag tag, uint64_t number);
