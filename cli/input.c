#include "cli/input.h"

#include "loaders/paths.h"

#include <sys/stat.h>
#include <unistd.h>

bool fw_input_check_output(char *const *paths, size_t count, const char *output, fw_error *error)
{
    struct stat target;
    bool is_standard = output && strcmp(output, "-") == 0;
    if (!output || (is_standard ? fstat(STDOUT_FILENO, &target) : stat(output, &target)) != 0 ||
        !S_ISREG(target.st_mode)) {
        return true;
    }
    fw_arena arena = {};
    fw_buffer files = {};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = fw_expand_path(paths[i], &files, &arena, error);
    }
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        const char *path = FW_ITEMS(const char *, files)[i];
        struct stat input;
        int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);
        ok = found != 0 || input.st_dev != target.st_dev || input.st_ino != target.st_ino ||
             fw_fail(error, FW_BAD_USAGE, "%s is also an input; choose another name for the output",
                     is_standard ? path : output);
    }
    fw_buffer_free(&files);
    fw_arena_free(&arena);
    return ok;
}
