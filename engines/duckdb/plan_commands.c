/* Pig's file commands, and programs for the shell. */
#include "engines/duckdb/plan_runner.h"

#include "core/file.h"
#include "core/memory.h"
#include "loaders/paths.h"
#include "storefuncs/folder.h"

#include <errno.h>
#include <glob.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn(const char *const *words, int output, fw_error *error)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return fw_fail_memory(error);
    }
    pid_t child = 0;
    int problem = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    problem = problem ? problem
                      : posix_spawnp(&child, words[0], &actions, nullptr, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem) {
        errno = problem;
        return fw_fail_errno(error, "cannot run %s", words[0]);
    }
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return fw_fail_errno(error, "cannot wait for %s", words[0]);
        }
    }
    if (WIFSIGNALED(status)) {
        return fw_fail(error, WTERMSIG(status) == SIGINT ? FW_CANCELLED : FW_IO_ERROR,
                       "the command was ended by signal %d", WTERMSIG(status));
    }
    return WEXITSTATUS(status) == 0 ||
           fw_fail(error, FW_IO_ERROR, "the command failed with exit status: %d",
                   WEXITSTATUS(status));
}

bool fw_runner_shell(const char *program, const char *argument, int output, fw_error *error)
{
    return spawn((const char *[]){"bash", "-c", program, "farrow", argument, nullptr}, output,
                 error);
}

/* An empty parameter turns `rmf $OUT/` into the root, so what holds the working folder is spared.
 */
static bool remove_path(const char *path, bool may_be_absent, fw_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return may_be_absent || fw_fail_errno(error, "cannot remove %s", path);
    }
    char *target = S_ISDIR(status.st_mode) ? realpath(path, nullptr) : nullptr;
    char *here = getcwd(nullptr, 0);
    size_t size = target ? strlen(target) : 0;
    bool holds_us = target && here && strncmp(here, target, size) == 0 &&
                    (size == 1 || here[size] == '/' || here[size] == '\0');
    free(target);
    free(here);
    return holds_us ? fw_fail(error, FW_BAD_USAGE,
                              "will not remove %s, which holds the working folder", path)
                    : fw_remove_tree(path, error);
}

/* Copies the data files that the paths name, one after another. */
static bool concatenate(fw_runner *runner, char *const *paths, size_t count, int output,
                        fw_error *error)
{
    fw_buffer files = {};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = fw_expand_path(paths[i], &files, &runner->arena, error);
    }
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, files); i++) {
        ok = spawn((const char *[]){"cat", "--", FW_ITEMS(const char *, files)[i], nullptr}, output,
                   error);
    }
    fw_buffer_free(&files);
    return ok;
}

static bool merge(fw_runner *runner, char *const *paths, size_t count, fw_error *error)
{
    fw_output output;
    bool ok = fw_output_open(&output, paths[count - 1], error) &&
              concatenate(runner, paths, count - 1, output.descriptor, error) &&
              fw_output_commit(&output, error);
    fw_output_close(&output);
    return ok;
}

/* The commands that are the system's, with the flag that makes each behave as Hadoop's does. */
static bool run_utility(fw_runner *runner, const char *name, char *const *paths, size_t count,
                        fw_error *error)
{
    static const char *const flags[][2] = {
        {"cp", "-R"}, {"ls", "-l"}, {"mkdir", "-p"}, {"mv", "-f"}, {"touch", "-a"},
    };
    const char **words = fw_arena_allocate(&runner->arena, count + 4, sizeof *words, error);
    if (!words) {
        return false;
    }
    words[0] = name;
    for (size_t i = 0; i < FW_COUNT(flags); i++) {
        words[1] = strcmp(name, flags[i][0]) == 0 ? flags[i][1] : words[1];
    }
    words[2] = "--";
    memcpy(words + 3, paths, count * sizeof *words);
    return spawn(words, runner->settings.output, error);
}

static bool obey(fw_runner *runner, fw_text name, char *const *paths, size_t count, fw_error *error)
{
    if (fw_text_starts_with(name, "rm")) {
        bool ok = true;
        for (size_t i = 0; ok && i < count; i++) {
            ok = remove_path(paths[i], fw_text_is(name, "rmf"), error);
        }
        return ok;
    }
    if (fw_text_is(name, "cat")) {
        return concatenate(runner, paths, count, runner->settings.output, error);
    }
    if (fw_text_is(name, "getmerge")) {
        return merge(runner, paths, count, error);
    }
    struct stat status;
    bool moves = fw_text_is(name, "cp") || fw_text_is(name, "mv");
    if (moves && stat(paths[count - 1], &status) == 0 && !S_ISDIR(status.st_mode)) {
        return fw_fail(error, FW_IO_ERROR, "%s already exists", paths[count - 1]);
    }
    return run_utility(runner, name.data, paths, count, error);
}

bool fw_runner_file_command(fw_runner *runner, fw_words words, fw_error *error)
{
    glob_t matches = {};
    bool ok = true;
    for (size_t i = 1; ok && i < words.count; i++) {
        int flags = GLOB_NOCHECK | GLOB_BRACE | (i > 1 ? GLOB_APPEND : 0);
        ok = strstr(words.items[i], "://")
                 ? fw_fail(error, FW_BAD_USAGE, "%s is not a local path; run with -x spark",
                           words.items[i])
                 : glob(words.items[i], flags, nullptr, &matches) == 0 || fw_fail_memory(error);
    }
    ok = ok && obey(runner, fw_text_of(words.items[0]), matches.gl_pathv, matches.gl_pathc, error);
    globfree(&matches);
    return ok;
}
