/* What `predict` and `explain` share: MODEL and DATA in, and a TSV with rows in the input's order
 * out. Blocks are read, scored and written as text on all cores. */
#pragma once

#include "cli/command.h"
#include "learners/scorer.h"
#include "loaders/settings.h"

typedef struct {
    const char *output;
    const char *keep;
    int64_t threads;
} fw_row_job_flags;

extern const fw_option fw_row_job_options[];

typedef struct fw_row_job fw_row_job;

/* One thread's block of rows, and the text that is being made of it. */
typedef struct {
    const fw_row_job *job;
    const fw_column *rows;
    uint64_t rows_before; /* only for a job that is `numbered` */
    fw_scorer *scorer;
    fw_buffer text;
} fw_row_block;

struct fw_row_job {
    fw_row_job_flags flags;
    fw_input_settings input;
    fw_combine combine;
    const void *settings; /* the command's own */
    bool numbered;        /* blocks are then formatted one at a time */
    void (*write_header)(const fw_row_job *job, fw_buffer *text);
    bool (*write_block)(fw_row_block *block, fw_error *error);

    /* Set by fw_run_row_job. */
    fw_model *model;
    fw_buffer kept; /* size_t: the places of the columns to copy */
};

[[nodiscard]] bool fw_run_row_job(fw_row_job *job, const fw_invocation *invocation,
                                  fw_error *error);

/* These append cells, with a tab after each. fw_end_line turns the last into a line end. */
void fw_write_kept_cells(fw_row_block *block, size_t row);
void fw_write_text_cell(fw_buffer *text, fw_text value);
void fw_write_printable_cell(fw_buffer *text, fw_text value); /* needs no more escapes */
void fw_write_number_cell(fw_buffer *text, double value);     /* empty for NaN */

static inline void fw_end_line(fw_buffer *text)
{
    if (text->size) {
        text->data[text->size - 1] = '\n';
    }
}
