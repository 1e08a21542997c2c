#include "pig/schedule.h"

#include "pig/sql.h"

fw_sink *fw_schedule(fw_script *script, fw_step step, fw_relation *relation)
{
    fw_sink *sink = FW_NEW(script, fw_sink, {step, relation, .place = script->place});
    FW_ADD(script, script->sinks, sink);
    return sink;
}

void fw_schedule_print(fw_script *script, const char *text)
{
    fw_schedule(script, (fw_step){.kind = FW_STEP_PRINT, .text = text}, nullptr);
}

/* Training reads its rows several times over, so where it can it reads their file, and shares no
 * table with other readers. */
static bool reads_by_itself(fw_script *script, const fw_sink *sink)
{
    if (!script->settings.direct || !sink->step.store || !sink->step.store->builds_model) {
        return false;
    }
    const fw_relation *source = fw_program_source(script, sink->relation);
    return source && !source->inputs.count && !source->scan->pipe &&
           fw_program_scan(script, sink->relation, nullptr);
}

static void add_steps(fw_script *script, fw_sink *const *sinks, size_t count)
{
    fw_query *queries = fw_new(script, count, sizeof *queries);
    fw_usage_reset(script);
    for (size_t i = 0; i < count; i++) {
        queries[i] = (fw_query){.script = script, .step = sinks[i]->step};
        if (reads_by_itself(script, sinks[i])) {
            fw_query_rows(&queries[i], sinks[i]->relation);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (sinks[i]->relation && !queries[i].step.scans.count) {
            fw_usage_demand(script, sinks[i]->relation,
                            sinks[i]->step.kind == FW_STEP_DUMP ? FW_ORDER_SEEN : FW_ORDER_KEPT);
        }
    }
    fw_usage_propagate(script);
    for (size_t i = 0; i < count; i++) {
        if (sinks[i]->relation && !queries[i].step.scans.count) {
            fw_query_rows(&queries[i], sinks[i]->relation);
        }
        fw_plan_add(script, queries[i].step, sinks[i]->place);
    }
}

static size_t count_readings(const fw_plan *plan, const char *pipe)
{
    size_t count = 0;
    for (const fw_step *step = plan->steps.items; step < plan->steps.items + plan->steps.count;
         step++) {
        for (size_t i = 0; i < step->scans.count; i++) {
            const char *other = step->scans.items[i]->pipe;
            count += other && strcmp(other, pipe) == 0;
        }
    }
    return count;
}

/* A second reading would find no rows, and nothing would say so. */
static void check_pipes(fw_script *script, const fw_step *step)
{
    for (size_t i = 0; i < step->scans.count; i++) {
        const fw_plan_scan *scan = step->scans.items[i];
        if (scan->pipe && count_readings(&script->plan, scan->pipe) > 1) {
            script->place = (fw_place){};
            fw_reject(script,
                      "%s: '%s' is a pipe, and can be read only once; LOAD it once and use it "
                      "within one batch, or STORE it first",
                      scan->place, scan->pipe);
        }
    }
}

void fw_schedule_close_batch(fw_script *script)
{
    if (script->sinks.count == 0) {
        return;
    }
    size_t first = script->plan.steps.count;
    add_steps(script, script->sinks.items, script->sinks.count);
    for (size_t i = first; i < script->plan.steps.count; i++) {
        check_pipes(script, &script->plan.steps.items[i]);
    }
    for (size_t i = 0; i < script->tables.count; i++) {
        const char *drop =
            fw_sql_form(script, FW_FORM_DROP_TABLE, nullptr, FW_WORDS(script->tables.items[i]));
        fw_plan_add(script, (fw_step){.kind = FW_STEP_SQL, .sql = drop},
                    script->sinks.items[script->sinks.count - 1]->place);
    }
    script->sinks.count = script->tables.count = 0;
    script->batch++;
}

const char *fw_relation_explain(fw_script *script, fw_relation *relation)
{
    size_t first = script->plan.steps.count;
    fw_sink dump = {{.kind = FW_STEP_DUMP}, relation, .place = script->place};
    bool direct = script->settings.direct;
    script->settings.direct = false; /* so that the SQL shows every operator */
    add_steps(script, (fw_sink *[]){&dump}, 1);
    script->settings.direct = direct;
    fw_words lines = {};
    for (size_t i = first; i < script->plan.steps.count; i++) {
        const fw_step *step = &script->plan.steps.items[i];
        for (size_t j = 0; j < step->scans.count; j++) {
            const fw_plan_scan *scan = step->scans.items[j];
            FW_ADD(script, lines,
                   fw_format_text(script, "-- %s reads %s (%s)\n", scan->name,
                                  fw_join(script, scan->paths, ","), scan->place));
        }
        FW_ADD(script, lines,
               step->sql                     ? fw_format_text(script, "%s;\n", step->sql)
               : step->kind == FW_STEP_PAIRS ? "-- SCORE\n"
                                             : "-- STREAM\n");
    }
    script->plan.steps.count = first;
    script->tables.count = 0;
    return fw_join(script, lines, "");
}
