/* STREAM, as three steps: store the rows in the scratch folder, run the program on that file, and
 * load what it wrote. One process sees all the rows, in order. */
#include "pig/sql.h"

#include "pig/lexer.h"

#include <stdlib.h>
#include <unistd.h>

const char *fw_shell_word(fw_script *script, const char *text)
{
    return fw_quote(script, text, "'\\''");
}

/* As in Pig, the script of `perl x.pl` or `python x.py` is shipped if it is only on the PATH. */
static const fw_stream_command *with_script_shipped(fw_script *script,
                                                    const fw_stream_command *command)
{
    fw_words words = fw_split_line(script, fw_text_of(command->program));
    const char *search = getenv("PATH");
    if (!search || command->shipped.count || words.count < 2 ||
        !fw_word_is(words.items[0], "perl python") ||
        access(fw_resolve_path(script, words.items[1]), F_OK) == 0) {
        return command;
    }
    fw_stream_command *shipping = FW_NEW(script, fw_stream_command, *command);
    fw_text folders = fw_text_of(search);
    for (fw_text folder; !shipping->shipped.count && fw_text_next_item(&folders, ':', &folder);) {
        const char *path = fw_format_text(script, "%s/%s", fw_keep(script, folder), words.items[1]);
        if (access(path, R_OK) == 0) {
            FW_ADD(script, shipping->shipped, path);
        }
    }
    return shipping;
}

fw_relation *fw_relation_stream(fw_script *script, fw_relation *input,
                                const fw_stream_command *command, const fw_schema *declared)
{
    /* The scan is made after `input`, as every relation must be after its inputs. */
    fw_relation *loaded = fw_relation_load(
        script, nullptr, (fw_callee){"PigStorage", command->output.format}, declared);
    fw_relation *scan = loaded;
    while (scan->inputs.count) {
        scan = scan->inputs.items[0];
    }
    FW_ADD(script, scan->inputs, input);
    scan->command = with_script_shipped(script, command);
    for (fw_relation *above = loaded; above != input; above = above->inputs.items[0]) {
        above->depth += input->depth + 1;
    }
    return loaded;
}

/* A program that names files of its own runs in a private folder, with links to those that it was
 * shipped and to all that the script's folder holds. */
static void enter_private_folder(fw_script *script, const fw_stream_command *command,
                                 fw_words *lines)
{
    FW_ADD(script, *lines, "mkdir \"$d/work\"");
    FW_ADD(script, *lines, "ln -s \"$PWD\"/* \"$d/work\"");
    for (size_t i = 0; i < command->shipped.count; i++) {
        fw_text name = fw_text_of(command->shipped.items[i]);
        fw_text path;
        fw_text_next_item(&name, '#', &path);
        const char *file = fw_keep(script, path);
        const char *slash = strrchr(file, '/');
        FW_ADD(script, *lines,
               fw_format_text(script, "f=$(realpath -e -- %s)\nln -sfn \"$f\" \"$d/work/\"%s",
                              fw_shell_word(script, file),
                              fw_shell_word(script, name.data ? name.data
                                                    : slash   ? slash + 1
                                                              : file)));
    }
    FW_ADD(script, *lines, "cd \"$d/work\"");
}

static const char *shell_program(fw_script *script, const fw_stream_command *command,
                                 const char *folder)
{
    const char *input = command->input.file ? fw_shell_word(script, command->input.file) : nullptr;
    const char *output =
        command->output.file ? fw_shell_word(script, command->output.file) : nullptr;
    fw_words lines = {};
    FW_ADD(script, lines, fw_format_text(script, "set -e\nd=\"$1/%s\"", folder));
    if (script->directory) {
        FW_ADD(script, lines,
               fw_format_text(script, "cd -- %s", fw_shell_word(script, script->directory)));
    }
    if (input || output || command->shipped.count) {
        enter_private_folder(script, command, &lines);
    }
    if (input) {
        FW_ADD(script, lines,
               fw_format_text(script, "rm -f -- %s\ncat \"$d\"/part-* >%s", input, input));
    }
    if (output) { /* so that the program does not write through a link */
        FW_ADD(script, lines, fw_format_text(script, "rm -f -- %s", output));
    }
    FW_ADD(script, lines,
           fw_format_text(script, "%s | PATH=\"$PATH:$PWD\" bash -c %s >\"$d/output\"",
                          input ? "true" : "cat \"$d\"/part-*",
                          fw_shell_word(script, command->program)));
    if (output) {
        FW_ADD(script, lines, fw_format_text(script, "cat -- %s >\"$d/output\"", output));
    }
    FW_ADD(script, lines, "rm \"$d\"/part-*");
    return fw_join(script, lines, "\n");
}

const char *fw_plan_stream(fw_query *query, fw_relation *stream)
{
    fw_script *script = query->script;
    fw_relation *input = stream->inputs.items[0];
    const char *folder = fw_format_text(script, "stream%zu", ++script->serial);
    fw_query feed = {.script = script,
                     .step = {.kind = FW_STEP_STORE,
                              .store = fw_storefunc_find(FW_TEXT_LITERAL("PigStorage")),
                              .words = stream->command->input.format,
                              .path = folder,
                              .in_scratch = true,
                              .shape = fw_schema_row_shape(script, input->row)}};
    fw_query_rows(&feed, input);
    fw_step run = {.kind = FW_STEP_SHELL,
                   .in_scratch = true,
                   .text = shell_program(script, stream->command, folder)};
    FW_ADD(script, run.needs, fw_plan_add(script, feed.step, stream->place));
    FW_ADD(script, query->step.needs, fw_plan_add(script, run, stream->place));
    return fw_format_text(script, "%s/output", folder);
}
