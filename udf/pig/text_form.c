#include "udf/pig/text_form.h"

#include "core/utf8.h"
#include "udf/pig/big_number.h"
#include "udf/pig/calendar.h"
#include "udf/pig/java_number.h"
#include "udf/pig/java_text.h"

#include <stdlib.h>

static int compare_places(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void fw_pig_order_entries(fw_pig_value map, fw_buffer *order)
{
    size_t size = fw_pig_size(map);
    bool is_hashed = fw_type_is_string(map.column->children[0].type);
    size_t buckets = 16;
    while (size * 4 > buckets * 3) {
        buckets *= 2;
    }
    fw_buffer_clear(order);
    uint64_t *places = fw_buffer_extend(order, size * sizeof *places);
    if (!places) {
        return;
    }
    for (size_t i = 0; i < size; i++) {
        uint32_t hash = is_hashed ? fw_java_hash(fw_pig_key(map, i)) : 0;
        places[i] = (uint64_t)((hash ^ (hash >> 16)) & (buckets - 1)) << 32 | i;
    }
    qsort(places, size, sizeof *places, compare_places);
    for (size_t i = 0; i < size; i++) {
        places[i] &= UINT32_MAX;
    }
}

static void append_map(fw_pig_value map, fw_buffer *out)
{
    fw_buffer order = {};
    fw_pig_order_entries(map, &order);
    fw_buffer_append_char(out, '[');
    for (size_t i = 0; i < FW_ITEM_COUNT(uint64_t, order); i++) {
        size_t index = FW_ITEMS(uint64_t, order)[i];
        fw_buffer_append(out, ",", i > 0);
        fw_buffer_append_text(out, fw_pig_key(map, index));
        fw_buffer_append_char(out, '#');
        fw_pig_append_value(fw_pig_item(map, index), out);
    }
    fw_buffer_append_char(out, ']');
    out->failed |= order.failed;
    fw_buffer_free(&order);
}

static void append_items(fw_pig_value value, char separator, fw_buffer *out)
{
    for (size_t i = 0, size = fw_pig_size(value); i < size; i++) {
        fw_buffer_append(out, &separator, i > 0);
        fw_pig_append_value(fw_pig_item(value, i), out);
    }
}

void fw_pig_append_value(fw_pig_value value, fw_buffer *out)
{
    const fw_column *column = value.column;
    char room[FW_NUMBER_SIZE];
    if (fw_pig_is_null(value)) {
        return;
    }
    if (fw_type_is_string(column->type)) {
        fw_buffer_append_text(out, fw_column_text(column, value.row));
    } else if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        fw_java_append_number(out, fw_column_number(column, value.row), column->type == FW_FLOAT);
    } else if (column->type == FW_TIMESTAMP) {
        fw_datetime_append(out, fw_column_integer(column, value.row));
    } else if (fw_column_is_big(column)) {
        fw_buffer_append_text(out, fw_big_text(value));
    } else if (column->type == FW_MAP) {
        append_map(value, out);
    } else if (fw_type_is_nested(column->type)) {
        const char *brackets = fw_pig_is_bag(column) ? "{}" : "()";
        fw_buffer_append_char(out, brackets[0]);
        append_items(value, ',', out);
        fw_buffer_append_char(out, brackets[1]);
    } else {
        fw_buffer_append_text(out, fw_column_spell(column, value.row, room));
    }
}

void fw_pig_append_chararray(fw_pig_value value, fw_buffer *out)
{
    size_t start = out->size;
    fw_pig_append_value(value, out);
    fw_text added = fw_text_after(fw_buffer_text(out), start);
    bool may_hold_bytes = value.column->type == FW_BYTES || fw_type_is_nested(value.column->type);
    if (may_hold_bytes && !fw_utf8_is_valid(added)) {
        fw_buffer repaired = {};
        fw_utf8_append_repaired(&repaired, added);
        out->size = start;
        fw_buffer_append_text(out, fw_buffer_text(&repaired));
        out->failed |= repaired.failed;
        fw_buffer_free(&repaired);
    }
}

static const fw_column *tuples_of(const fw_column *rows)
{
    bool has_no_schema = rows->child_count == 1 && rows->children[0].type == FW_LIST &&
                         strcmp(fw_column_name(&rows->children[0]), "*") == 0;
    return has_no_schema ? &rows->children[0] : rows;
}

fw_pig_value fw_pig_row(const fw_column *rows, size_t row)
{
    return (fw_pig_value){tuples_of(rows), row};
}

void fw_pig_append_row(const fw_column *rows, size_t row, fw_buffer *out)
{
    fw_buffer_append_char(out, '(');
    append_items(fw_pig_row(rows, row), ',', out);
    fw_buffer_append_char(out, ')');
}

void fw_pig_append_lines(const fw_column *rows, char delimiter, fw_buffer *out)
{
    const fw_column *tuples = tuples_of(rows);
    for (size_t row = 0; row < rows->length; row++) {
        append_items((fw_pig_value){tuples, row}, delimiter, out);
        fw_buffer_append_char(out, '\n');
    }
}
