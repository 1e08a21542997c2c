/* Arrow arrays to columns. The producer is trusted to follow the specification: the interface
 * carries no buffer sizes to check against. */
#include "core/arrow.h"

#include "core/memory.h"

#include <math.h>
#include <stdckdint.h>

enum { MAX_DEPTH = 64, VIEW_SIZE = 16, VIEW_INLINE_SIZE = 12 };

/* Rows first .. first + count of an array's buffers: `first` includes the array's own offset. */
typedef struct {
    const struct ArrowSchema *schema;
    const struct ArrowArray *array;
    size_t first;
    size_t count;
    int depth;
} slice;

typedef struct layout layout;
struct layout {
    const char *format; /* one that ends in ':' takes parameters */
    fw_type type;
    bool (*read)(slice rows, const layout *kind, fw_column *column, fw_error *error);
    size_t width;     /* of a value or an offset */
    bool is_unsigned; /* for integers */
    double scale;     /* to microseconds for a timestamp, else to seconds */
};

static bool import_slice(slice rows, fw_column *column, fw_error *error);

static slice child_slice(slice parent, size_t child, size_t first, size_t count)
{
    const struct ArrowArray *array = parent.array->children[child];
    return (slice){parent.schema->children[child], array, (size_t)array->offset + first, count,
                   parent.depth + 1};
}

static int64_t integer_at(const void *values, size_t index, const layout *kind)
{
    uint64_t bits = 0;
    const char *at = (const char *)values + index * kind->width;
    switch (kind->width) { /* constant sizes compile to single loads */
    case 1:
        memcpy(&bits, at, 1);
        break;
    case 2:
        memcpy(&bits, at, 2);
        break;
    case 4:
        memcpy(&bits, at, 4);
        break;
    default:
        memcpy(&bits, at, 8);
        return (int64_t)bits;
    }
    size_t unused = 64 - 8 * kind->width;
    return kind->is_unsigned ? (int64_t)bits : (int64_t)(bits << unused) >> unused;
}

static bool bit_at(const void *bits, size_t index)
{
    return (((const unsigned char *)bits)[index / 8] >> (index % 8)) & 1;
}

static bool has_nulls(slice rows) { return rows.array->null_count && rows.array->buffers[0]; }

static bool is_null(slice rows, size_t row)
{
    return has_nulls(rows) && !bit_at(rows.array->buffers[0], rows.first + row);
}

static fw_buffer take_bits(const void *bits, size_t first, size_t count)
{
    const unsigned char *from = (const unsigned char *)bits + first / 8;
    size_t size = (count + 7) / 8;
    size_t shift = first % 8;
    if (shift == 0) {
        return fw_buffer_borrow(from, size);
    }
    fw_buffer shifted = {};
    unsigned char *to = fw_buffer_extend(&shifted, size);
    for (size_t i = 0; to && i < size; i++) {
        unsigned high = 8 * (i + 1) < shift + count ? from[i + 1] : 0;
        to[i] = (unsigned char)((from[i] | high << 8) >> shift);
    }
    return shifted;
}

/* ---- Fixed width ---- */

static bool read_nothing(slice, const layout *, fw_column *, fw_error *) { return true; }

static bool read_bools(slice rows, const layout *, fw_column *column, fw_error *error)
{
    if (rows.count) {
        column->values = take_bits(rows.array->buffers[1], rows.first, rows.count);
    }
    return fw_buffer_check(&column->values, error);
}

static bool borrow_values(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    if (rows.count) {
        const char *values = (const char *)rows.array->buffers[1] + rows.first * kind->width;
        column->values = fw_buffer_borrow(values, rows.count * kind->width);
        if ((uintptr_t)values % kind->width) { /* alignment is advised, but not required */
            fw_buffer_grow(&column->values, 0);
        }
    }
    return fw_buffer_check(&column->values, error);
}

static bool widen_integers(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    for (size_t i = 0; i < rows.count; i++) {
        fw_column_append_integer(column, integer_at(rows.array->buffers[1], rows.first + i, kind));
    }
    return fw_buffer_check(&column->values, error);
}

static bool scale_times(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    for (size_t i = 0; i < rows.count; i++) {
        int64_t ticks =
            is_null(rows, i) ? 0 : integer_at(rows.array->buffers[1], rows.first + i, kind);
        if (column->type == FW_DOUBLE) {
            fw_column_append_number(column, (double)ticks * kind->scale);
            continue;
        }
        if (kind->scale < 1) {
            ticks = ticks / 1000 - (ticks % 1000 < 0);
        } else if (ckd_mul(&ticks, ticks, (int64_t)kind->scale)) {
            return fw_fail(error, FW_BAD_INPUT, "a date is more than 290,000 years from 1970");
        }
        fw_column_append_integer(column, ticks);
    }
    return fw_buffer_check(&column->values, error);
}

static bool widen_halves(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    for (size_t i = 0; i < rows.count; i++) {
        int bits = (int)integer_at(rows.array->buffers[1], rows.first + i, kind);
        int exponent = (bits >> 10) & 31;
        int fraction = bits & 1023;
        double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        if (exponent == 31) {
            size = fraction ? NAN : INFINITY;
        }
        fw_column_append_number(column, bits >> 15 ? -size : size);
    }
    return fw_buffer_check(&column->values, error);
}

/* Parameter `index` of a format such as "d:19,10". */
static int64_t parameter(slice rows, int index, int64_t otherwise)
{
    fw_text rest = fw_text_of(strchr(rows.schema->format, ':') + 1);
    fw_text item;
    int64_t value;
    while (fw_text_next_item(&rest, ',', &item)) {
        if (index-- == 0 && fw_parse_integer(item, &value)) {
            return value;
        }
    }
    return otherwise;
}

static bool read_decimals(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    size_t words = (size_t)parameter(rows, 2, 128) / 32;
    long double divisor = powl(10, (long double)parameter(rows, 1, 0));
    for (size_t i = rows.first; i < rows.first + rows.count; i++) {
        const void *values = rows.array->buffers[1];
        long double value = (int32_t)integer_at(values, (i + 1) * words - 1, kind);
        for (size_t word = words - 1; word--;) {
            value = value * 0x1p32L + (long double)integer_at(values, i * words + word, kind);
        }
        fw_column_append_number(column, (double)(value / divisor));
    }
    return fw_buffer_check(&column->values, error);
}

/* ---- Strings and nested types ---- */

static bool fail_too_large(fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "its values exceed 2 GB; pass smaller batches");
}

/* Gives the column offsets that start at 0, and sets `span` to the items that they cover. */
static bool read_offsets(slice rows, const layout *kind, fw_column *column, slice *span,
                         fw_error *error)
{
    *span = (slice){};
    if (rows.count == 0) {
        return true;
    }
    const void *from = kind->width ? rows.array->buffers[1] : nullptr;
    int64_t stride = from ? 0 : parameter(rows, 0, 0);
    int64_t start = from ? integer_at(from, rows.first, kind) : stride * (int64_t)rows.first;
    int64_t size = from ? integer_at(from, rows.first + rows.count, kind) - start
                        : stride * (int64_t)rows.count;
    *span = (slice){.first = (size_t)start, .count = (size_t)size};
    if (size > INT32_MAX) {
        return fail_too_large(error);
    }
    if (from && kind->width == sizeof(int32_t) && start == 0 &&
        (uintptr_t)from % sizeof(int32_t) == 0) {
        column->offsets = fw_buffer_borrow((const int32_t *)from + rows.first,
                                           (rows.count + 1) * sizeof(int32_t));
        return true;
    }
    int32_t *ends = fw_buffer_extend(&column->offsets, rows.count * sizeof *ends);
    for (size_t i = 1; ends && i <= rows.count; i++) {
        ends[i - 1] =
            (int32_t)(from ? integer_at(from, rows.first + i, kind) - start : stride * (int64_t)i);
    }
    return fw_buffer_check(&column->offsets, error);
}

static bool read_strings(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    slice span;
    if (!read_offsets(rows, kind, column, &span, error)) {
        return false;
    }
    if (span.count) {
        const char *bytes = rows.array->buffers[kind->width ? 2 : 1];
        column->values = fw_buffer_borrow(bytes + span.first, span.count);
    }
    return true;
}

/* A view is a size, then the bytes if they fit, or else a prefix, a buffer and an offset. */
static bool read_views(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    for (size_t i = 0; i < rows.count; i++) {
        const char *view = (const char *)rows.array->buffers[1] + (rows.first + i) * VIEW_SIZE;
        fw_text text = {view + 4, is_null(rows, i) ? 0 : (size_t)integer_at(view, 0, kind)};
        if (text.size > VIEW_INLINE_SIZE) {
            const char *bytes = rows.array->buffers[2 + integer_at(view, 2, kind)];
            text.data = bytes + integer_at(view, 3, kind);
        }
        fw_column_append_text(column, text);
    }
    return fw_column_check(column, error);
}

static bool import_child(slice rows, const char *name, fw_column *parent, fw_error *error)
{
    fw_column *child = fw_column_add_child(parent, FW_NULL, name, error);
    return child && (import_slice(rows, child, error) ||
                     (name && fw_fail_within(error, "column '%s'", name)));
}

static bool read_list(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    slice span;
    if (!read_offsets(rows, kind, column, &span, error)) {
        return false;
    }
    slice items = child_slice(rows, 0, span.first, span.count);
    if (column->type == FW_LIST) {
        return import_child(items, nullptr, column, error);
    }
    return import_child(child_slice(items, 0, items.first, items.count), nullptr, column, error) &&
           import_child(child_slice(items, 1, items.first, items.count), nullptr, column, error);
}

static bool read_struct(slice rows, const layout *, fw_column *column, fw_error *error)
{
    for (size_t i = 0; i < (size_t)rows.schema->n_children; i++) {
        slice field = child_slice(rows, i, rows.first, rows.count);
        const char *name = field.schema->name;
        if (!import_child(field, name && *name ? name : nullptr, column, error)) {
            return false;
        }
    }
    return true;
}

static const layout layouts[] = {
    {"n", FW_NULL, .read = read_nothing},
    {"b", FW_BOOL, .read = read_bools},
    {"c", FW_INT32, widen_integers, .width = 1},
    {"C", FW_INT32, widen_integers, 1, .is_unsigned = true},
    {"s", FW_INT32, widen_integers, .width = 2},
    {"S", FW_INT32, widen_integers, 2, .is_unsigned = true},
    {"i", FW_INT32, borrow_values, .width = 4},
    {"I", FW_INT64, widen_integers, 4, .is_unsigned = true},
    {"l", FW_INT64, borrow_values, .width = 8},
    {"L", FW_UINT64, borrow_values, .width = 8},
    {"e", FW_FLOAT, widen_halves, 2, .is_unsigned = true},
    {"f", FW_FLOAT, borrow_values, .width = 4},
    {"g", FW_DOUBLE, borrow_values, .width = 8},
    {"d:", FW_DOUBLE, read_decimals, 4, .is_unsigned = true},
    {"tdD", FW_TIMESTAMP, scale_times, 4, .scale = 86400e6},
    {"tdm", FW_TIMESTAMP, scale_times, 8, .scale = 1e3},
    {"tss:", FW_TIMESTAMP, scale_times, 8, .scale = 1e6},
    {"tsm:", FW_TIMESTAMP, scale_times, 8, .scale = 1e3},
    {"tsu:", FW_TIMESTAMP, borrow_values, .width = 8},
    {"tsn:", FW_TIMESTAMP, scale_times, 8, .scale = 1e-3},
    {"tts", FW_DOUBLE, scale_times, 4, .scale = 1},
    {"ttm", FW_DOUBLE, scale_times, 4, .scale = 1e-3},
    {"ttu", FW_DOUBLE, scale_times, 8, .scale = 1e-6},
    {"ttn", FW_DOUBLE, scale_times, 8, .scale = 1e-9},
    {"tDs", FW_DOUBLE, scale_times, 8, .scale = 1},
    {"tDm", FW_DOUBLE, scale_times, 8, .scale = 1e-3},
    {"tDu", FW_DOUBLE, scale_times, 8, .scale = 1e-6},
    {"tDn", FW_DOUBLE, scale_times, 8, .scale = 1e-9},
    {"u", FW_TEXT, read_strings, .width = 4},
    {"U", FW_TEXT, read_strings, .width = 8},
    {"vu", FW_TEXT, read_views, .width = 4},
    {"z", FW_BYTES, read_strings, .width = 4},
    {"Z", FW_BYTES, read_strings, .width = 8},
    {"vz", FW_BYTES, read_views, .width = 4},
    {"w:", FW_BYTES, .read = read_strings},
    {"+l", FW_LIST, read_list, .width = 4},
    {"+L", FW_LIST, read_list, .width = 8},
    {"+w:", FW_LIST, .read = read_list},
    {"+m", FW_MAP, read_list, .width = 4},
    {"+s", FW_STRUCT, .read = read_struct},
};

static const layout *find_layout(const char *format)
{
    for (const layout *kind = layouts; kind < layouts + FW_COUNT(layouts); kind++) {
        bool has_parameters = fw_text_ends_with(fw_text_of(kind->format), ":");
        if (has_parameters ? fw_text_starts_with(fw_text_of(format), kind->format)
                           : strcmp(format, kind->format) == 0) {
            return kind;
        }
    }
    return nullptr;
}

/* Empties the column into the shape of `model`, and keeps its name. */
static bool reshape(fw_column *column, const fw_column *model, fw_error *error)
{
    char *name = column->name;
    bool ok = fw_column_init_like(column, model, error);
    column->name = name;
    return ok;
}

static bool expand_dictionary(slice rows, const layout *kind, fw_column *column, fw_error *error)
{
    const struct ArrowArray *array = rows.array->dictionary;
    slice entries = {rows.schema->dictionary, array, (size_t)array->offset, (size_t)array->length,
                     rows.depth + 1};
    fw_column values = {};
    bool ok = import_slice(entries, &values, error) && reshape(column, &values, error);
    for (size_t i = 0; ok && i < rows.count; i++) {
        size_t code = (size_t)integer_at(rows.array->buffers[1], rows.first + i, kind);
        if (is_null(rows, i)) {
            fw_column_append_null(column);
        } else if (code < values.length) {
            fw_column_append_rows(column, &values, code, 1);
        } else {
            ok = fw_fail(error, FW_BAD_INPUT, "row %zu points outside its dictionary", i + 1);
        }
    }
    fw_column_free(&values);
    return ok && fw_column_check(column, error);
}

/* `column` has a name or none, and nothing else yet. */
static bool import_slice(slice rows, fw_column *column, fw_error *error)
{
    const layout *kind = find_layout(rows.schema->format);
    if (!kind) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the Arrow type '%s' is not supported; cast it to a number, a string, a "
                       "list, a map or a struct",
                       rows.schema->format);
    }
    if (rows.depth > MAX_DEPTH) {
        return fw_fail(error, FW_BAD_INPUT, "types nest more than %d deep", MAX_DEPTH);
    }
    if (rows.schema->dictionary) {
        return expand_dictionary(rows, kind, column, error);
    }
    if (!reshape(column, &(fw_column){.type = kind->type}, error) ||
        !kind->read(rows, kind, column, error)) {
        return false;
    }
    column->length = rows.count;
    if (kind->type != FW_NULL && has_nulls(rows)) {
        column->validity = take_bits(rows.array->buffers[0], rows.first, rows.count);
    }
    return fw_buffer_check(&column->validity, error);
}

bool fw_arrow_import(const struct ArrowSchema *schema, const struct ArrowArray *array,
                     fw_column *column, fw_error *error)
{
    *column = (fw_column){};
    if (!schema->release || !array->release) {
        return fw_fail(error, FW_BAD_USAGE, "the Arrow array has been released");
    }
    return import_slice((slice){schema, array, (size_t)array->offset, (size_t)array->length, 0},
                        column, error);
}
