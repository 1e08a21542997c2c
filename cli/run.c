/* `farrow run`: a Pig Latin or SQL script, statements, or the shell. */
#include "cli/run.h"

#include "core/file.h"
#include "engines/spark/spark.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    fw_invocation *invocation;
    fw_run_options options;
    fw_remote_engine *spark;
    fw_runner *runner;
    fw_script *script;
    const char *name; /* of the script, for messages */
    fw_buffer text;
} session;

static bool exit_with(session *run, int status, const fw_error *error)
{
    run->invocation->exit_status = error->status == FW_CANCELLED ? 0 : status;
    return false;
}

static bool start(session *run, fw_error *error)
{
    fw_run_options *options = &run->options;
    options->duckdb.monitor = fw_terminal_monitor();
    if (options->engine == FW_RUN_SPARK) {
        fw_words properties = {FW_ITEMS(const char *, options->properties),
                               FW_ITEM_COUNT(const char *, options->properties)};
        run->spark = fw_spark_open(&(fw_spark_settings){options->master, properties, options->seed,
                                                        options->check, options->duckdb.monitor},
                                   error);
        if (!run->spark) {
            return false;
        }
    }
    run->runner =
        fw_runner_create(&(fw_runner_settings){.engine = options->duckdb,
                                               .remote = run->spark,
                                               .seed = options->seed,
                                               .stop_on_failure = options->stop_on_failure,
                                               .only_checking = options->check,
                                               .output = STDOUT_FILENO,
                                               .report = fw_run_report,
                                               .context = options},
                         error);
    if (!run->runner) {
        return false;
    }
    run->script = fw_script_create(
        &(fw_script_settings){.dialect = run->spark ? &fw_spark_dialect : &fw_duckdb_dialect,
                              .host = fw_runner_host(run->runner),
                              .seed = options->seed,
                              .memory = run->spark ? 0 : fw_runner_memory(run->runner),
                              .direct = !run->spark && !options->no_fetch,
                              .no_multiquery = options->no_multiquery},
        error);
    return run->script != nullptr;
}

static bool set_parameters(session *run, fw_error *error)
{
    const fw_run_options *options = &run->options;
    bool ok = true;
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, options->parameter_files); i++) {
        const char *path = FW_ITEMS(const char *, options->parameter_files)[i];
        fw_buffer lines = {};
        ok = fw_file_read_start(path, FW_LARGEST_SCRIPT + 1, &lines, error) &&
             fw_script_set_parameters(run->script, path, fw_buffer_text(&lines), error);
        fw_buffer_free(&lines);
    }
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, options->parameters); i++) {
        ok = fw_script_set_parameter(run->script, FW_ITEMS(const char *, options->parameters)[i],
                                     error);
    }
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, options->properties); i++) {
        ok = fw_script_set_property(run->script, FW_ITEMS(const char *, options->properties)[i],
                                    error);
    }
    return ok;
}

static bool read_script(session *run, fw_error *error)
{
    const fw_run_options *options = &run->options;
    if (options->statements) {
        run->name = "-e";
        fw_buffer_append_string(&run->text, options->statements);
        return fw_buffer_check(&run->text, error);
    }
    bool piped = !options->file || strcmp(options->file, "-") == 0;
    run->name = piped ? "input" : options->file;
    return fw_file_read_start(piped ? "/dev/stdin" : options->file, FW_LARGEST_SCRIPT + 1,
                              &run->text, error);
}

static bool write_substituted(session *run, fw_error *error)
{
    fw_text text;
    const char *path = fw_arena_printf(&run->invocation->arena, error, "%s.substituted", run->name);
    if (!path ||
        !fw_script_substitute(run->script, run->name, fw_buffer_text(&run->text), &text, error) ||
        !fw_file_write(path, text, error)) {
        return exit_with(run, FW_EXIT_IO_ERROR, error);
    }
    fprintf(stderr, "Wrote %s\n", path);
    return true;
}

/* SQL has its own uses for $, so there only the names that were given are filled in. */
static bool run_sql(session *run, fw_error *error)
{
    if (run->spark) {
        return fw_fail(error, FW_BAD_USAGE,
                       "a .sql script is DuckDB's SQL, so it cannot run on Spark; for Spark SQL "
                       "see docs/spark.md");
    }
    fw_text text;
    if (!fw_script_fill(run->script, run->name, fw_buffer_text(&run->text), &text, error)) {
        return false;
    }
    fw_engine *engine = fw_engine_open(&run->options.duckdb, error);
    bool ok = engine && (run->options.check
                             ? fw_engine_check_script(engine, run->name, text, error)
                             : fw_engine_run_script(engine, run->name, text, STDOUT_FILENO, error));
    fw_buffer warnings = {};
    if (engine) {
        fw_session_take_warnings(fw_engine_session(engine), &warnings);
    }
    fw_print_warnings(fw_buffer_text(&warnings));
    fw_buffer_free(&warnings);
    fw_engine_close(engine);
    return ok;
}

static bool run_plan(session *run, fw_error *error)
{
    bool finished = fw_runner_run(run->runner, fw_script_plan(run->script), error);
    const fw_run_totals *totals = fw_runner_totals(run->runner);
    int status = totals->stored ? FW_EXIT_SOME_FAILED : FW_EXIT_ALL_FAILED;
    if (!finished) {
        return exit_with(run,
                         totals->not_stored ? status
                         : error->status == FW_IO_ERROR && totals->command_failed
                             ? FW_EXIT_IO_ERROR
                             : FW_EXIT_SCRIPT_ERROR,
                         error);
    }
    if (totals->not_stored) {
        fw_error_set(error, FW_BAD_INPUT, "%zu of %zu outputs not stored", totals->not_stored,
                     totals->not_stored + totals->stored);
        return exit_with(run, status, error);
    }
    return true;
}

static bool run_pig(session *run, fw_error *error)
{
    if (fw_script_compile(run->script, run->name, fw_buffer_text(&run->text), error)) {
        if (!run->options.check) {
            return run_plan(run, error);
        }
        return !run->spark ||
               run->spark->admit(run->spark, fw_script_plan(run->script), 0, error) ||
               exit_with(run, FW_EXIT_SCRIPT_ERROR, error);
    }
    /* An earlier job of a flow may be what makes the file, so a check can go no further. */
    return (run->options.check && fw_script_awaits_input(run->script)) ||
           exit_with(run, error->status == FW_BAD_USAGE ? FW_EXIT_IO_ERROR : FW_EXIT_SCRIPT_ERROR,
                     error);
}

static bool run_script(session *run, fw_error *error)
{
    const fw_run_options *options = &run->options;
    if ((options->check || options->dryrun) && !options->file) {
        fw_error_set(error, FW_BAD_USAGE, "--check and --dryrun need a script file");
        return exit_with(run, FW_EXIT_ILLEGAL_ARGUMENTS, error);
    }
    bool interactive = !options->file && !options->statements && isatty(STDIN_FILENO);
    if (!start(run, error) || !set_parameters(run, error) ||
        (!interactive && !read_script(run, error))) {
        return exit_with(run, FW_EXIT_IO_ERROR, error);
    }
    if (interactive) {
        return fw_run_shell(run->script, run->runner, error);
    }
    if (options->dryrun) {
        return write_substituted(run, error);
    }
    const char *suffix = strrchr(run->name, '.');
    bool is_sql = suffix && fw_text_equal_folded(fw_text_of(suffix), FW_TEXT_LITERAL(".sql"));
    bool ok = (is_sql ? run_sql : run_pig)(run, error);
    if (ok && options->check) {
        fprintf(stderr, "%s syntax OK\n", run->name);
    }
    return ok;
}

static bool run_command(fw_invocation *invocation, fw_error *error)
{
    session run = {.invocation = invocation};
    bool ok = fw_run_options_parse(invocation, &run.options, error) ||
              exit_with(&run, FW_EXIT_BAD_COMMAND_LINE, error);
    if (ok && run.options.version) {
        puts("farrow " FARROW_VERSION ", with the Pig Latin of Apache Pig 0.17");
    } else if (ok) {
        ok = run_script(&run, error);
    }
    fw_runner_destroy(run.runner);
    fw_spark_close(run.spark);
    fw_script_destroy(run.script);
    fw_buffer_free(&run.text);
    fw_run_options_free(&run.options);
    return ok;
}

const fw_command fw_run_command = {
    .name = "run",
    .usage = "[SCRIPT] [-p NAME=VALUE]... [options]",
    .summary = "run a Pig Latin or SQL script",
    .details =
        "A script whose name ends in .sql is DuckDB's SQL with farrow's functions; any other is\n"
        "Pig Latin. With no script, statements come from a shell or from standard input.\n"
        "Pig's own flags, such as -param and -param_file, are taken as they are.\n"
        "\n"
        "The exit status is Pig's: 2 if every STORE failed, 3 if some did, 5 for a parameter or a\n"
        "file, 6 for a fault in the script or an output that exists, 7 for the command line.\n"
        "\n"
        "  farrow run train.pig -p DATE=2011/09/01\n"
        "  farrow run -e \"a = LOAD 'data.tsv'; b = LIMIT a 5; DUMP b\"\n"
        "  farrow run --check train.pig\n",
    .options = {fw_run_option_table, fw_engine_options},
    .run = run_command,
};
