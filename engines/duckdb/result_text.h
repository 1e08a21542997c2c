/* A statement's rows, written for a person or a pipe to read. */
#pragma once

#include "core/rows.h"

typedef enum {
    FW_RESULT_TABLE,        /* TSV under a header, with null as an empty cell */
    FW_RESULT_TABLE_IF_ANY, /* the same, but nothing where there are no rows */
    FW_RESULT_PLAN,         /* each value as it is, on lines of its own */
} fw_result_style;

[[nodiscard]] bool fw_write_result(fw_stream *stream, fw_result_style style, int output,
                                   fw_error *error);
