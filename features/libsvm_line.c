#include "features/libsvm_line.h"

#include "features/cell.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint64_t index;
    double value;
} entry;

static int compare_entries(const void *a, const void *b)
{
    uint64_t first = ((const entry *)a)->index;
    uint64_t second = ((const entry *)b)->index;
    return (first > second) - (first < second);
}

static bool read_index(const fw_column *keys, size_t item, uint64_t *index, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    int64_t key = 0;
    bool is_integer = fw_type_is_integer(keys->type);
    if (is_integer) {
        key = fw_column_integer(keys, item);
    } else {
        is_integer = fw_parse_integer(fw_column_spell(keys, item, room), &key);
    }
    *index = (uint64_t)key;
    if (is_integer && (key >= 0 || keys->type == FW_UINT64)) {
        return true;
    }
    fw_text spelt = fw_column_spell(keys, item, room);
    return fw_fail(error, FW_BAD_INPUT,
                   "the key '%.*s' is not a libsvm index; hash the features first", FW_SHOW(spelt));
}

static bool gather(const fw_column *features, size_t row, fw_buffer *entries, fw_error *error)
{
    const fw_column *values = &features->children[features->child_count - 1];
    size_t start = fw_column_offset(features, row);
    size_t end = fw_column_is_null(features, row) ? start : fw_column_offset(features, row + 1);
    fw_buffer_clear(entries);
    for (size_t item = start; item < end; item++) {
        entry next = {.index = item - start};
        fw_cell_state state = fw_cell_number(values, item, &next.value);
        if (state == FW_CELL_MALFORMED) {
            return fw_cell_fail(values, item, "a number", error);
        }
        if (features->type == FW_MAP &&
            !read_index(&features->children[0], item, &next.index, error)) {
            return false;
        }
        if (state == FW_CELL_PRESENT && (next.value != 0 || features->type == FW_MAP)) {
            fw_buffer_append(entries, &next, sizeof next);
        }
    }
    return fw_buffer_check(entries, error);
}

static bool append_label(fw_buffer *out, const fw_column *labels, size_t row, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text label = fw_column_is_null(labels, row) ? FW_TEXT_LITERAL("")
                    : labels->type == FW_BOOL
                        ? fw_format_integer(fw_bit(&labels->values, row), room)
                        : fw_column_spell(labels, row, room);
    bool plain = label.size > 0;
    for (size_t i = 0; i < label.size; i++) {
        plain = plain && (unsigned char)label.data[i] > ' ' && !strchr(":#,", label.data[i]);
    }
    fw_buffer_append_text(out, label);
    return plain || fw_fail(error, FW_BAD_INPUT,
                            "libsvm cannot hold the label '%.*s': it must be one word, with no "
                            "colon, comma or #",
                            FW_SHOW(label));
}

static void append_entry(fw_buffer *out, entry next, bool single_precision)
{
    char room[FW_NUMBER_SIZE];
    fw_buffer_append_char(out, ' ');
    if (next.index <= INT64_MAX) {
        fw_buffer_append_text(out, fw_format_integer((int64_t)next.index, room));
    } else {
        fw_buffer_printf(out, "%" PRIu64, next.index);
    }
    fw_buffer_append_char(out, ':');
    fw_buffer_append_text(out, single_precision ? fw_format_float((float)next.value, room)
                                                : fw_format_double(next.value, room));
}

bool fw_append_libsvm_line(fw_buffer *out, const fw_column *labels, const fw_column *features,
                           size_t row, fw_buffer *scratch, fw_error *error)
{
    if (features->type != FW_MAP && features->type != FW_LIST) {
        return fw_fail(error, FW_BAD_USAGE,
                       "libsvm's features are a map or a list of numbers; hash other input first");
    }
    if (!append_label(out, labels, row, error) || !gather(features, row, scratch, error)) {
        return false;
    }
    entry *entries = FW_ITEMS(entry, *scratch);
    size_t count = FW_ITEM_COUNT(entry, *scratch);
    for (size_t i = 1; i < count; i++) {
        if (entries[i - 1].index > entries[i].index) {
            qsort(entries, count, sizeof *entries, compare_entries);
            break;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && entries[i + 1].index == entries[i].index) {
            entries[i + 1].value += entries[i].value;
        } else {
            append_entry(out, entries[i],
                         features->children[features->child_count - 1].type == FW_FLOAT);
        }
    }
    return true;
}
