/* Splits lines at a delimiter into text columns. There is no quoting, and an empty field is null.
 * Tables, PigStorage and plain lines differ only in these rules. */
#pragma once

#include "loaders/loader.h"

typedef struct {
    char delimiter;       /* '\n' where a line is one field */
    bool as_pig;          /* a lone CR ends a line too, and rows are padded or cut to the columns */
    bool as_list;         /* all the fields go to one list */
    bool keeps_empty;     /* an empty field is an empty text */
    bool last_takes_rest; /* the last column may hold the delimiter */
    bool tagged;          /* the file's name or path comes before the fields */
    fw_text header;       /* a line that is passed over wherever it recurs; or empty */
} fw_delimited_rules;

/* A loader's `parse`, for a parser whose state starts with the rules. */
bool fw_parse_delimited(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error);
