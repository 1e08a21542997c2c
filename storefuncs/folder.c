#include "storefuncs/folder.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_locked(fw_folder *folder, const char *parent, mode_t permissions)
{
    folder->lock = fw_temporary_create(parent, S_IFDIR | permissions, &folder->temporary);
    return folder->lock >= 0;
}

bool fw_folder_open_scratch(fw_folder *folder, fw_error *error)
{
    *folder = (fw_folder){};
    return make_locked(folder, fw_scratch_parent(), 0700) ||
           fw_fail_errno(error, "cannot make a scratch folder in %s (TMPDIR chooses the place)",
                         fw_scratch_parent());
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

static int sync_entry(const char *path, const struct stat *, int kind, struct FTW *)
{
    if (kind != FTW_F) {
        return 0;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return -1;
    }
    int result = fdatasync(descriptor);
    close(descriptor);
    return result;
}

/* Old content must not be lost to a power cut before the new is on disk. */
static bool sync_replacement(const fw_folder *folder)
{
    enum { OPEN_FOLDERS = 16 };
    return !folder->replaces || access(folder->path, F_OK) != 0 ||
           nftw(folder->temporary, sync_entry, OPEN_FOLDERS, FTW_PHYS) == 0;
}

bool fw_folder_commit(fw_folder *folder, fw_error *error)
{
    int marker = openat(folder->lock, "_SUCCESS", O_CREAT | O_WRONLY | O_CLOEXEC, 0666);
    if (marker < 0 || close(marker) != 0 || !sync_replacement(folder)) {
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
    folder->temporary = nullptr;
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
    *folder = (fw_folder){};
}
