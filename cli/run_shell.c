/* The interactive shell. Line editing and history are libedit's, where that is installed. */
#include "cli/run.h"

#include "core/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { HISTORY_LINES = 1000 };

typedef struct {
    char *(*readline)(const char *prompt);
    int (*add_history)(const char *line);
    void (*stifle_history)(int lines);
    int (*read_history)(const char *path);
    int (*write_history)(const char *path);
} line_editor;

static const fw_library libedit = {
    .files = {"libedit.so.0", "libedit.so.2"},
    .variable = "FARROW_LIBEDIT",
    .remedy = "install libedit",
    .symbols = (const fw_symbol[]){FW_SYMBOL(line_editor, readline),
                                   FW_SYMBOL(line_editor, add_history),
                                   FW_SYMBOL(line_editor, stifle_history),
                                   FW_SYMBOL(line_editor, read_history),
                                   FW_SYMBOL(line_editor, write_history),
                                   {}},
};

/* The next line, to be freed, or nullptr at the end of input. */
static char *read_line(const line_editor *editor, const char *prompt, const char *history)
{
    if (editor->readline) {
        char *line = editor->readline(prompt);
        if (line && *line) {
            editor->add_history(line);
            editor->write_history(history);
        }
        return line;
    }
    char *line = nullptr;
    fputs(prompt, stderr);
    if (getline(&line, &(size_t){0}, stdin) < 0) {
        free(line);
        return nullptr;
    }
    return line;
}

static void run_statements(fw_script *script, fw_runner *runner, fw_text text)
{
    fw_error error = {};
    fw_terminal_resume();
    bool ok = fw_script_compile(script, "input", text, &error) &&
              fw_runner_run(runner, fw_script_plan(script), &error);
    fw_terminal_clear();
    if (!ok) {
        fprintf(stderr, "farrow: %s\n", error.message);
    }
}

bool fw_run_shell(fw_script *script, fw_runner *runner, fw_error *error)
{
    fw_buffer path = {};
    const char *home = getenv("HOME");
    fw_buffer_printf(&path, home ? "%s/.farrow_history" : "/dev/null", home);
    const char *history = fw_buffer_string(&path);
    line_editor editor = {};
    if (fw_library_load(&libedit, &editor, error)) {
        editor.stifle_history(HISTORY_LINES);
        editor.read_history(history);
    } else {
        editor = (line_editor){};
    }
    fw_buffer text = {};
    for (char *line; !fw_script_has_quit(script) && !text.failed &&
                     (line = read_line(&editor, text.size ? ">> " : "grunt> ", history));) {
        fw_buffer_printf(&text, "%.*s\n", (int)strcspn(line, "\n"), line);
        free(line);
        if (fw_script_is_complete(fw_buffer_text(&text))) {
            run_statements(script, runner, fw_buffer_text(&text));
            text.size = 0;
        }
    }
    bool ok = fw_buffer_check(&text, error);
    fw_buffer_free(&text);
    fw_buffer_free(&path);
    return ok;
}
