#include "cli/help.h"

void fw_print_overview(FILE *out)
{
    fputs("farrow: machine learning inside data pipelines\n\nUsage: farrow COMMAND ...\n\n", out);
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fprintf(out, "  %-16s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nFor example:\n"
          "  farrow train reviews.tsv -o model\n"
          "  farrow predict model new.tsv\n\n"
          "`farrow COMMAND --help` says more.\n",
          out);
}

void fw_spell_option(const fw_option *option, fw_buffer *out)
{
    if (option->letter) {
        fw_buffer_printf(out, "-%c, ", option->letter);
    }
    fw_buffer_append_string(out, "--");
    for (const char *c = option->name; *c; c++) {
        fw_buffer_append_char(out, (char)(*c == '_' ? '-' : *c));
    }
    if (option->placeholder) {
        fw_buffer_printf(out, " %s", option->placeholder);
    }
}

void fw_print_command_help(const fw_command *command, FILE *out)
{
    fprintf(out, "Usage: farrow %s %s\n\n%s.\n\n%s", command->name, command->usage,
            command->summary, command->details);
    fputs(command->options[0] ? "\nOptions:\n" : "", out);
    fw_buffer spelling = {0};
    for (size_t i = 0; i < FW_COUNT(command->options) && command->options[i]; i++) {
        for (const fw_option *option = command->options[i]; option->name; option++) {
            fw_buffer_clear(&spelling);
            fw_spell_option(option, &spelling);
            fprintf(out, "  %-24s %s\n", fw_buffer_string(&spelling), option->help);
        }
    }
    fw_buffer_free(&spelling);
}
