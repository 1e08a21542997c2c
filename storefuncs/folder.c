#include "storefuncs/folder.h"

#include "core/buffer.h"
#include "core/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static const char unfinished_prefix[] = ".farrow-folder-";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool fw_remove_tree(const char *path, fw_error *error)
{
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           fw_fail_errno(error, "cannot remove %s", path);
}

/* A descriptor of the folder that holds its lock, or -1. */
static int lock_folder(const char *path, int operation)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, operation) != 0 && (operation & LOCK_NB)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/* An unfinished folder of this user that nobody has locked was left by a killed process. */
static void remove_abandoned(const char *parent)
{
    DIR *listing = opendir(parent);
    fw_buffer path = {0};
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (!fw_text_starts_with(fw_text_of(entry->d_name), unfinished_prefix)) {
            continue;
        }
        fw_buffer_clear(&path);
        fw_buffer_printf(&path, "%s/%s", parent, entry->d_name);
        int lock = lock_folder(fw_buffer_string(&path), LOCK_EX | LOCK_NB);
        struct stat status;
        fw_error ignored;
        if (lock >= 0) {
            (void)!(fstat(lock, &status) == 0 && status.st_uid == geteuid() &&
                    fw_remove_tree(path.data, &ignored));
            close(lock);
        }
    }
    fw_buffer_free(&path);
    if (listing) {
        closedir(listing);
    }
}

/* Another process may take the new folder for abandoned before it is locked; then try again. */
static bool make_locked(fw_folder *folder, const char *parent, mode_t mode)
{
    remove_abandoned(parent);
    for (;;) {
        uint64_t nonce = 0;
        char *name = NULL;
        if (getrandom(&nonce, sizeof nonce, 0) < 0 ||
            asprintf(&name, "%s/%s%016" PRIx64, parent, unfinished_prefix, nonce) < 0) {
            return false;
        }
        bool made = mkdir(name, mode) == 0;
        int lock = made ? lock_folder(name, LOCK_EX) : -1;
        if (lock >= 0 && access(name, F_OK) == 0) {
            folder->temporary = name;
            folder->lock = lock;
            return true;
        }
        bool was_taken = made && errno == ENOENT;
        free(name);
        if (!was_taken) {
            return false;
        }
        if (lock >= 0) {
            close(lock);
        }
    }
}

bool fw_folder_open_scratch(fw_folder *folder, fw_error *error)
{
    *folder = (fw_folder){0};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    return make_locked(folder, parent, 0700) ||
           fw_fail_errno(error, "cannot make a scratch folder in %s (TMPDIR chooses the place)",
                         parent);
}

static bool fail_exists(const char *path, fw_error *error)
{
    return fw_fail(error, FW_IO_ERROR,
                   "%s already exists; remove it first (in a script: rmf), or choose another path",
                   path);
}

static bool make_beside(fw_folder *folder, fw_error *error)
{
    char *path = folder->path;
    char *last_slash = strrchr(path, '/');
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a failure shows when the folder itself is made */
        *slash = '/';
    }
    char *parent = fw_copy_text(last_slash ? (fw_text){path, (size_t)(last_slash - path) + 1}
                                           : FW_TEXT_LITERAL("."),
                                error);
    bool ok = parent &&
              (make_locked(folder, parent, 0777) || fw_fail_errno(error, "cannot write %s", path));
    free(parent);
    return ok;
}

static bool open_folder(fw_folder *folder, const char *path, bool replaces, fw_error *error)
{
    *folder = (fw_folder){.replaces = replaces};
    fw_text name = fw_text_of(path);
    while (name.size > 1 && name.data[name.size - 1] == '/') {
        name.size--;
    }
    if (name.size == 0) {
        return fw_fail(error, FW_BAD_USAGE, "the output's path is empty");
    }
    folder->path = fw_copy_text(name, error);
    struct stat status;
    return folder->path &&
           (replaces || lstat(folder->path, &status) != 0 || fail_exists(path, error)) &&
           make_beside(folder, error);
}

bool fw_folder_open(fw_folder *folder, const char *path, fw_error *error)
{
    return open_folder(folder, path, false, error);
}

bool fw_folder_open_replacing(fw_folder *folder, const char *path, fw_error *error)
{
    return open_folder(folder, path, true, error);
}

bool fw_folder_commit(fw_folder *folder, fw_error *error)
{
    int marker = openat(folder->lock, "_SUCCESS", O_CREAT | O_WRONLY | O_CLOEXEC, 0666);
    if (marker < 0 || close(marker) != 0) {
        return fw_fail_errno(error, "cannot write %s", folder->path);
    }
    if (folder->replaces &&
        renameat2(AT_FDCWD, folder->temporary, AT_FDCWD, folder->path, RENAME_EXCHANGE) == 0) {
        return true; /* closing removes the old content, which now has the temporary name */
    }
    /* A rename replaces only an empty folder, and a committed one is never empty. */
    if (rename(folder->temporary, folder->path) != 0) {
        return errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR
                   ? fail_exists(folder->path, error)
                   : fw_fail_errno(error, "cannot write %s", folder->path);
    }
    close(folder->lock);
    free(folder->temporary);
    folder->temporary = NULL;
    return true;
}

void fw_folder_close(fw_folder *folder)
{
    if (folder->temporary) {
        fw_error ignored;
        (void)!fw_remove_tree(folder->temporary, &ignored);
        close(folder->lock);
    }
    free(folder->temporary);
    free(folder->path);
    *folder = (fw_folder){0};
}
