/* Jobs of type check: tests of rows or of a model, and publishing what passes them all. */
#pragma once

#include "flow/job.h"

[[nodiscard]] bool fw_check_plan(fw_job_plan *plan, fw_error *error);

/* ---- Within the check's own process ---- */

#define FW_MODEL_FIGURES_FILE "model.json"
#define FW_BASELINE_FIGURES_FILE "baseline.json"

typedef struct {
    const fw_job_plan *plan;
    json_t *keys; /* the job's own, resolved */
    json_t *output;
    double rows;
    size_t failures;
    size_t imports; /* tables that the engine holds */
    fw_buffer *report;
    fw_arena arena;
} fw_check;

/* Adds a line to the report, and counts a failure. */
void fw_check_verdict(fw_check *check, bool passed, const char *format, ...) FW_PRINTF(3);

/* Leaves *value as it is where the key is not set. */
[[nodiscard]] bool fw_check_number(const fw_check *check, const char *key, double *value,
                                   fw_error *error);

/* These fail only where they cannot come to a verdict. Each sets check->rows. */
[[nodiscard]] bool fw_check_rows(fw_check *check, fw_error *error);
[[nodiscard]] bool fw_check_model(fw_check *check, fw_error *error);

/* Whether a key is a test of rows; a bound on a model's measure. */
bool fw_is_row_test(const char *key);
bool fw_is_measure_bound(const char *key);
