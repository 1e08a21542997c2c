/* Seeded generators of data in the shape of well-known sets, with a signal planted in it.
 *
 * The seed chooses the rows, never the signal, so another seed gives a test set. The output does
 * not depend on the number of threads, and but for the network a shorter one starts a longer. */
#pragma once

#include "core/file.h"
#include "core/options.h"
#include "core/random.h"
#include "core/rows.h"

/* Zero or nullptr leaves a choice to the generator. */
typedef struct {
    int64_t rows;
    int64_t seed;
    const char *format;
    bool header;
    int64_t classes;
    int64_t length; /* words, terms or columns a row */
    bool chinese;
    int64_t threads;
} fw_dataset_settings;

extern const fw_option fw_dataset_options[];

/* A row that is being made. */
typedef struct {
    const fw_dataset_settings *settings;
    const void *tables; /* from the generator's `prepare` */
    size_t format;      /* the index within the generator's `formats` */
    uint64_t number;
    fw_random random;
    fw_buffer *out;
} fw_draft;

typedef struct fw_generator {
    const char *name;
    const char *help;
    const char *formats[3]; /* the first is the default */
    const char *headers[3]; /* by format, where it has one */
    /* Builds what rows are drawn from, to be released with free(). May be nullptr. */
    void *(*prepare)(fw_error *error);
    void (*write_row)(fw_draft *draft);
    /* Instead, for a set that is a folder: a generator for each file, up to one with no name. */
    const struct fw_generator *files;
} fw_generator;

/* Every generator, then nullptr. */
extern const fw_generator *const fw_generators[];

[[nodiscard]] const fw_generator *fw_generator_find(const char *name, fw_error *error);

/* Writes the data to `path`, or to standard output for "-". */
[[nodiscard]] bool fw_generate(const fw_generator *generator, const fw_dataset_settings *settings,
                               const char *path, const fw_monitor *monitor, fw_error *error);
