/* Which runs to do. Every mode comes down to one rule: for a flow and a period, go on with the
 * latest run unless it succeeded. Starting afresh first records a new run for each, so that a later
 * --resume knows of those that were never reached. */
#include "flow/runner.h"

#include "core/json.h"
#include "core/memory.h"
#include "core/number.h"
#include "flow/schedule.h"

#include <limits.h>

typedef enum { UNSEEN, ENTERED, ORDERED } visit;

typedef struct {
    const fw_flow *flow;
    fw_schedule schedule;
    bool chosen;      /* as opposed to needed by a chosen one */
    int64_t from, to; /* the periods to do; for a flow that does not recur, 0 and 1 */
    visit state;
} plan;

typedef struct {
    fw_runner *runner;
    const fw_run_request *request;
    plan *plans;  /* by the project's flows */
    plan **order; /* each after those that it follows */
    size_t count; /* of `order` */
    fw_arena arena;
} agenda;

/* Also gives nullptr for a flow of another project, which is only ever waited for. */
static bool find_plan(const agenda *all, fw_text name, plan **found, fw_error *error)
{
    *found = nullptr;
    if (memchr(name.data, ':', name.size)) {
        return true;
    }
    const fw_flow *flow = fw_project_find(all->runner->project, name, error);
    for (*found = all->plans; flow && (*found)->flow != flow;) {
        ++*found;
    }
    return flow;
}

/* ---- Runs ---- */

static json_t *latest_run(const agenda *all, const plan *one, int64_t start, fw_error *error)
{
    const char *sql =
        "SELECT * FROM runs WHERE flow = ?1 AND period_start = ?2 ORDER BY id DESC LIMIT 1";
    return fw_history_row(all->runner->history, error, sql, "si", one->flow->name, start);
}

static json_t *new_run(const agenda *all, const plan *one, int64_t start, const json_t *parameters,
                       fw_error *error)
{
    const char *sql =
        "INSERT INTO runs(flow, period, period_start, period_end, parameters, uuid, started,"
        " result) VALUES (?, ?, ?, ?, ?, lower(hex(randomblob(16))), ?, 'waiting') RETURNING *";
    char room[FW_PERIOD_NAME_SIZE];
    char *text = fw_json_text(parameters, JSON_COMPACT);
    int64_t length = one->schedule.length;
    if (!text) {
        fw_fail_memory(error);
        return nullptr;
    }
    json_t *row =
        fw_history_row(all->runner->history, error, sql, "ssiisd", one->flow->name,
                       fw_period_name(start, length, room), start, start + length, text, fw_now());
    free(text);
    return row;
}

/* A run's own parameters hold when it is resumed, unless they are given again. Release them. */
static bool read_run(const agenda *all, const plan *one, int64_t start, const json_t *row,
                     fw_run *run, fw_error *error)
{
    bool exists = fw_member(row, "uuid");
    *run = (fw_run){.id = fw_member_integer(row, "id"),
                    .uuid = exists ? fw_member(row, "uuid") : "0",
                    .started = exists ? fw_member_number(row, "started") : fw_now(),
                    .period_start = start,
                    .period_end = start + one->schedule.length,
                    .parameters = exists ? json_loads(fw_member(row, "parameters"), 0, nullptr)
                                         : json_object()};
    return fw_properties_add(run->parameters, all->runner->parameters, error);
}

static bool has_result(const json_t *row, fw_result result)
{
    return fw_text_is(fw_list_of(fw_member(row, "result")), fw_result_names[result]);
}

static void announce(const agenda *all, const plan *one, int64_t start, const char *what,
                     fw_text detail)
{
    char room[FW_PERIOD_NAME_SIZE];
    const char *period = fw_period_name(start, one->schedule.length, room);
    fw_runner_say(all->runner, "%s%s%s: %s%.*s\n", one->flow->name, period ? " for " : "",
                  period ? period : "", what, (int)detail.size, detail.data ? detail.data : "");
}

/* Runs the run of *row. If that fails and `then_afresh`, *row becomes a new run like it. */
static bool try_run(const agenda *all, const plan *one, int64_t start, json_t **row,
                    bool then_afresh, bool *succeeded, fw_error *error)
{
    fw_run run;
    char id[FW_NUMBER_SIZE];
    bool ok = read_run(all, one, start, *row, &run, error);
    announce(all, one, start, has_result(*row, FW_WAITING) ? "starting run " : "resuming run ",
             fw_format_integer(run.id, id));
    ok = ok && fw_flow_execute(all->runner, one->flow, &run, succeeded, error);
    if (ok) {
        announce(all, one, start, *succeeded ? "succeeded" : "FAILED", (fw_text){});
        json_decref(*row);
        *row = !*succeeded && then_afresh ? new_run(all, one, start, run.parameters, error)
                                          : latest_run(all, one, start, error);
    }
    json_decref(run.parameters);
    return ok && *row;
}

/* Takes over `row`, and tries as often as the flow allows. */
static bool execute(const agenda *all, const plan *one, int64_t start, json_t *row, fw_error *error)
{
    bool ok = true, succeeded = false;
    for (int left = (int)FW_MIN(one->schedule.retries, INT_MAX); ok && !succeeded && left >= 0;
         left--) {
        ok = try_run(all, one, start, &row, left > 0 && one->schedule.retries_afresh, &succeeded,
                     error);
    }
    json_decref(row);
    all->runner->failed_runs += !succeeded;
    return ok;
}

/* ---- Waiting ---- */

/* `name` is "flow" or "folder:flow". */
static bool is_done(agenda *all, fw_text name, int64_t start, int64_t end, bool *done,
                    fw_error *error)
{
    plan *local;
    if (!find_plan(all, name, &local, error)) {
        return false;
    }
    if (local) {
        bool recurs = local->schedule.length;
        return fw_flow_is_done(all->runner->history, name, recurs ? start : 0, recurs ? end : 0,
                               done, error);
    }
    const char *colon = memrchr(name.data, ':', name.size);
    fw_text flow = {colon + 1, (size_t)(name.data + name.size - colon) - 1};
    const char *folder = fw_path_within(&all->arena, all->runner->project->folder,
                                        (fw_text){name.data, (size_t)(colon - name.data)}, error);
    fw_project other = {};
    fw_history *history =
        folder && fw_project_load(&other, folder, error) && fw_project_find(&other, flow, error)
            ? fw_history_open(other.folder, error)
            : nullptr;
    bool ok = history && fw_flow_is_done(history, flow, start, end, done, error);
    fw_history_close(history);
    fw_project_free(&other);
    return ok || fw_fail_within(error, "schedule.after");
}

/* Gives the name of what the period has to wait for, or an empty one. */
static bool find_obstacle(agenda *all, const plan *one, int64_t start, fw_text *obstacle,
                          fw_error *error)
{
    const fw_schedule *schedule = &one->schedule;
    bool done = true;
    for (fw_text rest = fw_list_of(schedule->after); done && fw_list_next(&rest, obstacle);) {
        if (!is_done(all, *obstacle, start, start + schedule->length, &done, error)) {
            return false;
        }
    }
    if (done && schedule->in_order &&
        start > (schedule->first >= 0 ? schedule->first : one->from)) {
        *obstacle = FW_TEXT_LITERAL("the period before it");
        if (!is_done(all, fw_text_of(one->flow->name), start - schedule->length, start, &done,
                     error)) {
            return false;
        }
    }
    obstacle->size = done ? 0 : obstacle->size;
    return true;
}

static bool do_period(agenda *all, const plan *one, int64_t start, fw_error *error)
{
    bool is_routine = all->request->mode == FW_CATCH_UP;
    json_t *row = latest_run(all, one, start, error);
    fw_text obstacle = {};
    bool ok =
        row && (has_result(row, FW_SUCCEEDED) || find_obstacle(all, one, start, &obstacle, error));
    if (ok && obstacle.size) {
        announce(all, one, start, "waiting for ", obstacle);
        all->runner->failed_runs += !is_routine;
    } else if (ok && !has_result(row, FW_SUCCEEDED)) {
        json_t *run = json_object_size(row)
                          ? json_incref(row)
                          : new_run(all, one, start, all->runner->parameters, error);
        ok = run && execute(all, one, start, run, error);
    } else if (ok && !is_routine && one->chosen) {
        announce(all, one, start, "its latest run succeeded, so there is nothing to resume",
                 (fw_text){});
    }
    json_decref(row);
    return ok;
}

/* ---- The agenda ---- */

static int64_t step_of(const plan *one) { return FW_MAX(one->schedule.length, 1); }

static bool add_in_order(agenda *all, plan *one, fw_error *error)
{
    if (one->state != UNSEEN) {
        return one->state == ORDERED ||
               fw_fail(error, FW_BAD_INPUT, "schedule.after makes a cycle through the flow '%s'",
                       one->flow->name);
    }
    one->state = ENTERED;
    for (fw_text rest = fw_list_of(one->schedule.after), name; fw_list_next(&rest, &name);) {
        plan *earlier;
        if (!find_plan(all, name, &earlier, error) ||
            (earlier && !add_in_order(all, earlier, error))) {
            return false;
        }
        if (earlier && earlier->schedule.length && !one->schedule.length) {
            return fw_fail(error, FW_BAD_INPUT,
                           "'%s' follows '%s', which recurs, so it needs schedule.every too",
                           one->flow->name, earlier->flow->name);
        }
    }
    one->state = ORDERED;
    all->order[all->count++] = one;
    return true;
}

/* Widens the plan to the periods that overlap from .. to and are due. */
static void cover(plan *one, int64_t from, int64_t to)
{
    int64_t length = one->schedule.length;
    from = length ? from / length * length : 0;
    to = length ? FW_MIN((to + length - 1) / length * length, one->schedule.due_end) : 1;
    if (from < to) {
        one->from = one->from < one->to ? FW_MIN(one->from, from) : from;
        one->to = FW_MAX(one->to, to);
    }
}

/* With no dates given: to resume, the period of the latest run; to catch up, all from the first,
 * which by default is the last one to end before the flow ever ran; or else the last one that is
 * due. */
static bool usual_range(const agenda *all, const plan *one, int64_t *from, int64_t *to,
                        fw_error *error)
{
    const char *latest = "SELECT period_start AS start FROM runs"
                         " WHERE flow = ? AND period_end > 0 ORDER BY id DESC LIMIT 1";
    const char *first = "SELECT CAST(started AS INTEGER) - (period_end - period_start) AS start"
                        " FROM runs WHERE flow = ? AND period_end > 0 ORDER BY id LIMIT 1";
    fw_run_mode mode = all->request->mode;
    json_t *row = fw_history_row(all->runner->history, error, mode == FW_RESUME ? latest : first,
                                 "s", one->flow->name);
    bool ok = row;
    *to = one->schedule.due_end;
    *from = json_object_size(row) && (mode == FW_RESUME || mode == FW_CATCH_UP)
                ? fw_member_integer(row, "start")
                : *to - 1;
    if (mode == FW_CATCH_UP) {
        *from = one->schedule.first >= 0 ? one->schedule.first : FW_MIN(*from, *to - 1);
    }
    *to = mode == FW_RESUME ? *from + 1 : *to;
    json_decref(row);
    return ok;
}

static bool choose_periods(const agenda *all, plan *one, fw_error *error)
{
    const fw_run_request *request = all->request;
    int64_t from, to, unused;
    if (!usual_range(all, one, &from, &to, error) ||
        (request->from && !fw_parse_period(request->from, &from, &unused, error)) ||
        (request->to && !fw_parse_period(request->to, &unused, &to, error))) {
        return false;
    }
    if (request->from && request->to && from >= to) {
        return fw_fail(error, FW_BAD_USAGE, "%s is after %s", request->from, request->to);
    }
    cover(one, from, to);
    return one->from < one->to || request->mode == FW_CATCH_UP ||
           fw_fail(error, FW_BAD_USAGE, "that period of '%s' is not over yet", one->flow->name);
}

static bool choose_flows(agenda *all, fw_error *error)
{
    const fw_run_request *request = all->request;
    const fw_project *project = all->runner->project;
    bool needs_periods = request->mode == FW_CATCH_UP || request->from;
    for (fw_text rest = fw_list_of(request->flows), name; fw_list_next(&rest, &name);) {
        if (!fw_project_find(project, name, error)) {
            return false;
        }
    }
    for (plan *one = all->plans; one < all->plans + fw_project_flow_count(project); one++) {
        one->chosen = (request->flows ? fw_list_has(request->flows, one->flow->name)
                                      : one->flow->by_default) &&
                      (one->schedule.length || !needs_periods);
        if (one->chosen && !(choose_periods(all, one, error) && add_in_order(all, one, error))) {
            return false;
        }
    }
    for (size_t i = all->count; i-- > 0;) {
        const plan *one = all->order[i];
        for (fw_text rest = fw_list_of(one->schedule.after), name;
             one->from < one->to && fw_list_next(&rest, &name);) {
            plan *earlier;
            if (find_plan(all, name, &earlier, error) && earlier) {
                cover(earlier, FW_MAX(one->from, earlier->schedule.first), one->to);
            }
        }
    }
    return all->count || fw_fail(error, FW_BAD_USAGE,
                                 "no flow that was chosen recurs; give one 'schedule.every: day'");
}

/* As it will run in its last period. */
static bool check(const agenda *all, const plan *one, fw_error *error)
{
    int64_t start = FW_MAX(one->to - step_of(one), 0);
    bool resumes = all->request->mode == FW_RESUME || all->request->mode == FW_CATCH_UP;
    json_t *row = latest_run(all, one, start, error);
    fw_run run = {};
    bool ok = row && read_run(all, one, start, resumes ? row : nullptr, &run, error) &&
              fw_flow_check(all->runner, one->flow, &run, error);
    json_decref(run.parameters);
    json_decref(row);
    return ok;
}

static bool enlist(const agenda *all, const plan *one, int64_t start, fw_error *error)
{
    json_t *row = new_run(all, one, start, all->runner->parameters, error);
    bool ok = row;
    json_decref(row);
    return ok;
}

static bool carry_out(agenda *all, fw_error *error)
{
    fw_run_mode mode = all->request->mode;
    bool ok = true;
    for (size_t i = 0; ok && !all->runner->unchecked && i < all->count; i++) {
        ok = check(all, all->order[i], error);
    }
    for (size_t i = 0; ok && mode == FW_START_AFRESH && i < all->count; i++) {
        const plan *one = all->order[i];
        for (int64_t start = one->from; ok && one->chosen && start < one->to;
             start += step_of(one)) {
            ok = enlist(all, one, start, error);
        }
    }
    for (size_t i = 0; ok && mode != FW_CHECK_ONLY && i < all->count; i++) {
        const plan *one = all->order[i];
        for (int64_t start = one->from; ok && start < one->to; start += step_of(one)) {
            ok = do_period(all, one, start, error);
        }
    }
    return ok;
}

bool fw_project_run(fw_runner *runner, const fw_run_request *request, fw_error *error)
{
    size_t count = fw_project_flow_count(runner->project);
    agenda all = {.runner = runner, .request = request};
    all.plans = fw_arena_allocate(&all.arena, count, sizeof(plan), error);
    all.order = fw_arena_allocate(&all.arena, count, sizeof(plan *), error);
    bool ok = all.plans && all.order &&
              (request->mode == FW_CHECK_ONLY || fw_attempts_recover(runner->history, error));
    for (size_t i = 0; ok && i < count; i++) {
        all.plans[i].flow = fw_project_flow(runner->project, i);
        ok = fw_schedule_read(all.plans[i].flow, runner->parameters, &all.arena,
                              &all.plans[i].schedule, error);
    }
    sigset_t before;
    fw_process_hold_signals(&before);
    ok = ok && choose_flows(&all, error) && carry_out(&all, error);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    fw_arena_free(&all.arena);
    return ok;
}
