#include "learners/learner.h"

extern const fw_learner fw_logistic_learner, fw_regression_learner, fw_pegasos_learner,
    fw_ftrl_learner, fw_lbfgs_learner, fw_boosted_trees_learner, fw_random_forest_learner;

const fw_learner *const fw_learners[] = {
    &fw_logistic_learner, &fw_regression_learner,    &fw_pegasos_learner,       &fw_ftrl_learner,
    &fw_lbfgs_learner,    &fw_boosted_trees_learner, &fw_random_forest_learner, nullptr,
};

const fw_learner *fw_learner_find(const char *name, fw_error *error)
{
    fw_buffer known = {};
    const fw_learner *const *learner = fw_learners;
    for (;
         name && *learner && !fw_text_equal_folded(fw_text_of(name), fw_text_of((*learner)->name));
         learner++) {
        fw_buffer_printf(&known, "%s%s", known.size ? ", " : "", (*learner)->name);
    }
    if (!*learner) {
        fw_error_set(error, FW_BAD_USAGE, "unknown learner '%s'; the learners are %s", name,
                     fw_buffer_string(&known));
    }
    fw_buffer_free(&known);
    return *learner;
}
