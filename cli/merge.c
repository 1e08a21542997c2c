/* farrow merge */
#include "cli/command.h"
#include "cli/output.h"
#include "learners/model.h"

typedef struct {
    const char *output;
    fw_combine combine;
} merge_flags;

static const fw_option options[] = {
    {"output", FW_OPTION_TEXT, offsetof(merge_flags, output), "MODEL",
     "where to write the ensemble", .letter = 'o'},
    {"combine", FW_OPTION_CHOICE, offsetof(merge_flags, combine), "RULE",
     "vote, probability (the default) or average", .choices = fw_combine_names},
    {},
};

static bool run(fw_invocation *invocation, fw_error *error)
{
    merge_flags flags = {};
    if (!fw_parse_arguments(invocation, (void *[]){&flags}, 1, SIZE_MAX, error)) {
        return false;
    }
    if (!flags.output) {
        return fw_fail(error, FW_BAD_USAGE, "say where to write the ensemble, with -o MODEL");
    }
    size_t count = invocation->word_count;
    fw_model **models = fw_arena_allocate(&invocation->arena, count, sizeof *models, error);
    bool ok = models && fw_check_output_name(flags.output, "a model", error);
    for (size_t i = 0; ok && i < count; i++) {
        models[i] = fw_model_load(invocation->words[i], error);
        ok = models[i] != nullptr;
    }
    fw_model *merged =
        ok ? fw_model_merge((const fw_model *const *)models, count, flags.combine, error) : nullptr;
    ok = merged && fw_model_save(merged, flags.output, error);
    fw_model_destroy(merged);
    for (size_t i = 0; models && i < count; i++) {
        fw_model_destroy(models[i]);
    }
    return ok;
}

const fw_command fw_merge_command = {
    .name = "merge",
    .usage = "MODEL... -o MODEL [options]",
    .summary = "make one ensemble of models that were trained apart",
    .details =
        "The models may differ in features and classes. With --combine average, linear models\n"
        "that have the same features and classes fold into one, which scores as fast as one.\n\n"
        "Examples:\n"
        "  farrow merge monday tuesday wednesday -o week\n"
        "  farrow merge ensemble --combine average -o single\n",
    .options = {options},
    .run = run,
};
