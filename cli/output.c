#include "cli/output.h"

#include "core/text.h"
#include "loaders/paths.h"

#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool fw_check_output_name(const char *path, const char *format, fw_error *error)
{
    static const char *const compressed[] = {"gz", "bz2", "xz", "zst", "lzo", "zip"};
    static const char *const formats[] = {"csv", "json", "jsonl", "parquet", "tsv", "xlsx"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < FW_COUNT(compressed); i++) {
        if (strcasecmp(dot + 1, compressed[i]) == 0) {
            return fw_fail(
                error, FW_BAD_USAGE,
                "%s would not be compressed; give it another ending, and compress it afterwards",
                path);
        }
    }
    for (size_t i = 0; dot && i < FW_COUNT(formats); i++) {
        if (strcasecmp(dot + 1, formats[i]) == 0 &&
            !fw_text_starts_with(fw_text_of(formats[i]), format)) {
            return fw_fail(
                error, FW_BAD_USAGE, "%s would hold %s; give it another ending%s", path, format,
                strcmp(format, "tsv") == 0 ? ", or write that format with SQL's COPY" : "");
        }
    }
    return true;
}

static bool check_is_no_input(char *const *paths, size_t count, const char *output, fw_error *error)
{
    struct stat target;
    bool is_standard = strcmp(output, "-") == 0;
    if ((is_standard ? fstat(STDOUT_FILENO, &target) : stat(output, &target)) != 0 ||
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

bool fw_check_output(char *const *paths, size_t count, const char *output, const char *format,
                     fw_error *error)
{
    return check_is_no_input(paths, count, output, error) &&
           fw_check_output_name(output, format, error);
}
