#include "flow/graph.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

const char *const fw_result_names[] = {"waiting", "running", "succeeded", "failed",
                                       "killed",  "skipped", "cancelled"};

/* Stops counting past the limit, since flows within flows multiply. */
static size_t count_nodes(const fw_flow *flow, size_t count)
{
    for (size_t i = 0; i < flow->job_count && count <= FW_MOST_JOBS; i++) {
        count = flow->jobs[i]->inner ? count_nodes(flow->jobs[i]->inner, count + 1) : count + 1;
    }
    return count;
}

/* `siblings` has the node of each of the flow's jobs so far. */
static bool link_parents(fw_graph *graph, const fw_flow *flow, fw_node *const *siblings,
                         fw_node *node, fw_error *error)
{
    const fw_job *job = node->job;
    node->parents =
        fw_arena_allocate(&graph->arena, job->parent_count + 1, sizeof(fw_node *), error);
    for (size_t i = 0; node->parents && i < job->parent_count; i++) {
        fw_job **found = bsearch(&job->parents[i], flow->jobs, flow->job_count, sizeof(fw_job *),
                                 fw_compare_ranks);
        fw_node *parent = siblings[found - flow->jobs];
        parent->is_handled =
            (parent->is_last || parent->is_handled) && job->trigger != FW_ALL_SUCCESS;
        parent->is_last = false;
        node->parents[i] = parent;
    }
    return node->parents;
}

static bool add_nodes(fw_graph *graph, const fw_flow *flow, fw_node *outer, fw_error *error)
{
    fw_node **siblings =
        fw_arena_allocate(&graph->arena, flow->job_count, sizeof(fw_node *), error);
    for (size_t i = 0; siblings && i < flow->job_count; i++) {
        const fw_job *job = flow->jobs[i];
        fw_node *node = siblings[i] = &graph->nodes[graph->count++];
        *node = (fw_node){.job = job, .outer = outer, .is_last = true};
        node->path = outer ? fw_arena_printf(&graph->arena, error, "%s:%s", outer->path, job->name)
                           : job->name;
        if (!node->path || !link_parents(graph, flow, siblings, node, error) ||
            (job->inner && !add_nodes(graph, job->inner, node, error))) {
            return false;
        }
        node->inner_count = (size_t)(graph->nodes + graph->count - node) - 1;
    }
    return siblings;
}

/* ---- Properties that farrow supplies ---- */

void fw_append_time(fw_buffer *out, const char *format, int64_t seconds)
{
    char text[64];
    struct tm fields;
    fw_buffer_append(
        out, text,
        gmtime_r(&(time_t){seconds}, &fields) ? strftime(text, sizeof text, format, &fields) : 0);
}

static bool supply_times(json_t *properties, const fw_run *run, fw_error *error)
{
    enum { STARTED, PERIOD, PERIOD_END, PREVIOUS_PERIOD };
    static const struct {
        const char *name, *format;
        int moment;
    } supplied[] = {
        {"azkaban.flow.start.timestamp", "%FT%TZ", STARTED},
        {"azkaban.flow.start.year", "%Y", STARTED},
        {"azkaban.flow.start.month", "%m", STARTED},
        {"azkaban.flow.start.day", "%d", STARTED},
        {"azkaban.flow.start.hour", "%H", STARTED},
        {"azkaban.flow.start.minute", "%M", STARTED},
        {"azkaban.flow.start.second", "%S", STARTED},
        {"azkaban.flow.start.timezone", "UTC", STARTED},
        {"period.date", "%F", PERIOD},
        {"period.year", "%Y", PERIOD},
        {"period.month", "%m", PERIOD},
        {"period.day", "%d", PERIOD},
        {"period.hour", "%H", PERIOD},
        {"period.start", "%FT%TZ", PERIOD},
        {"period.end", "%FT%TZ", PERIOD_END},
        {"period.previous.date", "%F", PREVIOUS_PERIOD},
        {"period.previous.hour", "%H", PREVIOUS_PERIOD},
        {"param.DATE", "%F", PERIOD},
        {"param.HOUR", "%H", PERIOD},
    };
    int64_t moments[] = {(int64_t)run->started, run->period_start, run->period_end,
                         2 * run->period_start - run->period_end};
    fw_buffer text = {};
    bool ok = true;
    for (size_t i = 0; ok && i < FW_COUNT(supplied); i++) {
        if (supplied[i].moment == STARTED || run->period_end > run->period_start) {
            fw_buffer_clear(&text);
            fw_append_time(&text, supplied[i].format, moments[supplied[i].moment]);
            ok = fw_buffer_check(&text, error) &&
                 fw_property_set(properties, supplied[i].name, fw_buffer_text(&text), error);
        }
    }
    fw_buffer_free(&text);
    return ok;
}

static bool supply(json_t *properties, const fw_project *project, const fw_flow *flow,
                   const fw_run *run, fw_error *error)
{
    return supply_times(properties, run, error) &&
           fw_property_printf(properties, error, "azkaban.flow.start.milliseconds", "%03d",
                              (int)(fmod(run->started, 1) * 1000)) &&
           fw_property_printf(properties, error, "azkaban.flow.execid", "%" PRId64, run->id) &&
           fw_property_set(properties, "azkaban.flow.flowid", fw_text_of(flow->name), error) &&
           fw_property_set(properties, "azkaban.flow.projectname", fw_text_of(project->name),
                           error) &&
           fw_property_set(properties, "azkaban.flow.uuid", fw_text_of(run->uuid), error) &&
           fw_property_set(properties, "project.dir", fw_text_of(project->folder), error);
}

bool fw_graph_make(fw_graph *graph, const fw_project *project, const fw_flow *flow,
                   const fw_run *run, fw_error *error)
{
    *graph = (fw_graph){.flow = flow,
                        .supplied = json_object(),
                        .properties = json_object(),
                        .parameters = run->parameters};
    size_t count = count_nodes(flow, 0);
    if (count > FW_MOST_JOBS) {
        return fw_fail(error, FW_BAD_INPUT, "the flow '%s' has more than %d jobs", flow->name,
                       FW_MOST_JOBS);
    }
    graph->nodes = fw_arena_allocate(&graph->arena, count, sizeof(fw_node), error);
    return graph->nodes && add_nodes(graph, flow, nullptr, error) &&
           supply(graph->supplied, project, flow, run, error) &&
           fw_properties_add(graph->properties, flow->config, error) &&
           fw_properties_add(graph->properties, run->parameters, error);
}

void fw_graph_free(fw_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        fw_node_forget(&graph->nodes[i]);
        json_decref(graph->nodes[i].output);
    }
    json_decref(graph->supplied);
    json_decref(graph->properties);
    fw_arena_free(&graph->arena);
}

void fw_node_forget(fw_node *node)
{
    json_decref(node->properties);
    json_decref(node->data);
    node->properties = node->data = nullptr;
}

static bool supply_to_job(const fw_graph *graph, const fw_job *job, json_t *data, fw_error *error)
{
    return fw_properties_add(data, graph->supplied, error) &&
           fw_property_set(data, "working.dir", fw_text_of(job->folder), error) &&
           fw_property_set(data, "azkaban.job.id", fw_text_of(job->name), error) &&
           fw_property_set(data, "azkaban.job.attempt", FW_TEXT_LITERAL("0"), error);
}

/* Later ones win. What an embedded flow has is all inherited, so it takes only its own share. */
bool fw_node_gather(const fw_graph *graph, fw_node *node, fw_error *error)
{
    const fw_job *job = node->job;
    const fw_node *outer = node->outer;
    fw_node_forget(node);
    json_t *properties = node->properties = json_object(), *data = node->data = json_object();
    bool ok = job->inner || (supply_to_job(graph, job, data, error) &&
                             fw_properties_add(properties, data, error) &&
                             fw_properties_add(properties, job->shared, error));
    ok = ok &&
         fw_properties_add(properties, outer ? outer->properties : graph->properties, error) &&
         fw_properties_add(data, outer ? outer->data : nullptr, error);
    for (size_t i = 0; ok && i < job->parent_count; i++) {
        ok = fw_properties_add(properties, node->parents[i]->output, error) &&
             fw_properties_add(data, node->parents[i]->output, error);
    }
    return ok && fw_properties_add(properties, job->own, error);
}

fw_job_plan fw_node_plan(const fw_graph *graph, const fw_node *node, const char *program,
                         const char *workspace, fw_arena *arena)
{
    return (fw_job_plan){
        .job = node->job,
        .resolver = {node->properties, arena, .parameters = graph->parameters, .data = node->data},
        .program = program,
        .workspace = workspace,
        .previous_rows = NAN};
}
