#include "learners/trees/inputs.h"

#include "core/memory.h"
#include "features/cell.h"

#include <math.h>
#include <stdio.h>

enum { MOST_TABLED_INTEGER = 1 << 20, LONGEST_WORD = 40 };

size_t fw_tree_input_feature_count(const fw_tree_input *input)
{
    if (fw_tree_input_is_keyed(input)) {
        return input->keys.count;
    }
    return input->reading == FW_READ_TIME ? 2 : 1;
}

bool fw_tree_input_prepare(fw_tree_input *input, size_t first_feature, fw_error *error)
{
    input->first_feature = (uint32_t)first_feature;
    fw_buffer *table = &input->by_integer;
    fw_buffer_clear(table);
    int64_t limit = FW_MIN(MOST_TABLED_INTEGER, 1024 * (int64_t)input->keys.count);
    for (size_t number = 0; number < input->keys.count; number++) {
        fw_text key = fw_dictionary_text(&input->keys, number);
        char room[FW_NUMBER_SIZE];
        int64_t integer;
        if (!fw_parse_integer(key, &integer) || integer < 0 || integer >= limit ||
            !fw_text_equal(key, fw_format_integer(integer, room))) {
            continue;
        }
        while (FW_ITEM_COUNT(uint32_t, *table) <= (size_t)integer && !table->failed) {
            FW_PUSH(uint32_t, table, 0);
        }
        if (!fw_buffer_check(table, error)) {
            return false;
        }
        FW_ITEMS(uint32_t, *table)[integer] = (uint32_t)number + 1;
    }
    return true;
}

void fw_tree_input_free(fw_tree_input *input)
{
    fw_dictionary_free(&input->keys);
    fw_buffer_free(&input->by_integer);
}

static size_t find_integer(const fw_tree_input *input, int64_t key)
{
    if ((uint64_t)key < FW_ITEM_COUNT(uint32_t, input->by_integer)) {
        return (size_t)FW_ITEMS(const uint32_t, input->by_integer)[key] - 1;
    }
    char room[FW_NUMBER_SIZE];
    return fw_dictionary_find(&input->keys, fw_format_integer(key, room));
}

/* The same for a column of integers, which may be unsigned. */
static inline size_t find_key(const fw_tree_input *input, const fw_column *keys, size_t row)
{
    char room[FW_NUMBER_SIZE];
    int64_t key = fw_column_integer(keys, row);
    return key >= 0 ? find_integer(input, key)
                    : fw_dictionary_find(&input->keys, fw_column_spell(keys, row, room));
}

/* ---- One value a row ---- */

/* A boolean that has been through a text file. */
static bool read_truth(const fw_column *column, size_t row, float *feature)
{
    char room[FW_SPELLING_SIZE];
    fw_text word =
        fw_type_is_string(column->type) ? fw_cell_category(column, row, room) : FW_TEXT_LITERAL("");
    *feature = fw_text_is(word, "true");
    return *feature == 1 || fw_text_is(word, "false");
}

/* An infinity is a value to a tree, which only compares. */
static inline bool read_number(const fw_column *column, size_t row, float *feature)
{
    if (fw_column_is_null(column, row)) {
        *feature = NAN;
    } else if (column->type == FW_FLOAT) {
        *feature = FW_ITEMS(const float, column->values)[row];
    } else if (column->type == FW_DOUBLE) {
        *feature = (float)FW_ITEMS(const double, column->values)[row];
    } else {
        double value = NAN;
        fw_cell_state state = fw_cell_number(column, row, &value);
        *feature = state == FW_CELL_PRESENT ? (float)value : NAN;
        return state != FW_CELL_MALFORMED || read_truth(column, row, feature);
    }
    return true;
}

#define CONVERT(type)                                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
        out[i] = (float)FW_ITEMS(const type, column->values)[first + i];                           \
    }

/* Converts an array of numbers at once, or says that the column is not one. */
static bool convert_numbers(const fw_column *column, size_t first, size_t count,
                            float *restrict out)
{
    if (column->type == FW_FLOAT) {
        CONVERT(float)
    } else if (column->type == FW_DOUBLE) {
        CONVERT(double)
    } else if (column->type == FW_INT32) {
        CONVERT(int32_t)
    } else if (column->type == FW_INT64) {
        CONVERT(int64_t)
    } else {
        return false;
    }
    size_t end = FW_MIN(first + count, column->validity.size * 8);
    for (size_t byte = first / 8; byte * 8 < end; byte++) {
        for (unsigned nulls = ~column->validity.data[byte] & 0xffU; nulls; nulls &= nulls - 1) {
            size_t row = byte * 8 + __builtin_ctz(nulls);
            if (row >= first && row < end) {
                out[row - first] = NAN;
            }
        }
    }
    return true;
}

static bool read_numbers(const fw_column *column, size_t first, size_t count, float *out,
                         fw_error *error)
{
    if (convert_numbers(column, first, count, out)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_number(column, first + i, &out[i])) {
            return fw_cell_fail(column, first + i, "a number", error);
        }
    }
    return true;
}

/* An imported category may be spelled in a way that farrow's own would be tidied from. */
static size_t find_category(const fw_tree_input *input, const fw_column *column, size_t row)
{
    if (fw_type_is_integer(column->type)) {
        return find_key(input, column, row);
    }
    char room[FW_SPELLING_SIZE];
    size_t number = fw_dictionary_find(&input->keys, fw_column_spell(column, row, room));
    if (number != FW_NOT_FOUND) {
        return number;
    }
    return fw_dictionary_find(&input->keys, fw_cell_category(column, row, room));
}

static bool read_categories(const fw_tree_input *input, const fw_column *column, size_t first,
                            size_t count, float *out, fw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        size_t number = FW_NOT_FOUND;
        if (!fw_column_is_null(column, first + i)) {
            if (fw_type_is_nested(column->type)) {
                return fw_cell_fail(column, first + i, "a category", error);
            }
            number = find_category(input, column, first + i);
        }
        out[i] = number == FW_NOT_FOUND ? NAN : (float)number;
    }
    return true;
}

static bool read_times(const fw_tree_input *input, const fw_column *column, size_t first,
                       size_t count, float *out, fw_error *error)
{
    for (size_t i = 0; i < count; i++) {
        double seconds = NAN;
        fw_cell_state state = fw_cell_time(column, first + i, input->date_order, &seconds);
        if (state == FW_CELL_MALFORMED) {
            return fw_cell_fail_time(column, first + i, error);
        }
        double hours = state == FW_CELL_PRESENT ? floor(seconds / 3600) : NAN;
        double days = floor(hours / 24);
        double days_from_monday = days + 3; /* 1970 began on a Thursday */
        out[i] = (float)(hours - 24 * days);
        out[FW_TREE_BLOCK + i] = (float)(days_from_monday - 7 * floor(days_from_monday / 7));
    }
    return true;
}

/* ---- Words and entries ---- */

static bool is_word_byte(char c) { return fw_is_letter(c) || fw_is_digit(c) || (c & 0x80); }

static void visit_words(fw_text text, fw_entry_listener listener)
{
    char word[LONGEST_WORD];
    size_t size = 0;
    for (size_t i = 0; i <= text.size; i++) {
        if (i < text.size && is_word_byte(text.data[i])) {
            if (size < sizeof word) {
                word[size++] = fw_to_lower(text.data[i]);
            }
        } else if (size > 0) {
            listener.hear(listener.context, (fw_text){word, size}, 1);
            size = 0;
        }
    }
}

/* A number is the key's value. Any other value makes the key "key=value", which is 1. */
static void visit_entry(fw_text key, const fw_column *values, size_t item,
                        fw_entry_listener listener)
{
    float value;
    if (read_number(values, item, &value)) {
        listener.hear(listener.context, key, value);
    } else if (!fw_type_is_nested(values->type)) {
        char room[FW_SPELLING_SIZE], joined[256];
        fw_text category = fw_cell_category(values, item, room);
        size_t head = FW_MIN(key.size, sizeof joined / 2);
        size_t tail = FW_MIN(category.size, sizeof joined - head - 1);
        memcpy(joined, key.data, head);
        joined[head] = '=';
        memcpy(joined + head + 1, category.data, tail);
        listener.hear(listener.context, (fw_text){joined, head + 1 + tail}, 1);
    }
}

static void visit_items(const fw_column *column, size_t row, fw_entry_listener listener)
{
    const fw_column *items = &column->children[0];
    size_t start = fw_column_offset(column, row), end = fw_column_offset(column, row + 1);
    for (size_t item = start; item < end; item++) {
        char room[FW_SPELLING_SIZE];
        if (column->type == FW_MAP) {
            visit_entry(fw_cell_category(items, item, room), &column->children[1], item, listener);
        } else if (fw_type_is_string(items->type)) {
            listener.hear(listener.context, fw_cell_category(items, item, room), 1);
        } else {
            visit_entry(fw_format_integer((int64_t)(item - start), room), items, item, listener);
        }
    }
}

bool fw_tree_visit_entries(fw_tree_reading reading, const fw_column *column, size_t row,
                           fw_entry_listener listener, fw_error *error)
{
    if (fw_column_is_null(column, row)) {
        return true;
    }
    bool wants_text = reading == FW_READ_WORDS;
    if (wants_text == fw_type_is_nested(column->type)) {
        return fw_cell_fail(column, row, wants_text ? "text" : "a map or a list", error);
    }
    if (wants_text) {
        char room[FW_NUMBER_SIZE];
        visit_words(fw_column_spell(column, row, room), listener);
    } else if (column->type == FW_STRUCT) {
        for (size_t i = 0; i < column->child_count; i++) {
            const fw_column *field = &column->children[i];
            visit_entry(fw_text_of(fw_column_name(field)), field, row, listener);
        }
    } else if (fw_type_is_nested(column->children[0].type)) {
        return fw_cell_fail(column, row, "a map or a list of plain values", error);
    } else {
        visit_items(column, row, listener);
    }
    return true;
}

typedef struct {
    const fw_tree_input *input;
    float *features; /* the row's first */
} row_writer;

static inline void write_feature(row_writer writer, size_t number, float value)
{
    if (number != FW_NOT_FOUND) {
        bool is_missing = writer.input->absence == FW_ZERO_IS_MISSING && value == 0;
        writer.features[number * FW_TREE_BLOCK] = is_missing ? NAN : value;
    }
}

static void write_entry(void *context, fw_text key, float value)
{
    const row_writer *writer = context;
    write_feature(*writer, fw_dictionary_find(&writer->input->keys, key), value);
}

/* A row of a dense or sparse matrix, whose keys need no spelling. */
static void write_vector(row_writer writer, const fw_column *column, size_t row)
{
    const fw_column *values = &column->children[column->child_count - 1];
    size_t start = fw_column_offset(column, row), end = fw_column_offset(column, row + 1);
    for (size_t first = start; first < end; first += FW_TREE_BLOCK) {
        float numbers[FW_TREE_BLOCK];
        size_t count = FW_MIN(end - first, FW_TREE_BLOCK);
        if (!convert_numbers(values, first, count, numbers)) {
            return;
        }
        for (size_t i = 0; i < count; i++) {
            size_t number = column->type == FW_MAP
                                ? find_key(writer.input, column->children, first + i)
                                : find_integer(writer.input, (int64_t)(first - start + i));
            write_feature(writer, number, numbers[i]);
        }
    }
}

static bool is_matrix(const fw_column *column)
{
    if (column->type != FW_LIST &&
        !(column->type == FW_MAP && fw_type_is_integer(column->children->type))) {
        return false;
    }
    fw_type type = column->children[column->child_count - 1].type;
    return fw_type_is_number(type) && type != FW_UINT64;
}

static bool check_width(const fw_tree_input *input, const fw_column *column, size_t row,
                        fw_error *error)
{
    if (!input->width || column->type != FW_LIST) {
        return true;
    }
    size_t size = fw_column_offset(column, row + 1) - fw_column_offset(column, row);
    return size == input->width ||
           fw_fail_row(error, row, "the model reads %u features, but this row has %zu",
                       input->width, size);
}

/* XGBoost calls features that have no names f0, f1, ... */
static bool read_numbered_columns(const fw_tree_input *input, const fw_column *table, size_t first,
                                  size_t count, float *out, fw_error *error)
{
    for (size_t feature = 0; feature < input->keys.count; feature++) {
        char name[FW_NUMBER_SIZE];
        snprintf(name, sizeof name, "f%s", fw_dictionary_text(&input->keys, feature).data);
        const fw_column *column = fw_column_child(table, name);
        if (!column) {
            return fw_fail(
                error, FW_BAD_INPUT,
                "the model's features have no names, and there is no column %s; call the "
                "columns f0 to f%u, or give one list of their values",
                name, input->width - 1);
        }
        if (!read_numbers(column, first, count, out + feature * FW_TREE_BLOCK, error)) {
            return false;
        }
    }
    return true;
}

static bool read_keyed(const fw_tree_input *input, const fw_column *column, size_t first,
                       size_t count, float *out, fw_error *error)
{
    float absent = input->absence == FW_ABSENT_IS_ZERO ? 0 : NAN;
    for (size_t feature = 0; feature < input->keys.count; feature++) {
        for (size_t i = 0; i < count; i++) {
            out[feature * FW_TREE_BLOCK + i] = absent;
        }
    }
    bool has_vectors = input->reading == FW_READ_ENTRIES && is_matrix(column);
    for (size_t row = first; row < first + count; row++) {
        row_writer writer = {input, out + (row - first)};
        if (fw_column_is_null(column, row)) {
            continue;
        }
        if (!check_width(input, column, row, error)) {
            return false;
        }
        if (has_vectors) {
            write_vector(writer, column, row);
        } else if (!fw_tree_visit_entries(input->reading, column, row,
                                          (fw_entry_listener){write_entry, &writer}, error)) {
            return false;
        }
    }
    return true;
}

bool fw_tree_input_read(const fw_tree_input *input, const fw_column *column, size_t first,
                        size_t count, float *features, fw_error *error)
{
    switch (input->reading) {
    case FW_READ_NUMBER:
        return read_numbers(column, first, count, features, error);
    case FW_READ_CATEGORY:
        return read_categories(input, column, first, count, features, error);
    case FW_READ_TIME:
        return read_times(input, column, first, count, features, error);
    case FW_READ_WORDS:
    case FW_READ_ENTRIES:
        break;
    }
    return input->width && column->type == FW_STRUCT
               ? read_numbered_columns(input, column, first, count, features, error)
               : read_keyed(input, column, first, count, features, error);
}
