/* Adding a step to the plan. It needs each earlier one of its batch that writes what it reads. */
#include "pig/sql.h"

static bool any_within(fw_words paths, const char *folder)
{
    size_t size = strlen(folder);
    size -= size > 1 && folder[size - 1] == '/';
    bool found = false;
    for (size_t i = 0; i < paths.count; i++) {
        found |= strncmp(paths.items[i], folder, size) == 0 && strchr("/", paths.items[i][size]);
    }
    return found;
}

static bool reads(const fw_step *step, const char *folder)
{
    bool found = any_within(step->models, folder);
    for (size_t i = 0; i < step->scans.count; i++) {
        found |= any_within(step->scans.items[i]->paths, folder);
    }
    return found;
}

size_t fw_plan_add(fw_script *script, fw_step step, fw_place place)
{
    const fw_step *steps = script->plan.steps.items;
    for (size_t i = 0; i < script->plan.steps.count; i++) {
        if (steps[i].batch == script->batch && steps[i].path && reads(&step, steps[i].path)) {
            FW_ADD(script, step.needs, i);
        }
    }
    step.place = fw_place_name(script, place);
    step.batch = script->batch;
    FW_ADD(script, script->plan.steps, step);
    return script->plan.steps.count - 1;
}
