#include "core/pipeline.h"

#include "core/cpu.h"
#include "core/memory.h"

#include <pthread.h>
#include <stdint.h>

typedef struct {
    size_t next; /* the item that this lane commits next */
    bool busy;
} lane_state;

typedef struct {
    size_t item;      /* the last that had it, plus one */
    const void *user; /* an address on the stack of the thread that started it */
} slot_state;

typedef struct {
    size_t slot;
    bool worked;
} item_state;

/* Everything but `pipeline` and the two counts is guarded by `lock`. */
typedef struct {
    const fw_pipeline *pipeline;
    size_t slot_count;
    size_t lane_count;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t started; /* items below this have a slot */
    size_t end;     /* the number of items, once known, or the earliest item that failed */
    bool taking;
    item_state *items; /* a ring of those that are under way */
    slot_state *slots;
    lane_state *lanes;
    fw_error failure;
} scheduler;

static size_t thread_count(size_t threads) { return threads ? threads : fw_cpu_count(); }

size_t fw_pipeline_slots(size_t threads)
{
    size_t count = thread_count(threads);
    return count == 1 ? 1 : count + 2; /* spares, so that one slow item does not stall the rest */
}

static void record_failure(scheduler *run, size_t item, const fw_error *error)
{
    if (item < run->end) {
        run->end = item;
        run->failure = *error;
    }
}

/* The first item that some lane has yet to commit. */
static size_t oldest_item(const scheduler *run)
{
    size_t oldest = SIZE_MAX;
    for (size_t i = 0; i < run->lane_count; i++) {
        oldest = FW_MIN(oldest, run->lanes[i].next);
    }
    return oldest;
}

/* An idle lane whose next item is ready, or nullptr: the thread's `usual` one, whose state is in
 * its cache, or else the one that is furthest behind. */
static lane_state *ready_lane(const scheduler *run, const lane_state *usual)
{
    lane_state *best = nullptr;
    for (lane_state *lane = run->lanes; lane < run->lanes + run->lane_count; lane++) {
        if (!lane->busy && lane->next < FW_MIN(run->started, run->end) &&
            run->items[lane->next % run->slot_count].worked &&
            (!best || lane == usual || (best != usual && lane->next < best->next))) {
            best = lane;
        }
    }
    return best;
}

/* Like start_item, this is entered and left holding the lock, and drops it around the step. */
static void commit_item(scheduler *run, lane_state *lane)
{
    const fw_pipeline *pipeline = run->pipeline;
    fw_step step = {lane->next, run->items[lane->next % run->slot_count].slot,
                    (size_t)(lane - run->lanes)};
    fw_error error;
    lane->busy = true;
    pthread_mutex_unlock(&run->lock);
    bool ok = !pipeline->commit || pipeline->commit(pipeline->context, step, &error);
    pthread_mutex_lock(&run->lock);
    if (!ok) {
        record_failure(run, step.item, &error);
    }
    lane->busy = false;
    lane->next++;
}

/* Of the free slots, the one whose memory is likeliest to be in the thread's cache. */
static size_t claim_slot(scheduler *run, const void *thread)
{
    size_t oldest = oldest_item(run);
    slot_state *best = run->slots;
    size_t best_warmth = 0;
    for (slot_state *slot = run->slots; slot < run->slots + run->slot_count; slot++) {
        size_t warmth = slot->user == thread ? 3 + slot->item : 1 + !slot->user;
        if (slot->item <= oldest && warmth > best_warmth) {
            best = slot;
            best_warmth = warmth;
        }
    }
    *best = (slot_state){run->started + 1, thread};
    return (size_t)(best - run->slots);
}

static void start_item(scheduler *run, const void *thread)
{
    const fw_pipeline *pipeline = run->pipeline;
    fw_step step = {.item = run->started, .slot = claim_slot(run, thread)};
    item_state *state = &run->items[step.item % run->slot_count];
    fw_error error;
    bool ok = true;
    bool finished = false;
    run->started++;
    *state = (item_state){step.slot, false};
    if (pipeline->take) {
        run->taking = true;
        pthread_mutex_unlock(&run->lock);
        ok = pipeline->take(pipeline->context, step, &finished, &error);
        pthread_mutex_lock(&run->lock);
        run->taking = false;
        pthread_cond_broadcast(&run->changed);
    }
    if (ok && finished) {
        run->end = FW_MIN(run->end, step.item);
        return;
    }
    if (ok && pipeline->work) {
        pthread_mutex_unlock(&run->lock);
        ok = pipeline->work(pipeline->context, step, &error);
        pthread_mutex_lock(&run->lock);
    }
    if (!ok) {
        record_failure(run, step.item, &error);
    }
    state->worked = ok;
}

static void *serve(void *argument)
{
    scheduler *run = argument;
    const lane_state *usual = nullptr;
    pthread_mutex_lock(&run->lock);
    for (size_t oldest = oldest_item(run); oldest < run->end; oldest = oldest_item(run)) {
        lane_state *lane = ready_lane(run, usual);
        if (lane) { /* commits come first: they are the serial part */
            commit_item(run, lane);
            usual = lane;
        } else if (!run->taking && run->started < FW_MIN(run->end, oldest + run->slot_count)) {
            start_item(run, &usual);
        } else {
            pthread_cond_wait(&run->changed, &run->lock);
            continue;
        }
        pthread_cond_broadcast(&run->changed);
    }
    pthread_mutex_unlock(&run->lock);
    return nullptr;
}

bool fw_pipeline_run(const fw_pipeline *pipeline, fw_error *error)
{
    scheduler run = {
        .pipeline = pipeline,
        .slot_count = fw_pipeline_slots(pipeline->threads),
        .lane_count = FW_MAX(pipeline->lanes, 1),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .end = pipeline->take ? SIZE_MAX : pipeline->item_count,
    };
    size_t wanted = thread_count(pipeline->threads);
    if (run.end < wanted) {
        wanted = FW_MIN(wanted, FW_MAX(run.end, 1) * run.lane_count);
    }
    pthread_t *helpers = fw_allocate(wanted, sizeof *helpers, &run.failure);
    run.items = fw_allocate(run.slot_count, sizeof *run.items, &run.failure);
    run.slots = fw_allocate(run.slot_count, sizeof *run.slots, &run.failure);
    run.lanes = fw_allocate(run.lane_count, sizeof *run.lanes, &run.failure);
    if (helpers && run.items && run.slots && run.lanes) {
        size_t started = 0; /* a thread that cannot start leaves its share to the others */
        while (started + 1 < wanted &&
               pthread_create(&helpers[started], nullptr, serve, &run) == 0) {
            started++;
        }
        serve(&run);
        while (started) {
            pthread_join(helpers[--started], nullptr);
        }
    }
    free(helpers);
    free(run.items);
    free(run.slots);
    free(run.lanes);
    pthread_cond_destroy(&run.changed);
    pthread_mutex_destroy(&run.lock);
    if (run.failure.status != FW_OK) {
        *error = run.failure;
    }
    return run.failure.status == FW_OK;
}
