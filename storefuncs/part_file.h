/* The part file of a STORE that writes text: rows are formatted and compressed on all cores, and
 * written in order. A folder named *.gz, *.bz2 or *.lzo gets that compression, as in Pig. */
#pragma once

#include "storefuncs/storefunc.h"

typedef struct {
    /* Appends the text of all the rows. Called on several threads at once. */
    bool (*append)(const void *settings, const fw_column *rows, fw_buffer *out, fw_error *error);
    const void *settings;
    bool lzo;       /* in lzop's format, whatever the folder is called */
    fw_text header; /* what the file starts with */
} fw_text_format;

[[nodiscard]] bool fw_write_part_file(const fw_text_format *format, const fw_store_job *job,
                                      const char *folder, fw_store_outcome *outcome,
                                      fw_error *error);

/* Writes a small file, such as a schema, beside the parts. */
[[nodiscard]] bool fw_write_side_file(const char *folder, const char *name,
                                      const fw_buffer *content, fw_error *error);
