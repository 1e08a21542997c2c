/* A column's life cycle, and reading its values. */
#include "core/column.h"

#include "core/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static void start_offsets(fw_column *column)
{
    static constexpr int32_t zero = 0;
    if (fw_type_has_offsets(column->type)) {
        if (column->offsets.capacity) {
            FW_PUSH(int32_t, &column->offsets, zero);
        } else {
            column->offsets = fw_buffer_borrow(&zero, sizeof zero);
        }
    }
}

bool fw_column_init(fw_column *column, fw_type type, const char *name, fw_error *error)
{
    *column = (fw_column){.type = type};
    start_offsets(column);
    column->name = name ? fw_copy_text(fw_text_of(name), error) : nullptr;
    return !name || column->name;
}

fw_column *fw_column_add_child(fw_column *parent, fw_type type, const char *name, fw_error *error)
{
    fw_column *children = realloc(parent->children, (parent->child_count + 1) * sizeof *children);
    if (!children) {
        fw_fail_memory(error);
        return nullptr;
    }
    parent->children = children;
    fw_column *child = &children[parent->child_count++];
    return fw_column_init(child, type, name, error) ? child : nullptr;
}

bool fw_column_init_like(fw_column *column, const fw_column *model, fw_error *error)
{
    if (!fw_column_init(column, model->type, model->name, error)) {
        return false;
    }
    if (model->child_count) {
        column->children = fw_allocate(model->child_count, sizeof *column->children, error);
        if (!column->children) {
            return false;
        }
        column->child_count = model->child_count;
    }
    for (size_t i = 0; i < model->child_count; i++) {
        if (!fw_column_init_like(&column->children[i], &model->children[i], error)) {
            return false;
        }
    }
    return true;
}

void fw_column_clear(fw_column *column)
{
    column->length = 0;
    fw_buffer_clear(&column->validity);
    fw_buffer_clear(&column->offsets);
    fw_buffer_clear(&column->values);
    start_offsets(column);
    for (size_t i = 0; i < column->child_count; i++) {
        fw_column_clear(&column->children[i]);
    }
}

void fw_column_free(fw_column *column)
{
    for (size_t i = 0; i < column->child_count; i++) {
        fw_column_free(&column->children[i]);
    }
    free(column->children);
    free(column->name);
    fw_buffer_free(&column->validity);
    fw_buffer_free(&column->offsets);
    fw_buffer_free(&column->values);
    *column = (fw_column){};
}

size_t fw_type_width(fw_type type)
{
    if (type == FW_INT32 || type == FW_FLOAT) {
        return 4;
    }
    return fw_type_is_number(type) || type == FW_TIMESTAMP ? 8 : 0;
}

size_t fw_column_bytes(const fw_column *column)
{
    size_t bytes = column->values.size + column->offsets.size;
    for (size_t i = 0; i < column->child_count; i++) {
        bytes += fw_column_bytes(&column->children[i]);
    }
    return bytes;
}

const fw_column *fw_column_child(const fw_column *parent, const char *name)
{
    for (size_t i = 0; i < parent->child_count; i++) {
        if (strcmp(fw_column_name(&parent->children[i]), name) == 0) {
            return &parent->children[i];
        }
    }
    return nullptr;
}

int64_t fw_column_integer(const fw_column *column, size_t row)
{
    if (column->type == FW_BOOL) {
        return fw_bit(&column->values, row);
    }
    return column->type == FW_INT32 ? FW_ITEMS(const int32_t, column->values)[row]
                                    : FW_ITEMS(const int64_t, column->values)[row];
}

double fw_column_number(const fw_column *column, size_t row)
{
    if (column->type == FW_DOUBLE) {
        return FW_ITEMS(const double, column->values)[row];
    }
    if (column->type == FW_FLOAT) {
        return FW_ITEMS(const float, column->values)[row];
    }
    int64_t value = fw_column_integer(column, row);
    return column->type == FW_UINT64 ? (double)(uint64_t)value : (double)value;
}

static fw_text spell_timestamp(int64_t microseconds, char room[FW_NUMBER_SIZE])
{
    time_t seconds = microseconds / 1000000 - (microseconds % 1000000 < 0);
    struct tm fields;
    gmtime_r(&seconds, &fields);
    return (fw_text){room, strftime(room, FW_NUMBER_SIZE, "%Y-%m-%d %H:%M:%S", &fields)};
}

fw_text fw_column_spell(const fw_column *column, size_t row, char room[FW_NUMBER_SIZE])
{
    switch (column->type) {
    case FW_TEXT:
    case FW_BYTES:
        return fw_column_text(column, row);
    case FW_BOOL:
        return fw_text_of(fw_bit(&column->values, row) ? "true" : "false");
    case FW_INT32:
    case FW_INT64:
        return fw_format_integer(fw_column_integer(column, row), room);
    case FW_UINT64:
        snprintf(room, FW_NUMBER_SIZE, "%" PRIu64, FW_ITEMS(const uint64_t, column->values)[row]);
        return fw_text_of(room);
    case FW_FLOAT:
        return fw_format_float(FW_ITEMS(const float, column->values)[row], room);
    case FW_DOUBLE:
        return fw_format_double(fw_column_number(column, row), room);
    case FW_TIMESTAMP:
        return spell_timestamp(fw_column_integer(column, row), room);
    case FW_NULL:
    case FW_LIST:
    case FW_MAP:
    case FW_STRUCT:
        break;
    }
    return FW_TEXT_LITERAL("");
}
