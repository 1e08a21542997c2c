/* Preloaded into the command, this fails the allocation that FAILING_ALLOCATION counts to. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static long countdown;

__attribute__((constructor)) static void start(void)
{
    const char *nth = getenv("FAILING_ALLOCATION");
    countdown = nth ? strtol(nth, NULL, 10) : 0;
}

__attribute__((destructor)) static void finish(void)
{
    if (countdown > 0) {
        fputs("no allocation failed\n", stderr);
    }
}

static bool fails(void)
{
    bool is_now = --countdown == 0;
    errno = is_now ? ENOMEM : errno;
    return is_now;
}

void *malloc(size_t size) { return fails() ? NULL : real_malloc(size); }
void *calloc(size_t nmemb, size_t size) { return fails() ? NULL : real_calloc(nmemb, size); }
void *realloc(void *ptr, size_t size) { return fails() ? NULL : real_realloc(ptr, size); }

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = fails() ? NULL : real_memalign(alignment, size);
    return *memptr ? 0 : ENOMEM;
}
