/* Finding a project's files, and what its two formats share. */
#include "flow/project.h"

#include "core/file.h"
#include "core/memory.h"

#include <limits.h>
#include <sys/stat.h>

json_t *fw_project_keep(fw_project *project, json_t *value, fw_error *error)
{
    return json_array_append_new(project->kept, value) == 0 || fw_fail_memory(error) ? value
                                                                                     : nullptr;
}

fw_flow *fw_project_add_flow(fw_project *project, const char *name, fw_error *error)
{
    fw_flow *flow = fw_arena_allocate(&project->arena, 1, sizeof *flow, error);
    if (!flow) {
        return nullptr;
    }
    flow->name = name;
    FW_PUSH(fw_flow *, &project->flows, flow);
    return fw_buffer_check(&project->flows, error) &&
                   fw_dictionary_add(&project->flow_names, fw_text_of(name), nullptr, error)
               ? flow
               : nullptr;
}

fw_flow *fw_project_find(const fw_project *project, fw_text name, fw_error *error)
{
    size_t number = fw_dictionary_find(&project->flow_names, name);
    if (number != FW_NOT_FOUND) {
        return fw_project_flow(project, number);
    }
    fw_buffer names = {};
    for (size_t i = 0; i < fw_project_flow_count(project); i++) {
        fw_buffer_printf(&names, "%s%s", i ? ", " : "", fw_project_flow(project, i)->name);
    }
    fw_error_set(error, FW_BAD_INPUT, "there is no flow '%.*s'; the project has %s", FW_SHOW(name),
                 fw_buffer_string(&names));
    fw_buffer_free(&names);
    return nullptr;
}

bool fw_check_flow_depth(size_t depth, const char *place, fw_error *error)
{
    return depth <= FW_DEEPEST_FLOW ||
           fw_fail(error, FW_BAD_INPUT, "%s: flows are embedded more than %d deep", place,
                   FW_DEEPEST_FLOW);
}

json_t *fw_flow_settings(const fw_flow *flow, json_t *parameters)
{
    json_t *settings = json_copy(flow->settings);
    if (json_object_update(settings, parameters) != 0) {
        json_decref(settings);
        return nullptr;
    }
    return settings;
}

/* ---- Dependencies ---- */

static void mark_ancestry(fw_job *job, size_t mark, fw_buffer *marked)
{
    if (job->mark == mark) {
        return;
    }
    job->mark = mark;
    if (marked) {
        FW_PUSH(fw_job *, marked, job);
    }
    for (size_t i = 0; i < job->parent_count; i++) {
        mark_ancestry(job->parents[i], mark, marked);
    }
}

size_t fw_jobs_mark(fw_project *project, fw_job *const *jobs, size_t count, fw_buffer *marked)
{
    project->marks++;
    for (size_t i = 0; i < count; i++) {
        mark_ancestry(jobs[i], project->marks, marked);
    }
    return project->marks;
}

int fw_compare_ranks(const void *a, const void *b)
{
    size_t left = (*(fw_job *const *)a)->rank, right = (*(fw_job *const *)b)->rank;
    return (left > right) - (left < right);
}

typedef struct {
    fw_project *project;
    fw_dictionary names;
    fw_job **jobs;  /* by the number of their name */
    fw_job **order; /* being filled */
    size_t ordered;
    size_t entered, placed; /* marks */
    fw_buffer trail;        /* fw_job pointers: the path of the walk */
    size_t ancestry;        /* the mark of the ancestors of the job whose condition is being read */
} linker;

static fw_job *job_named(const linker *state, fw_text name)
{
    size_t number = fw_dictionary_find(&state->names, name);
    return number == FW_NOT_FOUND ? nullptr : state->jobs[number];
}

static bool add_name(linker *state, fw_job *job, fw_error *error)
{
    const fw_job *twin = job_named(state, fw_text_of(job->name));
    if (twin) {
        return fw_fail(error, FW_BAD_INPUT, "%s: the job '%s' is also defined at %s; rename one",
                       job->place, job->name, twin->place);
    }
    if (!job->type || !*job->type) {
        return fw_fail(error, FW_BAD_INPUT, "%s: the job '%s' has no type", job->place, job->name);
    }
    state->jobs[state->names.count] = job;
    return fw_dictionary_add(&state->names, fw_text_of(job->name), nullptr, error);
}

static bool find_parents(linker *state, fw_job *job, fw_error *error)
{
    fw_text list = fw_list_of(job->dependencies);
    job->parents =
        fw_arena_allocate(&state->project->arena, list.size / 2 + 1, sizeof(fw_job *), error);
    for (fw_text name; job->parents && fw_list_next(&list, &name);) {
        fw_job *parent = job_named(state, name);
        if (!parent) {
            return fw_fail(error, FW_BAD_INPUT,
                           "%s: '%s' depends on '%.*s', but there is no such job", job->place,
                           job->name, FW_SHOW(name));
        }
        job->parents[job->parent_count++] = parent;
    }
    return job->parents;
}

static bool fail_cycle(const linker *state, const fw_job *job, fw_error *error)
{
    fw_buffer names = {};
    for (size_t i = 0; i < FW_ITEM_COUNT(fw_job *, state->trail); i++) {
        const fw_job *step = FW_ITEMS(fw_job *, state->trail)[i];
        if (step == job || names.size) {
            fw_buffer_printf(&names, "%s -> ", step->name);
        }
    }
    fw_error_set(error, FW_BAD_INPUT, "%s: jobs depend on each other in a cycle: %s%s", job->place,
                 fw_buffer_string(&names), job->name);
    fw_buffer_free(&names);
    return false;
}

static bool place_job(linker *state, fw_job *job, fw_error *error)
{
    if (job->mark == state->placed || job->mark == state->entered) {
        return job->mark == state->placed || fail_cycle(state, job, error);
    }
    job->mark = state->entered;
    FW_PUSH(fw_job *, &state->trail, job);
    if (!fw_buffer_check(&state->trail, error)) {
        return false;
    }
    for (size_t i = 0; i < job->parent_count; i++) {
        if (!place_job(state, job->parents[i], error)) {
            return false;
        }
    }
    state->trail.size -= sizeof(fw_job *);
    job->mark = state->placed;
    job->rank = state->ordered++;
    state->order[job->rank] = job;
    return true;
}

static bool check_reference(void *context, fw_text name, fw_text key, const char **value,
                            fw_error *error)
{
    const linker *state = context;
    const fw_job *job = job_named(state, name);
    *value = nullptr;
    return (job && job->mark == state->ancestry) ||
           fw_fail(error, FW_BAD_INPUT, "${%.*s:%.*s} needs a job that this one depends on",
                   FW_SHOW(name), FW_SHOW(key));
}

static bool read_condition(linker *state, fw_job *job, fw_error *error)
{
    fw_condition condition;
    if (!job->condition || !*job->condition) {
        job->condition = nullptr;
        return true;
    }
    if (strstr(job->condition, "${")) {
        state->ancestry = fw_jobs_mark(state->project, job->parents, job->parent_count, nullptr);
    }
    if (!fw_condition_evaluate(job->condition, (fw_job_outputs){state, check_reference}, &condition,
                               error)) {
        return fw_fail_within(error, "%s", job->place);
    }
    job->trigger = condition.trigger;
    return true;
}

bool fw_jobs_link(fw_project *project, fw_job **jobs, size_t count, fw_error *error)
{
    static bool (*const stages[])(linker *, fw_job *, fw_error *) = {find_parents, place_job,
                                                                     read_condition};
    linker state = {.project = project,
                    .order = jobs,
                    .entered = project->marks + 1,
                    .placed = project->marks + 2};
    project->marks += 2;
    state.jobs = fw_allocate(count + 1, sizeof(fw_job *), error);
    bool ok = state.jobs &&
              (count <= FW_MOST_JOBS ||
               fw_fail(error, FW_BAD_INPUT, "a flow can have at most %d jobs", FW_MOST_JOBS));
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_name(&state, jobs[i], error);
    }
    for (size_t stage = 0; stage < FW_COUNT(stages); stage++) {
        for (size_t i = 0; ok && i < count; i++) {
            ok = stages[stage](&state, state.jobs[i], error);
        }
    }
    free(state.jobs);
    fw_dictionary_free(&state.names);
    fw_buffer_free(&state.trail);
    return ok;
}

/* ---- Files ---- */

static bool add_file(fw_project *project, const char *path, const char *folder, fw_buffer *files,
                     fw_error *error)
{
    static const char *const extensions[] = {".job", ".properties", ".flow", ".project"};
    fw_text name = fw_text_of(basename(path));
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        if (fw_text_ends_with(name, extensions[i])) {
            name.size -= strlen(extensions[i]);
            const char *stem = fw_arena_copy(&project->arena, name, error);
            FW_PUSH(fw_project_file, files, {path, folder, stem, extensions[i]});
            return stem && fw_buffer_check(files, error);
        }
    }
    return true;
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* `folder` is as the user wrote it. Its own files come before its folders. */
static bool list_files(fw_project *project, const char *folder, const char *absolute,
                       fw_buffer *files, fw_error *error)
{
    fw_buffer entries = {};
    bool ok = fw_list_folder(folder, &project->arena, &entries, error);
    const char **paths = FW_ITEMS(const char *, entries);
    size_t folder_count = 0;
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(const char *, entries); i++) {
        if (basename(paths[i])[0] == '.') {
            continue;
        }
        if (is_real_folder(paths[i])) {
            paths[folder_count++] = paths[i];
        } else {
            ok = add_file(project, paths[i], absolute, files, error);
        }
    }
    for (size_t i = 0; ok && i < folder_count; i++) {
        const char *inner =
            fw_arena_printf(&project->arena, error, "%s/%s", absolute, basename(paths[i]));
        ok = inner && list_files(project, paths[i], inner, files, error);
    }
    fw_buffer_free(&entries);
    return ok;
}

static bool read_files(fw_project *project, const fw_project_file *files, size_t count,
                       fw_error *error)
{
    bool has_jobs = false, has_flows = false, has_project = false;
    for (size_t i = 0; i < count; i++) {
        has_jobs |= strcmp(files[i].extension, ".job") == 0;
        has_flows |= strcmp(files[i].extension, ".flow") == 0;
        has_project |= strcmp(files[i].extension, ".project") == 0;
    }
    if (has_jobs && !(has_flows && has_project)) {
        return fw_read_job_files(project, files, count, error);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(files[i].extension, ".flow") == 0 &&
            !fw_read_flow_file(project, &files[i], error)) {
            return false;
        }
    }
    return has_flows ||
           fw_fail(error, FW_BAD_INPUT, "%s has no .job or .flow files", project->folder);
}

bool fw_project_load(fw_project *project, const char *folder, fw_error *error)
{
    *project = (fw_project){.kept = json_array()};
    char absolute[PATH_MAX];
    struct stat status;
    if (!realpath(folder, absolute) || stat(absolute, &status) != 0) {
        return fw_fail_errno(error, "cannot open %s", folder);
    }
    if (!S_ISDIR(status.st_mode)) {
        return fw_fail(error, FW_BAD_USAGE, "%s is a file; name the project's folder, unzipped",
                       folder);
    }
    project->folder = fw_arena_copy(&project->arena, fw_text_of(absolute), error);
    if (!project->folder) {
        return false;
    }
    project->name = strrchr(project->folder, '/') + 1;
    fw_buffer files = {};
    bool ok = list_files(project, folder, project->folder, &files, error) &&
              read_files(project, FW_ITEMS(fw_project_file, files),
                         FW_ITEM_COUNT(fw_project_file, files), error);
    fw_buffer_free(&files);
    return ok;
}

void fw_project_free(fw_project *project)
{
    json_decref(project->kept);
    fw_buffer_free(&project->flows);
    fw_dictionary_free(&project->flow_names);
    fw_arena_free(&project->arena);
}
