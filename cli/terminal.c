/* The progress bar, and Ctrl-C. The state here is the process's own, as the terminal is. */
#include "cli/command.h"
#include "core/clock.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, TICKS_A_SECOND = 10 };

static atomic_bool interrupted;
static bool is_terminal;
static bool bar_is_drawn;
static long drawn_at_tick;

static void note_interrupt(int) { interrupted = true; }

static long current_tick(void) { return (long)(fw_seconds() * TICKS_A_SECOND); }

static void draw_bar(const char *stage, double fraction)
{
    if (fraction < 0) {
        fprintf(stderr, "\r\033[K%s %c", stage, "|/-\\"[drawn_at_tick % 4]);
    } else {
        int filled = (int)(fraction < 1 ? fraction * BAR_WIDTH : BAR_WIDTH);
        fprintf(stderr, "\r\033[K%s [%.*s%*s] %3.0f%%", stage, filled,
                "==============================", BAR_WIDTH - filled, "", 100 * fraction);
    }
    bar_is_drawn = true;
}

static bool report(void *, const char *stage, double fraction)
{
    if (is_terminal && current_tick() > drawn_at_tick) {
        drawn_at_tick = current_tick();
        draw_bar(stage, fraction);
    }
    return !interrupted;
}

const fw_monitor *fw_terminal_monitor(void)
{
    static const fw_monitor monitor = {.report = report};
    /* A second Ctrl-C ends the process at once, for a job that is blocked on its input. */
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, nullptr);
    is_terminal = isatty(STDERR_FILENO);
    drawn_at_tick = current_tick() + 1; /* a quick job draws nothing */
    return &monitor;
}

void fw_terminal_resume(void)
{
    interrupted = false;
    fw_terminal_monitor();
}

void fw_terminal_clear(void)
{
    if (bar_is_drawn) {
        fputs("\r\033[K", stderr);
        bar_is_drawn = false;
    }
}
