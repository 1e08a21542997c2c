/* Copying, since a move could not be repeated after a crash, and a hard link would let the next
 * run change published bytes. */
#include "flow/publish.h"

#include "core/file.h"
#include "storefuncs/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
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

static bool copy_file(const FTSENT *from, const char *path, fw_error *error)
{
    int in = open(from->fts_path, O_RDONLY | O_CLOEXEC);
    if (in < 0) {
        return fw_fail_errno(error, "cannot read %s", from->fts_path);
    }
    int out = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, from->fts_statp->st_mode & 0777);
    ssize_t copied = out < 0 ? -1 : 1;
    while (copied > 0) {
        copied = sendfile(out, in, NULL, 1 << 30);
    }
    bool ok = (copied == 0 && fsync(out) == 0) || fw_fail_errno(error, "cannot write %s", path);
    close(in);
    if (out >= 0) {
        close(out);
    }
    return ok;
}

static bool copy_entry(const FTSENT *from, const char *path, fw_error *error)
{
    if (from->fts_info == FTS_D) {
        return mkdir(path, (from->fts_statp->st_mode & 0777) | S_IRWXU) == 0 ||
               fw_fail_errno(error, "cannot make %s", path);
    }
    if (from->fts_info == FTS_F) {
        return copy_file(from, path, error);
    }
    return from->fts_info == FTS_DP ||
           fw_fail(error, FW_IO_ERROR,
                   "cannot publish %s: it is not a file or folder that can be read",
                   from->fts_path);
}

static bool copy_tree(char *source, const char *target, fw_arena *arena, fw_error *error)
{
    FTS *walk = fts_open((char *[]){source, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    bool ok = walk || fw_fail_errno(error, "cannot read %s", source);
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        const char *path =
            fw_arena_printf(arena, error, "%s%s", target, entry->fts_path + strlen(source));
        ok = path && copy_entry(entry, path, error);
    }
    if (walk) {
        fts_close(walk);
    }
    return ok;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool check_target(const char *source, const char *target, fw_arena *arena, fw_error *error)
{
    const char *marker = fw_arena_printf(arena, error, "%s/_SUCCESS", target);
    if (!marker || !*target) {
        return marker && fw_fail(error, FW_BAD_INPUT, "publish needs a path");
    }
    if (fw_text_starts_with(fw_text_of(target), source) && target[strlen(source)] == '/') {
        return fw_fail(error, FW_BAD_INPUT, "cannot publish %s within itself", source);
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

/* `copy` is a path that is free, on the target's file system. */
static bool publish_through(char *source, const char *copy, const char *target, fw_arena *arena,
                            fw_error *error)
{
    const char *previous = fw_hidden_sibling(arena, target, "previous", error);
    const char *marker = fw_arena_printf(arena, error, "%s/_SUCCESS", copy);
    return previous && marker && copy_tree(source, copy, arena, error) &&
           (!is_folder(copy) || fw_file_write(marker, FW_TEXT_LITERAL(""), error)) &&
           swap_in(copy, target, previous, error);
}

bool fw_publish(const char *source, const char *target, fw_error *error)
{
    fw_arena arena = {0};
    fw_folder workbench = {
        0}; /* never committed; it goes, with what is in it, even after a crash */
    char *from = fw_arena_copy(&arena, without_last_slashes(source), error);
    const char *to = fw_arena_copy(&arena, without_last_slashes(target), error);
    const char *beside = fw_hidden_sibling(&arena, target, "next", error);
    bool ok = from && to && beside && check_target(from, to, &arena, error) &&
              fw_folder_open(&workbench, beside, error);
    const char *copy = ok ? fw_arena_printf(&arena, error, "%s/copy", workbench.temporary) : NULL;
    ok = copy && publish_through(from, copy, to, &arena, error);
    fw_folder_close(&workbench);
    fw_arena_free(&arena);
    return ok;
}
