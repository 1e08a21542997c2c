#include "learners/linear/packed_table.h"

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

/* Lists the rows that are not all zeros, with no branch: they come at random. */
static size_t list_used_rows(fw_table_view table, uint32_t *rows)
{
    size_t count = 0;
    for (size_t row = 0; row < table.rows; row++) {
        rows[count] = (uint32_t)row;
        count += table.width == 1 ? table.cells[row * table.stride] != 0
                                  : is_used(table.cells + row * table.stride, table.width);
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

static void put_bitmap(fw_buffer *out, size_t size, const uint32_t *rows, size_t count)
{
    unsigned char *bits = fw_buffer_extend(out, size);
    if (bits) {
        memset(bits, 0, size);
        for (size_t i = 0; i < count; i++) {
            bits[rows[i] / 8] |= (unsigned char)(1U << (rows[i] % 8));
        }
    }
}

void fw_put_table(fw_buffer *out, fw_table_view table)
{
    fw_buffer list = {0};
    uint32_t *rows = fw_buffer_reserve(&list, (table.rows + 1) * sizeof *rows);
    if (!rows) {
        out->failed = true;
        return;
    }
    size_t count = list_used_rows(table, rows);
    size_t row_size = table.width * sizeof(float);
    size_t bitmap_size = (table.rows + 7) / 8;
    size_t list_size = (count + 1) * sizeof *rows;
    bool dense =
        (table.rows - count) * row_size <= (bitmap_size < list_size ? bitmap_size : list_size);
    if (dense) {
        fw_put_u32(out, DENSE);
        count = table.rows;
    } else if (bitmap_size < list_size) {
        fw_put_u32(out, BITMAP);
        put_bitmap(out, bitmap_size, rows, count);
    } else {
        fw_put_u32(out, LIST);
        fw_put_u32(out, (uint32_t)count);
        fw_buffer_append(out, rows, count * sizeof *rows);
    }
    char *cells = fw_buffer_extend(out, count * row_size);
    for (size_t i = 0; cells && i < count; i++) {
        copy_row(cells + i * row_size, table.cells + (dense ? i : rows[i]) * table.stride,
                 table.width);
    }
    fw_buffer_free(&list);
}

/* `count` rows in place, or NULL. */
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
    return in->failed ? NULL : cells;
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
