#include "pairs/top.h"

#include "core/memory.h"

#include <math.h>

enum { LEAST_BETWEEN_SELECTIONS = 1 << 17 };

typedef struct {
    uint64_t viewer_hash;
    double score;
    uint32_t row;
} item;

bool fw_top_init(fw_top *top, const fw_column *scored, size_t most, fw_error *error)
{
    *top = (fw_top){.most = most};
    return fw_column_init_like(&top->rows, scored, error) &&
           fw_column_init_like(&top->spare, scored, error);
}

void fw_top_free(fw_top *top)
{
    fw_column_free(&top->rows);
    fw_column_free(&top->spare);
    fw_buffer_free(&top->items);
    fw_buffer_free(&top->buckets);
}

void fw_top_clear(fw_top *top)
{
    fw_column_clear(&top->rows);
    top->kept = 0;
}

bool fw_top_add(fw_top *top, const fw_column *scored, fw_error *error)
{
    fw_column_append_rows(&top->rows, scored, 0, scored->length);
    return fw_column_check(&top->rows, error) &&
           (top->rows.length < 2 * top->kept + LEAST_BETWEEN_SELECTIONS ||
            fw_top_select(top, error));
}

static inline int compare_viewers(const fw_column *keys, const item *a, const item *b)
{
    if (a->viewer_hash != b->viewer_hash) {
        return a->viewer_hash < b->viewer_hash ? -1 : 1;
    }
    return keys->type == FW_INT64 && a->viewer_hash ? 0 : fw_key_compare(keys, a->row, b->row);
}

static inline int compare_items(const void *first, const void *second, void *columns)
{
    const item *a = first, *b = second;
    const fw_column *keys = columns;
    int order = compare_viewers(&keys[0], a, b);
    if (order == 0 && a->score != b->score) {
        return a->score > b->score ? -1 : 1;
    }
    return order ? order : fw_key_compare(&keys[1], a->row, b->row);
}

static void sort_bucket(item *items, size_t count, fw_column *keys)
{
    if (count > 32) {
        qsort_r(items, count, sizeof *items, compare_items, keys);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        item moving = items[i];
        size_t place = i;
        for (; place > 0 && compare_items(&moving, &items[place - 1], keys) < 0; place--) {
            items[place] = items[place - 1];
        }
        items[place] = moving;
    }
}

/* A counting sort over the range that the hashes span, which leaves about one viewer a bucket. */
static void sort_rows(const fw_column *rows, item *items, item *unsorted, uint32_t *ends)
{
    size_t count = rows->length;
    uint64_t least = UINT64_MAX, most = 0;
    for (uint32_t row = 0; row < count; row++) {
        double score = FW_ITEMS(const double, rows->children[2].values)[row];
        unsorted[row] = (item){fw_viewer_hash(rows, row), isnan(score) ? -INFINITY : score, row};
        least = FW_MIN(least, unsorted[row].viewer_hash);
        most = FW_MAX(most, unsorted[row].viewer_hash);
    }
    int shift = __builtin_clzll((most - least) | 1);
    memset(ends, 0, (count + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[fw_hash_below((unsorted[i].viewer_hash - least) << shift, count) + 1]++;
    }
    for (size_t bucket = 0; bucket < count; bucket++) {
        ends[bucket + 1] += ends[bucket];
    }
    for (size_t i = 0; i < count; i++) {
        items[ends[fw_hash_below((unsorted[i].viewer_hash - least) << shift, count)]++] =
            unsorted[i];
    }
    for (size_t bucket = 0, start = 0; bucket < count; start = ends[bucket++]) {
        sort_bucket(items + start, ends[bucket] - start, rows->children);
    }
}

bool fw_top_select(fw_top *top, fw_error *error)
{
    size_t count = top->rows.length;
    if (count >= FW_NO_ROW) {
        return fw_fail(error, FW_BAD_USAGE,
                       "too many pairs to rank at once; ask for a smaller top");
    }
    item *items = fw_buffer_scratch(&top->items, 2 * count * sizeof *items, error);
    uint32_t *numbers = fw_buffer_scratch(&top->buckets, (count + 1) * sizeof *numbers, error);
    if (!items || !numbers) {
        return false;
    }
    sort_rows(&top->rows, items, items + count, numbers);
    top->kept = 0;
    for (size_t i = 0, rank = 0; i < count; i++) {
        rank = i > 0 && compare_viewers(top->rows.children, &items[i - 1], &items[i]) == 0
                   ? rank + 1
                   : 0;
        numbers[top->kept] = items[i].row;
        top->kept += rank < top->most;
    }
    fw_column all = top->rows;
    top->rows = top->spare;
    top->spare = all;
    fw_column_clear(&top->rows);
    fw_column_take(&top->rows, &all, numbers, top->kept);
    return fw_column_check(&top->rows, error);
}
