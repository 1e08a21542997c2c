/* Preloaded into a program, this makes one step of it go wrong.
 *
 *   FAULT=memory   an allocation fails. Each place in the code counts once, with its callers.
 *   FAULT=disk     the disk is full, from one call that needs room onwards
 *   FAULT=kill     the process dies of SIGKILL before a call that changes files
 *   FAULT_STEP=N   which of those steps, from 1
 *   FAULT_MARK=F   a link that is made when the fault happens
 *   FAULT_REMOTE   if set, there are no nameless files, as on NFS */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <linux/fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef enum { NONE, MEMORY, DISK, KILL } fault;

enum { MOST_OBJECTS = 64, CALLERS = 7, SITE_SLOTS = 1 << 16 };

static fault chosen;
static bool is_remote;
static const char *mark;
static atomic_long countdown;

/* ---- Counting ---- */

static bool has_come(bool lasts)
{
    long left = --countdown;
    if (left == 0) {
        syscall(SYS_symlinkat, "happened", AT_FDCWD, mark);
    }
    return left == 0 || (left < 0 && lasts);
}

/* The code that was there at the start. Engines are loaded later, and are not ours to test. */
static struct {
    uintptr_t start, size;
} own_code[MOST_OBJECTS];
static size_t own_count;

static int note_code(struct dl_phdr_info *object, size_t, void *)
{
    for (size_t i = 0; object->dlpi_addr != getauxval(AT_BASE) && i < object->dlpi_phnum; i++) {
        if ((object->dlpi_phdr[i].p_flags & PF_X) && own_count < MOST_OBJECTS) {
            own_code[own_count].start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
            own_code[own_count++].size = object->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

static bool is_own(const void *address)
{
    for (size_t i = 0; i < own_count; i++) {
        if ((uintptr_t)address - own_code[i].start < own_code[i].size) {
            return true;
        }
    }
    return false;
}

/* The first frames are this, is_refused, the allocator, its caller, and that one's caller, which
 * tells the C library's work for us from its work for an engine. */
__attribute__((noinline)) static bool is_new_site(void)
{
    static atomic_uintptr_t seen[SITE_SLOTS];
    void *callers[CALLERS] = {};
    uintptr_t site = 0;
    for (int i = backtrace(callers, CALLERS); i-- > 0;) {
        site = site * 1000003 + (uintptr_t)callers[i];
    }
    return is_own(callers[4]) && atomic_exchange(&seen[site % (SITE_SLOTS - 1)], site) != site;
}

__attribute__((constructor)) static void start(void)
{
    const char *name = getenv("FAULT"), *step = getenv("FAULT_STEP");
    is_remote = getenv("FAULT_REMOTE");
    mark = getenv("FAULT_MARK");
    if (name && step && mark) {
        dl_iterate_phdr(note_code, nullptr);
        is_new_site(); /* the first backtrace allocates */
        countdown = strtol(step, nullptr, 10);
        chosen = strcmp(name, "memory") == 0 ? MEMORY : strcmp(name, "disk") == 0 ? DISK : KILL;
    }
}

/* ---- Memory ---- */

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

__attribute__((noinline)) static bool is_refused(const void *caller)
{
    bool refused =
        chosen == MEMORY && countdown > 0 && is_own(caller) && is_new_site() && has_come(false);
    errno = refused ? ENOMEM : errno;
    return refused;
}

#define UNLESS_REFUSED(call) (is_refused(__builtin_return_address(0)) ? nullptr : (call))

void *malloc(size_t size) { return UNLESS_REFUSED(real_malloc(size)); }
void *calloc(size_t nmemb, size_t size) { return UNLESS_REFUSED(real_calloc(nmemb, size)); }
void *realloc(void *ptr, size_t size) { return UNLESS_REFUSED(real_realloc(ptr, size)); }

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = UNLESS_REFUSED(real_memalign(alignment, size));
    return *memptr ? 0 : ENOMEM;
}

/* ---- Files. The calls take up to five words each, which are passed on as they are. ---- */

static bool is_stopped(bool needs_room)
{
    if (chosen == KILL && has_come(false)) {
        raise(SIGKILL);
    }
    bool is_full = chosen == DISK && needs_room && has_come(true);
    errno = is_full ? ENOSPC : errno;
    return is_full;
}

static bool is_file(long descriptor)
{
    return (int)descriptor > 2 && syscall(SYS_lseek, descriptor, 0, 1) >= 0;
}

typedef long call(long a, long b, long c, long d, long e);

#define INTERCEPT(name, counts, needs_room)                                                        \
    call faulty_##name __asm__(#name);                                                             \
    long faulty_##name(long a, long b, long c, long d, long e)                                     \
    {                                                                                              \
        return (counts) && is_stopped(needs_room)                                                  \
                   ? -1                                                                            \
                   : ((call *)dlsym(RTLD_NEXT, #name))(a, b, c, d, e);                             \
    }

INTERCEPT(write, is_file(a), true)
INTERCEPT(pwrite, true, true)
INTERCEPT(pwrite64, true, true)
INTERCEPT(sendfile64, true, true)
INTERCEPT(fsync, true, true)
INTERCEPT(fdatasync, true, true)
INTERCEPT(mkdir, true, true)
INTERCEPT(linkat, true, true)
INTERCEPT(rename, true, true)
INTERCEPT(renameat2, true, true)
INTERCEPT(remove, true, false)

int faulty_open(const char *path, int flags, int mode) __asm__("open64");
int faulty_open(const char *path, int flags, int mode)
{
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (is_nameless && is_remote) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return (is_nameless || (flags & O_CREAT)) && is_stopped(true)
               ? -1
               : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
