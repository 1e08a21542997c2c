/* Writing JSON. */
#pragma once

#include <jansson.h>

/* As json_dumps, which when memory runs out may give a text that lacks part of a key. Gives nullptr
 * for nullptr, or on failure. The caller frees it. */
char *fw_json_text(const json_t *value, size_t flags);
