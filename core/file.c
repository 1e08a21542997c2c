#include "core/file.h"

#include "core/memory.h"
#include "core/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_enough(int descriptor, const char *path, size_t enough, fw_buffer *content,
                        fw_error *error)
{
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    size_t start = content->size;
    for (size_t wanted = FW_MIN(expected, enough) + 4096; content->size - start < enough;
         wanted = 4096) {
        char *room = fw_buffer_reserve(content, wanted);
        if (!room) {
            return fw_fail_memory(error);
        }
        ssize_t got = read(descriptor, room, content->capacity - content->size);
        if (got == 0) {
            return true;
        }
        if (got < 0 && errno != EINTR) {
            return fw_fail_errno(error, "cannot read %s", path);
        }
        content->size += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool fw_file_read_start(const char *path, size_t enough, fw_buffer *content, fw_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fw_fail_errno(error, "cannot open %s", path);
    }
    bool ok = read_enough(descriptor, path, enough, content, error);
    close(descriptor);
    return ok;
}

bool fw_file_read(const char *path, fw_buffer *content, fw_error *error)
{
    return fw_file_read_start(path, SIZE_MAX, content, error);
}

bool fw_file_write(const char *path, fw_text content, fw_error *error)
{
    fw_output output;
    bool ok = fw_output_open(&output, path, error) && fw_output_write(&output, content, error) &&
              fw_output_commit(&output, error);
    fw_output_close(&output);
    return ok;
}

static int is_within_folder(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool fw_list_folder(const char *folder, fw_arena *arena, fw_buffer *paths, fw_error *error)
{
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, is_within_folder, compare_names);
    if (count < 0) {
        return fw_fail_errno(error, "cannot read %s", folder);
    }
    const char *slash = fw_text_ends_with(fw_text_of(folder), "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        const char *path =
            fw_arena_printf(arena, error, "%s%s%s", folder, slash, entries[i]->d_name);
        paths->failed |= !path;
        FW_PUSH(const char *, paths, path);
        free(entries[i]);
    }
    free(entries);
    return fw_buffer_check(paths, error);
}

bool fw_read_at(int descriptor, void *data, size_t size, uint64_t offset, const char *name,
                fw_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0) {
            return fw_fail(
                error, FW_IO_ERROR,
                "%s became shorter while it was being read; run again once it is complete", name);
        }
        if (got < 0 && errno != EINTR) {
            return fw_fail_errno(error, "cannot read %s", name);
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool fw_write_all(int descriptor, fw_text data, const char *name, fw_error *error)
{
    for (size_t done = 0; done < data.size;) {
        ssize_t put = write(descriptor, data.data + done, data.size - done);
        if (put < 0 && errno != EINTR) {
            return fw_fail_errno(error, "cannot write %s", name);
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

int fw_scratch_file(fw_error *error)
{
    const char *parent = fw_scratch_parent();
    fw_buffer pattern = {};
    fw_buffer_printf(&pattern, "%s/farrow-XXXXXX", parent);
    int descriptor = -1;
    if (fw_buffer_check(&pattern, error)) {
        descriptor = mkostemp(pattern.data, O_CLOEXEC);
        if (descriptor < 0) {
            fw_fail_errno(error, "cannot make a scratch file in %s (TMPDIR chooses the folder)",
                          parent);
        } else {
            unlink(pattern.data);
        }
    }
    fw_buffer_free(&pattern);
    return descriptor;
}

static bool fail_to_write(const fw_output *output, fw_error *error)
{
    return fw_fail_errno(error, "cannot write %s", output->path);
}

/* Such a path stands for a stream, even where the shell has sent that to a file with `>>`. */
static bool names_a_descriptor(fw_text path)
{
    return fw_text_is(path, "/dev/stdout") || fw_text_is(path, "/dev/stderr") ||
           fw_text_starts_with(path, "/dev/fd/") || fw_text_starts_with(path, "/proc/self/fd/");
}

/* A nameless file leaves nothing behind after kill -9, but not every file system offers one. */
static bool open_beside_target(fw_output *output, mode_t permissions)
{
    const char *slash = strrchr(output->target, '/');
    output->folder =
        slash ? strndup(output->target, (size_t)(slash - output->target) + 1) : strdup(".");
    if (!output->folder) {
        return false;
    }
    output->descriptor = open(output->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions);
    if (output->descriptor < 0) {
        output->descriptor = fw_temporary_create(output->folder, permissions, &output->temporary);
    }
    return output->descriptor >= 0;
}

/* Renaming would get round a file's write protection, so that is asked about first. */
static bool open_replacement(fw_output *output, mode_t permissions)
{
    output->replaces = true;
    output->target = access(output->path, W_OK) == 0 ? realpath(output->path, nullptr) : nullptr;
    return output->target && open_beside_target(output, permissions) &&
           fchmod(output->descriptor, permissions) == 0;
}

static bool open_path(fw_output *output)
{
    struct stat old;
    if (stat(output->path, &old) != 0) {
        output->target = errno == ENOENT && *output->path ? strdup(output->path) : nullptr;
        return output->target && open_beside_target(output, DEFFILEMODE);
    }
    if (S_ISREG(old.st_mode) && !names_a_descriptor(fw_text_of(output->path))) {
        return open_replacement(output, old.st_mode & ACCESSPERMS);
    }
    output->descriptor = open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return output->descriptor >= 0;
}

bool fw_output_open(fw_output *output, const char *path, fw_error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    *output = (fw_output){.descriptor = -1};
    output->path = fw_copy_text(fw_text_of(is_standard ? "standard output" : path), error);
    if (!output->path) {
        return false;
    }
    if (is_standard) {
        output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    return (is_standard ? output->descriptor >= 0 : open_path(output)) ||
           fail_to_write(output, error);
}

bool fw_output_write(fw_output *output, fw_text data, fw_error *error)
{
    if (!fw_write_all(output->descriptor, data, output->path, error)) {
        return false;
    }
    if (output->replaces) { /* start the disk now, so that the commit waits less */
        sync_file_range(output->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

/* A link cannot replace a file, so there the content has another name for a moment. */
static bool put_in_place(fw_output *output)
{
    if (!output->temporary) {
        if (!output->replaces && fw_link_nameless(output->descriptor, output->target)) {
            return true;
        }
        output->temporary = fw_temporary_link(output->descriptor, output->folder, output->target);
        if (!output->temporary) {
            return false;
        }
    }
    if (rename(output->temporary, output->target) != 0) {
        return false;
    }
    free(output->temporary);
    output->temporary = nullptr;
    return true;
}

/* File systems without nameless files are mostly remote, and tell of a full disk only at a sync. */
bool fw_output_commit(fw_output *output, fw_error *error)
{
    bool must_sync = output->replaces || output->temporary;
    return !output->target ||
           ((!must_sync || fdatasync(output->descriptor) == 0) && put_in_place(output)) ||
           fail_to_write(output, error);
}

void fw_output_close(fw_output *output)
{
    if (output->temporary) { /* while it is still locked, and so still ours */
        unlink(output->temporary);
    }
    if (output->path && output->descriptor >= 0) {
        close(output->descriptor);
    }
    free(output->path);
    free(output->target);
    free(output->folder);
    free(output->temporary);
    *output = (fw_output){};
}
