/* Usage: stopwatch FILE COMMAND...
 * Runs the command, and writes its seconds and peak bytes to FILE. The harness cannot measure
 * memory itself: a child's peak starts from that of the process that started it. */
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: stopwatch FILE COMMAND...\n", stderr);
        return 2;
    }
    pid_t child;
    int status;
    struct rusage usage;
    double start = now();
    int failure = posix_spawnp(&child, argv[2], nullptr, nullptr, argv + 2, environ);
    if (failure) {
        fprintf(stderr, "cannot run %s: %s\n", argv[2], strerror(failure));
        return 127;
    }
    if (wait4(child, &status, 0, &usage) < 0) {
        perror("wait4");
        return 1;
    }
    double seconds = now() - start;
    FILE *out = fopen(argv[1], "w");
    if (!out) {
        perror(argv[1]);
        return 1;
    }
    fprintf(out, "%.6f %ld\n", seconds, usage.ru_maxrss * 1024);
    if (fclose(out) != 0) {
        perror(argv[1]);
        return 1;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
