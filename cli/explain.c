/* farrow explain */
#include "learners/explain.h"

#include "cli/row_job.h"

#include <inttypes.h>

typedef struct {
    int64_t top;
} explain_flags;

static const fw_option options[] = {
    {"top", FW_OPTION_INTEGER, offsetof(explain_flags, top), "N",
     "contributions to show for each row (default: 5)", .least = 1, .most = 1e9},
    {},
};

static void write_header(const fw_row_job *, fw_buffer *text)
{
    fw_buffer_append_string(text, "row\tlabel\tmargin\tfeature\tcontribution\t");
}

static void write_line(fw_row_block *block, const fw_column *explanations, size_t row,
                       fw_text feature, double contribution)
{
    fw_write_kept_cells(block, row);
    fw_buffer_printf(&block->text, "%" PRIu64 "\t", block->rows_before + row + 1);
    fw_write_text_cell(&block->text, fw_column_text(&explanations->children[0], row));
    fw_write_number_cell(&block->text, fw_column_number(&explanations->children[1], row));
    fw_write_printable_cell(&block->text, feature);
    fw_write_number_cell(&block->text, contribution);
    fw_end_line(&block->text);
}

static bool write_block(fw_row_block *block, fw_error *error)
{
    size_t top = (size_t)((const explain_flags *)block->job->settings)->top;
    fw_column explanations;
    bool ok = fw_column_init_from(&explanations, FW_EXPLANATION_TYPE, error) &&
              fw_explain(block->job->model, block->rows, 0, block->rows->length, top, &explanations,
                         error);
    for (size_t row = 0; ok && row < explanations.length; row++) {
        const fw_column *list = &explanations.children[3];
        const fw_column *fields = list->children[0].children;
        for (size_t i = fw_column_offset(list, row); i < fw_column_offset(list, row + 1); i++) {
            write_line(block, &explanations, row, fw_column_text(&fields[0], i),
                       fw_column_number(&fields[1], i));
        }
        write_line(block, &explanations, row, FW_TEXT_LITERAL("(rest)"),
                   fw_column_number(&explanations.children[2], row));
    }
    fw_column_free(&explanations);
    return ok;
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    explain_flags flags = {.top = 5};
    fw_row_job job = {.settings = &flags,
                      .numbered = true,
                      .write_header = write_header,
                      .write_block = write_block};
    return fw_parse_arguments(invocation, (void *[]){&job.flags, &flags, &job.input}, 2, SIZE_MAX,
                              error) &&
           fw_run_row_job(&job, invocation, error);
}

const fw_command fw_explain_command = {
    .name = "explain",
    .usage = "MODEL DATA... [options]",
    .summary = "show why each row gets its prediction",
    .details =
        "Writes TSV: for each input row, a line for each of its largest contributions and one for\n"
        "the rest. They sum to the margin, which with two classes is the log odds of the positive\n"
        "one, and with more is the predicted class's. In a feature's name, text:\"good\" is a "
        "word,\n"
        "and text~\"goo\" an n-gram.\n\n"
        "Examples:\n"
        "  echo 'what a fine film' | farrow explain model -\n"
        "  farrow explain model applicants.csv --keep id --top 3\n",
    .options = {fw_row_job_options, options, fw_input_options},
    .run = run,
};
