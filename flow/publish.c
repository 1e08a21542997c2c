/* Copying, since a move could not be repeated after a crash, and a hard link would let the next
 * run change published bytes. */
#include "flow/publish.h"

#include "core/file.h"
#include "storefuncs/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static fw_text without_last_slashes(const char *path)
{
    fw_text text = fw_text_of(path);
    while (text.size > 1 && path[text.size - 1] == '/') {
        text.size--;
    }
    return text;
}

const char *fw_hidden_sibling(fw_arena *arena, const char *path, const char *suffix,
                              fw_error *error)
{
    fw_text whole = without_last_slashes(path);
    const char *slash = memrchr(path, '/', whole.size);
    int folder = slash ? (int)(slash - path) + 1 : 0;
    return fw_arena_printf(arena, error, "%.*s.%.*s.%s", folder, path, (int)whole.size - folder,
                           path + folder, suffix);
}

static bool copy_file(const char *from, const char *path, mode_t permissions, fw_error *error)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    if (in < 0) {
        return fw_fail_errno(error, "cannot read %s", from);
    }
    int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    ssize_t copied = out < 0 ? -1 : 1;
    while (copied > 0) {
        copied = sendfile(out, in, nullptr, 1 << 30);
    }
    bool ok = (copied == 0 && fsync(out) == 0) || fw_fail_errno(error, "cannot write %s", path);
    close(in);
    if (out >= 0) {
        close(out);
    }
    return ok;
}

typedef struct {
    struct stat workbench; /* the folder that the copy is made in */
    fw_arena arena;
} copier;

/* Links are followed, so that what is published stands by itself. */
static bool copy_tree(copier *self, const char *from, const char *to, fw_error *error)
{
    struct stat status;
    if (stat(from, &status) != 0) {
        return fw_fail_errno(error, "cannot read %s", from);
    }
    mode_t permissions = status.st_mode & ACCESSPERMS;
    if (!S_ISDIR(status.st_mode)) {
        return S_ISREG(status.st_mode)
                   ? copy_file(from, to, permissions, error)
                   : fw_fail(error, FW_IO_ERROR, "cannot publish %s: it is not a file or folder",
                             from);
    }
    if (status.st_dev == self->workbench.st_dev && status.st_ino == self->workbench.st_ino) {
        return fw_fail(error, FW_BAD_INPUT, "cannot publish a folder within itself");
    }
    fw_buffer entries = {};
    bool ok =
        (mkdir(to, permissions | S_IRWXU) == 0 || fw_fail_errno(error, "cannot make %s", to)) &&
        fw_list_folder(from, &self->arena, &entries, error);
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(char *, entries); i++) {
        const char *entry = FW_ITEMS(char *, entries)[i];
        const char *copy = fw_arena_printf(&self->arena, error, "%s/%s", to, basename(entry));
        ok = copy && copy_tree(self, entry, copy, error);
    }
    fw_buffer_free(&entries);
    return ok;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool check_target(const char *target, fw_arena *arena, fw_error *error)
{
    const char *marker = fw_arena_printf(arena, error, "%s/_SUCCESS", target);
    if (!marker || !*target) {
        return marker && fw_fail(error, FW_BAD_INPUT, "publish needs a path");
    }
    return !is_folder(target) || access(marker, F_OK) == 0 || rmdir(target) == 0 ||
           fw_fail(error, FW_IO_ERROR,
                   "%s is a folder of other files, which publishing would replace; name a path "
                   "within it",
                   target);
}

static bool swap_in(const char *next, const char *target, const char *previous, fw_error *error)
{
    if (access(target, F_OK) == 0) {
        if (!fw_remove_tree(previous, error)) {
            return false;
        }
        if (renameat2(AT_FDCWD, next, AT_FDCWD, target, RENAME_EXCHANGE) == 0) {
            return rename(next, previous) == 0 || fw_fail_errno(error, "cannot write %s", previous);
        }
        if (errno != EINVAL || rename(target, previous) != 0) { /* NFS cannot exchange */
            return fw_fail_errno(error, "cannot replace %s", target);
        }
    }
    return rename(next, target) == 0 || fw_fail_errno(error, "cannot write %s", target);
}

static bool publish_through(copier *self, const char *workbench, const char *source,
                            const char *target, fw_error *error)
{
    const char *previous = fw_hidden_sibling(&self->arena, target, "previous", error);
    const char *copy = fw_arena_printf(&self->arena, error, "%s/copy", workbench);
    const char *marker = fw_arena_printf(&self->arena, error, "%s/copy/_SUCCESS", workbench);
    return previous && copy && marker &&
           (stat(workbench, &self->workbench) == 0 ||
            fw_fail_errno(error, "cannot write %s", target)) &&
           copy_tree(self, source, copy, error) &&
           (!is_folder(copy) || fw_file_write(marker, FW_TEXT_LITERAL(""), error)) &&
           swap_in(copy, target, previous, error);
}

/* The workbench is never committed, so it goes, with what is in it, even after a crash. */
bool fw_publish(const char *source, const char *target, fw_error *error)
{
    copier self = {};
    fw_folder workbench = {};
    const char *to = fw_arena_copy(&self.arena, without_last_slashes(target), error);
    const char *beside = fw_hidden_sibling(&self.arena, target, "next", error);
    bool ok = to && beside && check_target(to, &self.arena, error) &&
              fw_folder_open(&workbench, beside, error) &&
              publish_through(&self, workbench.temporary, source, to, error);
    fw_folder_close(&workbench);
    fw_arena_free(&self.arena);
    return ok;
}
