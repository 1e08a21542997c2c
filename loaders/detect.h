/* Telling an input's format from its first bytes, and failing that from its name. */
#pragma once

#include "loaders/settings.h"

/* Settles settings->format, and for a table settings->delimiter, where they are not given. */
[[nodiscard]] bool fw_detect_format(fw_text head, const char *name, fw_input_settings *settings,
                                    fw_error *error);
