/* After every event, one sweep over the nodes moves each as far as it can go. */
#include "flow/execution.h"

#include "core/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { USUAL_PARALLEL = 10 };

static bool is_finished(const fw_node *node) { return node->result > FW_RUNNING; }
static bool has_failed(const fw_node *node)
{
    return is_finished(node) && node->result != FW_SUCCEEDED && node->result != FW_SKIPPED;
}

static void kill_all(fw_execution *execution)
{
    execution->killing = true;
    for (size_t i = 0; i < execution->graph.count; i++) {
        if (execution->graph.nodes[i].supervisor) {
            kill(execution->graph.nodes[i].supervisor, SIGTERM);
        }
    }
}

static bool is_stopping(const fw_execution *execution)
{
    return execution->killing || (execution->failed && execution->on_failure != FW_FINISH_POSSIBLE);
}

/* A failure spreads outwards, up to a job or an embedded flow whose failure is allowed for. */
static void spread_failure(fw_execution *execution, fw_node *node)
{
    while (!node->is_handled && node->outer) {
        node = node->outer;
        node->is_broken = true;
    }
    execution->failed |= !node->is_handled;
    if (execution->failed && execution->on_failure == FW_CANCEL_ALL) {
        kill_all(execution);
    }
}

static bool finish(fw_execution *execution, fw_node *node, fw_result result, const char *note,
                   fw_error *error)
{
    node->result = result;
    if (has_failed(node)) {
        spread_failure(execution, node);
    }
    if (!node->job->inner) {
        fw_node_forget(node);
    }
    return fw_record_node(execution, node, note, error);
}

/* ---- Attempts ---- */

static bool settle(fw_execution *execution, fw_node *node, fw_result result, const char *how,
                   fw_error *error)
{
    char note[160];
    if (result == FW_FAILED && node->retries_left >= 1) {
        node->retries_left--;
        node->retry_at = fw_now() + node->backoff_seconds;
        fw_runner_say(execution->runner, "  %-10s %s (%s; it will be tried again)\n", "failed",
                      node->path, how);
        return true;
    }
    bool excused = result == FW_FAILED && node->may_fail;
    snprintf(note, sizeof note, "%s%s", how, excused ? "; job.succeed.on.failure is set" : "");
    return finish(execution, node, excused ? FW_SUCCEEDED : result, note, error);
}

/* The attempt and the job's result are one transaction, so a crash cannot part them. It alone
 * waits for the disk, since it is what keeps a job from running twice after a power cut. */
static bool end_attempt(fw_execution *execution, fw_node *node, const fw_process_event *ending,
                        fw_error *error)
{
    fw_history *history = execution->runner->history;
    fw_result result = ending && ending->status == 0 ? FW_SUCCEEDED
                       : execution->killing          ? FW_KILLED
                                                     : FW_FAILED;
    bool malformed = false;
    char how[100] = "it could not start";
    node->output = result == FW_SUCCEEDED ? fw_attempt_output(&node->attempt, &malformed) : nullptr;
    if (result == FW_FAILED && ending) {
        snprintf(how, sizeof how, "exit status %d", ending->status);
    } else if (ending) {
        snprintf(how, sizeof how, "%.2f s%s", fw_now() - node->attempt.started,
                 malformed ? "; its output file is not one JSON object" : "");
    }
    node->supervisor = 0;
    node->stamp = node->attempt.id;
    execution->free_slots++;
    return fw_history_execute(history, "PRAGMA synchronous = FULL; BEGIN", error) &&
           fw_attempt_record(history, &node->attempt, fw_result_names[result], ending, error) &&
           settle(execution, node, result, how, error) &&
           fw_history_execute(history, "COMMIT; PRAGMA synchronous = NORMAL", error) &&
           fw_say_log(execution, node, result != FW_SUCCEEDED, error) &&
           fw_attempt_clean(history, &node->attempt, error);
}

static bool start_attempt(fw_execution *execution, fw_node *node, fw_error *error)
{
    const fw_runner *runner = execution->runner;
    node->result = FW_RUNNING;
    execution->free_slots--;
    if (!fw_history_execute(runner->history, "BEGIN", error) ||
        !fw_attempt_begin(runner->history, execution->run->id, node->path, &execution->graph.arena,
                          &node->attempt, error) ||
        !fw_record_node(execution, node, nullptr, error) ||
        !fw_history_execute(runner->history, "COMMIT", error) ||
        !fw_property_printf(node->properties, error, "azkaban.job.attempt", "%" PRId64,
                            node->attempt_count++)) {
        return false;
    }
    fw_arena arena = {};
    fw_job_plan plan =
        fw_node_plan(&execution->graph, node, runner->program, node->attempt.workspace, &arena);
    fw_error problem;
    bool launched = fw_recall_rows(execution, node, &plan.previous_rows, &problem) &&
                    fw_job_plan_make(&plan, &problem) &&
                    fw_attempt_launch(&node->attempt, &plan, &node->supervisor, &problem);
    fw_job_plan_free(&plan);
    fw_arena_free(&arena);
    return launched || (fw_attempt_log(&node->attempt, problem.message, error) &&
                        end_attempt(execution, node, nullptr, error));
}

/* A plan that cannot be made is left for the attempt to fail on, where the reason gets logged. */
static bool prepare_work(fw_execution *execution, fw_node *node, fw_error *error)
{
    fw_arena arena = {};
    fw_job_plan plan =
        fw_node_plan(&execution->graph, node, execution->runner->program, "", &arena);
    fw_error ignored;
    if (fw_job_plan_make(&plan, &ignored)) {
        node->fingerprint = plan.fingerprint;
        node->retries_left = plan.retries;
        node->backoff_seconds = plan.backoff_milliseconds / 1000;
        node->may_fail = plan.may_fail;
    }
    fw_job_plan_free(&plan);
    fw_arena_free(&arena);
    return fw_recall_node(execution, node, error);
}

/* ---- Conditions ---- */

static bool read_output(void *context, fw_text job, fw_text name, const char **value,
                        fw_error *error)
{
    const fw_node *node = context;
    const fw_node *source = node;
    while (source->outer != node->outer || !fw_text_is(job, source->job->name)) {
        source--; /* it is an ancestor: the project's loader saw to that */
    }
    *value = json_string_value(json_object_getn(source->output, name.data, name.size));
    return *value || source->result != FW_SUCCEEDED ||
           fw_fail(error, FW_BAD_INPUT, "'%s' wrote no '%.*s' to $JOB_OUTPUT_PROP_FILE",
                   source->path, FW_SHOW(name));
}

/* As in Azkaban, a parent that did not run counts as failed. */
static bool is_triggered(const fw_node *node)
{
    size_t count = node->job->parent_count, succeeded = 0;
    for (size_t i = 0; i < count; i++) {
        succeeded += node->parents[i]->result == FW_SUCCEEDED;
    }
    const bool by_trigger[] = {[FW_ALL_SUCCESS] = succeeded == count,
                               [FW_ALL_DONE] = true,
                               [FW_ALL_FAILED] = succeeded == 0,
                               [FW_ONE_SUCCESS] = succeeded > 0,
                               [FW_ONE_FAILED] = succeeded < count};
    return by_trigger[node->job->trigger];
}

/* Once a node's parents have finished: finishes it if it is not to run, or else prepares it. */
static bool decide(fw_execution *execution, fw_node *node, fw_error *error)
{
    bool after_failure = false;
    node->stamp = node->outer ? node->outer->stamp : 0;
    for (size_t i = 0; i < node->job->parent_count; i++) {
        after_failure |= has_failed(node->parents[i]);
        node->stamp = FW_MAX(node->stamp, node->parents[i]->stamp);
    }
    fw_condition condition = {.holds = is_triggered(node)};
    fw_error problem;
    if (condition.holds && node->job->condition &&
        !fw_condition_evaluate(node->job->condition, (fw_job_outputs){node, read_output},
                               &condition, &problem)) {
        return finish(execution, node, FW_FAILED, problem.message, error);
    }
    if (!condition.holds) {
        const char *why =
            node->job->condition && !after_failure ? "its condition does not hold" : nullptr;
        return finish(execution, node, after_failure ? FW_CANCELLED_JOB : FW_SKIPPED, why, error);
    }
    return fw_node_gather(&execution->graph, node, error) &&
           (!fw_job_has_work(node->job) || prepare_work(execution, node, error));
}

/* ---- The sweep ---- */

static bool advance_waiting(fw_execution *execution, fw_node *node, fw_error *error)
{
    if (node->outer && node->outer->result != FW_RUNNING) {
        return !is_finished(node->outer) ||
               finish(execution, node, has_failed(node->outer) ? FW_CANCELLED_JOB : FW_SKIPPED,
                      nullptr, error);
    }
    for (size_t i = 0; i < node->job->parent_count; i++) {
        if (!is_finished(node->parents[i])) {
            return true;
        }
    }
    if (is_stopping(execution)) {
        return finish(execution, node, FW_CANCELLED_JOB, nullptr, error);
    }
    if (!node->properties && !decide(execution, node, error)) {
        return false;
    }
    if (is_finished(node)) {
        return true;
    }
    if (node->job->inner) {
        node->result = FW_RUNNING;
        return fw_record_node(execution, node, nullptr, error);
    }
    if (!fw_job_has_work(node->job)) {
        return finish(execution, node, FW_SUCCEEDED, nullptr, error);
    }
    return !execution->free_slots || start_attempt(execution, node, error);
}

/* Its output is that of its last jobs. It is skipped if all of those were. */
static bool advance_flow(fw_execution *execution, fw_node *flow, fw_error *error)
{
    for (size_t i = flow->inner_count; i > 0; i--) {
        if (!is_finished(&flow[i])) {
            return true;
        }
    }
    fw_result result = FW_SKIPPED;
    flow->output = json_object();
    for (const fw_node *node = flow + 1; node <= flow + flow->inner_count; node++) {
        flow->stamp = FW_MAX(flow->stamp, node->stamp);
        if (node->outer == flow && node->is_last && node->result == FW_SUCCEEDED) {
            result = FW_SUCCEEDED;
            if (!fw_properties_add(flow->output, node->output, error)) {
                return false;
            }
        }
    }
    return finish(execution, flow, flow->is_broken ? FW_FAILED : result, nullptr, error);
}

static bool advance(fw_execution *execution, fw_node *node, fw_error *error)
{
    if (node->result == FW_WAITING) {
        return advance_waiting(execution, node, error);
    }
    if (is_finished(node) || node->supervisor) {
        return true;
    }
    if (node->job->inner) {
        return advance_flow(execution, node, error);
    }
    if (execution->killing) { /* it was waiting to be tried again */
        return finish(execution, node, FW_KILLED, nullptr, error);
    }
    return fw_now() < node->retry_at || !execution->free_slots ||
           start_attempt(execution, node, error);
}

/* Gives how long nothing will need doing, unless a job ends; or NaN once the run is over. */
static bool sweep(fw_execution *execution, double *seconds, fw_error *error)
{
    *seconds = NAN;
    for (size_t i = 0; i < execution->graph.count; i++) {
        fw_node *node = &execution->graph.nodes[i];
        fw_result before = node->result;
        if (!advance(execution, node, error)) {
            return false;
        }
        bool will_retry = node->result == FW_RUNNING && !node->supervisor && !node->job->inner &&
                          execution->free_slots;
        if (node->result != before || !is_finished(node)) {
            *seconds = fmin(*seconds, node->result != before ? 0
                                      : will_retry           ? fmin(node->retry_at - fw_now(), 3600)
                                                             : 3600);
        }
    }
    return true;
}

static bool await(fw_execution *execution, double seconds, fw_error *error)
{
    fw_process_event event = fw_process_wait(seconds);
    if (event.interrupted) {
        execution->interrupted = true;
        kill_all(execution);
    }
    for (size_t i = 0; event.ended && i < execution->graph.count; i++) {
        if (execution->graph.nodes[i].supervisor == event.ended) {
            return end_attempt(execution, &execution->graph.nodes[i], &event, error);
        }
    }
    return true;
}

static bool read_settings(fw_execution *execution, fw_error *error)
{
    static const char *const actions[][2] = {
        [FW_FINISH_RUNNING] = {"finish_currently_running", "finishCurrent"},
        [FW_CANCEL_ALL] = {"cancel_all", "cancelImmediately"},
        [FW_FINISH_POSSIBLE] = {"finish_all_possible", "finishPossible"}};
    fw_resolver resolver = {.properties =
                                fw_flow_settings(execution->graph.flow, execution->run->parameters),
                            .arena = &execution->graph.arena};
    const char *action = actions[0][0];
    double parallel = USUAL_PARALLEL;
    bool ok = (resolver.properties || fw_fail_memory(error)) &&
              fw_resolve(&resolver, "failure.action", &action, error) &&
              fw_resolve_number(&resolver, "flow.num.job.threads", &parallel, error);
    json_decref(resolver.properties);
    if (!ok) {
        return false;
    }
    execution->free_slots = execution->runner->parallel
                                ? execution->runner->parallel
                                : (size_t)fmin(fmax(parallel, 1), FW_MOST_JOBS);
    for (size_t i = 0; i < FW_COUNT(actions); i++) {
        if (strcasecmp(action, actions[i][0]) == 0 || strcasecmp(action, actions[i][1]) == 0) {
            execution->on_failure = (fw_failure_action)i;
            return true;
        }
    }
    fw_runner_say(execution->runner, "note: failure.action '%s' is unknown, so it is %s\n", action,
                  actions[0][0]);
    return true;
}

bool fw_flow_execute(const fw_runner *runner, const fw_flow *flow, const fw_run *run,
                     bool *succeeded, fw_error *error)
{
    fw_execution execution = {.runner = runner, .run = run};
    bool ok = fw_graph_make(&execution.graph, runner->project, flow, run, error) &&
              read_settings(&execution, error) && fw_record_start(&execution, error);
    for (double seconds = 0; ok && !isnan(seconds);) {
        ok = await(&execution, seconds, error) && sweep(&execution, &seconds, error);
    }
    kill_all(&execution); /* none is left, unless the runner itself has failed */
    *succeeded = !execution.failed && !execution.interrupted;
    ok = ok &&
         fw_record_end(&execution,
                       *succeeded              ? FW_SUCCEEDED
                       : execution.interrupted ? FW_KILLED
                                               : FW_FAILED,
                       error) &&
         (!execution.interrupted ||
          fw_fail(error, FW_CANCELLED, "interrupted; --resume goes on from here"));
    fw_graph_free(&execution.graph);
    return ok;
}
