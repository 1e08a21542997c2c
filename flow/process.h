/* A job's processes. The caller must have only one thread.
 *
 *   runner --- supervisor --- action, action, ...     each action in a process group of its own
 *
 * The supervisor stops everything beneath it when it is sent SIGTERM, and when the runner dies,
 * even of kill -9. Its exit status and its use of resources are those of the job. */
#pragma once

#include "core/buffer.h"

#include <signal.h>
#include <sys/resource.h>

/* A program to run; or, where `words` is nullptr, a function whose report goes to the log. */
typedef struct {
    const char **words; /* ends with nullptr */
    const char *output; /* a file for standard output, in place of the log; or nullptr */
    bool (*call)(const void *context, fw_buffer *report, fw_error *error);
    const void *context;
} fw_action;

typedef struct {
    const char *folder;
    fw_buffer actions;   /* fw_action: each runs only if those before it succeeded */
    fw_buffer variables; /* "NAME=value" pointers, added to the environment */
} fw_work;

/* From now on the signals that matter arrive only through fw_process_wait. */
void fw_process_hold_signals(sigset_t *before);

/* Gives the supervisor's id. */
[[nodiscard]] bool fw_process_start(const fw_work *work, const char *log, pid_t *supervisor,
                                    fw_error *error);

typedef struct {
    bool interrupted; /* the user asked us to stop */
    pid_t ended;      /* or 0 */
    int status;       /* of the one that ended: 128 and the signal's number, where one killed it */
    struct rusage usage;
} fw_process_event;

/* Waits at most this long for a child to end or for a request to stop. */
fw_process_event fw_process_wait(double seconds);

/* Seconds since 1970. */
double fw_now(void);
