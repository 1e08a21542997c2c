/* The table of generators, and running one on every core. */
#include "datasets/generator.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/pipeline.h"
#include "datasets/drawing.h"

#include <errno.h>
#include <sys/stat.h>

const fw_generator *const fw_generators[] = {
    &fw_tweets_generator, &fw_rcv1_generator,    &fw_criteo_generator,
    &fw_dense_generator,  &fw_network_generator, nullptr,
};

#define FIELD(field) .name = #field, .offset = offsetof(fw_dataset_settings, field)

const fw_option fw_dataset_options[] = {
    {FIELD(rows), .kind = FW_OPTION_INTEGER, .placeholder = "N", .least = 1, .most = 1e15,
     .letter = 'n', .help = "how many rows; 100,000 by default"},
    {FIELD(seed), .kind = FW_OPTION_INTEGER, .placeholder = "S", .most = 0x1p53,
     .help = "which rows; the signal in them is the same for every seed"},
    {FIELD(format), .kind = FW_OPTION_TEXT, .placeholder = "NAME",
     .help = "one of the set's formats; the first by default"},
    {FIELD(header), .kind = FW_OPTION_FLAG,
     .help = "start a table with its columns' names; --no-header for Pig's LOAD"},
    {FIELD(classes), .kind = FW_OPTION_INTEGER, .placeholder = "K", .least = 2, .most = 1000,
     .help = "tweets and rcv1: the number of classes; 2 by default"},
    {FIELD(length), .kind = FW_OPTION_INTEGER, .placeholder = "N", .least = 1, .most = 10000,
     .help = "the usual number of words, terms or columns a row"},
    {FIELD(chinese), .kind = FW_OPTION_FLAG, .help = "tweets: Chinese characters, with no spaces"},
    {FIELD(threads), .kind = FW_OPTION_INTEGER, .placeholder = "N", .least = 1, .most = 1024,
     .help = "threads to use; every core by default"},
    {},
};

const fw_generator *fw_generator_find(const char *name, fw_error *error)
{
    fw_buffer names = {};
    const fw_generator *const *found = fw_generators;
    for (; *found && strcmp((*found)->name, name) != 0; found++) {
        fw_buffer_printf(&names, "%s%s", names.size ? ", " : "", (*found)->name);
    }
    if (!*found) {
        fw_fail(error, FW_BAD_USAGE, "there is no data set '%s'; choose from %s", name,
                fw_buffer_string(&names));
    }
    fw_buffer_free(&names);
    return *found;
}

typedef struct {
    const fw_generator *generator;
    fw_draft model;
    uint64_t block_rows;
    const fw_monitor *monitor;
    fw_buffer *blocks; /* by slot */
    fw_output output;
} job;

static bool make_block(void *context, fw_step step, fw_error *error)
{
    job *self = context;
    fw_buffer block = self->blocks[step.slot]; /* a copy, to share no cache line with others */
    fw_buffer_clear(&block);
    fw_draft draft = self->model;
    draft.out = &block;
    uint64_t end = FW_MIN((step.item + 1) * self->block_rows, (uint64_t)draft.settings->rows);
    for (draft.number = step.item * self->block_rows; draft.number < end; draft.number++) {
        draft.random = fw_random_seeded(fw_hash_pair(draft.settings->seed, draft.number), 0);
        self->generator->write_row(&draft);
        fw_buffer_append_char(&block, '\n');
    }
    self->blocks[step.slot] = block;
    return fw_buffer_check(&block, error);
}

static bool write_block(void *context, fw_step step, fw_error *error)
{
    job *self = context;
    double done = (double)(step.item * self->block_rows) / (double)self->model.settings->rows;
    return fw_output_write(&self->output, fw_buffer_text(&self->blocks[step.slot]), error) &&
           fw_monitor_report(self->monitor, "generating", done, error);
}

static bool choose_format(const fw_generator *generator, const char *name, size_t *format,
                          fw_error *error)
{
    const char *const *formats = generator->formats;
    for (*format = 0; *format < FW_COUNT(generator->formats) && formats[*format]; ++*format) {
        if (!name || strcmp(name, formats[*format]) == 0) {
            return true;
        }
    }
    return fw_fail(error, FW_BAD_USAGE, "%s comes as %s%s%s, not '%s'", generator->name, formats[0],
                   formats[1] ? " or " : "", formats[1] ? formats[1] : "", name);
}

static bool write_rows(job *self, const char *path, fw_error *error)
{
    const fw_dataset_settings *settings = self->model.settings;
    const char *header = settings->header ? self->generator->headers[self->model.format] : nullptr;
    self->block_rows = 200000 / (uint64_t)FW_MAX(settings->length, 100);
    fw_pipeline pipeline = {.context = self,
                            .threads = (size_t)settings->threads,
                            .item_count =
                                (settings->rows + self->block_rows - 1) / self->block_rows,
                            .work = make_block,
                            .commit = write_block};
    bool ok = fw_output_open(&self->output, path, error) &&
              (!header || fw_output_write(&self->output, fw_text_of(header), error)) &&
              fw_pipeline_run(&pipeline, error) && fw_output_commit(&self->output, error);
    fw_output_close(&self->output);
    return ok;
}

static bool write_folder(const fw_generator *generator, const fw_dataset_settings *settings,
                         const char *folder, const fw_monitor *monitor, fw_error *error)
{
    if (strcmp(folder, "-") == 0) {
        return fw_fail(error, FW_BAD_USAGE, "%s is several files; name a folder for them with -o",
                       generator->name);
    }
    bool ok = mkdir(folder, 0777) == 0 || errno == EEXIST || fw_fail_errno(error, "%s", folder);
    for (const fw_generator *file = generator->files; ok && file->name; file++) {
        fw_buffer path = {};
        fw_buffer_printf(&path, "%s/%s", folder, file->name);
        ok = fw_buffer_check(&path, error) &&
             fw_generate(file, settings, fw_buffer_string(&path), monitor, error);
        fw_buffer_free(&path);
    }
    return ok;
}

bool fw_generate(const fw_generator *generator, const fw_dataset_settings *settings,
                 const char *path, const fw_monitor *monitor, fw_error *error)
{
    job self = {.generator = generator, .model.settings = settings, .monitor = monitor};
    if (!choose_format(generator, settings->format, &self.model.format, error)) {
        return false;
    }
    if (generator->files) {
        return write_folder(generator, settings, path, monitor, error);
    }
    size_t slot_count = fw_pipeline_slots((size_t)settings->threads);
    self.blocks = fw_allocate(slot_count, sizeof *self.blocks, error);
    void *tables = self.blocks && generator->prepare ? generator->prepare(error) : nullptr;
    self.model.tables = tables;
    bool ok = self.blocks && (tables || !generator->prepare) && write_rows(&self, path, error);
    for (size_t i = 0; self.blocks && i < slot_count; i++) {
        fw_buffer_free(&self.blocks[i]);
    }
    free(self.blocks);
    free(tables);
    return ok;
}
