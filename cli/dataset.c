/* farrow dataset: writes generated data. */
#include "cli/command.h"
#include "cli/output.h"
#include "datasets/generator.h"

#include <stdio.h>

typedef struct {
    const char *output;
} destination;

static const fw_option options[] = {
    {"output", FW_OPTION_TEXT, offsetof(destination, output), "FILE",
     "where to write; standard output by default", .letter = 'o'},
    {},
};

static void list_generators(void)
{
    for (const fw_generator *const *row = fw_generators; *row; row++) {
        printf("%-8s %s (", (*row)->name, (*row)->help);
        for (size_t i = 0; i < FW_COUNT((*row)->formats) && (*row)->formats[i]; i++) {
            printf("%s%s", i ? ", " : "", (*row)->formats[i]);
        }
        puts(")");
    }
}

/* "-o tweets.json" asks for JSON as plainly as --format does. */
static const char *format_named_by(const char *path, const fw_generator *generator)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < FW_COUNT(generator->formats) && generator->formats[i]; i++) {
        if (fw_text_starts_with(fw_text_of(dot + 1), generator->formats[i])) {
            return generator->formats[i];
        }
    }
    return nullptr;
}

static bool run(fw_invocation *invocation, fw_error *error)
{
    destination to = {.output = "-"};
    fw_dataset_settings settings = {.rows = 100000, .seed = 1, .header = true};
    if (!fw_parse_arguments(invocation, (void *[]){&to, &settings}, 0, 1, error)) {
        return false;
    }
    if (invocation->word_count == 0) {
        list_generators();
        return true;
    }
    const fw_generator *generator = fw_generator_find(invocation->words[0], error);
    if (!generator) {
        return false;
    }
    settings.format = settings.format ? settings.format : format_named_by(to.output, generator);
    const char *format = settings.format ? settings.format : generator->formats[0];
    if (!generator->files && !fw_check_output_name(to.output, format, error)) {
        return false;
    }
    const fw_monitor *monitor = strcmp(to.output, "-") != 0 ? fw_terminal_monitor() : nullptr;
    return fw_generate(generator, &settings, to.output, monitor, error);
}

const fw_command fw_dataset_command = {
    .name = "dataset",
    .usage = "[NAME] [-o FILE] [options]",
    .summary = "generate data of any size, with a planted signal",
    .details = "With no NAME, lists the sets and their formats. The signal is the same for every\n"
               "seed, so another seed gives a test set.\n"
               "\n"
               "Examples:\n"
               "  farrow dataset tweets --rows 1e6 -o train.tsv\n"
               "  farrow dataset tweets --rows 1e5 --seed 2 -o test.tsv\n"
               "  farrow dataset criteo --format csv | head\n",
    .options = {options, fw_dataset_options},
    .run = run,
};
