/* What the functions of one engine share across threads: loaded models, counters, permissions.
 * Every call here is thread-safe. */
#pragma once

#include "core/rows.h"

typedef struct fw_session fw_session;

/* `monitor` may be nullptr, and must outlive the session. */
[[nodiscard]] fw_session *fw_session_create(const fw_monitor *monitor, fw_error *error);

/* Adds an owner, and returns the session. The last release destroys it. Release accepts nullptr. */
fw_session *fw_session_retain(fw_session *session);
void fw_session_release(fw_session *session);

/* The session's monitor, which any number of threads may report to at once. */
const fw_monitor *fw_session_monitor(fw_session *session);

/* How many threads a function may start for itself. Setting 0, as at first, is every core. */
size_t fw_session_threads(const fw_session *session);
void fw_session_limit_threads(fw_session *session, size_t threads);

/* Counts something that the user should hear of, such as "values that were not an int became
 * null". It takes a lock, so add up within a batch. */
void fw_session_count(fw_session *session, const char *warning, uint64_t count);

/* Appends a line "count\twarning\n" for each warning, and forgets them. */
void fw_session_take_warnings(fw_session *session, fw_buffer *lines);

/* Keeps the failure of a function or loader, for an engine that may lose the message. */
void fw_session_keep_failure(fw_session *session, const fw_error *error);

/* Moves the first failure since the last call to `error`, if there was one. */
bool fw_session_take_failure(fw_session *session, fw_error *error);

/* From now on, and for good, the session's functions and loaders touch no file that SQL names. */
void fw_session_forbid_files(fw_session *session);

/* Call it before touching a path that came from SQL. */
[[nodiscard]] bool fw_session_check_files(const fw_session *session, fw_error *error);

/* Something that a group of functions keeps for the life of a session, such as loaded models. */
typedef struct {
    void *(*create)(fw_error *error);
    void (*destroy)(void *shared);
} fw_shared_kind;

/* The session's one object of this kind, which is made on first use. */
[[nodiscard]] void *fw_session_shared(fw_session *session, const fw_shared_kind *kind,
                                      fw_error *error);
