#include "pairs/slice.h"

#include "core/memory.h"

enum { CACHE_LINE = 64, LOOKAHEAD = 64 };

typedef struct [[gnu::packed]] {
    uint64_t hash;
    uint32_t row; /* plus one; 0 in an empty slot */
} slot;

typedef struct {
    size_t width; /* 0 for a column that is not in the records */
    size_t offset;
    size_t null_bit; /* counted from the record's start */
    bool has_nulls;
} field;

struct fw_slice {
    const char *name;
    fw_column columns; /* has the rows of the key, and of every column that is not in the records */
    field *fields;
    size_t record_size, most_rows;
    char *records; /* a record of nulls, for the rows that are not found, then one a row */
    slot *slots;
    size_t slot_count;
};

/* A record has the numbers, then a bit for each that is null. */
static size_t lay_out(const fw_column *schema, field *fields)
{
    size_t size = 0, bits = 0;
    for (size_t i = 1; i < schema->child_count; i++) {
        size += fw_type_width(schema->children[i].type);
    }
    for (size_t i = 1, offset = 0; i < schema->child_count; i++) {
        size_t width = fw_type_width(schema->children[i].type);
        if (fields) {
            fields[i] = (field){width, offset, 8 * size + bits, false};
        }
        offset += width;
        bits += width > 0;
    }
    return size + (bits + 31) / 32 * 4;
}

size_t fw_slice_row_bytes(const fw_column *schema)
{
    return lay_out(schema, nullptr) + sizeof(int64_t) + 2 * sizeof(slot);
}

fw_slice *fw_slice_create(const fw_column *schema, const char *name, fw_error *error)
{
    fw_slice *slice = fw_allocate(1, sizeof *slice, error);
    if (!slice) {
        return nullptr;
    }
    slice->name = name;
    slice->fields = fw_allocate(schema->child_count, sizeof(field), error);
    if (!slice->fields || !fw_column_init_like(&slice->columns, schema, error)) {
        fw_slice_destroy(slice);
        return nullptr;
    }
    slice->record_size = lay_out(schema, slice->fields);
    return slice;
}

void fw_slice_destroy(fw_slice *slice)
{
    if (slice) {
        fw_column_free(&slice->columns);
        free(slice->records);
        free(slice->fields);
        free(slice->slots);
        free(slice);
    }
}

bool fw_slice_reset(fw_slice *slice, uint64_t rows, fw_error *error)
{
    if (rows >= FW_NO_ROW) {
        return fw_fail(error, FW_BAD_INPUT, "%s: a slice has too many rows; use a finer grid",
                       slice->name);
    }
    fw_column_clear(&slice->columns);
    free(slice->records);
    free(slice->slots);
    slice->most_rows = rows;
    slice->slot_count = 2 * rows + 1;
    slice->slots = fw_allocate_table(slice->slot_count, sizeof(slot), error);
    slice->records = fw_allocate_table(rows + 1, slice->record_size, error);
    if (!slice->slots || !slice->records) {
        return false;
    }
    for (field *f = slice->fields; f < slice->fields + slice->columns.child_count; f++) {
        f->has_nulls = false;
        if (f->width) {
            ((unsigned char *)slice->records)[f->null_bit / 8] |=
                (unsigned char)(1U << f->null_bit % 8);
        }
    }
    return true;
}

/* ---- Filling ---- */

static inline void spread(char *out, size_t stride, const char *values, size_t width, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(out + i * stride, values + i * width, width);
    }
}

static void add_field(field *f, char *records, size_t stride, const fw_column *column, size_t first,
                      size_t count)
{
    const char *values = column->values.data + first * f->width;
    if (f->width == 4) {
        spread(records + f->offset, stride, values, 4, count);
    } else {
        spread(records + f->offset, stride, values, 8, count);
    }
    for (size_t i = 0; column->validity.size && i < count; i++) {
        unsigned is_null = fw_column_is_null(column, first + i);
        ((unsigned char *)records)[i * stride + f->null_bit / 8] |=
            (unsigned char)(is_null << f->null_bit % 8);
        f->has_nulls |= is_null;
    }
}

bool fw_slice_add(fw_slice *slice, const fw_column *rows, fw_error *error)
{
    enum { STEP = 128 }; /* records that stay in the cache while their fields are written */
    if (rows->length > slice->most_rows - slice->columns.length) {
        return fw_fail(error, FW_BAD_INPUT, "%s: the table grew while it was being read",
                       slice->name);
    }
    for (size_t first = 0; first < rows->length; first += STEP) {
        size_t count = FW_MIN(rows->length - first, STEP), stride = slice->record_size;
        char *records = slice->records + (1 + slice->columns.length + first) * stride;
        for (size_t i = 1; i < rows->child_count; i++) {
            if (slice->fields[i].width) {
                add_field(&slice->fields[i], records, stride, &rows->children[i], first, count);
            }
        }
    }
    for (size_t i = 0; i < rows->child_count; i++) {
        if (!slice->fields[i].width) {
            fw_column_append_rows(&slice->columns.children[i], &rows->children[i], 0, rows->length);
        }
    }
    slice->columns.length += rows->length;
    return fw_column_check(&slice->columns, error);
}

/* ---- Finding ---- */

/* Hashes some keys and starts to fetch their slots, so that the misses overlap. */
static void look_ahead(const fw_slice *slice, const fw_column *keys, size_t first, size_t count,
                       uint64_t *hashes)
{
    for (size_t i = 0; i < count; i++) {
        hashes[i] = fw_key_hash(keys, first + i);
        __builtin_prefetch(&slice->slots[fw_hash_below(hashes[i], slice->slot_count)]);
    }
}

/* The slot that has the key, or else the empty one where it belongs. */
static inline slot *probe(const fw_slice *slice, const fw_column *keys, size_t row, uint64_t hash)
{
    for (size_t i = fw_hash_below(hash, slice->slot_count);;
         i = i + 1 < slice->slot_count ? i + 1 : 0) {
        slot *candidate = &slice->slots[i];
        if (!candidate->row ||
            (candidate->hash == hash &&
             (keys->type == FW_INT64 ||
              fw_text_equal(fw_column_text(keys, row),
                            fw_column_text(slice->columns.children, candidate->row - 1))))) {
            return candidate;
        }
    }
}

bool fw_fail_repeated_key(const char *table, const fw_column *keys, size_t row, fw_error *error)
{
    char room[FW_NUMBER_SIZE];
    fw_text key = fw_key_spell(keys, row, room);
    return fw_fail(error, FW_BAD_INPUT, "%s: the key %.*s is repeated; keep one row for each key",
                   table, FW_SHOW(key));
}

bool fw_slice_index(fw_slice *slice, fw_error *error)
{
    const fw_column *keys = &slice->columns.children[0];
    for (size_t first = 0; first < keys->length; first += LOOKAHEAD) {
        uint64_t hashes[LOOKAHEAD];
        size_t count = FW_MIN(keys->length - first, LOOKAHEAD);
        look_ahead(slice, keys, first, count, hashes);
        for (size_t row = first; row < first + count; row++) {
            if (fw_column_is_null(keys, row)) {
                continue;
            }
            slot *place = probe(slice, keys, row, hashes[row - first]);
            if (place->row) {
                return fw_fail_repeated_key(slice->name, keys, row, error);
            }
            *place = (slot){hashes[row - first], (uint32_t)row + 1};
        }
    }
    return true;
}

/* FW_NO_ROW wraps round to the record of nulls. */
static inline const char *record_of(const char *records, size_t record_size, uint32_t row)
{
    return records + (uint32_t)(row + 1) * record_size;
}

size_t fw_slice_find(const fw_slice *slice, const fw_column *keys, size_t first, size_t count,
                     uint32_t *rows)
{
    size_t absent = 0;
    for (size_t done = 0; done < count; done += LOOKAHEAD) {
        uint64_t hashes[LOOKAHEAD];
        size_t step = FW_MIN(count - done, LOOKAHEAD);
        look_ahead(slice, keys, first + done, step, hashes);
        for (size_t i = 0; i < step; i++) {
            size_t at = first + done + i;
            uint32_t row = fw_column_is_null(keys, at) ? FW_NO_ROW
                                                       : probe(slice, keys, at, hashes[i])->row - 1;
            rows[done + i] = row;
            absent += row == FW_NO_ROW;
            const char *record = record_of(slice->records, slice->record_size, row);
            for (size_t byte = 0; byte < slice->record_size + CACHE_LINE - 1; byte += CACHE_LINE) {
                __builtin_prefetch(record + byte, 0, 2);
            }
        }
    }
    return absent;
}

/* ---- Gathering ---- */

static inline void collect(char *restrict out, const char *fields, size_t stride, size_t width,
                           const uint32_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(out + i * width, record_of(fields, stride, rows[i]), width);
    }
}

static void gather_nulls(const fw_slice *slice, const field *f, const uint32_t *rows, size_t count,
                         fw_column *out)
{
    unsigned char *validity = fw_buffer_extend(&out->validity, (count + 7) / 8);
    const char *flags = slice->records + f->null_bit / 8;
    for (size_t first = 0; validity && first < count; first += 8) {
        unsigned nulls = 0;
        for (size_t i = first; i < FW_MIN(first + 8, count); i++) {
            unsigned flag = (unsigned char)*record_of(flags, slice->record_size, rows[i]);
            nulls |= (flag >> f->null_bit % 8 & 1) << (i - first);
        }
        validity[first / 8] = (unsigned char)~nulls;
    }
}

void fw_slice_gather(const fw_slice *slice, size_t column, const uint32_t *rows, size_t count,
                     bool all_found, fw_column *out)
{
    const field *f = &slice->fields[column];
    if (!f->width) {
        fw_column_take(out, &slice->columns.children[column], rows, count);
        return;
    }
    char *values = fw_buffer_extend(&out->values, count * f->width);
    if (values && f->width == 4) {
        collect(values, slice->records + f->offset, slice->record_size, 4, rows, count);
    } else if (values) {
        collect(values, slice->records + f->offset, slice->record_size, 8, rows, count);
    }
    out->length = count;
    if (f->has_nulls || !all_found) {
        gather_nulls(slice, f, rows, count, out);
    }
}

const fw_column *fw_slice_column(const fw_slice *slice, size_t column)
{
    return &slice->columns.children[column];
}
