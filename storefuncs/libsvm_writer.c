/* SVMLightStorage as a store function. */
#include "features/libsvm_line.h"
#include "storefuncs/part_file.h"

static bool check(const fw_storefunc *, const fw_store_job *job, const fw_column *schema,
                  fw_error *error)
{
    return (job->argument_count == 0 && schema->child_count == 2 &&
            schema->children[1].type == FW_MAP) ||
           fw_fail(error, FW_BAD_USAGE,
                   "SVMLightStorage takes no arguments, and stores rows of a label and a map");
}

static bool append_lines(const void *, const fw_column *rows, fw_buffer *out, fw_error *error)
{
    fw_buffer scratch = {};
    bool ok = true;
    for (size_t row = 0; ok && row < rows->length; row++) {
        ok = fw_append_libsvm_line(out, &rows->children[0], &rows->children[1], row, &scratch,
                                   error);
        fw_buffer_append_char(out, '\n');
    }
    fw_buffer_free(&scratch);
    return ok;
}

static bool write_lines(const fw_storefunc *, const fw_store_job *job, const char *folder,
                        fw_store_outcome *outcome, fw_error *error)
{
    return fw_write_part_file(&(fw_text_format){.append = append_lines}, job, folder, outcome,
                              error);
}

const fw_storefunc fw_libsvm_storefuncs[] = {
    {
        .pig_name = "SVMLightStorage",
        .usage = "",
        .help = "libsvm text, from a label and a map whose keys spell integers.",
        .check = check,
        .write = write_lines,
    },
    {},
};
