/* farrow flow */
#include "cli/command.h"
#include "cli/output.h"
#include "cli/print.h"
#include "core/file.h"
#include "flow/runner.h"
#include "flow/status.h"

#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    const char *flow;
    fw_option_texts parameters;
    bool resume;
    const char *period, *from, *to;
    int64_t parallel;
    const char *exectype, *master;
    bool check;
    int64_t run, last;
    bool json;
    const char *report;
} flow_settings;

#define FIELD(name) offsetof(flow_settings, name)

static const fw_option options[] = {
    {"flow", FW_OPTION_LIST, FIELD(flow), "NAME,...",
     .help = "by default, every flow that no other embeds"},
    {"param", FW_OPTION_REPEATED, FIELD(parameters), "NAME=VALUE",
     .help = "sets ${NAME}; may be repeated", .letter = 'p'},
    {"resume", FW_OPTION_FLAG, FIELD(resume),
     .help = "run: go on with the latest run, keeping its finished jobs"},
    {"period", FW_OPTION_TEXT, FIELD(period), "DATE",
     .help = "run: the day or hour, as 2025-03-01 or 2025-03-01T14"},
    {"from", FW_OPTION_TEXT, FIELD(from), "DATE", .help = "due: the first period to fill in"},
    {"to", FW_OPTION_TEXT, FIELD(to), "DATE", .help = "due: the last"},
    {"parallel", FW_OPTION_INTEGER, FIELD(parallel), "N", .help = "jobs at once; 10 by default",
     .least = 1, .most = 1000, .letter = 'j'},
    {"exectype", FW_OPTION_TEXT, FIELD(exectype), "local|spark", .help = "where Pig scripts run",
     .letter = 'x'},
    {"master", FW_OPTION_TEXT, FIELD(master), "URL", .help = "Spark's master"},
    {"check", FW_OPTION_FLAG, FIELD(check), .help = "--no-check starts without checking the jobs"},
    {"run", FW_OPTION_INTEGER, FIELD(run), "ID",
     .help = "status, log: the run to show; by default, the latest", .least = 1, .most = 1e15},
    {"last", FW_OPTION_INTEGER, FIELD(last), "N",
     .help = "status: how many runs to list; 10 by default", .least = 1, .most = 1e9},
    {"json", FW_OPTION_FLAG, FIELD(json), .help = "status: print one JSON object"},
    {"report", FW_OPTION_TEXT, FIELD(report), "FILE.html",
     .help = "status: also write a page with the graph and the timeline"},
    {},
};

/* ---- Running ---- */

static void say(const char *lines)
{
    fputs(lines, stdout);
    fflush(stdout);
}

static bool set_parameters(fw_invocation *invocation, const flow_settings *settings,
                           json_t *parameters, fw_error *error)
{
    for (size_t i = 0; i < settings->parameters.count; i++) {
        fw_text name, value = fw_text_of(settings->parameters.items[i]);
        fw_text_next_item(&value, '=', &name);
        if (!value.data || !name.size) {
            return fw_fail(error, FW_BAD_USAGE, "write a parameter as -p NAME=VALUE");
        }
        const char *key = fw_arena_copy(&invocation->arena, name, error);
        if (!key || !fw_property_set(parameters, key, value, error)) {
            return false;
        }
    }
    return (!settings->exectype || fw_property_set(parameters, "farrow.exectype",
                                                   fw_text_of(settings->exectype), error)) &&
           (!settings->master ||
            fw_property_set(parameters, "farrow.master", fw_text_of(settings->master), error));
}

static bool run_project(fw_invocation *invocation, const flow_settings *settings,
                        fw_run_request request, fw_error *error)
{
    char program[PATH_MAX];
    fw_project project;
    fw_runner runner = {.project = &project,
                        .program = program,
                        .parameters = json_object(),
                        .parallel = (size_t)settings->parallel,
                        .unchecked = !settings->check,
                        .say = say};
    bool busy = false;
    request.flows = settings->flow;
    if (fw_project_load(&project, invocation->words[1], error) &&
        set_parameters(invocation, settings, runner.parameters, error) &&
        (realpath("/proc/self/exe", program) ||
         fw_fail_errno(error, "cannot find farrow's own program"))) {
        runner.history = request.mode == FW_CHECK_ONLY
                             ? fw_history_open(project.folder, error)
                             : fw_history_claim(project.folder, &busy, error);
    }
    bool ok = runner.history && fw_project_run(&runner, &request, error) &&
              (!runner.failed_runs ||
               fw_fail(error, FW_BAD_INPUT, "%zu %s not succeed; %s", runner.failed_runs,
                       runner.failed_runs == 1 ? "run did" : "runs did",
                       request.mode == FW_CATCH_UP ? "the next call tries again"
                                                   : "once the cause is mended, add --resume"));
    if (busy && request.mode == FW_CATCH_UP && !request.from &&
        !request.to) { /* a timer's calls may overlap */
        printf("%s\n", error->message);
        ok = true;
    }
    fw_history_close(runner.history);
    json_decref(runner.parameters);
    fw_project_free(&project);
    return ok;
}

static bool run_flows(fw_invocation *invocation, const flow_settings *settings, fw_error *error)
{
    fw_run_request request = {.mode = settings->resume ? FW_RESUME : FW_START_AFRESH,
                              .from = settings->period,
                              .to = settings->period};
    return run_project(invocation, settings, request, error);
}

static bool run_due(fw_invocation *invocation, const flow_settings *settings, fw_error *error)
{
    return run_project(
        invocation, settings,
        (fw_run_request){.mode = FW_CATCH_UP, .from = settings->from, .to = settings->to}, error);
}

static bool check_flows(fw_invocation *invocation, const flow_settings *settings, fw_error *error)
{
    return run_project(invocation, settings, (fw_run_request){.mode = FW_CHECK_ONLY}, error) &&
           puts("no errors found") >= 0;
}

/* ---- Looking back. A project that no longer loads still has its history. ---- */

static fw_history *open_history(const char *folder, fw_error *error)
{
    struct stat status;
    bool ok = (stat(folder, &status) == 0 || fw_fail_errno(error, "cannot open %s", folder)) &&
              (S_ISDIR(status.st_mode) ||
               fw_fail(error, FW_BAD_USAGE, "%s is a file; name the project's folder", folder));
    return ok ? fw_history_open(folder, error) : nullptr;
}

static bool write_page(fw_history *history, const json_t *status, const char *title,
                       const char *path, fw_error *error)
{
    fw_status_request same = {.run = fw_member_integer(json_object_get(status, "run"), "id")};
    json_t *logs = fw_check_output_name(path, "a page", error)
                       ? fw_status_logs(history, &same, nullptr, error)
                       : nullptr;
    fw_buffer page = {};
    if (logs) {
        fw_status_page(status, logs, fw_text_of(title), &page);
    }
    bool ok =
        logs && fw_buffer_check(&page, error) && fw_file_write(path, fw_buffer_text(&page), error);
    fw_buffer_free(&page);
    json_decref(logs);
    return ok;
}

static bool show_status(fw_invocation *invocation, const flow_settings *settings, fw_error *error)
{
    const char *folder = invocation->words[1];
    fw_history *history = open_history(folder, error);
    json_t *status =
        history
            ? fw_status_read(history,
                             &(fw_status_request){settings->flow, settings->run, settings->last},
                             error)
            : nullptr;
    bool ok = status &&
              (!settings->report || write_page(history, status, folder, settings->report, error));
    if (ok && settings->json) {
        ok = fw_print_json(json_incref(status), error);
    } else if (ok) {
        fw_buffer text = {};
        fw_status_text(status, &text);
        ok = fw_print_buffer(&text, error);
    }
    json_decref(status);
    fw_history_close(history);
    return ok;
}

static bool show_logs(fw_invocation *invocation, const flow_settings *settings, fw_error *error)
{
    const char *job = invocation->word_count > 2 ? invocation->words[2] : nullptr;
    fw_history *history = open_history(invocation->words[1], error);
    json_t *logs =
        history ? fw_status_logs(history, &(fw_status_request){settings->flow, settings->run, 1},
                                 job, error)
                : nullptr;
    bool ok =
        logs && (json_array_size(logs) ||
                 fw_fail(error, FW_BAD_USAGE,
                         "there is no log of %s; `farrow flow status` lists the runs and jobs",
                         job ? job : "any job"));
    for (size_t i = 0; i < json_array_size(logs); i++) {
        const json_t *attempt = json_array_get(logs, i), *log = json_object_get(attempt, "log");
        printf("== %s, attempt %" PRId64 ": %s\n", fw_member(attempt, "job"),
               fw_member_integer(attempt, "number") + 1, fw_member(attempt, "result"));
        if (json_string_length(log)) {
            fwrite(json_string_value(log), 1, json_string_length(log), stdout);
        }
    }
    json_decref(logs);
    fw_history_close(history);
    return ok;
}

/* ---- Choosing ---- */

static bool run(fw_invocation *invocation, fw_error *error)
{
    flow_settings settings = {.check = true, .last = 10};
    if (!fw_parse_arguments(invocation, (void *[]){&settings}, 2, 3, error)) {
        return false;
    }
    bool of_run = settings.resume || settings.period, of_due = settings.from || settings.to;
    bool of_status = settings.json || settings.report, has_job = invocation->word_count > 2;
    const struct {
        const char *name;
        bool (*act)(fw_invocation *invocation, const flow_settings *settings, fw_error *error);
        bool misfit; /* something was given that only another action takes */
    } actions[] = {
        {"run", run_flows, of_due || of_status || settings.run || has_job},
        {"due", run_due, of_run || of_status || settings.run || has_job},
        {"check", check_flows, of_run || of_due || of_status || settings.run || has_job},
        {"status", show_status, of_run || of_due || has_job},
        {"log", show_logs, of_run || of_due || of_status},
    };
    for (size_t i = 0; i < FW_COUNT(actions); i++) {
        if (strcmp(invocation->words[0], actions[i].name) == 0) {
            return actions[i].misfit ? fw_fail(error, FW_BAD_USAGE,
                                               "`flow %s` does not take all of these arguments; "
                                               "`farrow flow --help` says which go with which",
                                               actions[i].name)
                                     : actions[i].act(invocation, &settings, error);
        }
    }
    return fw_fail(error, FW_BAD_USAGE, "'%s' is not one of run, due, check, status and log",
                   invocation->words[0]);
}

const fw_command fw_flow_command = {
    .name = "flow",
    .usage = "run|due|check|status|log PROJECT [JOB] [options]",
    .summary = "run a workflow of scripts, commands and checks",
    .details =
        "PROJECT is the folder of an Azkaban project: .job and .properties files, or .flow "
        "files.\n\n"
        "  run      checks the jobs, then runs them, side by side where they are independent\n"
        "  due      runs each hour or day that is over and not yet done; safe to call from cron\n"
        "  check    only looks for cycles, unknown jobs and errors in scripts\n"
        "  status   shows recent runs, what each job used, and waste\n"
        "  log      prints the logs of a run, or of one JOB\n\n"
        "Examples:\n"
        "  farrow flow run pipeline -p input=views.tsv\n"
        "  farrow flow run pipeline --resume\n"
        "  farrow flow due pipeline --from 2025-03-01 --to 2025-03-07\n"
        "  farrow flow status pipeline --report status.html\n",
    .options = {options},
    .run = run,
};
