/* What Spark's Python workers call, beyond include/farrow.h: the tables of functions, loaders and
 * store functions, over Arrow batches. Only python/farrow/spark uses it, so it may change freely.
 */
#pragma once

#include <farrow.h>

#pragma GCC visibility push(default)

/* The functions of one worker, which has one thread. */
typedef struct farrow_spark_session farrow_spark_session;

farrow_spark_session *farrow_spark_open(farrow_error *error);
void farrow_spark_close(farrow_spark_session *session);
bool farrow_spark_add_plugin(farrow_spark_session *session, const char *path, farrow_error *error);

/* The rows of the table and then of the plug-ins, as a JSON list. Release it with farrow_free. */
char *farrow_spark_functions(const farrow_spark_session *session, farrow_error *error);

/* A type in the notation of core/column.h. */
bool farrow_spark_type(const char *notation, struct ArrowSchema *schema, farrow_error *error);

/* Calls row `index` of that list. The struct's first field only shows the result's type, and the
 * others are the arguments. An aggregate gives one row. */
bool farrow_spark_call(farrow_spark_session *session, size_t index,
                       const struct ArrowSchema *schema, const struct ArrowArray *arguments,
                       struct ArrowSchema *result_schema, struct ArrowArray *result,
                       farrow_error *error);

/* "count\twarning\n" lines since the last call. Release them with farrow_free. */
char *farrow_spark_warnings(farrow_spark_session *session, farrow_error *error);

/* ---- Loading. Rows come as a struct, with their positions as a last column. ---- */

typedef struct farrow_spark_reader farrow_spark_reader;

/* `options` are names and values in turn, then NULL. `declared` is Pig's AS clause as an array of
 * no rows, or NULL. `wanted` has a flag for each column, and must outlive the reader. */
farrow_spark_reader *farrow_spark_reader_create(const char *loader, const char *const *options,
                                                const struct ArrowSchema *declared_schema,
                                                const struct ArrowArray *declared,
                                                const bool *wanted, farrow_error *error);
void farrow_spark_reader_destroy(farrow_spark_reader *reader);

/* Whole lines, which start at `position` in the file `name`. */
bool farrow_spark_parse(farrow_spark_reader *reader, const char *lines, size_t size,
                        uint64_t position, const char *name, struct ArrowSchema *schema,
                        struct ArrowArray *rows, farrow_error *error);

/* A local file, a block at a time. The call that sets *finished gives no rows. */
bool farrow_spark_open_file(farrow_spark_reader *reader, const char *path, farrow_error *error);
bool farrow_spark_read(farrow_spark_reader *reader, bool *finished, struct ArrowSchema *schema,
                       struct ArrowArray *rows, farrow_error *error);

uint64_t farrow_spark_skipped_rows(const farrow_spark_reader *reader);

/* The files that records' schemas are read from, each path ending in NUL. `schema` may be NULL.
 * Release them with farrow_free. */
char *farrow_spark_schema_files(const char *schema, size_t *size, farrow_error *error);

/* ---- Storing ---- */

/* Fails if two of the labels, which end with NULL, differ only as spellings do. */
bool farrow_spark_check_labels(const char *const *labels, farrow_error *error);

typedef struct {
    const char *function;
    const char *const *arguments;
    size_t argument_count;
    const char *folder; /* local, and empty */
    bool sorted;
    int64_t seed;
    size_t threads;
    const struct ArrowSchema *schema; /* a struct, with Pig's names */
    const struct ArrowArray *no_rows;
    const struct ArrowArray *(*next)(void); /* lends each batch in turn, then NULL */
} farrow_spark_job;

bool farrow_spark_store(const farrow_spark_job *job, uint64_t *rows, farrow_error *error);

/* The lines that DUMP prints for the rows. Release them with farrow_free. */
char *farrow_spark_dump(const struct ArrowSchema *schema, const struct ArrowArray *array,
                        size_t *size, farrow_error *error);

#pragma GCC visibility pop
