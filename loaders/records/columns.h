/* The columns that records are decoded into, and appending to them as both protocols do.
 *
 * For Pig they are Elephant Bird's: a boolean is an int, unsigned numbers wrap as in Java, and a
 * list of scalars is a bag of tuples with one field. Otherwise they are the plain types. */
#pragma once

#include "core/column_truncate.h"
#include "loaders/loader.h"
#include "loaders/records/schema.h"

/* Adds a column for each field of `message`. */
[[nodiscard]] bool fw_wire_add_columns(const fw_wire_type *message, bool for_pig, fw_column *parent,
                                       fw_error *error);

/* Where a list's items go: its child, or the one field of that. */
static inline fw_column *fw_wire_item_column(const fw_wire_type *list, fw_column *column)
{
    fw_column *items = column->children;
    return items->type == FW_STRUCT && list->item->kind != FW_WIRE_MESSAGE ? items->children
                                                                           : items;
}

static inline void fw_wire_end_list(const fw_wire_type *list, fw_column *column)
{
    column->children[0].length = fw_wire_item_column(list, column)->length;
    fw_column_end_row(column);
}

/* `bits` are a number's own, of a kind up to FW_WIRE_DOUBLE, extended to 64 by its sign if any. */
static inline void fw_wire_append_bits(fw_column *column, uint64_t bits)
{
    if (column->type == FW_BOOL) {
        fw_column_append_integer(column, bits != 0);
        return;
    }
    char *room = fw_buffer_extend(
        &column->values, column->type == FW_INT32 || column->type == FW_FLOAT ? 4 : sizeof bits);
    if (room) {
        memcpy(room, &bits, sizeof bits); /* what is too much falls in the padding */
    }
    column->length++;
}

/* Appends the value's name, or its number where the schema is older than the data. */
void fw_wire_append_enum(const fw_wire_type *type, int32_t number, fw_column *column);

/* Appends the field's default, or null if it has none. */
void fw_wire_append_default(const fw_parser *parser, const fw_wire_field *field, fw_column *column);

/* Each appends one record's values to the children of `rows`, passing over the fields whose
 * columns are FW_NULL. If the record is corrupt they return false, and `rows` needs truncating. */
bool fw_protobuf_decode(const fw_parser *parser, const fw_wire_type *message, fw_text record,
                        fw_column *rows);
bool fw_thrift_decode(const fw_parser *parser, const fw_wire_type *message, fw_text record,
                      fw_column *rows);
