/* An evaluation as text, as JSON and as a page. */
#pragma once

#include "core/grid.h"
#include "learners/evaluation.h"

#include <jansson.h>

void fw_evaluation_text(const fw_evaluation *evaluation, fw_buffer *out);
void fw_evaluation_page(const fw_evaluation *evaluation, fw_text title, fw_buffer *page);

/* A new object, or nullptr. */
json_t *fw_evaluation_json(const fw_evaluation *evaluation);

/* ---- Parts of those ---- */

/* A few sentences: the rows, the positive class, the baseline, unknown labels. */
void fw_evaluation_preface(const fw_evaluation *evaluation, fw_buffer *out);
fw_grid fw_evaluation_measures(const fw_evaluation *evaluation);
fw_grid fw_evaluation_classes(const fw_evaluation *evaluation);

/* The commonest mistakes, for when there are too many classes to draw a matrix. */
fw_grid fw_evaluation_mistakes(const fw_evaluation *evaluation);

/* Adds a cell with a measure's value, or "-" for NaN. */
void fw_grid_measure(fw_grid *grid, double value);

/* A number, or null for NaN. */
json_t *fw_json_measure(double value);

/* `value`; or, having released it, nullptr if `failed`. */
json_t *fw_json_unless(int failed, json_t *value);
