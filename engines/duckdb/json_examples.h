/* A quick pass over JSON files, ahead of DuckDB's reader. To find every column, that reader would
 * parse all the rows twice, the first time on one thread; and deep nesting overflows its stack. */
#pragma once

#include "core/dictionary.h"

enum { FW_DEEPEST_JSON = 1000 };

/* Start with `{}`. */
typedef struct {
    bool by_line;       /* a row ends with its line, even if it is broken */
    fw_buffer rows;     /* each row that showed a key, or a kind of value under it, first */
    bool is_doubtful;   /* something was not a JSON object, so `rows` may not stand for all */
    fw_dictionary seen; /* a key, then the kinds within one of its values */
} fw_json_examples;

/* Adds those of a file of plain UTF-8. Messages show `name`. Fails past FW_DEEPEST_JSON. */
[[nodiscard]] bool fw_json_examples_add(fw_json_examples *examples, const char *path,
                                        const char *name, fw_error *error);

void fw_json_examples_free(fw_json_examples *examples);
