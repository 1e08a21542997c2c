/* A subcommand of `farrow`. main.c parses its options, prints its help and reports its failure. */
#pragma once

#include "core/options.h"
#include "core/rows.h"

/* The words after the command's name, and memory that lasts until exit. */
typedef struct fw_invocation {
    const struct fw_command *command;
    char **words;
    size_t word_count;
    fw_arena arena;
    int exit_status; /* for a command with its own codes; 0 takes the usual one for the error */
} fw_invocation;

typedef struct fw_command {
    const char *name;
    const char *usage;           /* "DATA... -o MODEL [options]" */
    const char *summary;         /* one line */
    const char *details;         /* paragraphs and examples, for --help */
    const fw_option *options[5]; /* tables, for help, the manual page and completion */
    bool (*run)(fw_invocation *invocation, fw_error *error);
} fw_command;

/* Every command, then nullptr. */
extern const fw_command *const fw_commands[];

/* Sets the options among the invocation's words, and leaves the others in `words`. `values` has a
 * struct for each of the command's tables. Fails unless `least` to `most` words remain. */
[[nodiscard]] bool fw_parse_arguments(fw_invocation *invocation, void *const *values, size_t least,
                                      size_t most, fw_error *error);

/* Draws a progress bar if standard error is a terminal, and cancels the job on Ctrl-C. */
const fw_monitor *fw_terminal_monitor(void);

/* Forgets a Ctrl-C, so that a shell can run its next job. */
void fw_terminal_resume(void);

/* Erases the bar. Call it before printing. */
void fw_terminal_clear(void);
