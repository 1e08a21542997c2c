/* DuckDB's vectors to columns. A vector's tree is looked up once, and rows are then copied in runs,
 * so lists that lie end to end cost one copy, or none where the column may borrow. */
#include "engines/duckdb/vector.h"

#include "core/arena.h"

#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>
#include <stdio.h>

typedef struct view {
    duckdb_type type;
    duckdb_type storage; /* differs for a DECIMAL or an ENUM */
    const void *data;
    const uint64_t *validity;
    double divisor;    /* of a DECIMAL */
    size_t array_size; /* of an ARRAY */
    duckdb_logical_type logical;
    struct view *children;
    size_t child_count;
    bool borrow;
} view;

static duckdb_vector child_vector(duckdb_vector vector, duckdb_type type, size_t child)
{
    switch (type) {
    case DUCKDB_TYPE_STRUCT:
        return duckdb_struct_vector_get_child(vector, child);
    case DUCKDB_TYPE_MAP:
        return duckdb_struct_vector_get_child(duckdb_list_vector_get_child(vector), child);
    case DUCKDB_TYPE_ARRAY:
        return duckdb_array_vector_get_child(vector);
    default:
        return duckdb_list_vector_get_child(vector);
    }
}

static bool open_view(view *self, duckdb_vector vector, const fw_column *shape, fw_arena *arena,
                      fw_error *error)
{
    self->logical = duckdb_vector_get_column_type(vector);
    self->storage = self->type = duckdb_get_type_id(self->logical);
    self->validity = duckdb_vector_get_validity(vector);
    self->divisor = 1;
    if (self->type == DUCKDB_TYPE_DECIMAL) {
        self->storage = duckdb_decimal_internal_type(self->logical);
        self->divisor = pow(10, duckdb_decimal_scale(self->logical));
    } else if (self->type == DUCKDB_TYPE_ENUM) {
        self->storage = duckdb_enum_internal_type(self->logical);
    }
    if (self->type == DUCKDB_TYPE_ARRAY) {
        self->array_size = duckdb_array_type_array_size(self->logical);
    } else if (self->type != DUCKDB_TYPE_STRUCT) {
        self->data = duckdb_vector_get_data(vector);
    }
    if (shape->child_count == 0) {
        return true;
    }
    self->children = fw_arena_allocate(arena, shape->child_count, sizeof *self, error);
    bool ok = self->children != nullptr;
    for (size_t i = 0; ok && i < shape->child_count; i++) {
        view *child = &self->children[self->child_count++];
        child->borrow = self->borrow;
        ok = open_view(child, child_vector(vector, self->type, i), &shape->children[i], arena,
                       error);
    }
    return ok;
}

static void close_view(view *self)
{
    for (size_t i = 0; i < self->child_count; i++) {
        close_view(&self->children[i]);
    }
    duckdb_destroy_logical_type(&self->logical);
}

static int64_t integer_at(const view *self, size_t row)
{
    switch (self->storage) {
    case DUCKDB_TYPE_TINYINT:
        return ((const int8_t *)self->data)[row];
    case DUCKDB_TYPE_BOOLEAN:
    case DUCKDB_TYPE_UTINYINT:
        return ((const uint8_t *)self->data)[row];
    case DUCKDB_TYPE_SMALLINT:
        return ((const int16_t *)self->data)[row];
    case DUCKDB_TYPE_USMALLINT:
        return ((const uint16_t *)self->data)[row];
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_DATE:
        return ((const int32_t *)self->data)[row];
    case DUCKDB_TYPE_UINTEGER:
        return ((const uint32_t *)self->data)[row];
    default:
        return ((const int64_t *)self->data)[row];
    }
}

static double number_at(const view *self, size_t row)
{
    if (self->storage == DUCKDB_TYPE_UHUGEINT) {
        return duckdb_uhugeint_to_double(((const duckdb_uhugeint *)self->data)[row]);
    }
    double whole = self->storage == DUCKDB_TYPE_HUGEINT
                       ? duckdb_hugeint_to_double(((const duckdb_hugeint *)self->data)[row])
                       : (double)integer_at(self, row);
    return whole / self->divisor;
}

/* Dates beyond the range of a timestamp, infinity among them, become its ends. */
static int64_t microseconds_at(const view *self, size_t row)
{
    int64_t value = integer_at(self, row);
    if (self->type == DUCKDB_TYPE_TIMESTAMP_NS) {
        return value / 1000;
    }
    int64_t unit = self->type == DUCKDB_TYPE_DATE          ? INT64_C(86400000000)
                   : self->type == DUCKDB_TYPE_TIMESTAMP_S ? 1000000
                                                           : 1000;
    int64_t product;
    return !ckd_mul(&product, value, unit) ? product : value < 0 ? -INT64_MAX : INT64_MAX;
}

/* DuckDB flips a UUID's top bit, so that it sorts as its text does. */
static void append_uuid(fw_column *column, duckdb_uhugeint bits)
{
    uint64_t upper = bits.upper ^ UINT64_C(1) << 63;
    char text[37];
    snprintf(text, sizeof text,
             "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64, upper >> 32,
             upper >> 16 & 0xffff, upper & 0xffff, bits.lower >> 48,
             bits.lower & UINT64_C(0xffffffffffff));
    fw_column_append_text(column, fw_text_of(text));
}

static void append_converted(fw_column *column, const view *self, size_t row)
{
    if (!fw_duckdb_is_valid(self->validity, row) || column->type == FW_NULL) {
        fw_column_append_null(column);
    } else if (self->type == DUCKDB_TYPE_UUID) {
        append_uuid(column, ((const duckdb_uhugeint *)self->data)[row]);
    } else if (self->type == DUCKDB_TYPE_ENUM) {
        char *name = duckdb_enum_dictionary_value(self->logical, (idx_t)integer_at(self, row));
        column->values.failed |= !name;
        fw_column_append_text(column, fw_text_of(name ? name : ""));
        duckdb_free(name);
    } else if (column->type == FW_DOUBLE) {
        fw_column_append_number(column, number_at(self, row));
    } else if (column->type == FW_TIMESTAMP) {
        fw_column_append_integer(column, microseconds_at(self, row));
    } else {
        fw_column_append_integer(column, integer_at(self, row));
    }
}

static void append_fixed(fw_column *column, const view *self, size_t first, size_t count)
{
    size_t width = fw_type_width(column->type);
    const char *values = (const char *)self->data + first * width;
    if (self->borrow && column->length == 0 && !column->values.capacity) {
        column->values = fw_buffer_borrow(values, count * width);
    } else {
        fw_buffer_append(&column->values, values, count * width);
    }
}

static void append_strings(fw_column *column, const view *self, size_t first, size_t count)
{
    const duckdb_string_t *strings = self->data;
    size_t total = 0;
    for (size_t row = first; row < first + count; row++) {
        total += fw_duckdb_is_valid(self->validity, row) ? strings[row].value.inlined.length : 0;
    }
    size_t end = column->values.size;
    char *bytes = fw_buffer_extend(&column->values, total) ? column->values.data : nullptr;
    int32_t *ends = fw_buffer_extend(&column->offsets, count * sizeof *ends);
    column->offsets.failed |= column->values.size > INT32_MAX;
    for (size_t i = 0; bytes && ends && i < count; i++) {
        if (fw_duckdb_is_valid(self->validity, first + i)) {
            fw_text text = fw_duckdb_text(&strings[first + i]);
            enum { INLINE = sizeof strings->value.inlined.inlined };
            if (text.size <= INLINE) { /* a fixed size is faster, and may run into the padding */
                memcpy(bytes + end, text.data, INLINE);
            } else {
                memcpy(bytes + end, text.data, text.size);
            }
            end += text.size;
        }
        ends[i] = (int32_t)end;
    }
}

static void append_range(fw_column *column, const view *self, size_t first, size_t count);

static void append_children(fw_column *column, const view *self, size_t first, size_t count)
{
    for (size_t i = 0; i < self->child_count; i++) {
        append_range(&column->children[i], &self->children[i], first, count);
    }
}

static void append_lists(fw_column *column, const view *self, size_t first, size_t count)
{
    int32_t *ends = fw_buffer_extend(&column->offsets, count * sizeof *ends);
    size_t end = column->children[0].length;
    duckdb_list_entry run = {};
    for (size_t row = first; ends && row < first + count && end <= INT32_MAX; row++) {
        duckdb_list_entry list = {};
        if (fw_duckdb_is_valid(self->validity, row)) {
            list = self->data ? ((const duckdb_list_entry *)self->data)[row]
                              : (duckdb_list_entry){row * self->array_size, self->array_size};
        }
        if (list.length && list.offset != run.offset + run.length) {
            append_children(column, self, run.offset, run.length);
            run = (duckdb_list_entry){list.offset, 0};
        }
        run.length += list.length;
        end += list.length;
        ends[row - first] = (int32_t)end;
    }
    append_children(column, self, run.offset, run.length);
    column->offsets.failed |= end > INT32_MAX;
}

static void copy_nulls(fw_column *column, const uint64_t *validity, size_t first, size_t count)
{
    for (size_t row = first; validity && row < first + count; row++) {
        if (validity[row / 64] == UINT64_MAX) {
            row |= 63;
        } else if (!fw_duckdb_is_valid(validity, row)) {
            fw_column_set_null(column, column->length + row - first);
        }
    }
}

static void append_range(fw_column *column, const view *self, size_t first, size_t count)
{
    if (count == 0) {
        return;
    }
    switch (self->type) {
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_BIGINT:
    case DUCKDB_TYPE_UBIGINT:
    case DUCKDB_TYPE_FLOAT:
    case DUCKDB_TYPE_DOUBLE:
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
        append_fixed(column, self, first, count);
        break;
    case DUCKDB_TYPE_VARCHAR:
    case DUCKDB_TYPE_BLOB:
        append_strings(column, self, first, count);
        break;
    case DUCKDB_TYPE_LIST:
    case DUCKDB_TYPE_ARRAY:
    case DUCKDB_TYPE_MAP:
        append_lists(column, self, first, count);
        break;
    case DUCKDB_TYPE_STRUCT:
        append_children(column, self, first, count);
        break;
    default:
        for (size_t row = first; row < first + count; row++) {
            append_converted(column, self, row);
        }
        return;
    }
    copy_nulls(column, self->validity, first, count);
    column->length += count;
}

bool fw_duckdb_read(fw_column *column, duckdb_vector vector, size_t count, bool borrow,
                    fw_error *error)
{
    fw_arena arena = {};
    view root = {.borrow = borrow};
    bool ok = open_view(&root, vector, column, &arena, error);
    if (ok) {
        append_range(column, &root, 0, count);
    }
    close_view(&root);
    fw_arena_free(&arena);
    return ok && fw_column_check(column, error);
}
