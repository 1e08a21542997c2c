/* A pipeline runs on a thread of its own, and commits its batches to a short queue. */
#include "core/read_ahead.h"

#include "core/memory.h"
#include "core/pipeline.h"

#include <pthread.h>

/* Each side is woken only at half, since a waking can cost more than a batch does. */
enum { QUEUE_LENGTH = 32, HALF = QUEUE_LENGTH / 2 };

struct fw_read_ahead {
    fw_stream *stream;
    size_t threads;
    pthread_t thread;
    fw_batch *batches; /* the queue's, then the pipeline's */
    size_t batch_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t queued;
    size_t given;
    bool stopping;
    bool ended;
    fw_error failure;
};

static void trade(fw_batch *a, fw_batch *b)
{
    fw_batch held = *a;
    *a = *b;
    *b = held;
}

static bool take_block(void *context, fw_step step, bool *finished, fw_error *error)
{
    fw_read_ahead *self = context;
    return self->stream->take(self->stream, &self->batches[QUEUE_LENGTH + step.slot], finished,
                              error);
}

static bool decode_block(void *context, fw_step step, fw_error *error)
{
    fw_read_ahead *self = context;
    return self->stream->decode(self->stream, &self->batches[QUEUE_LENGTH + step.slot], error);
}

static bool queue_block(void *context, fw_step step, fw_error *error)
{
    fw_read_ahead *self = context;
    pthread_mutex_lock(&self->lock);
    while (self->queued - self->given == QUEUE_LENGTH && !self->stopping) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    bool wanted = !self->stopping;
    if (wanted) {
        trade(&self->batches[self->queued++ % QUEUE_LENGTH],
              &self->batches[QUEUE_LENGTH + step.slot]);
    }
    if (self->queued - self->given == HALF) {
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
    return wanted || fw_fail(error, FW_CANCELLED, "no more rows are wanted");
}

static void *read_all(void *context)
{
    fw_read_ahead *self = context;
    fw_pipeline pipeline = {.context = self,
                            .threads = self->threads,
                            .take = take_block,
                            .work = decode_block,
                            .commit = queue_block};
    fw_error error;
    bool ok = fw_pipeline_run(&pipeline, &error);
    pthread_mutex_lock(&self->lock);
    self->failure = ok ? (fw_error){} : error;
    self->ended = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return nullptr;
}

static void destroy(fw_read_ahead *self)
{
    for (size_t i = 0; self->batches && i < self->batch_count; i++) {
        fw_batch_free(&self->batches[i]);
    }
    free(self->batches);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

fw_read_ahead *fw_read_ahead_start(fw_stream *stream, size_t threads, fw_error *error)
{
    fw_read_ahead *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    *self = (fw_read_ahead){.stream = stream,
                            .threads = threads,
                            .batch_count = QUEUE_LENGTH + fw_pipeline_slots(threads),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    self->batches = fw_allocate(self->batch_count, sizeof *self->batches, error);
    bool ok = self->batches != nullptr;
    for (size_t i = 0; ok && i < self->batch_count; i++) {
        ok = fw_batch_init(&self->batches[i], &stream->schema, error);
    }
    if (!ok || (pthread_create(&self->thread, nullptr, read_all, self) != 0 &&
                !fw_fail(error, FW_NO_MEMORY, "cannot start a thread"))) {
        destroy(self);
        return nullptr;
    }
    return self;
}

bool fw_read_ahead_next(fw_read_ahead *ahead, fw_batch *batch, bool *finished, fw_error *error)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->given == ahead->queued && !ahead->ended) {
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    }
    *finished = ahead->given == ahead->queued;
    if (!*finished) {
        trade(&ahead->batches[ahead->given++ % QUEUE_LENGTH], batch);
    }
    if (ahead->queued - ahead->given == HALF) {
        pthread_cond_broadcast(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    if (*finished && ahead->failure.status != FW_OK) {
        *error = ahead->failure;
        return false;
    }
    return true;
}

void fw_read_ahead_stop(fw_read_ahead *ahead)
{
    if (ahead) {
        pthread_mutex_lock(&ahead->lock);
        ahead->stopping = true;
        pthread_cond_broadcast(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        pthread_join(ahead->thread, nullptr);
        destroy(ahead);
    }
}
