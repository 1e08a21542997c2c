/* The ranking of learners/metrics.h: a hash table from each distinct score to the weight of its
 * positive and negative rows. A score's key is an integer in the same order. Past the limit, keys
 * lose low bits, as few as will make them fit. The table runs well over its limit before it does
 * that, since it takes a sort, and the curve drops whatever more is due. */
#include "core/hash.h"
#include "core/memory.h"
#include "learners/metrics.h"

#include <math.h>

enum { LEAST_CAPACITY = 8, AT_ONCE = 64, LARGE_TABLE = 2 << 20 };

typedef struct fw_ranking_cell {
    uint64_t key; /* 0 in an empty cell */
    fw_cut weight;
} cell;

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A double's bits are dense near 0 and sparse near 1, but probabilities crowd at both ends. So from
 * 1/2 to 1 the key follows the distance to 1. The room for that comes from beyond 2^900. */
static uint64_t key_of(double score)
{
    const uint64_t zero = UINT64_C(1) << 63;
    const uint64_t top = zero + 2 * bits_of(0.5) - bits_of(0x1p-54); /* the key of 1 */
    double size = FW_MIN(fabs(score), 0x1p900);
    if (score < 0) {
        return zero - bits_of(size);
    }
    if (size >= 1) {
        return top + bits_of(size) - bits_of(1);
    }
    uint64_t by_half[] = {zero + bits_of(size), top - (bits_of(1 - size) - bits_of(0x1p-54))};
    return by_half[size >= 0.5]; /* a branch would be a toss-up */
}

/* Dropped bits become ones, so that no key turns into the mark of an empty cell. */
static uint64_t coarsen(uint64_t key, unsigned dropped_bits)
{
    return key | ((UINT64_C(1) << dropped_bits) - 1);
}

static size_t home_of(const fw_ranking *ranking, uint64_t key)
{
    return fw_hash_integer(coarsen(key, ranking->dropped_bits)) & (ranking->capacity - 1);
}

/* The table must have an empty cell. */
static inline void deposit(fw_ranking *ranking, cell from)
{
    uint64_t key = coarsen(from.key, ranking->dropped_bits);
    size_t at = home_of(ranking, key);
    while (ranking->cells[at].key != key && ranking->cells[at].key != 0) {
        at = (at + 1) & (ranking->capacity - 1);
    }
    cell *to = &ranking->cells[at];
    ranking->cell_count += to->key == 0;
    to->key = key;
    to->weight.positive += from.weight.positive;
    to->weight.negative += from.weight.negative;
}

static bool rebuild(fw_ranking *ranking, size_t capacity, unsigned dropped_bits, fw_error *error)
{
    fw_ranking fresh = {
        .limit = ranking->limit, .capacity = capacity, .dropped_bits = dropped_bits};
    fresh.cells = (capacity * sizeof(cell) < LARGE_TABLE ? fw_allocate : fw_allocate_table)(
        capacity, sizeof(cell), error);
    if (!fresh.cells) {
        return false;
    }
    for (size_t i = 0; i < ranking->capacity; i++) {
        if (ranking->cells[i].key) {
            deposit(&fresh, ranking->cells[i]);
        }
    }
    free(ranking->cells);
    *ranking = fresh;
    return true;
}

static int falling(const void *first, const void *second)
{
    const cell *a = first, *b = second;
    return (a->key < b->key) - (a->key > b->key);
}

/* One pass of a radix sort by falling key. */
static void sort_by_byte(const cell *from, size_t count, unsigned shift, cell *to)
{
    size_t next[256] = {};
    for (size_t i = 0; i < count; i++) {
        next[(uint8_t)(from[i].key >> shift)]++;
    }
    for (size_t digit = 0, end = count; digit < 256; digit++) {
        next[digit] = end -= next[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[next[(uint8_t)(from[i].key >> shift)]++] = from[i];
    }
}

/* The cells that are in use, by falling key. Free the result. */
static cell *sorted_cells(const fw_ranking *ranking, fw_error *error)
{
    enum { FEW = 100 };
    size_t count = ranking->cell_count;
    cell *cells = fw_reserve_table(2 * count + 1, sizeof(cell), error);
    if (!cells) {
        return nullptr;
    }
    for (size_t i = 0, used = 0; i < ranking->capacity; i++) {
        cells[used] = ranking->cells[i];
        used += cells[used].key != 0;
    }
    if (count <= FEW) {
        qsort(cells, count, sizeof *cells, falling);
        return cells;
    }
    for (unsigned shift = ranking->dropped_bits / 16 * 16; shift < 64; shift += 16) {
        sort_by_byte(cells, count, shift, cells + count);
        sort_by_byte(cells + count, count, shift + 8, cells);
    }
    return cells;
}

static size_t limit_of(const fw_ranking *ranking)
{
    return ranking->limit ? ranking->limit : FW_RANKING_LIMIT;
}

/* The fewest dropped bits that leave no more distinct keys than the limit. */
static unsigned bits_to_drop(const fw_ranking *ranking, const cell *sorted)
{
    size_t meeting[65] = {}; /* neighbours, by the dropped bits at which they become one */
    for (size_t i = 1; i < ranking->cell_count; i++) {
        meeting[64 - __builtin_clzll(sorted[i - 1].key ^ sorted[i].key)]++;
    }
    unsigned bits = ranking->dropped_bits;
    for (size_t left = ranking->cell_count; left > limit_of(ranking);) {
        left -= meeting[++bits];
    }
    return bits;
}

static bool make_room(fw_ranking *ranking, fw_error *error)
{
    if (2 * ranking->cell_count < 3 * limit_of(ranking)) {
        return rebuild(ranking, FW_MAX(2 * ranking->capacity, LEAST_CAPACITY),
                       ranking->dropped_bits, error);
    }
    cell *sorted = sorted_cells(ranking, error);
    bool ok = sorted && rebuild(ranking, ranking->capacity, bits_to_drop(ranking, sorted), error);
    free(sorted);
    return ok;
}

static bool add_cells(fw_ranking *ranking, const cell *cells, size_t count, fw_error *error)
{
    for (size_t i = 0; ranking->capacity && i < count; i++) {
        const cell *home = &ranking->cells[home_of(ranking, cells[i].key)];
        __builtin_prefetch(home, 1);
        __builtin_prefetch((const char *)home + 2 * sizeof *home, 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (4 * ranking->cell_count >= 3 * ranking->capacity && !make_room(ranking, error)) {
            return false;
        }
        deposit(ranking, cells[i]);
    }
    return true;
}

bool fw_ranking_add(fw_ranking *ranking, const fw_scored_row *rows, size_t count, fw_error *error)
{
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += AT_ONCE) {
        cell cells[AT_ONCE];
        size_t used = 0;
        for (const fw_scored_row *row = rows + first; row < rows + FW_MIN(first + AT_ONCE, count);
             row++) {
            double positive = row->weight * row->positive;
            cells[used] = (cell){key_of(row->score), {positive, row->weight - positive}};
            used += row->weight != 0;
        }
        ok = add_cells(ranking, cells, used, error);
    }
    return ok;
}

bool fw_ranking_merge(fw_ranking *ranking, const fw_ranking *other, fw_error *error)
{
    bool ok =
        other->dropped_bits <= ranking->dropped_bits ||
        rebuild(ranking, FW_MAX(ranking->capacity, LEAST_CAPACITY), other->dropped_bits, error);
    for (size_t first = 0; ok && first < other->capacity; first += AT_ONCE) {
        cell cells[AT_ONCE];
        size_t used = 0;
        for (size_t i = first; i < FW_MIN(first + AT_ONCE, other->capacity); i++) {
            /* A scattered walk: in hash order, cells would pile up in one part of the table. */
            cells[used] = other->cells[i * 0x9e3779b1U & (other->capacity - 1)];
            used += cells[used].key != 0;
        }
        ok = add_cells(ranking, cells, used, error);
    }
    return ok;
}

bool fw_ranking_curve(const fw_ranking *ranking, fw_buffer *curve, fw_error *error)
{
    cell *sorted = sorted_cells(ranking, error);
    if (!sorted) {
        return false;
    }
    fw_buffer_clear(curve);
    unsigned bits = bits_to_drop(ranking, sorted);
    fw_cut above = {};
    for (size_t i = 0; i < ranking->cell_count; i++) {
        above.positive += sorted[i].weight.positive;
        above.negative += sorted[i].weight.negative;
        if (i + 1 == ranking->cell_count ||
            coarsen(sorted[i].key, bits) != coarsen(sorted[i + 1].key, bits)) {
            FW_PUSH(fw_cut, curve, above);
        }
    }
    free(sorted);
    return fw_buffer_check(curve, error);
}

double fw_curve_auc(const fw_buffer *curve)
{
    double area = 0;
    fw_cut last = {};
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_cut, *curve); i++) {
        fw_cut cut = FW_ITEMS(fw_cut, *curve)[i];
        area += (cut.negative - last.negative) * (cut.positive + last.positive) / 2;
        last = cut;
    }
    return last.positive > 0 && last.negative > 0 ? area / (last.positive * last.negative) : NAN;
}

double fw_curve_average_precision(const fw_buffer *curve)
{
    double area = 0;
    fw_cut last = {};
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_cut, *curve); i++) {
        fw_cut cut = FW_ITEMS(fw_cut, *curve)[i];
        area += (cut.positive - last.positive) * cut.positive / (cut.positive + cut.negative);
        last = cut;
    }
    return last.positive > 0 ? area / last.positive : NAN;
}

void fw_ranking_free(fw_ranking *ranking)
{
    free(ranking->cells);
    *ranking = (fw_ranking){};
}
