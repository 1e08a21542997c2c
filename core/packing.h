/* Rows as self-contained records, for spools. Equal rows give equal bytes. Records never leave the
 * process, so they carry no version and are trusted.
 *
 *   record = u32 size of the rest, varint size of the key, key, the value of each column
 *
 * A key is whatever the record's maker wants it to be: something to sort by, or a row's origin. */
#pragma once

#include "core/column.h"
#include "core/hash.h"

static inline size_t fw_record_size(const char *record)
{
    uint32_t size;
    memcpy(&size, record, sizeof size);
    return sizeof size + size;
}

static inline uint64_t fw_record_hash(const char *record)
{
    return fw_hash_text((fw_text){record, fw_record_size(record)}, 0);
}

fw_text fw_record_key(const char *record);

/* Appends one row's record. */
void fw_pack_row(const fw_column *rows, size_t row, fw_text key, fw_buffer *out);

/* Appends the rows of `count` records, which must be followed by padding. Overwrites `records`. */
void fw_unpack_rows(const char **records, size_t count, fw_column *rows);
