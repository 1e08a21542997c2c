#include "cli/help.h"

#include <ctype.h>

enum { HELP_COLUMN = 27, LINE_WIDTH = 100 };

void fw_print_overview(FILE *out)
{
    fputs("farrow: machine learning inside data pipelines\n\nUsage: farrow COMMAND ...\n\n", out);
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fprintf(out, "  %-16s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nFor example:\n"
          "  farrow train reviews.tsv -o model\n"
          "  farrow predict model new.tsv\n\n"
          "`farrow COMMAND --help` says more, and `farrow --version` gives the release.\n",
          out);
}

void fw_append_option_name(const fw_option *option, fw_buffer *out)
{
    for (const char *c = option->name; *c; c++) {
        fw_buffer_append_char(out, (char)(*c == '_' ? '-' : *c));
    }
}

void fw_spell_option(const fw_option *option, fw_buffer *out)
{
    if (option->letter) {
        fw_buffer_printf(out, "-%c, ", option->letter);
    }
    fw_buffer_append_string(out, "--");
    fw_append_option_name(option, out);
    if (option->placeholder) {
        fw_buffer_printf(out, " %s", option->placeholder);
    }
}

void fw_describe_option(const fw_option *option, fw_buffer *out)
{
    fw_buffer_append_string(out, option->help);
    bool names_choices = true;
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        bool is_default = strcmp(*choice, "auto") == 0 || strcmp(*choice, "default") == 0;
        names_choices &= is_default || strstr(option->help, *choice) ||
                         (option->placeholder && strstr(option->placeholder, *choice));
    }
    for (size_t i = 0; !names_choices && option->choices[i]; i++) {
        fw_buffer_printf(out, "%s%s%s", i ? ", " : " (", option->choices[i],
                         option->choices[i + 1] ? "" : ")");
    }
}

/* The description is filled between HELP_COLUMN and LINE_WIDTH. */
static void print_option(fw_text spelling, fw_text description, FILE *out)
{
    int column = fprintf(out, "  %.*s", (int)spelling.size, spelling.data);
    column = column < HELP_COLUMN ? column : LINE_WIDTH;
    for (fw_text word; fw_text_next_item(&description, ' ', &word);) {
        if (column + 1 + (int)word.size > LINE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += fprintf(out, "%*s%.*s", gap, "", (int)word.size, word.data);
    }
    fputc('\n', out);
}

void fw_print_command_help(const fw_command *command, FILE *out)
{
    fprintf(out, "Usage: farrow %s %s\n\n%c%s.\n\n%s", command->name, command->usage,
            toupper((unsigned char)command->summary[0]), command->summary + 1, command->details);
    fputs(command->options[0] ? "\nOptions:\n" : "", out);
    fw_buffer spelling = {}, description = {};
    for (size_t i = 0; i < FW_COUNT(command->options) && command->options[i]; i++) {
        for (const fw_option *option = command->options[i]; option->name; option++) {
            fw_buffer_clear(&spelling);
            fw_buffer_clear(&description);
            fw_spell_option(option, &spelling);
            fw_describe_option(option, &description);
            print_option(fw_buffer_text(&spelling), fw_buffer_text(&description), out);
        }
    }
    fw_buffer_free(&spelling);
    fw_buffer_free(&description);
}
