/* `farrow manual`: the man page and shell completion, printed from the tables of commands. */
#include "cli/help.h"

typedef void print_option(const fw_command *command, const fw_option *option, fw_buffer *out);

static void each_option(const fw_command *command, print_option *print, fw_buffer *out)
{
    for (size_t i = 0; i < FW_COUNT(command->options) && command->options[i]; i++) {
        for (const fw_option *option = command->options[i]; option->name; option++) {
            print(command, option, out);
        }
    }
}

static void append_choices(const fw_option *option, fw_buffer *out)
{
    for (const char *const *choice = option->choices; *choice; choice++) {
        fw_buffer_printf(out, "%s%s", choice == option->choices ? "" : " ", *choice);
    }
}

/* ---- The man page ---- */

/* A line that roff prints as it stands. */
static void append_roff(fw_text line, fw_buffer *out)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga"};
    fw_buffer_append_string(out, "\\&");
    for (size_t i = 0; i < line.size; i++) {
        unsigned char c = (unsigned char)line.data[i];
        if (c < FW_COUNT(escapes) && escapes[c]) {
            fw_buffer_append_string(out, escapes[c]);
        } else {
            fw_buffer_append_char(out, line.data[i]);
        }
    }
    fw_buffer_append_char(out, '\n');
}

/* Paragraphs are filled, and indented lines are examples. */
static void append_details(const char *details, fw_buffer *out)
{
    fw_text rest = fw_text_of(details ? details : "");
    for (fw_text line; fw_text_next_item(&rest, '\n', &line);) {
        bool example = fw_text_starts_with(line, " ");
        if (line.size == 0) {
            fw_buffer_append_string(out, rest.size ? ".PP\n" : "");
            continue;
        }
        fw_buffer_append_string(out, example ? ".nf\n" : "");
        append_roff(line, out);
        fw_buffer_append_string(out, example ? ".fi\n" : "");
    }
}

static void man_option(const fw_command *, const fw_option *option, fw_buffer *out)
{
    fw_buffer spelling = {}, description = {};
    fw_spell_option(option, &spelling);
    fw_describe_option(option, &description);
    fw_buffer_append_string(out, ".TP\n.B ");
    append_roff(fw_buffer_text(&spelling), out);
    append_roff(fw_buffer_text(&description), out);
    out->failed |= spelling.failed || description.failed;
    fw_buffer_free(&spelling);
    fw_buffer_free(&description);
}

static void print_man(fw_buffer *out)
{
    fw_buffer_append_string(out, ".TH FARROW 1 \"\" \"farrow " FARROW_VERSION "\"\n"
                                 ".SH NAME\nfarrow \\- machine learning inside data pipelines\n"
                                 ".SH SYNOPSIS\n.B farrow\n.I COMMAND\n\\&...\n.SH COMMANDS\n");
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fw_buffer_printf(out, ".SS %s\n.B farrow %s\n", (*command)->name, (*command)->name);
        append_roff(fw_text_of((*command)->usage), out);
        fw_buffer_append_string(out, ".PP\n");
        append_roff(fw_text_of((*command)->summary), out);
        fw_buffer_append_string(out, ".PP\n");
        append_details((*command)->details, out);
        each_option(*command, man_option, out);
    }
    fw_buffer_append_string(out, ".SH EXIT STATUS\n0 for success, 1 for bad input or a failure, 2 "
                                 "for bad usage, and 130 after Ctrl-C.\n");
}

/* ---- Completion. Where nothing else applies, each shell offers files. ---- */

static void bash_flag(const fw_command *, const fw_option *option, fw_buffer *out)
{
    fw_buffer_append_string(out, " --");
    fw_append_option_name(option, out);
}

static void bash_choices(const fw_command *command, const fw_option *option, fw_buffer *out)
{
    if (option->choices) {
        fw_buffer_printf(out, "    %s:--", command->name);
        fw_append_option_name(option, out);
        if (option->letter) {
            fw_buffer_printf(out, ":* | %s:-%c", command->name, option->letter);
        }
        fw_buffer_append_string(out, ":*) words='");
        append_choices(option, out);
        fw_buffer_append_string(out, "' ;;\n");
    }
}

static void print_bash(fw_buffer *out)
{
    fw_buffer_append_string(out,
                            "_farrow() {\n    local words= word=${COMP_WORDS[COMP_CWORD]}\n"
                            "    case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}:$word in\n");
    for (const fw_command *const *command = fw_commands; *command; command++) {
        each_option(*command, bash_choices, out);
        fw_buffer_printf(out, "    %s:*:-*) words='--help", (*command)->name);
        each_option(*command, bash_flag, out);
        fw_buffer_append_string(out, "' ;;\n");
    }
    fw_buffer_append_string(out, "    esac\n    ((COMP_CWORD == 1)) && words='--help --version");
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fw_buffer_printf(out, " %s", (*command)->name);
    }
    fw_buffer_append_string(out, "'\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
                                 "complete -o default -F _farrow farrow\n");
}

static void print_zsh(fw_buffer *out)
{
    fw_buffer_append_string(out, "autoload -U +X bashcompinit && bashcompinit\n");
    print_bash(out);
}

static void fish_description(const char *text, fw_buffer *out)
{
    fw_buffer_append_string(out, " -d '");
    for (const char *c = text; *c; c++) {
        fw_buffer_printf(out, "%s%c", *c == '\'' || *c == '\\' ? "\\" : "", *c);
    }
    fw_buffer_append_string(out, "'\n");
}

static void fish_option(const fw_command *command, const fw_option *option, fw_buffer *out)
{
    fw_buffer_printf(out, "complete -c farrow -n '__fish_seen_subcommand_from %s' -l ",
                     command->name);
    fw_append_option_name(option, out);
    if (option->letter) {
        fw_buffer_printf(out, " -s %c", option->letter);
    }
    if (option->choices) {
        fw_buffer_append_string(out, " -x -a '");
        append_choices(option, out);
        fw_buffer_append_char(out, '\'');
    } else if (option->kind != FW_OPTION_FLAG) {
        fw_buffer_append_string(out, " -r");
    }
    fish_description(option->help, out);
}

static void print_fish(fw_buffer *out)
{
    for (const fw_command *const *command = fw_commands; *command; command++) {
        fw_buffer_printf(out, "complete -c farrow -n __fish_use_subcommand -f -a %s",
                         (*command)->name);
        fish_description((*command)->summary, out);
        each_option(*command, fish_option, out);
    }
}

static const struct {
    const char *name;
    void (*print)(fw_buffer *out);
} formats[] = {{"man", print_man}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};

static bool run(fw_invocation *invocation, fw_error *error)
{
    if (!fw_parse_arguments(invocation, nullptr, 0, 1, error)) {
        return false;
    }
    const char *name = invocation->word_count ? invocation->words[0] : "man";
    for (size_t i = 0; i < FW_COUNT(formats); i++) {
        if (strcmp(name, formats[i].name) == 0) {
            fw_buffer out = {};
            formats[i].print(&out);
            fputs(fw_buffer_string(&out), stdout);
            bool ok = fw_buffer_check(&out, error);
            fw_buffer_free(&out);
            return ok;
        }
    }
    return fw_fail(error, FW_BAD_USAGE, "unknown format '%s'; use man, bash, zsh or fish", name);
}

const fw_command fw_manual_command = {
    .name = "manual",
    .usage = "[man | bash | zsh | fish]",
    .summary = "print the man page, or completion for a shell",
    .details = "`meson install` puts these in place. After any other installation:\n"
               "  farrow manual | man -l -\n"
               "  source <(farrow manual bash)\n",
    .run = run,
};
