#include "udf/session.h"

#include "core/cpu.h"
#include "core/dictionary.h"
#include "core/memory.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    const fw_shared_kind *kind;
    void *object;
} shared_object;

struct fw_session {
    atomic_size_t owners;
    atomic_size_t threads;
    atomic_bool files_forbidden;
    pthread_mutex_t lock;
    const fw_monitor *listener;
    fw_monitor monitor; /* passes reports to the listener, one at a time */
    fw_error failure;
    fw_dictionary warnings;
    fw_buffer counts; /* uint64_t, by warning */
    fw_buffer shared; /* shared_object */
};

static bool pass_report(void *context, const char *stage, double fraction)
{
    fw_session *session = context;
    pthread_mutex_lock(&session->lock);
    bool go_on = session->listener->report(session->listener->context, stage, fraction);
    pthread_mutex_unlock(&session->lock);
    return go_on;
}

fw_session *fw_session_create(const fw_monitor *monitor, fw_error *error)
{
    fw_session *session = fw_allocate(1, sizeof *session, error);
    if (session) {
        session->owners = 1;
        session->threads = fw_cpu_count();
        session->listener = monitor;
        session->monitor = (fw_monitor){pass_report, session};
        pthread_mutex_init(&session->lock, nullptr);
    }
    return session;
}

fw_session *fw_session_retain(fw_session *session)
{
    session->owners++;
    return session;
}

void fw_session_release(fw_session *session)
{
    if (!session || atomic_fetch_sub(&session->owners, 1) > 1) {
        return;
    }
    for (size_t i = 0; i < FW_ITEM_COUNT(shared_object, session->shared); i++) {
        shared_object shared = FW_ITEMS(shared_object, session->shared)[i];
        shared.kind->destroy(shared.object);
    }
    fw_buffer_free(&session->shared);
    fw_buffer_free(&session->counts);
    fw_dictionary_free(&session->warnings);
    pthread_mutex_destroy(&session->lock);
    free(session);
}

const fw_monitor *fw_session_monitor(fw_session *session)
{
    return session->listener && session->listener->report ? &session->monitor : nullptr;
}

size_t fw_session_threads(const fw_session *session) { return session->threads; }

void fw_session_limit_threads(fw_session *session, size_t threads)
{
    session->threads = threads ? threads : fw_cpu_count();
}

void fw_session_count(fw_session *session, const char *warning, uint64_t count)
{
    if (count == 0) {
        return;
    }
    pthread_mutex_lock(&session->lock);
    fw_error error;
    size_t number;
    if (fw_buffer_reserve(&session->counts, sizeof count) &&
        fw_dictionary_add(&session->warnings, fw_text_of(warning), &number, &error)) {
        if (number == FW_ITEM_COUNT(uint64_t, session->counts)) {
            FW_PUSH(uint64_t, &session->counts, 0);
        }
        FW_ITEMS(uint64_t, session->counts)[number] += count;
    } else {
        session->counts.failed = true;
    }
    pthread_mutex_unlock(&session->lock);
}

void fw_session_take_warnings(fw_session *session, fw_buffer *lines)
{
    pthread_mutex_lock(&session->lock);
    for (size_t i = 0; i < session->warnings.count; i++) {
        fw_buffer_printf(lines, "%" PRIu64 "\t%s\n", FW_ITEMS(uint64_t, session->counts)[i],
                         fw_dictionary_text(&session->warnings, i).data);
    }
    lines->failed |= session->counts.failed;
    fw_dictionary_free(&session->warnings);
    fw_buffer_clear(&session->counts);
    pthread_mutex_unlock(&session->lock);
}

void fw_session_keep_failure(fw_session *session, const fw_error *error)
{
    pthread_mutex_lock(&session->lock);
    if (session->failure.status == FW_OK) {
        session->failure = *error;
    }
    pthread_mutex_unlock(&session->lock);
}

bool fw_session_take_failure(fw_session *session, fw_error *error)
{
    pthread_mutex_lock(&session->lock);
    bool found = session->failure.status != FW_OK;
    if (found) {
        *error = session->failure;
        session->failure.status = FW_OK;
    }
    pthread_mutex_unlock(&session->lock);
    return found;
}

void fw_session_forbid_files(fw_session *session) { session->files_forbidden = true; }

bool fw_session_check_files(const fw_session *session, fw_error *error)
{
    return !session->files_forbidden ||
           fw_fail(error, FW_BAD_USAGE,
                   "farrow_disable_files() has turned file access off; keep models in tables");
}

static void *find_or_create(fw_session *session, const fw_shared_kind *kind, fw_error *error)
{
    for (size_t i = 0; i < FW_ITEM_COUNT(shared_object, session->shared); i++) {
        if (FW_ITEMS(shared_object, session->shared)[i].kind == kind) {
            return FW_ITEMS(shared_object, session->shared)[i].object;
        }
    }
    if (!fw_buffer_reserve(&session->shared, sizeof(shared_object))) {
        fw_fail_memory(error);
        return nullptr;
    }
    void *object = kind->create(error);
    if (object) {
        FW_PUSH(shared_object, &session->shared, {kind, object});
    }
    return object;
}

void *fw_session_shared(fw_session *session, const fw_shared_kind *kind, fw_error *error)
{
    pthread_mutex_lock(&session->lock);
    void *object = find_or_create(session, kind, error);
    pthread_mutex_unlock(&session->lock);
    return object;
}
