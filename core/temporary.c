#include "core/temporary.h"

#include "core/buffer.h"
#include "core/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static const char prefix[] = ".farrow-unfinished-";

const char *fw_scratch_parent(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && *parent ? parent : "/tmp";
}

static char *numbered_path(const char *parent, uint64_t number)
{
    char *path = nullptr;
    return asprintf(&path, "%s/%s%016" PRIx64, parent, prefix, number) >= 0 ? path : nullptr;
}

static char *random_path(const char *parent)
{
    uint64_t number = 0;
    return getrandom(&number, sizeof number, 0) >= 0 ? numbered_path(parent, number) : nullptr;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

bool fw_remove_tree(const char *path, fw_error *error)
{
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fw_fail_errno(error, "cannot remove %s", path);
}

/* NFS locks only a file that is open for writing, and a folder cannot be. */
static int open_for_lock(const char *path)
{
    enum { FLAGS = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC };
    int descriptor = open(path, O_WRONLY | FLAGS);
    return descriptor < 0 && errno == EISDIR ? open(path, O_RDONLY | FLAGS) : descriptor;
}

static void remove_if_abandoned(const char *path)
{
    int descriptor = open_for_lock(path);
    if (descriptor < 0) {
        return;
    }
    struct stat locked, named; /* the name may pass to another writer before the lock is had */
    fw_error ignored;
    (void)!(fstat(descriptor, &locked) == 0 && locked.st_uid == geteuid() &&
            flock(descriptor, LOCK_EX | LOCK_NB) == 0 && lstat(path, &named) == 0 &&
            named.st_ino == locked.st_ino && fw_remove_tree(path, &ignored));
    close(descriptor);
}

static void remove_abandoned(const char *parent)
{
    DIR *listing = opendir(parent);
    if (!listing) {
        return;
    }
    fw_buffer path = {};
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (fw_text_starts_with(fw_text_of(entry->d_name), prefix)) {
            fw_buffer_clear(&path);
            fw_buffer_printf(&path, "%s/%s", parent, entry->d_name);
            remove_if_abandoned(fw_buffer_string(&path));
        }
    }
    fw_buffer_free(&path);
    closedir(listing);
}

/* Until it is locked, another writer may take the new entry for abandoned, and remove it. */
static int make_locked(const char *path, mode_t mode, bool *was_taken)
{
    bool is_folder = S_ISDIR(mode);
    int made = is_folder ? mkdir(path, mode & ALLPERMS)
                         : open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode & ALLPERMS);
    int descriptor = is_folder && made == 0 ? open_for_lock(path) : made;
    if (descriptor >= 0) {
        flock(descriptor, LOCK_EX); /* where there are no locks, nothing is removed either */
    }
    *was_taken = made >= 0 && access(path, F_OK) != 0 && errno == ENOENT;
    if (*was_taken && descriptor >= 0) {
        close(descriptor);
    }
    return *was_taken ? -1 : descriptor;
}

int fw_temporary_create(const char *parent, mode_t mode, char **path)
{
    remove_abandoned(parent);
    for (bool was_taken = true; was_taken && (*path = random_path(parent));) {
        int descriptor = make_locked(*path, mode, &was_taken);
        if (descriptor >= 0) {
            return descriptor;
        }
        free(*path);
    }
    *path = nullptr;
    return -1;
}

bool fw_link_nameless(int descriptor, const char *path)
{
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Takes over `path`, which may be nullptr. */
static char *link_if_free(int descriptor, char *path)
{
    if (path) {
        remove_if_abandoned(path);
    }
    if (path && !fw_link_nameless(descriptor, path)) {
        free(path);
        return nullptr;
    }
    return path;
}

/* The name follows from the target's, so that a leftover is found without listing the folder. */
char *fw_temporary_link(int descriptor, const char *parent, const char *target)
{
    flock(descriptor, LOCK_EX);
    uint64_t usual = fw_hash_text(fw_text_of(basename(target)), 0);
    char *path = link_if_free(descriptor, numbered_path(parent, usual));
    return path || errno != EEXIST ? path : link_if_free(descriptor, random_path(parent));
}
