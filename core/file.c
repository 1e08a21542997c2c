#include "core/file.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_to_end(int descriptor, const char *path, fw_buffer *content, fw_error *error)
{
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    for (size_t wanted = expected + 4096;; wanted = 4096) {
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
}

bool fw_file_read(const char *path, fw_buffer *content, fw_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fw_fail_errno(error, "cannot open %s", path);
    }
    bool ok = read_to_end(descriptor, path, content, error);
    close(descriptor);
    return ok;
}

bool fw_file_write(const char *path, fw_text content, fw_error *error)
{
    fw_output output;
    bool ok = fw_output_open(&output, path, error) && fw_output_write(&output, content, error) &&
              fw_output_commit(&output, error);
    fw_output_close(&output);
    return ok;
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
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    fw_buffer pattern = {0};
    fw_buffer_printf(&pattern, "%s/farrow-XXXXXX", folder);
    int descriptor = -1;
    if (fw_buffer_check(&pattern, error)) {
        descriptor = mkostemp(pattern.data, O_CLOEXEC);
        if (descriptor < 0) {
            fw_fail_errno(error, "cannot make a scratch file in %s (TMPDIR chooses the folder)",
                          folder);
        } else {
            unlink(pattern.data);
        }
    }
    fw_buffer_free(&pattern);
    return descriptor;
}

/* The length of the target's folder, with its slash. */
static int folder_length(const char *target)
{
    const char *slash = strrchr(target, '/');
    return slash ? (int)(slash - target) + 1 : 0;
}

/* Hidden, so that loaders skip it, and beside the target, so that renaming is atomic. */
static char *temporary_name(const char *target, fw_error *error)
{
    uint64_t nonce = 0;
    char *name = NULL;
    if (getrandom(&nonce, sizeof nonce, 0) < 0 ||
        asprintf(&name, "%.*s.farrow-%016" PRIx64, folder_length(target), target, nonce) < 0) {
        fw_fail_errno(error, "cannot write %s", target);
        return NULL;
    }
    return name;
}

/* A nameless file leaves nothing behind after kill -9, but not every file system offers one. */
static bool open_replacement(fw_output *output, fw_error *error)
{
    int length = folder_length(output->target);
    char *folder = fw_copy_text(
        length ? (fw_text){output->target, (size_t)length} : FW_TEXT_LITERAL("."), error);
    if (!folder) {
        return false;
    }
    output->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(folder);
    if (output->descriptor < 0) {
        output->temporary = temporary_name(output->target, error);
        if (!output->temporary) {
            return false;
        }
        output->descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    return output->descriptor >= 0 || fw_fail_errno(error, "cannot write %s", output->path);
}

bool fw_output_open(fw_output *output, const char *path, fw_error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    *output = (fw_output){.descriptor = -1};
    output->path = fw_copy_text(fw_text_of(is_standard ? "standard output" : path), error);
    if (!output->path) {
        return false;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (is_standard || (exists && !S_ISREG(old.st_mode))) {
        output->descriptor = is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open(path, O_WRONLY | O_CLOEXEC);
        return output->descriptor >= 0 || fw_fail_errno(error, "cannot write %s", output->path);
    }
    output->replaces = exists;
    output->target = exists ? realpath(path, NULL) : strdup(path);
    if (!output->target) {
        return fw_fail_errno(error, "cannot write %s", path);
    }
    return open_replacement(output, error) &&
           (!exists || fchmod(output->descriptor, old.st_mode & 0777) == 0 ||
            fw_fail_errno(error, "cannot write %s", path));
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

bool fw_output_commit(fw_output *output, fw_error *error)
{
    if (!output->target) {
        return true;
    }
    if (output->replaces && fdatasync(output->descriptor) != 0) {
        return fw_fail_errno(error, "cannot write %s", output->path);
    }
    if (!output->temporary) {
        char nameless[32];
        snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", output->descriptor);
        output->temporary = temporary_name(output->target, error);
        if (!output->temporary) {
            return false;
        }
        if (linkat(AT_FDCWD, nameless, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0) {
            return fw_fail_errno(error, "cannot write %s", output->path);
        }
    }
    if (rename(output->temporary, output->target) != 0) {
        return fw_fail_errno(error, "cannot write %s", output->path);
    }
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

void fw_output_close(fw_output *output)
{
    if (output->path && output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (fw_output){0};
}
