/* Each job is planned as it will be in the run, but with its scripts only checked.
 *
 * A name that is not defined yet may be put out by an earlier job. Its value could be a number or
 * a word, so the job is at fault only if it fails with both. */
#include "core/file.h"
#include "core/number.h"
#include "flow/runner.h"
#include "storefuncs/folder.h"

#include <inttypes.h>
#include <stdio.h>

static bool may_receive_output(const fw_node *node)
{
    for (size_t i = 0; i < node->job->parent_count; i++) {
        if (fw_job_has_output(node->parents[i]->job)) {
            return true;
        }
    }
    return node->outer && may_receive_output(node->outer);
}

static bool rehearse(fw_job_plan *plan, fw_error *error)
{
    const char *log = fw_job_plan_file(plan, FW_LOG_FILE, error);
    pid_t supervisor;
    if (!log || !fw_process_start(&plan->work, log, &supervisor, error)) {
        return false;
    }
    fw_process_event event = {};
    bool interrupted = false;
    while (event.ended != supervisor) {
        event = fw_process_wait(3600);
        interrupted |= event.interrupted;
        if (event.interrupted && !event.ended) {
            kill(supervisor, SIGTERM);
        }
    }
    if (interrupted || event.status == 0) {
        return !interrupted || fw_fail(error, FW_CANCELLED, "interrupted");
    }
    fw_buffer content = {};
    if (fw_file_read(log, &content, error)) {
        fw_text message = fw_text_trim(fw_buffer_text(&content));
        size_t skipped = fw_text_starts_with(message, "farrow: ") ? strlen("farrow: ") : 0;
        fw_error_set(error, FW_BAD_INPUT, "%.*s", (int)(message.size - skipped),
                     message.data + skipped);
    }
    fw_buffer_free(&content);
    return false;
}

static bool check_with(const fw_runner *runner, const fw_graph *graph, const fw_node *node,
                       const char *workspace, const char *stand_in, bool *stood_in, fw_error *error)
{
    fw_arena arena = {};
    fw_job_plan plan = fw_node_plan(graph, node, runner->program, workspace, &arena);
    plan.check_only = true;
    plan.resolver.stand_in = stand_in;
    bool wanted = true;
    bool ok = fw_job_plan_make(&plan, error) &&
              fw_resolve_flag(&plan.resolver, "farrow.check", &wanted, error) &&
              (!wanted || !plan.work.actions.size || rehearse(&plan, error));
    *stood_in = plan.resolver.stood_in;
    fw_job_plan_free(&plan);
    fw_arena_free(&arena);
    return ok;
}

static bool check_job(const fw_runner *runner, const fw_graph *graph, const fw_node *node,
                      const char *workspace, fw_error *error)
{
    bool stood_in;
    fw_error second;
    return check_with(runner, graph, node, workspace, may_receive_output(node) ? "1" : nullptr,
                      &stood_in, error) ||
           (stood_in && error->status != FW_CANCELLED &&
            check_with(runner, graph, node, workspace, "x", &stood_in, &second)) ||
           fw_fail_within(error, "%s: job '%s'", node->job->place, node->path);
}

static void mention_shadowing(const fw_runner *runner, const fw_node *node)
{
    const char *name;
    json_t *value;
    json_object_foreach (runner->parameters, name, value) {
        if (json_object_get(node->job->own, name)) {
            fw_runner_say(runner,
                          "note: '%s' sets %s itself, which a parameter does not override\n",
                          node->path, name);
        }
    }
}

/* Azkaban stops at the first number that is missing, and says nothing. */
static void mention_unreached_commands(const fw_runner *runner, const fw_node *node)
{
    const char *name;
    json_t *value;
    json_object_foreach (node->job->own, name, value) {
        int64_t number;
        if (!fw_text_starts_with(fw_text_of(name), "command.") ||
            !fw_parse_integer(fw_text_of(name + strlen("command.")), &number) || number < 2) {
            continue;
        }
        char before[32];
        snprintf(before, sizeof before, "command.%" PRId64, number - 1);
        if (!json_object_get(node->properties, before)) {
            fw_runner_say(runner, "note: '%s' has no %s, so its %s will not run\n", node->path,
                          before, name);
        }
    }
}

bool fw_flow_check(const fw_runner *runner, const fw_flow *flow, const fw_run *run, fw_error *error)
{
    fw_graph graph;
    fw_folder scratch = {};
    bool ok = fw_graph_make(&graph, runner->project, flow, run, error) &&
              fw_folder_open_scratch(&scratch, error);
    for (fw_node *node = graph.nodes; ok && node < graph.nodes + graph.count; node++) {
        mention_shadowing(runner, node);
        ok = fw_node_gather(&graph, node, error) &&
             (!fw_job_has_work(node->job) ||
              check_job(runner, &graph, node, scratch.temporary, error));
        if (ok) {
            mention_unreached_commands(runner, node);
        }
    }
    fw_folder_close(&scratch);
    fw_graph_free(&graph);
    return ok;
}
