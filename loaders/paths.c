#include "loaders/paths.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { DEEPEST_FOLDER = 32 }; /* links can make a circle */

/* Hadoop's markers and checksums, files being written, and hadoop-lzo's indices. */
static bool is_data(const char *name)
{
    return name[0] != '_' && name[0] != '.' && !fw_text_ends_with(fw_text_of(name), ".lzo.index");
}

static int is_data_entry(const struct dirent *entry) { return is_data(entry->d_name); }

/* Not alphasort or glob's order, which follow the locale. */
static int by_entry_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_file(const char *path, fw_buffer *files, fw_error *error)
{
    FW_PUSH(const char *, files, path);
    return fw_buffer_check(files, error);
}

static bool add_tree(const char *path, size_t depth, fw_buffer *files, fw_arena *arena,
                     fw_error *error)
{
    struct dirent **entries = nullptr;
    int count = scandir(path, &entries, is_data_entry, by_entry_name);
    if (count < 0) {
        return errno == ENOTDIR ? add_file(path, files, error)
                                : fw_fail_errno(error, "cannot open %s", path);
    }
    bool ok = depth < DEEPEST_FOLDER ||
              fw_fail(error, FW_BAD_INPUT, "%s: folders are nested more than %d deep", path,
                      DEEPEST_FOLDER);
    const char *slash = fw_text_ends_with(fw_text_of(path), "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        const char *child =
            ok ? fw_arena_printf(arena, error, "%s%s%s", path, slash, entries[i]->d_name) : nullptr;
        ok = child &&
             (entries[i]->d_type == DT_REG ? add_file(child, files, error)
                                           : add_tree(child, depth + 1, files, arena, error));
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool add_copy(const char *path, fw_buffer *files, fw_arena *arena, fw_error *error)
{
    const char *copy = fw_arena_copy(arena, fw_text_of(path), error);
    return copy && add_tree(copy, 0, files, arena, error);
}

static bool add_matches(const char *pattern, fw_buffer *files, fw_arena *arena, fw_error *error)
{
    glob_t found;
    int outcome = glob(pattern, GLOB_BRACE | GLOB_NOSORT, nullptr, &found);
    if (outcome != 0) {
        return outcome == GLOB_NOSPACE ? fw_fail_memory(error)
                                       : fw_fail(error, FW_IO_ERROR, "no file matches %s", pattern);
    }
    qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_path);
    bool wants_hidden = !is_data(basename(pattern));
    bool ok = true;
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        if (wants_hidden || is_data(basename(found.gl_pathv[i]))) {
            ok = add_copy(found.gl_pathv[i], files, arena, error);
        }
    }
    globfree(&found);
    return ok;
}

bool fw_expand_path(const char *path, fw_buffer *files, fw_arena *arena, fw_error *error)
{
    if (strcmp(path, "-") == 0) {
        return add_file("-", files, error);
    }
    struct stat status;
    bool is_pattern = stat(path, &status) != 0 && strpbrk(path, "*?[{");
    return is_pattern ? add_matches(path, files, arena, error)
                      : add_copy(path, files, arena, error);
}

bool fw_has_extension(const char *path, const char *extension)
{
    static const char *const compressed[] = {".gz", ".bz2", ".xz", ".zst", ".lzo"};
    fw_text name = fw_text_of(path);
    for (size_t i = 0; i < FW_COUNT(compressed); i++) {
        name.size -= fw_text_ends_with(name, compressed[i]) ? strlen(compressed[i]) : 0;
    }
    fw_text wanted = fw_text_of(extension);
    return name.size > wanted.size &&
           fw_text_equal_folded((fw_text){name.data + name.size - wanted.size, wanted.size},
                                wanted);
}
