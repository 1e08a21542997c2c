/* Parts of a plan as JSON, for the driver. Each gives NULL for a text that is not UTF-8. */
#pragma once

#include "pig/plan.h"

#include <jansson.h>

json_t *fw_json_of_words(fw_words words);
json_t *fw_json_of_scan(const fw_plan_scan *scan);

/* With the scans and kernels that its SQL uses. */
json_t *fw_json_of_step(const fw_plan *plan, const fw_step *step);

/* The reverse, for a shape. Either way, release it with fw_column_free. */
[[nodiscard]] bool fw_shape_of_json(const json_t *json, fw_column *shape, fw_error *error);
