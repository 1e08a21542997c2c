/* Judges the figures that `farrow eval` wrote for a model, and for the one in service. */
#include "flow/check.h"
#include "flow/history.h"

#include <math.h>
#include <unistd.h>

typedef struct {
    const char *name;
    bool lower_is_better;
} measure;

static const measure measures[] = {
    {"auc", false},
    {"accuracy", false},
    {"average_precision", false},
    {"macro_precision", false},
    {"macro_recall", false},
    {"macro_f1", false},
    {"r2", false},
    {"log_loss", true},
    {"calibration_error", true},
    {"rmse", true},
    {"mae", true},
};

static const measure *find_measure(fw_text name)
{
    for (size_t i = 0; i < FW_COUNT(measures); i++) {
        if (fw_text_is(name, measures[i].name)) {
            return &measures[i];
        }
    }
    return nullptr;
}

static const measure *bounded_measure(const char *key)
{
    fw_text name = {key, strcspn(key, ".")};
    return strcmp(key + name.size, ".min") == 0 || strcmp(key + name.size, ".max") == 0
               ? find_measure(name)
               : nullptr;
}

bool fw_is_measure_bound(const char *key) { return bounded_measure(key); }

/* Leaves *figures nullptr where there is no such file. */
static bool read_figures(fw_check *check, const char *name, json_t **figures, fw_error *error)
{
    const char *path =
        fw_path_within(&check->arena, check->plan->workspace, fw_text_of(name), error);
    json_error_t problem;
    return path && (access(path, F_OK) != 0 || (*figures = json_load_file(path, 0, &problem)) ||
                    fw_fail(error, FW_BAD_INPUT, "cannot read the result of farrow eval: %s",
                            problem.text));
}

/* An undefined measure is NaN, which fails every comparison. */
static bool judge_bounds(fw_check *check, const json_t *figures, fw_error *error)
{
    const char *key;
    json_t *written;
    json_object_foreach (check->keys, key, written) {
        const measure *bounded = bounded_measure(key);
        double bound = 0;
        if (bounded && !fw_check_number(check, key, &bound, error)) {
            return false;
        }
        if (bounded) {
            bool is_floor = fw_text_ends_with(fw_text_of(key), ".min");
            double value = fw_member_number(figures, bounded->name);
            fw_check_verdict(check, is_floor ? value >= bound : value <= bound,
                             "%s: %.6g, and at %s %g is wanted", key, value,
                             is_floor ? "least" : "most", bound);
        }
    }
    return true;
}

static bool judge_against(fw_check *check, const json_t *figures, const json_t *baseline,
                          fw_error *error)
{
    const char *name = fw_member(check->keys, "baseline.measure");
    name = name ? name : json_object_get(figures, "rmse") ? "rmse" : "auc";
    const measure *compared = find_measure(fw_text_of(name));
    double tolerance = 0;
    if (!compared) {
        return fw_fail(error, FW_BAD_INPUT, "baseline.measure: farrow eval has no measure '%.80s'",
                       name);
    }
    if (!fw_check_number(check, "baseline.tolerance", &tolerance, error)) {
        return false;
    }
    double ours = fw_member_number(figures, name), theirs = fw_member_number(baseline, name);
    if (baseline) {
        fw_check_verdict(check,
                         (compared->lower_is_better ? ours - theirs : theirs - ours) <= tolerance,
                         "baseline: %s is %.6g, against %.6g in service; %g worse is allowed", name,
                         ours, theirs, tolerance);
    } else if (fw_member(check->keys, "baseline")) {
        fw_check_verdict(check, true, "baseline: no model is in service yet");
    }
    return true;
}

bool fw_check_model(fw_check *check, fw_error *error)
{
    json_t *figures = nullptr, *baseline = nullptr;
    bool ok = read_figures(check, FW_MODEL_FIGURES_FILE, &figures, error) &&
              read_figures(check, FW_BASELINE_FIGURES_FILE, &baseline, error) &&
              judge_bounds(check, figures, error) && judge_against(check, figures, baseline, error);
    check->rows = (double)fw_member_integer(figures, "rows");
    for (size_t i = 0; ok && i < FW_COUNT(measures); i++) {
        json_t *value = json_object_get(figures, measures[i].name);
        ok = !json_is_number(value) ||
             json_object_set(check->output, measures[i].name, value) == 0 || fw_fail_memory(error);
    }
    json_decref(figures);
    json_decref(baseline);
    return ok;
}
