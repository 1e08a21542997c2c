#include "udf/model_cache.h"

#include "core/hash.h"
#include "core/memory.h"

#include <dirent.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/stat.h>

enum { BUDGET = 256 << 20, MOST_IDLE_SCORERS = 64, BUCKETS = 4096, REMEMBERED = 128 };

typedef struct {
    fw_cached_model *owner;
    fw_combine combine;
    fw_scorer *scorer;
} idle_scorer;

typedef struct {
    pthread_mutex_t lock;
    fw_cached_model *buckets[BUCKETS];
    fw_cached_model *oldest; /* of those that may be dropped */
    fw_cached_model *newest;
    size_t droppable_bytes;
    idle_scorer scorers[MOST_IDLE_SCORERS]; /* oldest first */
    size_t scorer_count;
} model_cache;

struct fw_cached_model {
    model_cache *cache;
    int64_t key; /* also its handle, so it has 53 bits, which every client's numbers can hold */
    fw_model *model;
    size_t bytes;
    size_t users; /* runs under way, and one for a pin */
    bool pinned;
    fw_cached_model *next_in_bucket;
    fw_cached_model *older;
    fw_cached_model *newer;
};

static fw_scorer *take_scorer(model_cache *cache, size_t index)
{
    fw_scorer *scorer = cache->scorers[index].scorer;
    memmove(&cache->scorers[index], &cache->scorers[index + 1],
            (--cache->scorer_count - index) * sizeof *cache->scorers);
    return scorer;
}

static fw_cached_model **place_of(model_cache *cache, int64_t key)
{
    fw_cached_model **place = &cache->buckets[(uint64_t)key % BUCKETS];
    while (*place && (*place)->key != key) {
        place = &(*place)->next_in_bucket;
    }
    return place;
}

static void drop(model_cache *cache, fw_cached_model **place)
{
    fw_cached_model *cached = *place;
    *place = cached->next_in_bucket;
    for (size_t i = cache->scorer_count; i-- > 0;) {
        if (cache->scorers[i].owner == cached) {
            fw_scorer_destroy(take_scorer(cache, i));
        }
    }
    fw_model_destroy(cached->model);
    free(cached);
}

static void *create_cache(fw_error *error)
{
    model_cache *cache = fw_allocate(1, sizeof *cache, error);
    if (cache) {
        pthread_mutex_init(&cache->lock, nullptr);
    }
    return cache;
}

static void destroy_cache(void *shared)
{
    model_cache *cache = shared;
    for (size_t i = 0; i < BUCKETS; i++) {
        while (cache->buckets[i]) {
            drop(cache, &cache->buckets[i]);
        }
    }
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static void stop_waiting(model_cache *cache, fw_cached_model *cached)
{
    *(cached->older ? &cached->older->newer : &cache->oldest) = cached->newer;
    *(cached->newer ? &cached->newer->older : &cache->newest) = cached->older;
    cache->droppable_bytes -= cached->bytes;
}

static void release(fw_cached_model *cached)
{
    model_cache *cache = cached->cache;
    pthread_mutex_lock(&cache->lock);
    if (--cached->users == 0) {
        cached->older = cache->newest;
        cached->newer = nullptr;
        *(cache->newest ? &cache->newest->newer : &cache->oldest) = cached;
        cache->newest = cached;
        cache->droppable_bytes += cached->bytes;
    }
    pthread_mutex_unlock(&cache->lock);
}

/* A few stay whatever their size, or a query's large models would drive each other out. */
static void make_room(model_cache *cache)
{
    enum { ALWAYS_KEPT = 4 };
    const fw_cached_model *first_kept = cache->newest;
    for (size_t i = 1; i < ALWAYS_KEPT && first_kept && first_kept->older; i++) {
        first_kept = first_kept->older;
    }
    while (cache->droppable_bytes > BUDGET && cache->oldest != first_kept) {
        fw_cached_model *oldest = cache->oldest;
        stop_waiting(cache, oldest);
        drop(cache, place_of(cache, oldest->key));
    }
}

/* What the first argument says in one row. */
typedef struct {
    fw_type type;
    fw_text text; /* a path or the bytes */
    int64_t key;
} reference;

static fw_model *load(reference wanted, fw_error *error)
{
    if (wanted.type == FW_BYTES) {
        return fw_model_decode(wanted.text, error);
    }
    char *path = fw_copy_text(wanted.text, error);
    fw_model *model = path ? fw_model_load(path, error) : nullptr;
    free(path);
    return model;
}

static fw_cached_model *find_or_load(model_cache *cache, reference wanted, fw_error *error)
{
    fw_cached_model *cached = *place_of(cache, wanted.key);
    if (!fw_type_is_string(wanted.type) && !(cached && cached->pinned)) {
        fw_error_set(error, FW_BAD_USAGE,
                     "%" PRId64 " is not the handle of a loaded model; farrow_load gives one",
                     wanted.key);
        return nullptr;
    }
    if (cached) {
        if (cached->users++ == 0) {
            stop_waiting(cache, cached);
        }
        return cached;
    }
    make_room(cache);
    fw_model *model = load(wanted, error);
    cached = model ? fw_allocate(1, sizeof *cached, error) : nullptr;
    if (!cached) {
        fw_model_destroy(model);
        return nullptr;
    }
    *cached = (fw_cached_model){.cache = cache,
                                .key = wanted.key,
                                .model = model,
                                .bytes = fw_model_footprint(model),
                                .users = 1};
    return *place_of(cache, wanted.key) = cached;
}

static uint64_t hash_version(const struct stat *status)
{
    uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_size,
                        (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec};
    return fw_hash_text((fw_text){(const char *)facts, sizeof facts}, 0);
}

/* Changes when the file does, or any file of the folder. */
static bool hash_files(const char *path, uint64_t *hash, fw_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return fw_fail_errno(error, "cannot open the model %s", path);
    }
    *hash = hash_version(&status);
    DIR *folder = S_ISDIR(status.st_mode) ? opendir(path) : nullptr;
    int descriptor = folder ? dirfd(folder) : -1;
    for (struct dirent *entry; descriptor >= 0 && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.' && fstatat(descriptor, entry->d_name, &status, 0) == 0) {
            *hash += hash_version(&status);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return true;
}

static bool find_key(const fw_call *call, reference *wanted, fw_error *error)
{
    uint64_t hash = 0;
    if (wanted->type == FW_BYTES) {
        hash = fw_hash_text(wanted->text, 0);
    } else {
        char *path = fw_copy_text(wanted->text, error);
        bool ok = path && fw_session_check_files(call->session, error) &&
                  (strlen(path) == wanted->text.size ||
                   fw_fail(error, FW_BAD_USAGE, "a model's path cannot hold a NUL")) &&
                  hash_files(path, &hash, error);
        free(path);
        if (!ok) {
            return false;
        }
    }
    wanted->key = (int64_t)(hash >> 11);
    return true;
}

/* After a join, rows take turns among a few models, whose bytes they share. `seen` remembers those
 * by address, so that each is hashed once a batch. */
static bool read_reference(const fw_call *call, size_t row, reference seen[static REMEMBERED],
                           reference *wanted, fw_error *error)
{
    *wanted = (reference){.type = call->arguments[0].type};
    if (fw_type_is_integer(wanted->type)) {
        wanted->key = fw_column_integer(&call->arguments[0], row);
        return true;
    }
    if (!fw_type_is_string(wanted->type)) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the first argument must be a model: its path, its BLOB or its handle");
    }
    wanted->text = fw_call_first_text(call, row);
    uint64_t hash = wanted->type == FW_BYTES ? fw_hash_integer((uintptr_t)wanted->text.data)
                                             : fw_hash_text(wanted->text, 0);
    reference *known = &seen[hash % REMEMBERED];
    bool same = known->type == wanted->type && known->text.size == wanted->text.size &&
                (known->text.data == wanted->text.data || fw_text_equal(known->text, wanted->text));
    if (!same && !find_key(call, wanted, error)) {
        return false;
    }
    *wanted = *known = same ? *known : *wanted;
    return true;
}

static bool same_value(const fw_call *call, size_t argument, size_t row, size_t other)
{
    const fw_column *column = &call->arguments[argument];
    if (!fw_type_is_string(column->type)) {
        return fw_type_is_integer(column->type) &&
               fw_column_integer(column, row) == fw_column_integer(column, other);
    }
    fw_text a = argument ? fw_column_text(column, row) : fw_call_first_text(call, row);
    fw_text b = argument ? fw_column_text(column, other) : fw_call_first_text(call, other);
    return (a.data == b.data && a.size == b.size) || fw_text_equal(a, b);
}

/* Whether `row` has all its settings, and they are those of `first`. */
static bool belongs_to_run(const fw_call *call, size_t input, size_t first, size_t row)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        if ((i != input || i == 0) && (fw_column_is_null(&call->arguments[i], row) ||
                                       (row != first && !same_value(call, i, first, row)))) {
            return false;
        }
    }
    return true;
}

bool fw_visit_models(const fw_call *call, size_t input, fw_model_visitor visit, fw_column *result,
                     fw_error *error)
{
    static const fw_shared_kind kind = {create_cache, destroy_cache};
    model_cache *cache = fw_session_shared(call->session, &kind, error);
    reference seen[REMEMBERED] = {};
    bool ok = cache != nullptr;
    for (fw_model_run run = {.call = call}; ok && run.first < call->rows; run.first += run.count) {
        run.count = 0;
        while (run.first + run.count < call->rows &&
               belongs_to_run(call, input, run.first, run.first + run.count)) {
            run.count++;
        }
        if (run.count == 0) {
            fw_column_append_null(result);
            run.count = 1;
            continue;
        }
        reference wanted;
        if (!read_reference(call, run.first, seen, &wanted, error)) {
            return false;
        }
        pthread_mutex_lock(&cache->lock);
        run.cached = find_or_load(cache, wanted, error);
        pthread_mutex_unlock(&cache->lock);
        if (!run.cached) {
            return false;
        }
        run.model = run.cached->model;
        ok = visit(&run, result, error);
        release(run.cached);
    }
    return ok;
}

fw_scorer *fw_borrow_scorer(fw_cached_model *cached, fw_combine combine, fw_error *error)
{
    model_cache *cache = cached->cache;
    fw_scorer *scorer = nullptr;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = cache->scorer_count; !scorer && i-- > 0;) {
        if (cache->scorers[i].owner == cached && cache->scorers[i].combine == combine) {
            scorer = take_scorer(cache, i);
        }
    }
    pthread_mutex_unlock(&cache->lock);
    return scorer ? scorer : fw_scorer_create(cached->model, combine, error);
}

void fw_return_scorer(fw_cached_model *cached, fw_combine combine, fw_scorer *scorer)
{
    model_cache *cache = cached->cache;
    pthread_mutex_lock(&cache->lock);
    if (cache->scorer_count == MOST_IDLE_SCORERS) {
        fw_scorer_destroy(take_scorer(cache, 0));
    }
    cache->scorers[cache->scorer_count++] = (idle_scorer){cached, combine, scorer};
    pthread_mutex_unlock(&cache->lock);
}

/* The caller's run is a user too, so the count cannot reach 0 here. */
static void set_pinned(fw_cached_model *cached, bool pinned)
{
    pthread_mutex_lock(&cached->cache->lock);
    cached->users = cached->users + pinned - cached->pinned;
    cached->pinned = pinned;
    pthread_mutex_unlock(&cached->cache->lock);
}

int64_t fw_pin_model(fw_cached_model *cached)
{
    set_pinned(cached, true);
    return cached->key;
}

void fw_unpin_model(fw_cached_model *cached) { set_pinned(cached, false); }
