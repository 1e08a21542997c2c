/* A YAML file as JSON in which every scalar is a string. Aliases and merge keys are applied. */
#pragma once

#include "core/error.h"

#include <jansson.h>

/* Each object has this extra member: the number of the line that it starts on. */
#define FW_YAML_LINE ""

/* A new value; an empty string for an empty file. */
[[nodiscard]] json_t *fw_yaml_read(const char *path, fw_error *error);
