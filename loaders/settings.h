/* Everything that can be said about reading an input, and what reading it found. */
#pragma once

#include "core/column.h"
#include "core/dictionary.h"
#include "core/options.h"
#include "loaders/table.h"

#include <stdatomic.h>

#define FW_FORMAT_ROW(name, ID) FW_FORMAT_##ID,
typedef enum {
    FW_FORMAT_AUTO,
    // clang-format off
    FW_LOADERS(FW_FORMAT_ROW, FW_NOT_A_FORMAT)
    // clang-format on
    FW_FORMAT_CSV, /* this and the later ones are an engine's to read */
    FW_FORMAT_JSON,
    FW_FORMAT_PARQUET,
} fw_format;

extern const char *const fw_format_names[]; /* by fw_format, then nullptr */

typedef enum { FW_HEADER_AUTO, FW_HEADER_YES, FW_HEADER_NO } fw_header;

/* What a reader did that the user should hear of. Start with `{}`. */
typedef struct {
    fw_format format; /* given or detected */
    bool has_header;
    bool found_decimal_commas;
    _Atomic uint64_t title_lines;  /* above a header */
    _Atomic uint64_t skipped_rows; /* bad rows and corrupt records */
    _Atomic uint64_t missing_values;
    atomic_bool replaced_bytes; /* some were not UTF-8, and were read as U+FFFD */
} fw_input_report;

/* `{}` is the default of everything. Texts and pointers must outlive the reader. */
typedef struct {
    fw_format format;
    const char *delimiter; /* one byte, or its spelling; see fw_input_delimiter */
    fw_header header;
    const char *columns; /* "label,text": names for the columns */
    int64_t skip_lines;  /* at the top of each file */
    const char *encoding;
    bool decimal_comma;
    bool skip_bad_rows;

    bool label_weights; /* libsvm: rows start with label:weight */
    bool nan_missing;   /* libsvm: a NaN is an absent entry */
    bool bare_indices;  /* libsvm: "17" is "17:1" */

    int64_t fields; /* PigStorage: how many columns; 0 gives one list of all the fields */
    bool tag_file;  /* PigStorage: the first field is the file's name */
    bool tag_path;  /* or its path */

    const char *schema;  /* records: a .proto, descriptor set or .thrift file */
    const char *message; /* records: the type's name, as the schema or Java spells it */
    double bad_rate;     /* records: the share that may be corrupt; 0 for 0.0001 */

    /* Set by the caller, not by options. */
    bool labels_required;        /* training and evaluating, as opposed to scoring */
    const char *label;           /* the label's column; "label" when nullptr */
    const fw_dictionary *inputs; /* a model's, which help to recognise a header; or nullptr */
    /* Pig's AS clause, in place of `fields`. Pig's text loaders give FW_TEXT where it has that, and
     * FW_BYTES, unrepaired, for any other type. A lone list named "*" takes all the fields. */
    const fw_column *declared;
    size_t threads;          /* 0 for every core */
    fw_input_report *report; /* or nullptr */
} fw_input_settings;

/* The options of the commands that read data. */
extern const fw_option fw_input_options[];

/* The options that only scripts give: `fields`, for one. They set the same struct. */
extern const fw_option fw_script_input_options[];

/* The byte that `delimiter` spells (",", "tab", "\t", "\u0001", "\x01"), or else `usual`. */
[[nodiscard]] bool fw_input_delimiter(const fw_input_settings *settings, char usual,
                                      char *delimiter, fw_error *error);

/* Appends a line for each thing in the report that the user should know; often none. */
void fw_input_report_describe(const fw_input_report *report, fw_buffer *out);
