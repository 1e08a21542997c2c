#include "flow/process.h"

#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5, CANNOT_RUN = 127, SIGNALLED = 128 };

double fw_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static sigset_t held_signals(void)
{
    sigset_t set;
    struct sigaction on_hang_up;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    if (sigaction(SIGHUP, nullptr, &on_hang_up) == 0 &&
        on_hang_up.sa_handler != SIG_IGN) { /* nohup */
        sigaddset(&set, SIGHUP);
    }
    return set;
}

void fw_process_hold_signals(sigset_t *before)
{
    sigset_t set = held_signals();
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, children leave no status */
    sigprocmask(SIG_BLOCK, &set, before);
}

fw_process_event fw_process_wait(double seconds)
{
    sigset_t set = held_signals();
    fw_process_event event = {};
    double end = fw_now() + seconds, left;
    do {
        int status;
        pid_t ended = wait4(-1, &status, WNOHANG, &event.usage);
        if (ended > 0) {
            event.ended = ended;
            event.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
        }
        left =
            event.ended ? 0 : fmax(end - fw_now(), 0); /* even then, look for a request to stop */
        int number = sigtimedwait(&set, nullptr,
                                  &(struct timespec){(time_t)left, (long)(fmod(left, 1) * 1e9)});
        event.interrupted = number > 0 && number != SIGCHLD;
    } while (!event.interrupted && left > 0);
    return event;
}

/* ---- In an action's process ---- */

[[noreturn]] static void give_up(const char *verb, const char *name)
{
    dprintf(STDERR_FILENO, "cannot %s %s: %s\n", verb, name, strerror(errno));
    _exit(CANNOT_RUN);
}

static void redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags, 0666);
    if (opened < 0 || dup2(opened, descriptor) < 0) {
        give_up("open", path);
    }
    if (opened != descriptor) {
        close(opened);
    }
}

[[noreturn]] static void call_function(const fw_action *action)
{
    fw_buffer report = {};
    fw_error error = {};
    bool ok = action->call(action->context, &report, &error);
    if (!ok) {
        fw_buffer_printf(&report, "%s\n", error.message);
    }
    _exit(!fw_write_all(STDOUT_FILENO, fw_buffer_text(&report), "the log", &error) || !ok);
}

[[noreturn]] static void act(const fw_work *work, const fw_action *action)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(work->folder) != 0) {
        give_up("enter", work->folder);
    }
    setenv("PWD", work->folder, 1);
    for (size_t i = 0; i < FW_ITEM_COUNT(char *, work->variables); i++) {
        putenv(FW_ITEMS(char *, work->variables)[i]);
    }
    if (action->output) {
        redirect(STDOUT_FILENO, action->output, O_WRONLY | O_CREAT | O_TRUNC);
    }
    if (!action->words) {
        call_function(action);
    }
    execvp(action->words[0], (char *const *)action->words);
    give_up("run", action->words[0]);
}

/* ---- In the supervisor ---- */

/* The supervisor adopts orphans, so this reaches those that left the action's group too. */
static bool kill_children(void)
{
    fw_buffer list = {};
    fw_error ignored;
    bool found = false;
    if (fw_file_read("/proc/thread-self/children", &list, &ignored)) {
        char *at = (char *)fw_buffer_string(&list);
        for (long child; (child = strtol(at, &at, 10)) > 0;) {
            found |= kill((pid_t)child, SIGKILL) == 0;
        }
    }
    fw_buffer_free(&list);
    return found;
}

static void stop_everything(pid_t group)
{
    kill(-group, SIGTERM);
    for (double end = fw_now() + GRACE_SECONDS; kill(-group, 0) == 0 && fw_now() < end;) {
        fw_process_wait(0.02);
    }
    kill(-group, SIGKILL);
    while (kill_children()) {
        wait(nullptr);
    }
}

static int run_action(const fw_work *work, const fw_action *action)
{
    pid_t child = fork();
    if (child < 0) {
        give_up("start", "a process");
    }
    setpgid(child, child); /* on both sides, since either may run first */
    if (child == 0) {
        act(work, action);
    }
    for (;;) {
        fw_process_event event = fw_process_wait(3600);
        if (event.interrupted) {
            stop_everything(child);
            return SIGNALLED + SIGTERM;
        }
        if (event.ended == child) {
            return event.status;
        }
    }
}

[[noreturn]] static void supervise(const fw_work *work, const char *log, pid_t runner)
{
    setsid(); /* so that a terminal's Ctrl-C reaches only the runner */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    int status = getppid() != runner;
    for (size_t i = 0; status == 0 && i < FW_ITEM_COUNT(fw_action, work->actions); i++) {
        status = run_action(work, &FW_ITEMS(fw_action, work->actions)[i]);
    }
    _exit(status);
}

bool fw_process_start(const fw_work *work, const char *log, pid_t *supervisor, fw_error *error)
{
    if (!fw_buffer_check(&work->actions, error) || !fw_buffer_check(&work->variables, error)) {
        return false;
    }
    pid_t runner = getpid();
    pid_t child = fork();
    if (child == 0) {
        supervise(work, log, runner);
    }
    *supervisor = child > 0 ? child : 0; /* to kill(), -1 means every process */
    return child > 0 || fw_fail_errno(error, "cannot start a process");
}
