/* farrow export */
#include "cli/command.h"
#include "cli/output.h"
#include "core/file.h"
#include "learners/linear/liblinear.h"

typedef struct {
    const char *output;
} export_flags;

static const fw_option options[] = {
    {"output", FW_OPTION_TEXT, offsetof(export_flags, output), "FILE",
     "where to write (default: standard output)", .letter = 'o'},
    {},
};

static bool run(fw_invocation *invocation, fw_error *error)
{
    export_flags flags = {.output = "-"};
    fw_model *model = fw_parse_arguments(invocation, (void *[]){&flags}, 1, 1, error) &&
                              fw_check_output(invocation->words, 1, flags.output, "a model", error)
                          ? fw_model_load(invocation->words[0], error)
                          : nullptr;
    fw_buffer text = {};
    bool ok = model && fw_liblinear_export(model, &text, error) &&
              fw_file_write(flags.output, fw_buffer_text(&text), error);
    fw_buffer_free(&text);
    fw_model_destroy(model);
    return ok;
}

const fw_command fw_export_command = {
    .name = "export",
    .usage = "MODEL [-o FILE]",
    .summary = "write a model in LIBLINEAR's format",
    .details = "For a single linear model that was trained on libsvm data with integer labels. No "
               "command\n"
               "is needed the other way: a LIBLINEAR model is accepted wherever a MODEL is.\n\n"
               "Example:\n"
               "  farrow export model -o model.liblinear\n"
               "  liblinear-predict -b 1 test.svm model.liblinear scores\n",
    .options = {options},
    .run = run,
};
