/* Printing that several commands share. */
#pragma once

#include "loaders/settings.h"

#include <jansson.h>

/* Prints `text` to standard output, and releases it. */
[[nodiscard]] bool fw_print_buffer(fw_buffer *text, fw_error *error);

/* Prints and releases `value`, which is nullptr if it could not be made. */
[[nodiscard]] bool fw_print_json(json_t *value, fw_error *error);

/* Tells the user, on standard error, of anything unusual that reading met. */
void fw_print_input_report(const fw_input_report *report);
