#include "learners/learner.h"

#include "learners/table.h"

#define DECLARE(name) extern const fw_learner fw_##name##_learner;
FW_LEARNERS(DECLARE, DECLARE, DECLARE)

#define ROW(name) &fw_##name##_learner,
const fw_learner *const fw_learners[] = {FW_LEARNERS(ROW, ROW, ROW) nullptr};

static_assert(FW_COUNT(fw_learners) - 1 <= FW_MOST_LEARNERS, "Pig's tables need room for them all");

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
