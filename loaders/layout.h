/* Judges from the head of a table how it is laid out: its delimiter, any title, and its header.
 * What the settings give is taken as it is. No guess here can lose a row: a line is passed over
 * only if it lies above a header and has fewer fields. */
#pragma once

#include "core/column.h"
#include "loaders/settings.h"

typedef struct {
    char delimiter;
    size_t width;
    bool has_header;
    size_t title_lines;      /* above the header, blank ones too */
    fw_text header;          /* the line, within the head */
    bool header_is_known;    /* it has the label's name or a model's input's */
    bool is_quoted;          /* its header is, or all of its rows */
    bool has_decimal_commas; /* beyond doubt */
    size_t lines;            /* that were looked at, but for blank ones */
    size_t regular_lines;    /* those with `width` fields */
    bool label_is_second;    /* where there are two columns and no header */
    bool starts_with_title;  /* or so it seems, though there is no header to prove it */
} fw_layout;

/* With `quoting`, double quotes protect delimiters and line ends, as in CSV. */
fw_layout fw_layout_judge(fw_text head, char delimiter, bool quoting,
                          const fw_input_settings *settings);

/* Moves the next field of a record, without spaces or quotes around it, to `field`. */
bool fw_next_field(fw_text *rest, char delimiter, bool quoting, fw_text *field);

/* The caller's spelling of the label's name or of a model's input's; nullptr for any other name. */
const char *fw_known_name(fw_text name, const fw_input_settings *settings);

/* Adds a text column to `schema` for each of the table's, named by the settings, by the header, or
 * for what it must be. A name that differs from the label's or a model's input's only by case or
 * spaces is given their spelling. */
[[nodiscard]] bool fw_layout_add_columns(const fw_layout *layout, bool quoting,
                                         const fw_input_settings *settings, fw_column *schema,
                                         fw_error *error);

/* Adds one such column. `taken` has the names so far, and a repeated one is an error. */
[[nodiscard]] bool fw_add_table_column(fw_text name, const fw_input_settings *settings,
                                       fw_dictionary *taken, fw_column *schema, fw_error *error);
