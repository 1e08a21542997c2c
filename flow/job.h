/* From a job's type and properties to the processes that do its work. */
#pragma once

#include "flow/process.h"
#include "flow/project.h"

#include <stdint.h>

/* The files of one attempt, within its private folder. */
#define FW_LOG_FILE "log"
#define FW_OUTPUT_FILE "output.json"
#define FW_PROPERTIES_FILE "job.properties"
#define FW_STATS_FILE "stats.jsonl"

typedef struct {
    const fw_job *job;
    fw_resolver resolver;  /* its arena holds everything that is planned */
    const char *program;   /* farrow itself */
    const char *workspace; /* the attempt's folder, which need not exist yet */
    bool check_only;       /* plan to look for errors in the job, and to change nothing */
    double previous_rows;  /* that the job read when it last succeeded; NaN if it never has */

    /* The plan. */
    fw_work work;
    json_t *keys;         /* of a check: its own, resolved */
    uint64_t fingerprint; /* of what the job does, whichever the attempt */
    double retries;
    double backoff_milliseconds;
    bool may_fail;
} fw_job_plan;

/* The plan must stay where it is until its processes start. Either way, release it. */
[[nodiscard]] bool fw_job_plan_make(fw_job_plan *plan, fw_error *error);
void fw_job_plan_free(fw_job_plan *plan);

/* Whether a job of this type has processes, and whether it can hand properties to later jobs. */
bool fw_job_has_work(const fw_job *job);
bool fw_job_has_output(const fw_job *job);

/* ---- For each type's planner ---- */

/* Notes a text as part of what the job does. */
void fw_job_plan_note(fw_job_plan *plan, const char *text);

/* Adds a command: `words` holds pointers, and is released. */
[[nodiscard]] bool fw_job_plan_command(fw_job_plan *plan, fw_buffer *words, const char *output,
                                       fw_error *error);

/* Appends the words of a command line: spaces separate them, and quotes group them. */
[[nodiscard]] bool fw_split_command(const char *line, fw_arena *arena, fw_buffer *words,
                                    fw_error *error);

/* A file in the workspace. */
[[nodiscard]] const char *fw_job_plan_file(fw_job_plan *plan, const char *name, fw_error *error);
