/* Help, printed from the tables of commands and options. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

void fw_print_overview(FILE *out);
void fw_print_command_help(const fw_command *command, FILE *out);

/* Appends an option's name with dashes between its words: "keep-case". */
void fw_append_option_name(const fw_option *option, fw_buffer *out);

/* Appends an option as it is typed: "-o, --output FILE". */
void fw_spell_option(const fw_option *option, fw_buffer *out);

/* Appends its line of help, and its choices if that does not name them. */
void fw_describe_option(const fw_option *option, fw_buffer *out);
