#include "udf/spooled_group.h"

#include "core/memory.h"
#include "core/spool.h"

#include <pthread.h>

enum { MEMORY_FOR_LARGE_GROUPS = 256 << 20 };

/* The store lasts while any group does, so that an idle database holds no scratch file. */
typedef struct fw_shared_store {
    pthread_mutex_t lock;
    fw_spool_store *store;
    size_t groups;
} shared_store;

static void *create_shared_store(fw_error *error)
{
    shared_store *shared = fw_allocate(1, sizeof *shared, error);
    if (shared) {
        pthread_mutex_init(&shared->lock, nullptr);
    }
    return shared;
}

static void destroy_shared_store(void *shared)
{
    pthread_mutex_destroy(&((shared_store *)shared)->lock);
    free(shared);
}

static shared_store *join_store(fw_session *session, fw_error *error)
{
    static const fw_shared_kind kind = {create_shared_store, destroy_shared_store};
    shared_store *shared = fw_session_shared(session, &kind, error);
    if (!shared) {
        return nullptr;
    }
    pthread_mutex_lock(&shared->lock);
    shared->store = shared->store ? shared->store : fw_spool_store_create(FW_SPOOL_BUDGET, error);
    bool joined = shared->store != nullptr;
    shared->groups += joined;
    pthread_mutex_unlock(&shared->lock);
    return joined ? shared : nullptr;
}

static void leave_store(shared_store *shared)
{
    pthread_mutex_lock(&shared->lock);
    if (--shared->groups == 0) {
        fw_spool_store_release(shared->store);
        shared->store = nullptr;
    }
    pthread_mutex_unlock(&shared->lock);
}

void fw_spooled_group_destroy(void *state)
{
    fw_spooled_group *self = state;
    fw_spool_destroy(self->spool);
    if (self->shared) {
        leave_store(self->shared);
    }
    fw_session_release(self->session);
    fw_buffer_free(&self->settings);
    free(self);
}

bool fw_spooled_group_check(const fw_spooled_group *group, fw_text settings, fw_error *error)
{
    return fw_text_equal(settings, fw_buffer_text(&group->settings)) ||
           fw_fail(error, FW_BAD_USAGE, "the options must be the same for all rows of a group");
}

/* A window asks for one state again and again, and each use here moves the rows on. */
static bool check_unspent(const fw_spooled_group *group, fw_error *error)
{
    return !group->spent || fw_fail(error, FW_BAD_USAGE,
                                    "it is not a window function; use GROUP BY instead of OVER");
}

/* The state's group, which is made if there is none, ready for rows with these settings. */
static fw_spooled_group *open_group(void **state, fw_session *session, fw_text settings,
                                    fw_error *error)
{
    fw_spooled_group *self = *state;
    if (self) {
        return check_unspent(self, error) && fw_spooled_group_check(self, settings, error)
                   ? self
                   : nullptr;
    }
    *state = self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    self->session = fw_session_retain(session);
    fw_buffer_append_text(&self->settings, settings);
    self->shared = fw_buffer_check(&self->settings, error) ? join_store(session, error) : nullptr;
    return self->shared ? self : nullptr;
}

bool fw_spooled_group_add(void **state, fw_session *session, fw_text settings,
                          const fw_column *rows, size_t first, size_t count, fw_error *error)
{
    fw_spooled_group *self = open_group(state, session, settings, error);
    if (!self) {
        return false;
    }
    if (!self->spool) {
        fw_spool_options options = {FW_SPOOL_BY_CONTENT, .threads = fw_session_threads(session),
                                    .extra_memory = MEMORY_FOR_LARGE_GROUPS};
        self->spool = fw_spool_create(self->shared->store, rows, options, error);
    }
    self->rows += count;
    return self->spool && fw_spool_add(self->spool, rows, first, count, error);
}

bool fw_spooled_group_merge(void **state, void *other_state, fw_error *error)
{
    fw_spooled_group *other = other_state;
    fw_spooled_group *self =
        check_unspent(other, error)
            ? open_group(state, other->session, fw_buffer_text(&other->settings), error)
            : nullptr;
    if (!self) {
        return false;
    }
    other->spent = true;
    self->rows += other->rows;
    if (self->spool) {
        return fw_spool_absorb(self->spool, other->spool, error);
    }
    self->spool = other->spool;
    other->spool = nullptr;
    return true;
}

/* A row's place in the order of content would tell a user nothing. */
static void locate_nowhere(const fw_source *, uint64_t, fw_buffer *place)
{
    fw_buffer_append_string(place, "in one row");
}

fw_source *fw_spooled_group_finish(fw_spooled_group *group, fw_error *error)
{
    fw_source *source =
        check_unspent(group, error) ? fw_spool_finish(group->spool, error) : nullptr;
    group->spent = true;
    if (source) {
        source->locate = locate_nowhere;
    }
    return source;
}
