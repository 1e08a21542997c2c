#include "flow/check.h"

#include "core/number.h"
#include "flow/publish.h"

#include <fnmatch.h>
#include <math.h>
#include <unistd.h>

void fw_check_verdict(fw_check *check, bool passed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_append_string(check->report, passed ? "passed  " : "FAILED  ");
    fw_buffer_vprintf(check->report, format, arguments);
    fw_buffer_append_char(check->report, '\n');
    va_end(arguments);
    check->failures += !passed;
}

bool fw_check_number(const fw_check *check, const char *key, double *value, fw_error *error)
{
    const char *text = fw_member(check->keys, key);
    fw_text digits = fw_list_of(text);
    bool is_percentage = fw_text_ends_with(digits, "%");
    digits.size -= is_percentage;
    if (text && !fw_parse_double(fw_text_trim(digits), value)) {
        return fw_fail(error, FW_BAD_INPUT, "%s is '%.80s', but must be a number", key, text);
    }
    *value /= is_percentage ? 100 : 1;
    return true;
}

/* No rows at all is a failure unless rows.min says otherwise. */
static bool check_count(fw_check *check, fw_error *error)
{
    double least = 1, most = INFINITY, change = NAN;
    double rows = check->rows, previous = check->plan->previous_rows;
    if (!fw_check_number(check, "rows.min", &least, error) ||
        !fw_check_number(check, "rows.max", &most, error) ||
        !fw_check_number(check, "rows.change", &change, error)) {
        return false;
    }
    fw_check_verdict(check, rows >= least, "rows.min: %.0f rows, and at least %.15g are wanted",
                     rows, least);
    if (isfinite(most)) {
        fw_check_verdict(check, rows <= most, "rows.max: %.0f rows, and at most %.15g are wanted",
                         rows, most);
    }
    if (!isnan(change) && isnan(previous)) {
        fw_check_verdict(check, true, "rows.change: there is no earlier run to compare with");
    } else if (!isnan(change)) {
        fw_check_verdict(check, fabs(rows - previous) <= change * previous,
                         "rows.change: %.0f rows, against %.0f last time; %g%% is allowed", rows,
                         previous, 100 * change);
    }
    return true;
}

static bool write_figures(fw_check *check, fw_error *error)
{
    const char *data = fw_member(check->keys, "data");
    const char *output = fw_path_within(&check->arena, check->plan->workspace,
                                        FW_TEXT_LITERAL(FW_OUTPUT_FILE), error);
    const char *stats = fw_path_within(&check->arena, check->plan->workspace,
                                       FW_TEXT_LITERAL(FW_STATS_FILE), error);
    const char *path =
        fw_path_within(&check->arena, check->plan->work.folder, fw_list_of(data), error);
    if (!output || !stats || !path) {
        return false;
    }
    json_int_t rows = (json_int_t)check->rows;
    json_t *line = json_pack("{ss ss sI}", "kind", "input", "path", data ? path : "", "rows", rows);
    bool ok = json_object_set_new(check->output, "rows", json_integer(rows)) == 0 &&
              json_dump_file(check->output, output, JSON_REAL_PRECISION(15)) == 0 &&
              json_dump_file(line, stats, 0) == 0;
    json_decref(line);
    return ok || fw_fail_errno(error, "cannot write in %s", check->plan->workspace);
}

static bool conclude(fw_check *check, fw_error *error)
{
    const char *target = fw_member(check->keys, "publish");
    const char *source = fw_member(check->keys, fw_member(check->keys, "model") ? "model" : "data");
    if (check->failures) {
        return fw_fail(error, FW_BAD_INPUT, "%zu %s failed%s", check->failures,
                       check->failures == 1 ? "test" : "tests",
                       target ? ", so nothing was published" : "");
    }
    if (target && !fw_publish(source, target, error)) {
        return false;
    }
    if (target) {
        fw_buffer_printf(check->report, "published %s as %s\n", source, target);
    }
    return true;
}

static bool run_check(const void *context, fw_buffer *report, fw_error *error)
{
    const fw_job_plan *plan = context;
    fw_check check = {.plan = plan, .keys = plan->keys, .output = json_object(), .report = report};
    bool is_of_model = fw_member(check.keys, "model");
    bool tests_rows = !is_of_model;
    for (void *at = json_object_iter(check.keys); at; at = json_object_iter_next(check.keys, at)) {
        tests_rows |= fw_is_row_test(json_object_iter_key(at));
    }
    bool ok = (!tests_rows || fw_check_rows(&check, error)) &&
              (!is_of_model || fw_check_model(&check, error)) && check_count(&check, error);
    if (check.plan->check_only) {
        fw_buffer_clear(report);
    } else {
        ok = ok && write_figures(&check, error) && conclude(&check, error);
    }
    json_decref(check.output);
    fw_arena_free(&check.arena);
    return ok;
}

/* ---- Planning ---- */

static bool matches_any(const char *key, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, key, 0) != 0) {
        patterns++;
    }
    return *patterns;
}

/* A misspelt key must not turn a test off without a word. */
static bool check_key(const char *key, bool is_of_model, fw_error *error)
{
    static const char *const general[] = {
        "type",           "dependencies",  "condition",
        "retries",        "retry.backoff", "working.dir",
        "env.*",          "*.emails",      "job.succeed.on.failure",
        "root.node",      "schedule.*",    "flow.*",
        "failure.action", "user.to.proxy", "farrow.check",
        "data",           "query",         "columns",
        "delimiter",      "table.*",       "rows.min",
        "rows.max",       "rows.change",   "publish",
        nullptr};
    static const char *const of_models[] = {
        "model", "eval.options", "baseline", "baseline.measure", "baseline.tolerance", nullptr};
    if (matches_any(key, of_models) || fw_is_measure_bound(key)) {
        return is_of_model || fw_fail(error, FW_BAD_INPUT, "'%s' needs a 'model' to check", key);
    }
    return matches_any(key, general) || fw_is_row_test(key) ||
           fw_fail(error, FW_BAD_INPUT,
                   "a check has no key '%.80s'; its tests are rows.min, rows.max, rows.change, "
                   "unique, not.null, range.COLUMN, require, forbid, MEASURE.min, MEASURE.max and "
                   "baseline",
                   key);
}

static bool resolve_keys(fw_job_plan *plan, json_t *keys, fw_error *error)
{
    const char *key;
    json_t *written;
    json_object_foreach (plan->job->own, key, written) {
        const char *value = "";
        if (!check_key(key, fw_member(plan->job->own, "model"), error) ||
            !fw_resolve(&plan->resolver, key, &value, error) ||
            !fw_property_set(keys, key, fw_text_trim(fw_text_of(value)), error)) {
            return false;
        }
        fw_job_plan_note(plan, key);
        fw_job_plan_note(plan, value);
    }
    bool has_query = fw_member(keys, "query");
    if (has_query == (fw_member(keys, "data") != nullptr)) {
        return fw_fail(error, FW_BAD_INPUT, "a check needs either 'data', a path, or 'query'");
    }
    return !has_query || !(fw_member(keys, "model") || fw_member(keys, "publish")) ||
           fw_fail(error, FW_BAD_INPUT, "'model' and 'publish' need 'data' in place of 'query'");
}

static bool plan_evaluation(fw_job_plan *plan, const json_t *keys, const char *model,
                            const char *figures, fw_error *error)
{
    const char *output = fw_job_plan_file(plan, figures, error);
    fw_buffer words = {};
    FW_PUSH(const char *, &words, "farrow");
    FW_PUSH(const char *, &words, "eval");
    FW_PUSH(const char *, &words, "--json");
    const char *options = "";
    bool ok = output &&
              (!fw_member(keys, "eval.options") ||
               fw_resolve_command(&plan->resolver, "eval.options", &options, error)) &&
              fw_split_command(options, plan->resolver.arena, &words, error);
    const char *paths[] = {"--", model, fw_member(keys, "data")};
    fw_buffer_append(&words, paths, sizeof paths);
    ok = ok && fw_job_plan_command(plan, &words, output, error);
    fw_buffer_free(&words);
    return ok;
}

/* The model in service may be absent only where this check is the one that will put it there. */
static bool plan_evaluations(fw_job_plan *plan, const json_t *keys, fw_error *error)
{
    uint64_t fingerprint = plan->fingerprint; /* publishing changes the commands, but not the job */
    const char *baseline = fw_member(keys, "baseline");
    const char *path =
        fw_path_within(plan->resolver.arena, plan->work.folder, fw_list_of(baseline), error);
    bool is_first = path && baseline && access(path, F_OK) != 0 &&
                    fw_text_is(fw_list_of(fw_member(keys, "publish")), baseline);
    bool ok = path &&
              plan_evaluation(plan, keys, fw_member(keys, "model"), FW_MODEL_FIGURES_FILE, error) &&
              (!baseline || is_first ||
               plan_evaluation(plan, keys, baseline, FW_BASELINE_FIGURES_FILE, error));
    plan->fingerprint = fingerprint;
    return ok;
}

bool fw_check_plan(fw_job_plan *plan, fw_error *error)
{
    plan->keys = json_object();
    if (plan->check_only) { /* an earlier job may make the working folder */
        plan->work.folder = plan->job->folder;
    }
    if (!resolve_keys(plan, plan->keys, error) ||
        (fw_member(plan->keys, "model") && !plan->check_only &&
         !plan_evaluations(plan, plan->keys, error))) {
        return false;
    }
    FW_PUSH(fw_action, &plan->work.actions, {.call = run_check, .context = plan});
    return true;
}
