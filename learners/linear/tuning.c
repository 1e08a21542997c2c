#include "learners/linear/tuning.h"

#include "core/memory.h"
#include "learners/linear/validation.h"

#include <math.h>

enum { REACH = 6 };

/* A gain smaller than this share of the loss is not worth another step. */
static constexpr double NEGLIGIBLE = 1e-4;

fw_tuning_scope fw_scope_tuning(const fw_problem *problem, const fw_supply *supply, double share,
                                double most_folds)
{
    double all_windows = (double)fw_supply_window_count(supply);
    double windows = ceil(fmin(share, 1) * all_windows);
    double fold_rows = problem->total_rows * windows / all_windows / FW_FOLD_COUNT;
    double folds = fmin(
        ceil(FW_ENOUGH_VALIDATION_ROWS / fold_rows),
        problem->settings->validate_time ? 1 : fmax(fmin(floor(most_folds), FW_FOLD_COUNT), 1));
    return (fw_tuning_scope){(uint64_t)windows, windows / all_windows, (size_t)folds, fold_rows};
}

typedef struct {
    double centre;
    double factor;
    fw_trial *trial;
    void *context;
    double *losses; /* by step, from -REACH to REACH + 1 */
} walk;

static bool try_steps(const walk *search, int first, int second, fw_error *error)
{
    double values[2] = {search->centre * pow(search->factor, first),
                        search->centre * pow(search->factor, second)};
    double losses[2];
    if (!search->trial(search->context, values, losses, error)) {
        return false;
    }
    search->losses[first] = isnan(losses[0]) ? INFINITY : losses[0];
    search->losses[second] = isnan(losses[1]) ? INFINITY : losses[1];
    return true;
}

static bool is_better(double loss, double than) { return loss < than * (1 - NEGLIGIBLE); }

bool fw_tune(double *value, double *loss, double factor, fw_trial *trial, void *context,
             fw_error *error)
{
    double room[2 * REACH + 2];
    double *losses = room + REACH;
    walk search = {*value / sqrt(factor), factor, trial, context, losses};
    if (!try_steps(&search, 0, 1, error)) {
        return false;
    }
    *loss = FW_MIN(losses[0], losses[1]);
    if (losses[0] == losses[1]) {
        return true;
    }
    int best = losses[1] < losses[0];
    int direction = best ? 1 : -1;
    for (int tried = 0; tried < REACH; tried += 2) {
        if (!try_steps(&search, best + direction, best + 2 * direction, error)) {
            return false;
        }
        for (int step = 0; step < 2; step++, best += direction) {
            if (!is_better(losses[best + direction], losses[best])) {
                double curvature = losses[best - 1] - 2 * losses[best] + losses[best + 1];
                double offset = isfinite(curvature) && curvature > 0
                                    ? (losses[best - 1] - losses[best + 1]) / (2 * curvature)
                                    : 0;
                *value = search.centre * pow(factor, best + FW_MAX(FW_MIN(offset, 0.5), -0.5));
                return true;
            }
            *loss = losses[best + direction];
        }
    }
    *value = search.centre * pow(factor, best);
    return true;
}
