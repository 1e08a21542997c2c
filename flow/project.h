/* An Azkaban project as it is written: .job and .properties files, or Flow 2.0 YAML. */
#pragma once

#include "core/dictionary.h"
#include "flow/expression.h"
#include "flow/properties.h"

/* Of jobs in one flow with its embedded flows spelled out, and of flows within flows. */
enum { FW_MOST_JOBS = 20000, FW_DEEPEST_FLOW = 32 };

typedef struct fw_flow fw_flow;

typedef struct fw_job {
    const char *name;
    const char *type;
    const char *place;  /* "daily.flow:12", for messages */
    const char *folder; /* of its file; absolute */
    json_t *shared;     /* from .properties files, or nullptr */
    json_t *own;
    const char *dependencies; /* names, with commas between them; or nullptr */
    const char *condition;    /* or nullptr */
    const fw_flow *inner;     /* of a job whose type is flow */

    /* Set by fw_jobs_link. */
    struct fw_job **parents;
    size_t parent_count;
    fw_trigger trigger;
    size_t rank; /* greater than its parents' */
    size_t mark; /* of the latest walk that reached it */
} fw_job;

struct fw_flow {
    const char *name;
    json_t *config;   /* inherited by its jobs; or nullptr */
    json_t *settings; /* where its schedule and failure action are written */
    fw_job **jobs;    /* by rank */
    size_t job_count;
    bool by_default; /* runs when no flow is named */
};

typedef struct {
    const char *folder; /* absolute */
    const char *name;
    fw_buffer flows;          /* fw_flow pointers */
    fw_dictionary flow_names; /* numbered as the flows are */
    size_t marks;
    json_t *kept; /* owns the properties */
    fw_arena arena;
} fw_project;

/* Finds cycles, unknown jobs and bad conditions. Either way, release with fw_project_free. */
[[nodiscard]] bool fw_project_load(fw_project *project, const char *folder, fw_error *error);
void fw_project_free(fw_project *project);

static inline size_t fw_project_flow_count(const fw_project *project)
{
    return FW_ITEM_COUNT(fw_flow *, project->flows);
}

static inline fw_flow *fw_project_flow(const fw_project *project, size_t number)
{
    return FW_ITEMS(fw_flow *, project->flows)[number];
}

/* Fails with the names that there are. */
[[nodiscard]] fw_flow *fw_project_find(const fw_project *project, fw_text name, fw_error *error);

/* A new object, or nullptr: the flow's settings, overridden by launch parameters. */
json_t *fw_flow_settings(const fw_flow *flow, json_t *parameters);

/* For sorting and searching arrays of fw_job pointers. */
int fw_compare_ranks(const void *a, const void *b);

/* ---- For the two readers ---- */

typedef struct {
    const char *path;
    const char *folder; /* absolute */
    const char *stem;
    const char *extension; /* with its dot */
} fw_project_file;

/* Files come in the order of their names, and those of a folder before those of its folders. */
[[nodiscard]] bool fw_read_job_files(fw_project *project, const fw_project_file *files,
                                     size_t count, fw_error *error);
[[nodiscard]] bool fw_read_flow_file(fw_project *project, const fw_project_file *file,
                                     fw_error *error);

/* Hands a new value, or the nullptr of a failed allocation, to the project. */
[[nodiscard]] json_t *fw_project_keep(fw_project *project, json_t *value, fw_error *error);
[[nodiscard]] bool fw_check_flow_depth(size_t depth, const char *place, fw_error *error);
[[nodiscard]] fw_flow *fw_project_add_flow(fw_project *project, const char *name, fw_error *error);

/* Sets each job's parents and trigger, and reorders the jobs so that parents come first. */
[[nodiscard]] bool fw_jobs_link(fw_project *project, fw_job **jobs, size_t count, fw_error *error);

/* Marks these jobs and their ancestors with a new mark, and returns it. Appends a pointer to each
 * to `marked`, unless that is nullptr. */
size_t fw_jobs_mark(fw_project *project, fw_job *const *jobs, size_t count, fw_buffer *marked);
