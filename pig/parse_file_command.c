/* The commands that act on files and folders. Each ends the batch, as a later LOAD may depend on
 * it.
 */
#include "pig/parser.h"

#include "pig/schedule.h"
#include "pig/sql.h"

static void schedule_alone(fw_script *script, fw_step step)
{
    fw_schedule_close_batch(script);
    fw_schedule(script, step, nullptr);
    fw_schedule_close_batch(script);
}

void fw_parse_shell(fw_reader *reader)
{
    fw_script *script = reader->script;
    const char *program = fw_keep(script, fw_take_line(reader));
    if (script->directory) {
        program = fw_format_text(script, "cd -- %s && %s", fw_shell_word(script, script->directory),
                                 program);
    }
    schedule_alone(script, (fw_step){.kind = FW_STEP_SHELL, .text = program});
}

void fw_parse_cd(fw_reader *reader)
{
    fw_words words = fw_take_words(reader);
    reader->script->directory =
        words.count ? fw_resolve_path(reader->script, words.items[0]) : nullptr;
}

void fw_parse_pwd(fw_reader *reader)
{
    fw_script *script = reader->script;
    const char *program =
        fw_format_text(script, "cd -- %s && pwd",
                       fw_shell_word(script, script->directory ? script->directory : "."));
    fw_take_line(reader);
    schedule_alone(script, (fw_step){.kind = FW_STEP_SHELL, .text = program});
}

static const struct {
    const char *spellings;
    const char *command;
    size_t least_paths;
} file_commands[] = {
    {"cat -cat -text", "cat", 1},
    {"cp copyFromLocal copyToLocal -cp -put -get -copyFromLocal -copyToLocal", "cp", 2},
    {"-getmerge", "getmerge", 2},
    {"ls -ls -lsr", "ls", 0},
    {"mkdir -mkdir", "mkdir", 1},
    {"mv -mv -moveFromLocal", "mv", 2},
    {"rm -rm -rmr", "rm", 1},
    {"rmf", "rmf", 1},
    {"-touchz", "touch", 1},
};

/* file_command : ( name | FS '-' name { flag } ) { path } */
void fw_parse_file_command(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_token name = reader->token;
    fw_words words = fw_take_words(reader);
    size_t first = fw_token_is(name, "fs") && words.count;
    name.text = first ? fw_text_of(words.items[0]) : name.text;
    size_t which = 0;
    while (which < FW_COUNT(file_commands) && !fw_token_is(name, file_commands[which].spellings)) {
        which++;
    }
    if (which == FW_COUNT(file_commands)) {
        fw_reject(script, "farrow has no file command %.*s; use sh", FW_SHOW(name.text));
    }
    fw_step step = {.kind = FW_STEP_COMMAND};
    FW_ADD(script, step.words, file_commands[which].command);
    for (size_t i = first; i < words.count; i++) {
        if (!first || words.items[i][0] != '-') {
            FW_ADD(script, step.words, fw_resolve_path(script, words.items[i]));
        } else if (strcmp(step.words.items[0], "rm") == 0 && strchr(words.items[i], 'f')) {
            step.words.items[0] = "rmf";
        }
    }
    if (step.words.count <= file_commands[which].least_paths) {
        fw_reject(script, "%.*s needs %s", FW_SHOW(name.text),
                  file_commands[which].least_paths > 1 ? "a source and a destination" : "a path");
    }
    if (step.words.count == 1) {
        FW_ADD(script, step.words, fw_resolve_path(script, "."));
    }
    schedule_alone(script, step);
}
