#include "learners/linear/validation.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/sort.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "learners/ordering.h"

static bool find_cutoff(fw_validation *validation, const fw_problem *problem, fw_error *error)
{
    const fw_column *times = &problem->sample.rows.children[validation->time_place];
    double *moments = fw_allocate(times->length, sizeof *moments, error);
    bool ok = moments != nullptr;
    for (size_t row = 0; ok && row < times->length; row++) {
        ok = fw_row_moment(times, row, &moments[row], error) ||
             fw_source_blame(problem->source, &problem->sample, error);
    }
    if (ok) {
        fw_sort_numbers(moments, times->length);
        validation->cutoff = moments[times->length * (FW_FOLD_COUNT - 1) / FW_FOLD_COUNT];
    }
    free(moments);
    return ok;
}

bool fw_plan_validation(fw_validation *validation, const fw_problem *problem, fw_error *error)
{
    const fw_train_settings *settings = problem->settings;
    const fw_column *schema = &problem->source->schema;
    *validation = (fw_validation){FW_NOT_FOUND, FW_NOT_FOUND, .seed = (uint64_t)settings->seed};
    if (settings->validate_key && settings->validate_time) {
        return fw_fail(error, FW_BAD_USAGE, "validation goes by key or by time, not both");
    }
    if (settings->validate_key) {
        return fw_find_column(schema, settings->validate_key, "validate-key",
                              &validation->key_place, error);
    }
    return !settings->validate_time ||
           (fw_find_column(schema, settings->validate_time, "validate-time",
                           &validation->time_place, error) &&
            find_cutoff(validation, problem, error));
}

bool fw_assign_folds(const fw_validation *validation, const fw_column *rows, const uint32_t *order,
                     uint64_t window, uint8_t *folds, fw_error *error)
{
    for (size_t i = 0; i < rows->length; i++) {
        uint64_t draw = window + i;
        if (validation->key_place != FW_NOT_FOUND) {
            char room[FW_SPELLING_SIZE];
            draw = fw_hash_text(
                fw_cell_category(&rows->children[validation->key_place], order[i], room),
                validation->seed);
        } else if (validation->time_place != FW_NOT_FOUND) {
            double moment;
            if (!fw_row_moment(&rows->children[validation->time_place], order[i], &moment, error)) {
                return false;
            }
            draw = moment < validation->cutoff;
        }
        folds[i] = (uint8_t)(draw % FW_FOLD_COUNT);
    }
    return true;
}
