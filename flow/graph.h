/* The jobs of one run, with embedded flows spelled out, and the properties that each one sees. */
#pragma once

#include "flow/attempt.h"

typedef enum {
    FW_WAITING,
    FW_RUNNING,
    FW_SUCCEEDED,
    FW_FAILED,
    FW_KILLED,
    FW_SKIPPED,
    FW_CANCELLED_JOB
} fw_result;

extern const char *const fw_result_names[];

typedef struct fw_node {
    const fw_job *job;
    const char *path;      /* "outer:inner" */
    struct fw_node *outer; /* the embedded flow that it is in, or nullptr */
    struct fw_node **parents;
    size_t inner_count; /* of an embedded flow: the nodes after it that are within it */
    bool is_last;       /* nothing depends on it */
    bool is_handled;    /* every job that depends on it has a condition that allows for failure */

    fw_result result;
    json_t *properties; /* once it is ready */
    json_t *data;       /* those that farrow or an earlier job gave */
    json_t *output;
    int64_t stamp;  /* the latest attempt that its result rests on */
    bool is_broken; /* an embedded flow with a failure in it */

    /* Of a job with processes. */
    uint64_t fingerprint;
    int64_t attempt_count; /* in this run, resumed or not */
    double retries_left, backoff_seconds;
    bool may_fail;
    double retry_at;
    pid_t supervisor; /* 0 between attempts */
    fw_attempt attempt;
} fw_node;

typedef struct {
    const fw_flow *flow;
    fw_node *nodes; /* each after its parents and its outer flow */
    size_t count;
    json_t *supplied;   /* by farrow, below all others */
    json_t *properties; /* of the flow itself */
    json_t *parameters; /* the run's */
    fw_arena arena;
} fw_graph;

/* What tells one run of a flow from another. */
typedef struct {
    int64_t id;
    const char *uuid;
    double started;
    int64_t period_start, period_end; /* equal where the flow does not recur */
    json_t *parameters;
} fw_run;

/* Either way, release with fw_graph_free. */
[[nodiscard]] bool fw_graph_make(fw_graph *graph, const fw_project *project, const fw_flow *flow,
                                 const fw_run *run, fw_error *error);
void fw_graph_free(fw_graph *graph);

/* Sets node->properties, once its outer flow has them, with what its parents have put out. */
[[nodiscard]] bool fw_node_gather(const fw_graph *graph, fw_node *node, fw_error *error);

/* Releases them. */
void fw_node_forget(fw_node *node);

/* A plan to be made for a node that has its properties. */
fw_job_plan fw_node_plan(const fw_graph *graph, const fw_node *node, const char *program,
                         const char *workspace, fw_arena *arena);

/* Appends a time in UTC, by strftime's format. */
void fw_append_time(fw_buffer *out, const char *format, int64_t seconds);
