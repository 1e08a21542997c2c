#include "udf/pig/value.h"

#include "core/column_truncate.h"
#include "core/dictionary.h"
#include "udf/pig/big_number.h"
#include "udf/pig/calendar.h"

enum { FEW_KEYS = 16 };

static int compare_integers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int compare_big(fw_pig_value a, fw_pig_value b)
{
    fw_big first;
    fw_big second;
    fw_big_read(a, &first);
    fw_big_read(b, &second);
    return fw_big_compare(&first, &second);
}

static int compare_nested(fw_pig_value a, fw_pig_value b)
{
    size_t size = fw_pig_size(a);
    int order = compare_integers((int64_t)size, (int64_t)fw_pig_size(b));
    for (size_t i = 0; order == 0 && i < size; i++) {
        if (a.column->type == FW_MAP && b.column->type == FW_MAP) {
            order = fw_text_compare(fw_pig_key(a, i), fw_pig_key(b, i));
        }
        order = order ? order : fw_pig_compare(fw_pig_item(a, i), fw_pig_item(b, i));
    }
    return order;
}

int fw_pig_compare(fw_pig_value a, fw_pig_value b)
{
    fw_type type = a.column->type;
    if (fw_pig_is_null(a) || fw_pig_is_null(b)) {
        return fw_pig_is_null(b) - fw_pig_is_null(a);
    }
    if (fw_type_is_nested(type) && fw_type_is_nested(b.column->type)) {
        return fw_column_is_big(a.column) && fw_column_is_big(b.column) ? compare_big(a, b)
                                                                        : compare_nested(a, b);
    }
    if (fw_type_is_string(type) && fw_type_is_string(b.column->type)) {
        return fw_text_compare(fw_column_text(a.column, a.row), fw_column_text(b.column, b.row));
    }
    if (type != b.column->type) {
        return compare_integers(type, b.column->type);
    }
    if (type == FW_FLOAT || type == FW_DOUBLE) {
        return fw_pig_compare_numbers(fw_column_number(a.column, a.row),
                                      fw_column_number(b.column, b.row));
    }
    int64_t first = fw_column_integer(a.column, a.row);
    int64_t second = fw_column_integer(b.column, b.row);
    return type == FW_TIMESTAMP
               ? compare_integers(fw_datetime_instant(first), fw_datetime_instant(second))
               : compare_integers(first, second);
}

static bool keys_may_repeat(const fw_column *keys, size_t first)
{
    if (keys->length - first > FEW_KEYS) {
        return true;
    }
    for (size_t i = first; i < keys->length; i++) {
        for (size_t j = first; j < i; j++) {
            if (fw_text_equal(fw_column_text(keys, i), fw_column_text(keys, j))) {
                return true;
            }
        }
    }
    return false;
}

/* Replaces the rows of `column` from `first` on with those that `kept` lists. */
static bool keep_rows(fw_column *column, size_t first, const fw_buffer *kept, fw_error *error)
{
    fw_column copy;
    bool ok = fw_column_init_like(&copy, column, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(size_t, *kept); i++) {
        fw_column_append_rows(&copy, column, FW_ITEMS(size_t, *kept)[i], 1);
    }
    ok = ok && fw_column_check(&copy, error);
    if (ok) {
        fw_column_truncate(column, first);
        fw_column_append_rows(column, &copy, 0, copy.length);
    }
    fw_column_free(&copy);
    return ok;
}

static bool drop_repeated_keys(fw_column *map, size_t first, fw_error *error)
{
    fw_column *keys = &map->children[0];
    fw_dictionary seen = {};
    fw_buffer kept = {}; /* the last row of each distinct key */
    bool ok = true;
    for (size_t row = first, number = 0; ok && row < keys->length; row++) {
        ok = fw_dictionary_add(&seen, fw_column_text(keys, row), &number, error);
        if (ok && number < FW_ITEM_COUNT(size_t, kept)) {
            FW_ITEMS(size_t, kept)[number] = row;
        } else {
            FW_PUSH(size_t, &kept, row);
        }
    }
    ok = ok && fw_buffer_check(&kept, error);
    if (ok && seen.count < keys->length - first) {
        ok = fw_column_check(map, error) && keep_rows(keys, first, &kept, error) &&
             keep_rows(&map->children[1], first, &kept, error);
    }
    fw_dictionary_free(&seen);
    fw_buffer_free(&kept);
    return ok;
}

void fw_pig_end_map(fw_column *map)
{
    fw_error error;
    if (!map->offsets.failed && fw_column_check(&map->children[0], &error)) {
        size_t first = fw_column_offset(map, map->length);
        map->offsets.failed =
            keys_may_repeat(&map->children[0], first) && !drop_repeated_keys(map, first, &error);
    }
    fw_column_end_row(map);
}
