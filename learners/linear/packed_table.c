#include "learners/linear/packed_table.h"

#include "core/memory.h"

#include <float.h>
#include <math.h>

enum { DENSE, BITMAP, LIST };

static inline bool is_used(const float *row, size_t width)
{
    bool used = false;
    for (size_t k = 0; k < width; k++) {
        used |= row[k] != 0;
    }
    return used;
}

/* A bit for each of up to 64 rows that is not all zeros, with no branch: they come at random. */
static inline uint64_t mark_used_rows(const float *cells, size_t rows, size_t stride, size_t width)
{
    uint64_t flags[8] = {};
    for (size_t row = 0; row < rows; row++) {
        ((unsigned char *)flags)[row] = is_used(cells + row * stride, width);
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < 8; i++) {
        bits |= flags[i] * 0x0102040810204080U >> 56 << 8 * i;
    }
    return bits;
}

/* Returns the number of rows that it marked. */
static size_t fill_bitmap(fw_table_view table, uint64_t *bitmap)
{
    size_t count = 0;
    for (size_t first = 0; first < table.rows; first += 64) {
        const float *cells = table.cells + first * table.stride;
        size_t rows = FW_MIN(table.rows - first, 64);
        bool is_usual = rows == 64 && table.width == 1 && table.stride <= 2;
        /* Constants, so that the usual loops are vectorised. */
        *bitmap = !is_usual           ? mark_used_rows(cells, rows, table.stride, table.width)
                  : table.stride == 1 ? mark_used_rows(cells, 64, 1, 1)
                                      : mark_used_rows(cells, 64, 2, 1);
        count += (size_t)__builtin_popcountll(*bitmap++);
    }
    return count;
}

/* A table of single floats is the common case, and a call to memcpy for each would be slow. */
static inline void copy_row(void *to, const void *from, size_t width)
{
    if (width == 1) {
        memcpy(to, from, sizeof(float));
    } else {
        memcpy(to, from, width * sizeof(float));
    }
}

static void put_row_numbers(fw_buffer *out, const uint64_t *bitmap, size_t rows)
{
    for (size_t first = 0; first < rows; first += 64) {
        for (uint64_t word = *bitmap++; word; word &= word - 1) {
            fw_put_u32(out, (uint32_t)first + (uint32_t)__builtin_ctzll(word));
        }
    }
}

static void put_marked_rows(char *cells, fw_table_view table, const uint64_t *bitmap)
{
    for (size_t first = 0; first < table.rows; first += 64) {
        for (uint64_t word = *bitmap++; word; word &= word - 1) {
            copy_row(cells, table.cells + (first + (size_t)__builtin_ctzll(word)) * table.stride,
                     table.width);
            cells += table.width * sizeof(float);
        }
    }
}

void fw_put_table(fw_buffer *out, fw_table_view table)
{
    size_t bitmap_size = (table.rows + 7) / 8;
    uint64_t *bitmap = malloc(bitmap_size + sizeof *bitmap);
    if (!bitmap) {
        out->failed = true;
        return;
    }
    size_t count = fill_bitmap(table, bitmap);
    size_t row_size = table.width * sizeof(float);
    size_t list_size = (count + 1) * sizeof(uint32_t);
    bool dense = (table.rows - count) * row_size <= FW_MIN(bitmap_size, list_size);
    fw_put_u32(out, dense ? DENSE : bitmap_size < list_size ? BITMAP : LIST);
    if (!dense && bitmap_size < list_size) {
        fw_buffer_append(out, bitmap, bitmap_size);
    } else if (!dense) {
        fw_put_u32(out, (uint32_t)count);
        put_row_numbers(out, bitmap, table.rows);
    }
    char *cells = fw_buffer_extend(out, (dense ? table.rows : count) * row_size);
    for (size_t row = 0; cells && dense && row < table.rows; row++) {
        copy_row(cells + row * row_size, table.cells + row * table.stride, table.width);
    }
    if (cells && !dense) {
        put_marked_rows(cells, table, bitmap);
    }
    free(bitmap);
}

/* `count` rows in place, or nullptr. */
static const char *get_rows(fw_decoder *in, size_t count, size_t width)
{
    const char *cells = fw_get_items(in, count, width * sizeof(float));
    int32_t unsound = 0;
    for (size_t i = 0; cells && i < count * width; i++) {
        float value;
        memcpy(&value, cells + i * sizeof value, sizeof value);
        unsound |= !(fabsf(value) <= FLT_MAX);
    }
    in->failed |= unsound;
    return in->failed ? nullptr : cells;
}

static void get_dense(fw_decoder *in, fw_table_view table)
{
    const char *cells = get_rows(in, table.rows, table.width);
    for (size_t row = 0; cells && row < table.rows; row++) {
        copy_row(table.cells + row * table.stride, cells + row * table.width * sizeof(float),
                 table.width);
    }
}

/* The 64 bits from `first` on, without any past the table's last row. */
static uint64_t bitmap_word(const char *bits, size_t rows, size_t first)
{
    uint64_t word = 0;
    if (rows - first >= 64) {
        memcpy(&word, bits + first / 8, sizeof word);
        return word;
    }
    memcpy(&word, bits + first / 8, (rows - first + 7) / 8);
    return word & (((uint64_t)1 << (rows - first)) - 1);
}

static void get_by_bitmap(fw_decoder *in, fw_table_view table)
{
    const char *bits = fw_get_items(in, (table.rows + 7) / 8, 1);
    size_t count = 0;
    for (size_t first = 0; bits && first < table.rows; first += 64) {
        count += (size_t)__builtin_popcountll(bitmap_word(bits, table.rows, first));
    }
    const char *cells = get_rows(in, count, table.width);
    for (size_t first = 0; bits && cells && first < table.rows; first += 64) {
        for (uint64_t word = bitmap_word(bits, table.rows, first); word; word &= word - 1) {
            copy_row(table.cells + (first + (size_t)__builtin_ctzll(word)) * table.stride, cells,
                     table.width);
            cells += table.width * sizeof(float);
        }
    }
}

static void get_by_list(fw_decoder *in, fw_table_view table)
{
    size_t count = fw_get_bounded(in, table.rows);
    fw_decoder rows = {
        .rest = {fw_get_items(in, count, sizeof(uint32_t)), count * sizeof(uint32_t)}};
    const char *cells = get_rows(in, count, table.width);
    for (size_t i = 0; cells && i < count; i++) {
        size_t row = fw_get_bounded(&rows, table.rows - 1);
        copy_row(table.cells + row * table.stride, cells + i * table.width * sizeof(float),
                 table.width);
    }
    in->failed |= rows.failed;
}

void fw_get_table(fw_decoder *in, fw_table_view table)
{
    static void (*const readers[])(fw_decoder *, fw_table_view) = {
        [DENSE] = get_dense, [BITMAP] = get_by_bitmap, [LIST] = get_by_list};
    readers[fw_get_bounded(in, LIST)](in, table);
}
