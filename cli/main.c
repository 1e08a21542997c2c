/* Picks the command, and turns its outcome into a message and an exit status. */
#include "cli/help.h"
#include "core/suggestion.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const fw_command *find_command(const char *name)
{
    for (const fw_command *const *command = fw_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
    }
    return nullptr;
}

static int refuse_command(const char *name)
{
    fw_suggestion nearest = {.wanted = name};
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fw_suggest(&nearest, (*command)->name);
    }
    if (nearest.best) {
        fprintf(stderr, "farrow: unknown command '%s'; did you mean %s?\n", name, nearest.best);
    } else {
        fprintf(stderr, "farrow: unknown command '%s'; `farrow --help` lists them\n", name);
    }
    return EXIT_USAGE;
}

static int run_command(fw_invocation *invocation)
{
    for (size_t i = 0; i < invocation->word_count && strcmp(invocation->words[i], "--") != 0; i++) {
        if (asks_for_help(invocation->words[i])) {
            fw_print_command_help(invocation->command, stdout);
            return EXIT_SUCCESS;
        }
    }
    fw_error error = {};
    bool ok = invocation->command->run(invocation, &error);
    fw_terminal_clear();
    fw_arena_free(&invocation->arena);
    if (!ok) {
        fprintf(stderr, "farrow: %s\n", error.message);
    }
    if (ok || invocation->exit_status) {
        return invocation->exit_status;
    }
    if (error.status == FW_CANCELLED) {
        return EXIT_INTERRUPTED;
    }
    return error.status == FW_BAD_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        fw_print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("farrow " FARROW_VERSION);
        return EXIT_SUCCESS;
    }
    bool help = asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        fw_print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = argv[help ? 2 : 1];
    const fw_command *command = find_command(name);
    if (!command) {
        return refuse_command(name);
    }
    if (help) {
        fw_print_command_help(command, stdout);
        return EXIT_SUCCESS;
    }
    return run_command(
        &(fw_invocation){.command = command, .words = argv + 2, .word_count = (size_t)argc - 2});
}

int main(int argc, char **argv)
{
    /* A fifth of a small job would go on handing buffers back to the kernel and asking again. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    /* XGBoost's threads would otherwise spin at each barrier, which is ruinous on busy cores. */
    setenv("GOMP_SPINCOUNT", "2000", 0);
    int status = dispatch(argc, argv);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        perror("farrow: cannot write standard output");
        return EXIT_FAILURE;
    }
    if (status == EXIT_INTERRUPTED) { /* a shell stops its script only if the signal ends us */
        fflush(stdout);
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    return status;
}
