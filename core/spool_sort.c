#include "core/spool_sort.h"

#include "core/cpu.h"
#include "core/memory.h"
#include "core/packing.h"
#include "core/pipeline.h"

enum {
    MEMORY_LIMIT = 16 << 20, /* for each pile that is being sorted */
    MOST_THREADS = 4,
    SPLITTER_COUNT = FW_BUCKET_COUNT / 2 - 1,
    SAMPLES_A_SPLITTER = 8,
    FEW = 12,
};

typedef fw_ranked_record item;

static item item_of(const char *record)
{
    fw_text key = fw_record_key(record);
    if (key.size == 0) {
        return (item){fw_record_hash(record), record};
    }
    uint64_t first_bytes = 0;
    memcpy(&first_bytes, key.data, FW_MIN(key.size, sizeof first_bytes));
    return (item){__builtin_bswap64(first_bytes), record};
}

static int compare_items(const void *first, const void *second)
{
    const item *a = first, *b = second;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    int order = fw_text_compare(fw_record_key(a->record), fw_record_key(b->record));
    uint64_t hash_a = order ? 0 : fw_record_hash(a->record);
    uint64_t hash_b = order ? 0 : fw_record_hash(b->record);
    return order ? order : (hash_a > hash_b) - (hash_a < hash_b);
}

bool fw_pile_sorts_in_memory(const fw_pile *pile)
{
    return 2 * pile->size + pile->rows * (2 * sizeof(item) + sizeof(uint32_t)) <= MEMORY_LIMIT;
}

static bool add_record(fw_pile *pile, const char *record, fw_error *error)
{
    pile->rows++;
    return fw_pile_append(pile, (fw_text){record, fw_record_size(record)}, error);
}

bool fw_deal_by_hash(void *context, fw_text records, fw_error *error)
{
    fw_pile *buckets = context;
    for (size_t at = 0; at < records.size; at += fw_record_size(records.data + at)) {
        size_t bucket = fw_bucket_of_hash(fw_record_hash(records.data + at));
        if (!add_record(&buckets[bucket], records.data + at, error)) {
            return false;
        }
    }
    return true;
}

/* ---- In memory ---- */

typedef struct {
    fw_buffer records, items, sorted;
} workspace;

static void sort_group(item *items, size_t count)
{
    if (count > FEW) {
        qsort(items, count, sizeof *items, compare_items);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        item moving = items[i];
        size_t place = i;
        for (; place && compare_items(&moving, &items[place - 1]) < 0; place--) {
            items[place] = items[place - 1];
        }
        items[place] = moving;
    }
}

/* Counts the items into about as many groups by rank, which leaves little to compare. */
bool fw_sort_records(const item *items, size_t count, item *sorted, fw_error *error)
{
    uint32_t *ends = count ? fw_allocate(count + 2, sizeof *ends, error) : nullptr;
    if (!ends) {
        return count == 0;
    }
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = FW_MIN(least, items[i].rank);
        most = FW_MAX(most, items[i].rank);
    }
    unsigned shift = 0;
    while ((most - least) >> shift > count) {
        shift++;
    }
    for (size_t i = 0; i < count; i++) {
        ends[((items[i].rank - least) >> shift) + 1]++;
    }
    for (size_t group = 1; group <= count; group++) {
        ends[group] += ends[group - 1];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[ends[(items[i].rank - least) >> shift]++] = items[i];
    }
    for (size_t group = 0, start = 0; group <= count; start = ends[group++]) {
        sort_group(sorted + start, ends[group] - start);
    }
    free(ends);
    return true;
}

static bool sort_in_memory(fw_pile *pile, workspace *space, fw_error *error)
{
    enum { AHEAD = 8 };
    size_t count = pile->rows;
    char *records = fw_buffer_scratch(&space->records, pile->size, error);
    char *out = fw_buffer_scratch(&space->sorted, pile->size, error);
    item *items = fw_buffer_scratch(&space->items, 2 * count * sizeof *items, error);
    if (!records || !out || !items || !fw_pile_read(pile, 0, pile->size, records, error)) {
        return false;
    }
    fw_pile_clear(pile);
    for (size_t i = 0; i < count; i++, records += fw_record_size(records)) {
        items[i] = item_of(records);
    }
    item *sorted = items + count;
    if (!fw_sort_records(items, count, sorted, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *later = sorted[FW_MIN(i + AHEAD, count - 1)].record;
        __builtin_prefetch(later);
        __builtin_prefetch(later + 64);
        size_t size = fw_record_size(sorted[i].record);
        out = (char *)memcpy(out, sorted[i].record, size) + size;
    }
    return true;
}

/* ---- Dealing at splitters, which are drawn from the pile itself ---- */

/* Bucket 2i holds what lies between splitters i - 1 and i, and bucket 2i + 1 what equals splitter
 * i. Those need no sorting, so however alike the records are, every round makes progress. */
typedef struct {
    uint64_t stride; /* in rows, between samples */
    uint64_t seen;
    fw_buffer samples; /* records */
    size_t splitter_count;
    item splitters[SPLITTER_COUNT * SAMPLES_A_SPLITTER];
    fw_pile buckets[FW_BUCKET_COUNT];
} dealer;

static bool sample_records(void *context, fw_text records, fw_error *error)
{
    dealer *self = context;
    for (size_t at = 0; at < records.size; at += fw_record_size(records.data + at)) {
        if (self->seen++ % self->stride == 0) {
            fw_buffer_append(&self->samples, records.data + at, fw_record_size(records.data + at));
        }
    }
    return fw_buffer_check(&self->samples, error);
}

static bool choose_splitters(dealer *self, const fw_pile *pile, fw_error *error)
{
    uint64_t for_memory = pile->size / (MEMORY_LIMIT / 2);
    self->stride = FW_MAX(pile->rows / FW_COUNT(self->splitters), for_memory) + 1;
    if (!fw_pile_scan(pile, sample_records, self, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t at = 0; at < self->samples.size; at += fw_record_size(self->samples.data + at)) {
        self->splitters[count++] = item_of(self->samples.data + at);
    }
    sort_group(self->splitters, count);
    self->splitter_count = FW_MIN(count, SPLITTER_COUNT);
    for (size_t i = 0; i < self->splitter_count; i++) {
        self->splitters[i] = self->splitters[(i + 1) * count / (self->splitter_count + 1)];
    }
    return true;
}

static size_t bucket_of(const dealer *self, item record)
{
    size_t low = 0;
    for (size_t high = self->splitter_count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare_items(&record, &self->splitters[middle]);
        if (order == 0) {
            return 2 * middle + 1;
        }
        *(order < 0 ? &high : &low) = middle + (order > 0);
    }
    return 2 * low;
}

static bool deal_at_splitters(void *context, fw_text records, fw_error *error)
{
    dealer *self = context;
    for (size_t at = 0; at < records.size; at += fw_record_size(records.data + at)) {
        const char *record = records.data + at;
        if (!add_record(&self->buckets[bucket_of(self, item_of(record))], record, error)) {
            return false;
        }
    }
    return true;
}

/* ---- Piles in turn ---- */

typedef struct {
    fw_pile *piles;
    bool odd_are_sorted;
    size_t threads;
    fw_record_sink *sink;
    void *sink_context;
    workspace spaces[2 * MOST_THREADS];
} sorter;

static bool run(sorter *self, size_t count, fw_error *error);

static bool sort_large(const sorter *outer, fw_pile *pile, fw_error *error)
{
    dealer *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return false;
    }
    for (size_t i = 0; i < FW_BUCKET_COUNT; i++) {
        self->buckets[i].store = pile->store;
    }
    bool ok =
        choose_splitters(self, pile, error) && fw_pile_scan(pile, deal_at_splitters, self, error);
    fw_buffer_free(&self->samples);
    fw_pile_clear(pile);
    sorter inner = {.piles = self->buckets,
                    .odd_are_sorted = true,
                    .threads = outer->odd_are_sorted ? 1 : outer->threads,
                    .sink = outer->sink,
                    .sink_context = outer->sink_context};
    ok = ok && run(&inner, FW_BUCKET_COUNT, error);
    for (size_t i = 0; i < FW_BUCKET_COUNT; i++) {
        fw_pile_clear(&self->buckets[i]);
    }
    free(self);
    return ok;
}

static bool work(void *context, fw_step step, fw_error *error)
{
    sorter *self = context;
    fw_pile *pile = &self->piles[step.item];
    fw_buffer_clear(&self->spaces[step.slot].sorted);
    return !fw_pile_sorts_in_memory(pile) || sort_in_memory(pile, &self->spaces[step.slot], error);
}

static bool commit(void *context, fw_step step, fw_error *error)
{
    sorter *self = context;
    fw_pile *pile = &self->piles[step.item];
    if (pile->size == 0) {
        return self->sink(self->sink_context, fw_buffer_text(&self->spaces[step.slot].sorted),
                          error);
    }
    bool ok = self->odd_are_sorted && step.item % 2
                  ? fw_pile_scan(pile, self->sink, self->sink_context, error)
                  : sort_large(self, pile, error);
    fw_pile_clear(pile);
    return ok;
}

static bool run(sorter *self, size_t count, fw_error *error)
{
    fw_pipeline pipeline = {.context = self,
                            .threads = FW_MIN(self->threads, count),
                            .item_count = count,
                            .work = work,
                            .commit = commit};
    bool ok = fw_pipeline_run(&pipeline, error);
    for (workspace *space = self->spaces; space < self->spaces + FW_COUNT(self->spaces); space++) {
        fw_buffer_free(&space->records);
        fw_buffer_free(&space->items);
        fw_buffer_free(&space->sorted);
    }
    return ok;
}

bool fw_sort_piles(fw_pile *piles, size_t count, size_t threads, fw_record_sink *sink,
                   void *context, fw_error *error)
{
    sorter self = {.piles = piles,
                   .threads = FW_MIN(threads ? threads : fw_cpu_count(), MOST_THREADS),
                   .sink = sink,
                   .sink_context = context};
    return run(&self, count, error);
}
