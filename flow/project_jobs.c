/* Azkaban's Flow 1.0. A job is a .job file; a job that nothing depends on names a flow, made of
 * itself and its ancestors. */
#include "flow/project.h"

#include <stdlib.h>

static bool is_within(const char *folder, const char *outer)
{
    size_t size = strlen(outer);
    return strncmp(folder, outer, size) == 0 && (folder[size] == '/' || !folder[size]);
}

/* What the .properties files read so far give to the jobs of a folder and of its folders. */
typedef struct {
    const char *folder;
    json_t *properties;
} scope;

static json_t *shared_in(const fw_buffer *scopes, const char *folder)
{
    for (size_t i = FW_ITEM_COUNT(scope, *scopes); i-- > 0;) {
        if (is_within(folder, FW_ITEMS(scope, *scopes)[i].folder)) {
            return FW_ITEMS(scope, *scopes)[i].properties;
        }
    }
    return nullptr;
}

static bool read_shared(fw_project *project, const fw_project_file *file, fw_buffer *scopes,
                        fw_error *error)
{
    json_t *properties = fw_project_keep(project, json_object(), error);
    if (!fw_properties_add(properties, shared_in(scopes, file->folder), error)) {
        return false;
    }
    FW_PUSH(scope, scopes, {file->folder, properties});
    return fw_buffer_check(scopes, error) && fw_properties_read(file->path, properties, error);
}

static const char *setting(const fw_job *job, const char *name)
{
    return fw_member(json_object_get(job->own, name) ? job->own : job->shared, name);
}

static bool read_job(fw_project *project, const fw_project_file *file, json_t *shared,
                     fw_buffer *jobs, fw_error *error)
{
    fw_job *job = fw_arena_allocate(&project->arena, 1, sizeof *job, error);
    json_t *own = fw_project_keep(project, json_object(), error);
    if (!job || !own || !fw_properties_read(file->path, own, error)) {
        return false;
    }
    *job = (fw_job){.name = file->stem,
                    .place = file->path,
                    .folder = file->folder,
                    .shared = shared,
                    .own = own};
    job->type = setting(job, "type");
    job->dependencies = setting(job, "dependencies");
    job->condition = setting(job, "condition");
    FW_PUSH(fw_job *, jobs, job);
    return fw_buffer_check(jobs, error);
}

static bool read_jobs(fw_project *project, const fw_project_file *files, size_t count,
                      fw_buffer *jobs, fw_error *error)
{
    fw_buffer scopes = {};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = strcmp(files[i].extension, ".properties") != 0 ||
             read_shared(project, &files[i], &scopes, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = strcmp(files[i].extension, ".job") != 0 ||
             read_job(project, &files[i], shared_in(&scopes, files[i].folder), jobs, error);
    }
    fw_buffer_free(&scopes);
    return ok;
}

/* ---- Flows ---- */

typedef struct {
    fw_job **items; /* each after its parents */
    size_t count;
} job_list;

/* The flow of some last jobs and their ancestors. It takes its settings from the first. */
static fw_flow *add_flow(fw_project *project, const char *name, job_list last, fw_error *error)
{
    fw_flow *flow = fw_project_add_flow(project, name, error);
    if (!flow) {
        return nullptr;
    }
    fw_buffer jobs = {};
    fw_jobs_mark(project, last.items, last.count, &jobs);
    if (fw_buffer_check(&jobs, error)) {
        flow->jobs = (fw_job **)fw_arena_copy(&project->arena, fw_buffer_text(&jobs), error);
        flow->job_count = FW_ITEM_COUNT(fw_job *, jobs);
    }
    fw_buffer_free(&jobs);
    if (!flow->jobs) {
        return nullptr;
    }
    qsort(flow->jobs, flow->job_count, sizeof(fw_job *), fw_compare_ranks);
    flow->settings = fw_project_keep(project, json_object(), error);
    bool ok = fw_properties_add(flow->settings, last.items[0]->shared, error) &&
              fw_properties_add(flow->settings, last.items[0]->own, error);
    return ok ? flow : nullptr;
}

static bool add_named_flows(fw_project *project, job_list all, fw_error *error)
{
    size_t is_needed = ++project->marks;
    for (size_t i = 0; i < all.count; i++) {
        for (size_t k = 0; k < all.items[i]->parent_count; k++) {
            all.items[i]->parents[k]->mark = is_needed;
        }
    }
    /* In this order, making a flow changes only the marks of jobs that have had their turn. */
    for (size_t i = 0; i < all.count; i++) {
        fw_job *job = all.items[i];
        bool is_last = job->mark != is_needed;
        if (is_last ||
            fw_text_equal_folded(fw_list_of(setting(job, "root.node")), FW_TEXT_LITERAL("true"))) {
            fw_flow *flow = add_flow(project, job->name, (job_list){&job, 1}, error);
            if (!flow) {
                return false;
            }
            flow->by_default = is_last;
        }
    }
    return true;
}

static bool link_embedded(fw_project *project, fw_job *job, fw_error *error)
{
    const char *name = setting(job, "flow.name");
    if (strcmp(job->type, "flow") != 0) {
        return true;
    }
    if (!name) {
        return fw_fail(error, FW_BAD_INPUT, "%s: a job of type flow needs flow.name", job->place);
    }
    fw_flow *inner = fw_project_find(project, fw_text_of(name), error);
    if (!inner) {
        return fw_fail_within(error, "%s", job->place);
    }
    job->inner = inner;
    inner->by_default = false;
    return true;
}

/* A flow is marked through its last job, which no other flow ends with. */
static bool check_embedding(const fw_flow *flow, size_t entered, size_t depth, fw_error *error)
{
    fw_job *last = flow->jobs[flow->job_count - 1];
    if (last->mark == entered) {
        return fw_fail(error, FW_BAD_INPUT, "%s: the flow '%s' embeds itself, in a cycle",
                       last->place, flow->name);
    }
    if (!fw_check_flow_depth(depth, last->place, error)) {
        return false;
    }
    if (last->mark == entered + 1) {
        return true;
    }
    last->mark = entered;
    for (size_t i = 0; i < flow->job_count; i++) {
        if (flow->jobs[i]->inner &&
            !check_embedding(flow->jobs[i]->inner, entered, depth + 1, error)) {
            return false;
        }
    }
    last->mark = entered + 1;
    return true;
}

/* Flows often share jobs, so those that run by default, and do not recur, run as one. */
static bool unite_flows(fw_project *project, job_list all, fw_error *error)
{
    job_list last = {fw_arena_allocate(&project->arena, all.count, sizeof(fw_job *), error), 0};
    if (!last.items) {
        return false;
    }
    fw_flow *only = nullptr;
    for (size_t i = 0; i < fw_project_flow_count(project); i++) {
        fw_flow *flow = fw_project_flow(project, i);
        if (flow->by_default && !json_object_get(flow->settings, "schedule.every")) {
            last.items[last.count++] = flow->jobs[flow->job_count - 1];
            flow->by_default = false;
            only = flow;
        }
    }
    fw_flow *united = last.count > 1 ? add_flow(project, "ROOT", last, error) : only;
    if (united) {
        united->by_default = true;
    }
    return united || last.count == 0;
}

bool fw_read_job_files(fw_project *project, const fw_project_file *files, size_t count,
                       fw_error *error)
{
    fw_buffer jobs = {};
    bool ok = read_jobs(project, files, count, &jobs, error);
    job_list all = {FW_ITEMS(fw_job *, jobs), FW_ITEM_COUNT(fw_job *, jobs)};
    ok = ok && fw_jobs_link(project, all.items, all.count, error) &&
         add_named_flows(project, all, error);
    for (size_t i = 0; ok && i < all.count; i++) {
        ok = (strcmp(all.items[i]->name, "ROOT") != 0 ||
              fw_fail(error, FW_BAD_INPUT, "%s: the name ROOT is reserved", all.items[i]->place)) &&
             link_embedded(project, all.items[i], error);
    }
    project->marks += 2;
    for (size_t i = 0; ok && i < fw_project_flow_count(project); i++) {
        ok = check_embedding(fw_project_flow(project, i), project->marks - 1, 0, error);
    }
    ok = ok && unite_flows(project, all, error);
    fw_buffer_free(&jobs);
    return ok;
}
