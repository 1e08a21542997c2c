/* Azkaban's Flow 2.0. Each .flow file is one flow, with `config` and a list of `nodes`. */
#include "core/memory.h"
#include "flow/project.h"
#include "flow/yaml_file.h"

typedef struct {
    fw_project *project;
    const fw_project_file *file;
    size_t job_count; /* aliases can repeat a list of nodes many times over */
} reader;

static bool read_flow(reader *in, json_t *mapping, fw_flow *flow, size_t depth, fw_error *error);

static const char *place_of(reader *in, const json_t *mapping, fw_error *error)
{
    return fw_arena_printf(&in->project->arena, error, "%s:%lld", in->file->path,
                           FW_MAX(json_integer_value(json_object_get(mapping, FW_YAML_LINE)), 1));
}

static bool is_empty(const json_t *value)
{
    const char *text = json_string_value(value);
    return !value || (text && (!*text || strcmp(text, "~") == 0));
}

static bool check_keys(json_t *mapping, const char *allowed, fw_error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach (mapping, key, value) {
        if (*key && !fw_list_has(allowed, key)) {
            return fw_fail(error, FW_BAD_INPUT, "unknown key '%.80s'; the keys here are %s", key,
                           allowed);
        }
    }
    return true;
}

/* A scalar, or a list of them with commas between. nullptr is left as it is. */
static bool read_text(reader *in, const json_t *mapping, const char *key, const char **text,
                      fw_error *error)
{
    const json_t *value = json_object_get(mapping, key);
    if (!value || json_is_string(value)) {
        *text = json_string_value(value);
        return true;
    }
    fw_buffer joined = {};
    bool is_flat = json_is_array(value);
    for (size_t i = 0; is_flat && i < json_array_size(value); i++) {
        const char *item = json_string_value(json_array_get(value, i));
        is_flat = item;
        fw_buffer_printf(&joined, "%s%s", i ? ", " : "", item ? item : "");
    }
    bool ok = (is_flat || fw_fail(error, FW_BAD_INPUT,
                                  "'%.80s' must be a text or a list of texts; quote it", key)) &&
              fw_buffer_check(&joined, error);
    *text = ok ? fw_arena_copy(&in->project->arena, fw_buffer_text(&joined), error) : nullptr;
    fw_buffer_free(&joined);
    return *text;
}

static json_t *read_config(reader *in, const json_t *mapping, fw_error *error)
{
    json_t *config = json_object_get(mapping, "config");
    json_t *properties = fw_project_keep(in->project, json_object(), error);
    if (!properties || !(is_empty(config) || json_is_object(config) ||
                         fw_fail(error, FW_BAD_INPUT, "config must be lines of 'name: value'"))) {
        return nullptr;
    }
    const char *key, *text;
    json_t *value;
    json_object_foreach (config, key, value) {
        if (*key && !(read_text(in, config, key, &text, error) &&
                      fw_property_set(properties, key, fw_list_of(text), error))) {
            return nullptr;
        }
    }
    return properties;
}

static bool read_fields(reader *in, json_t *node, fw_job *job, fw_error *error)
{
    if (!check_keys(node, "name, type, config, dependsOn, condition, nodes, trigger", error) ||
        !read_text(in, node, "name", &job->name, error) ||
        !read_text(in, node, "type", &job->type, error) ||
        !read_text(in, node, "dependsOn", &job->dependencies, error) ||
        !read_text(in, node, "condition", &job->condition, error)) {
        return false;
    }
    if (!job->name || !*job->name || strpbrk(job->name, ":,")) {
        return fw_fail(error, FW_BAD_INPUT, "a node needs a name, with no colon or comma in it");
    }
    if (++in->job_count > FW_MOST_JOBS) {
        return fw_fail(error, FW_BAD_INPUT, "a flow can have at most %d jobs", FW_MOST_JOBS);
    }
    job->own = read_config(in, node, error);
    return job->own;
}

static fw_job *read_node(reader *in, json_t *node, size_t depth, fw_error *error)
{
    fw_job *job = fw_arena_allocate(&in->project->arena, 1, sizeof *job, error);
    const char *place = place_of(in, node, error);
    if (!job || !place) {
        return nullptr;
    }
    *job = (fw_job){.place = place, .folder = in->file->folder};
    if (!read_fields(in, node, job, error)) {
        fw_error_prefix(error, "%s", place);
        return nullptr;
    }
    if (!job->type || strcmp(job->type, "flow") != 0) {
        return !json_object_get(node, "nodes") ||
                       fw_fail(error, FW_BAD_INPUT, "%s: '%s' has nodes, so its type must be flow",
                               place, job->name)
                   ? job
                   : nullptr;
    }
    fw_flow *inner = fw_arena_allocate(&in->project->arena, 1, sizeof *inner, error);
    job->inner = inner;
    return inner && read_flow(in, node, inner, depth + 1, error) ? job : nullptr;
}

static bool read_flow(reader *in, json_t *mapping, fw_flow *flow, size_t depth, fw_error *error)
{
    const json_t *nodes = json_object_get(mapping, "nodes");
    const char *place = place_of(in, mapping, error);
    size_t count = json_array_size(nodes);
    bool is_list = count > 0;
    for (size_t i = 0; i < count; i++) {
        is_list &= json_is_object(json_array_get(nodes, i));
    }
    if (!place || !fw_check_flow_depth(depth, place, error)) {
        return false;
    }
    if (!is_list) {
        return fw_fail(error, FW_BAD_INPUT,
                       "%s: a flow needs 'nodes:', a list whose items start '- name:'", place);
    }
    flow->jobs = fw_arena_allocate(&in->project->arena, count, sizeof(fw_job *), error);
    for (; flow->jobs && flow->job_count < count; flow->job_count++) {
        flow->jobs[flow->job_count] =
            read_node(in, json_array_get(nodes, flow->job_count), depth, error);
        if (!flow->jobs[flow->job_count]) {
            return false;
        }
    }
    return flow->jobs && fw_jobs_link(in->project, flow->jobs, count, error);
}

bool fw_read_flow_file(fw_project *project, const fw_project_file *file, fw_error *error)
{
    reader in = {.project = project, .file = file};
    if (fw_dictionary_find(&project->flow_names, fw_text_of(file->stem)) != FW_NOT_FOUND) {
        return fw_fail(error, FW_BAD_INPUT, "%s: another flow has this name; rename one",
                       file->path);
    }
    json_t *root = fw_yaml_read(file->path, error);
    fw_flow *flow = root && fw_project_keep(project, root, error)
                        ? fw_project_add_flow(project, file->stem, error)
                        : nullptr;
    if (!flow) {
        return false;
    }
    flow->by_default = true;
    if (check_keys(root, "config, nodes, trigger, name, type", error)) {
        flow->settings = flow->config = read_config(&in, root, error);
    }
    return (flow->config || fw_fail_within(error, "%s", file->path)) &&
           read_flow(&in, root, flow, 0, error);
}
