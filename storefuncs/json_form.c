#include "storefuncs/json_form.h"

#include "storefuncs/pig_schema.h"
#include "udf/pig/big_number.h"
#include "udf/pig/java_text.h"
#include "udf/pig/text_form.h"

#include <math.h>

bool fw_json_check_schema(const fw_column *schema, fw_error *error)
{
    if (schema->type == FW_LIST && !fw_pig_is_bag(schema)) {
        return fw_fail(error, FW_BAD_USAGE,
                       "JsonStorage needs a schema for every tuple; give one with AS");
    }
    bool ok = true;
    for (size_t i = 0; ok && schema->type != FW_MAP && i < schema->child_count; i++) {
        ok = fw_json_check_schema(&schema->children[i], error);
    }
    return ok;
}

static void append_string(fw_text text, fw_buffer *out)
{
    [[gnu::nonstring]] static const char special[7] = "\"\\\b\f\n\r\t";
    fw_buffer_append_char(out, '"');
    while (text.size) {
        size_t plain = 0;
        while (plain < text.size && text.data[plain] >= ' ' && text.data[plain] <= '~' &&
               text.data[plain] != '"' && text.data[plain] != '\\') {
            plain++;
        }
        fw_buffer_append(out, text.data, plain);
        text = (fw_text){text.data + plain, text.size - plain};
        if (text.size == 0) {
            break;
        }
        const char *escaped = memchr(special, text.data[0], sizeof special);
        int32_t character = fw_take_character(&text);
        if (escaped) {
            fw_buffer_append(out, (char[]){'\\', "\"\\bfnrt"[escaped - special]}, 2);
        } else if (character < ' ') {
            fw_buffer_printf(out, "\\u%04X", (unsigned)character);
        } else {
            fw_append_character(out, character);
        }
    }
    fw_buffer_append_char(out, '"');
}

static void append_as_string(fw_pig_value value, fw_buffer *room, fw_buffer *out)
{
    if (fw_pig_is_null(value)) {
        fw_buffer_append_string(out, "null");
        return;
    }
    room->size = 0;
    fw_pig_append_value(value, room);
    append_string(fw_buffer_text(room), out);
}

static void append_value(fw_pig_value value, fw_buffer *room, fw_buffer *out);

static void append_tuple(fw_pig_value tuple, fw_buffer *room, fw_buffer *out)
{
    fw_buffer_append_char(out, '{');
    for (size_t i = 0; i < fw_pig_size(tuple); i++) {
        fw_pig_value field = fw_pig_item(tuple, i);
        fw_buffer_append(out, ",", i > 0);
        if (fw_pig_field_name(field.column)) {
            append_string(fw_text_of(field.column->name), out);
        } else {
            fw_buffer_printf(out, "\"val_%zu\"", i);
        }
        fw_buffer_append_char(out, ':');
        append_value(field, room, out);
    }
    fw_buffer_append_char(out, '}');
}

void fw_json_append_map(fw_pig_value map, fw_buffer *room, fw_buffer *out)
{
    fw_buffer order = {};
    fw_pig_order_entries(map, &order);
    fw_buffer_append_char(out, '{');
    for (size_t i = 0; i < FW_ITEM_COUNT(uint64_t, order); i++) {
        size_t index = FW_ITEMS(uint64_t, order)[i];
        fw_buffer_append(out, ",", i > 0);
        append_string(fw_pig_key(map, index), out);
        fw_buffer_append_char(out, ':');
        append_as_string(fw_pig_item(map, index), room, out);
    }
    fw_buffer_append_char(out, '}');
    out->failed |= order.failed;
    fw_buffer_free(&order);
}

static void append_value(fw_pig_value value, fw_buffer *room, fw_buffer *out)
{
    fw_type type = value.column->type;
    if (fw_pig_is_null(value) || type == FW_TIMESTAMP || fw_type_is_string(type) ||
        (fw_type_is_number(type) && !isfinite(fw_column_number(value.column, value.row)))) {
        append_as_string(value, room, out);
    } else if (type == FW_STRUCT && !fw_column_is_big(value.column)) {
        append_tuple(value, room, out);
    } else if (type == FW_MAP) {
        fw_json_append_map(value, room, out);
    } else if (type == FW_LIST) {
        fw_buffer_append_char(out, '[');
        for (size_t i = 0; i < fw_pig_size(value); i++) {
            fw_buffer_append(out, ",", i > 0);
            append_value(fw_pig_item(value, i), room, out);
        }
        fw_buffer_append_char(out, ']');
    } else {
        fw_pig_append_value(value, out);
    }
}

void fw_json_append_lines(const fw_column *rows, fw_buffer *out)
{
    fw_buffer room = {};
    for (size_t row = 0; row < rows->length; row++) {
        append_tuple((fw_pig_value){rows, row}, &room, out);
        fw_buffer_append_char(out, '\n');
    }
    out->failed |= room.failed;
    fw_buffer_free(&room);
}
