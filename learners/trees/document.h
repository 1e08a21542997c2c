/* The two encodings in which XGBoost saves a model, JSON and UBJSON, read into one form. */
#pragma once

#include "core/error.h"
#include "core/text.h"

#include <jansson.h>

/* A NaN becomes null, and an infinity a number beyond any float. Release with json_decref. */
[[nodiscard]] json_t *fw_document_parse(fw_text bytes, fw_error *error);

/* Follows a path of keys such as "learner/objective/name". nullptr where there is no such value. */
const json_t *fw_document_find(const json_t *value, const char *path);

/* The string at the path, or "". */
fw_text fw_document_text(const json_t *value, const char *path);
