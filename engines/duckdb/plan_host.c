/* Answers to what the compiler cannot know by itself. */
#include "engines/duckdb/plan_runner.h"

#include "core/file.h"
#include "udf/plugin.h"

#include <unistd.h>

/* A macro may call any of farrow's SQL functions, which a plan otherwise goes without. */
static bool prepare_for_macros(fw_runner *runner, fw_error *error)
{
    bool ok = fw_runner_engine(runner, error) != nullptr;
    for (const fw_function *const *group = fw_function_groups; ok && !runner->has_macros && *group;
         group++) {
        ok = fw_engine_register(runner->engine, *group, error);
    }
    runner->has_macros = ok;
    return ok;
}

static bool register_file(void *context, const char *path, const fw_function **table,
                          fw_error *error)
{
    fw_runner *runner = context;
    if (fw_text_ends_with(fw_text_of(path), ".so")) {
        *table = fw_plugin_load(path, &runner->arena, error);
        return *table != nullptr;
    }
    if (runner->settings.remote) {
        return fw_fail(
            error, FW_BAD_INPUT,
            "SQL macros are DuckDB's, so they cannot run on Spark; use a Pig macro or a C plug-in");
    }
    fw_buffer sql = {};
    bool ok = fw_file_read(path, &sql, error) && prepare_for_macros(runner, error) &&
              fw_engine_run_script(runner->engine, path, fw_buffer_text(&sql),
                                   runner->settings.output, error);
    fw_buffer_free(&sql);
    return ok;
}

static bool describe_macro(void *context, const char *call, bool *found, fw_column *result,
                           fw_error *error)
{
    fw_runner *runner = context;
    if (!runner->has_macros) {
        return true;
    }
    fw_column rows = {};
    const char *sql = fw_arena_printf(&runner->arena, error, "SELECT %s LIMIT 0", call);
    *found = sql && fw_engine_fetch(runner->engine, sql, &rows, error) &&
             fw_column_init_like(result, rows.children, error);
    fw_column_free(&rows);
    return *found || strstr(error->message, "does not exist");
}

static bool capture(void *context, const char *command, fw_buffer *output, fw_error *error)
{
    const fw_runner *runner = context;
    if (runner->settings.only_checking) { /* fits where a number or a word would */
        fw_buffer_append_char(output, '1');
        return true;
    }
    int file = fw_scratch_file(error);
    if (file < 0) {
        return false;
    }
    bool ok = fw_runner_shell(command, nullptr, file, error);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    if (ok && size) {
        void *room = fw_buffer_extend(output, size);
        ok = room ? fw_read_at(file, room, size, 0, "the command's output", error)
                  : fw_fail_memory(error);
    }
    close(file);
    return ok;
}

static bool describe_parquet(void *context, const fw_plan_scan *scan, fw_column *shape,
                             fw_error *error)
{
    fw_remote_engine *remote = ((fw_runner *)context)->settings.remote;
    return remote ? remote->describe_parquet(remote, scan, shape, error)
                  : fw_runner_describe_parquet(context, scan, shape, error);
}

fw_script_host fw_runner_host(fw_runner *runner)
{
    return (fw_script_host){runner, describe_parquet, register_file, describe_macro, capture};
}
