/* Command-line words to options: "--name value", "--name=value", "-o value" and "--no-name". */
#include "cli/command.h"
#include "cli/help.h"
#include "core/suggestion.h"

static const fw_option *find_letter(const fw_option_group *groups, char letter)
{
    for (const fw_option_group *group = groups; group->table; group++) {
        for (const fw_option *option = group->table; option->name; option++) {
            if (option->letter == letter) {
                return option;
            }
        }
    }
    return nullptr;
}

static bool fail_unknown(fw_invocation *invocation, const fw_option_group *groups, const char *word,
                         fw_error *error)
{
    const char *name = word + strspn(word, "-");
    fw_suggestion nearest = {
        .wanted = fw_arena_copy(&invocation->arena, (fw_text){name, strcspn(name, "=")}, error)};
    for (const fw_option_group *group = groups; nearest.wanted && group->table; group++) {
        for (const fw_option *option = group->table; option->name; option++) {
            fw_suggest(&nearest, option->name);
        }
    }
    if (!nearest.best) {
        return fw_fail(error, FW_BAD_USAGE, "unknown option %s; `farrow %s --help` lists them",
                       word, invocation->command->name);
    }
    fw_buffer meant = {};
    fw_spell_option(fw_options_find(groups, fw_text_of(nearest.best)), &meant);
    fw_error_set(error, FW_BAD_USAGE, "unknown option %s; did you mean %s?", word,
                 fw_buffer_string(&meant));
    fw_buffer_free(&meant);
    return false;
}

typedef struct {
    const fw_option *option; /* nullptr if the word names none */
    fw_text name;
    fw_text value; /* after "=" */
} option_word;

static option_word read_word(const fw_option_group *groups, const char *word)
{
    option_word found = {};
    if (word[0] == '-' && word[1] == '-') {
        found.value = fw_text_of(word + 2);
        fw_text_next_item(&found.value, '=', &found.name);
        found.option = fw_options_find(groups, found.name);
    } else if (word[0] == '-' && word[1] && !word[2]) {
        found.option = find_letter(groups, word[1]);
        found.name = fw_text_of(found.option ? found.option->name : "");
    }
    return found;
}

/* Takes the option at words[*at], and its value if that is the next word. Another option is never
 * taken for a value, so that one that was left out is noticed. */
static bool take_option(fw_invocation *invocation, const fw_option_group *groups, size_t *at,
                        fw_error *error)
{
    option_word given = read_word(groups, invocation->words[*at]);
    if (!given.option) {
        return fail_unknown(invocation, groups, invocation->words[*at], error);
    }
    if (!given.value.data && fw_option_needs_value(given.option, given.name) &&
        *at + 1 < invocation->word_count && !read_word(groups, invocation->words[*at + 1]).option) {
        given.value = fw_text_of(invocation->words[++*at]);
    }
    return fw_options_set(groups, given.name, given.value, &invocation->arena, error);
}

bool fw_parse_arguments(fw_invocation *invocation, void *const *values, size_t least, size_t most,
                        fw_error *error)
{
    const fw_command *command = invocation->command;
    fw_option_group groups[FW_COUNT(command->options) + 1] = {};
    for (size_t i = 0; i < FW_COUNT(command->options) && command->options[i]; i++) {
        groups[i] = (fw_option_group){command->options[i], values[i]};
    }
    size_t kept = 0;
    bool options_ended = false;
    for (size_t at = 0; at < invocation->word_count; at++) {
        char *word = invocation->words[at];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            invocation->words[kept++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!take_option(invocation, groups, &at, error)) {
            return false;
        }
    }
    invocation->word_count = kept;
    return (kept >= least && kept <= most) ||
           fw_fail(error, FW_BAD_USAGE, "too %s arguments; usage: farrow %s %s",
                   kept < least ? "few" : "many", command->name, command->usage);
}
