/* farrow: train and apply models on batches of rows. docs/c.md is the guide.
 *
 * Errors    A function that can fail returns false or NULL and fills the farrow_error, which must
 *           not be NULL. The library never prints or exits.
 * Memory    Each `create`, `load` and `train` is paired with a `destroy`, which accepts NULL.
 * Threads   Any number of threads may use an object at once through `const` pointers. So a model is
 *           shared freely, and each thread has a scorer of its own.
 * Options   One string, with the names of the command line's flags: "passes=3 ngrams=4". NULL is
 *           the same as "". */
#ifndef FARROW_H
#define FARROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- The Arrow C Data Interface, whose specification fixes these declarations ---- */

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

#endif

/* ---- Basics ---- */

/* "0.1.0" */
const char *farrow_version(void);

typedef enum {
    FARROW_OK,
    FARROW_BAD_INPUT, /* data or a model file */
    FARROW_BAD_USAGE, /* options or arguments */
    FARROW_IO_ERROR,
    FARROW_NO_MEMORY,
    FARROW_CANCELLED,
} farrow_status;

typedef struct {
    farrow_status status;
    char message[1024];
} farrow_error;

/* Hears how far a long call is, on any of its threads but one report at a time. `fraction` is
 * negative where it is not known. Returning false ends the call with FARROW_CANCELLED. */
typedef struct {
    bool (*report)(void *context, const char *stage, double fraction);
    void *context;
} farrow_progress;

/* Releases memory that a function below hands to its caller. */
void farrow_free(void *memory);

/* ---- Batches ----
 *
 * A batch is some columns of one length, each under 2 GB. In training, the column "label" is the
 * label and the others are the input. In scoring, columns are matched to the model's by name. A
 * lone input needs no name: pass NULL. A failed call leaves the batch as it was.
 *
 * Arrays are borrowed, not copied, so they must last as long as the batch. */

typedef struct farrow_batch farrow_batch;

farrow_batch *farrow_batch_create(farrow_error *error);
void farrow_batch_destroy(farrow_batch *batch);
size_t farrow_batch_rows(const farrow_batch *batch);

/* The texts are copied. A NULL text is missing. `sizes` may be NULL if the texts end in NUL. */
bool farrow_batch_add_texts(farrow_batch *batch, const char *name, const char *const *texts,
                            const size_t *sizes, size_t rows, farrow_error *error);

/* NaN is missing. */
bool farrow_batch_add_numbers(farrow_batch *batch, const char *name, const double *numbers,
                              size_t rows, farrow_error *error);

/* Compressed sparse rows: row r has the entries from starts[r] up to starts[r + 1]. An index means
 * what the same number means in a libsvm file. */
bool farrow_batch_add_sparse(farrow_batch *batch, const char *name, const int32_t *starts,
                             const int32_t *indices, const float *values, size_t rows,
                             farrow_error *error);

/* An Arrow array, which the caller still has to release, after the batch. With a NULL name, a
 * struct array (a record batch) adds a column for each of its fields. */
bool farrow_batch_add_arrow(farrow_batch *batch, const char *name, const struct ArrowSchema *schema,
                            const struct ArrowArray *array, farrow_error *error);

/* A libsvm file in memory. Release each of the four arrays with farrow_free. */
typedef struct {
    size_t rows;
    size_t columns;  /* the greatest index, plus one */
    double *labels;  /* [rows] */
    int64_t *starts; /* [rows + 1] */
    int32_t *indices;
    float *values;
} farrow_libsvm;

/* `path` is a file, perhaps compressed, a folder or a glob. `threads` is 0 for every core, and
 * `progress` may be NULL. */
bool farrow_read_libsvm(const char *path, size_t threads, const farrow_progress *progress,
                        farrow_libsvm *data, farrow_error *error);

/* ---- Models ---- */

typedef struct farrow_model farrow_model;

/* `path` is a model file, or a folder of them. */
farrow_model *farrow_model_load(const char *path, farrow_error *error);

/* Replaces the file atomically. */
bool farrow_model_save(const farrow_model *model, const char *path, farrow_error *error);

/* The same file in memory. Release the result of encoding with farrow_free. */
farrow_model *farrow_model_decode(const void *bytes, size_t size, farrow_error *error);
void *farrow_model_encode(const farrow_model *model, size_t *size, farrow_error *error);

/* An ensemble of copies of the models. `combine` is "vote", "probability", "average" (which folds
 * linear models that have the same features into one) or NULL. */
farrow_model *farrow_model_merge(const farrow_model *const *models, size_t count,
                                 const char *combine, farrow_error *error);

void farrow_model_destroy(farrow_model *model);

/* These two count from 0, and give NULL past the end. A regression has no classes; of two classes,
 * the second is the positive one. An unnamed input's name is "". */
const char *farrow_model_class(const farrow_model *model, size_t index);
const char *farrow_model_input(const farrow_model *model, size_t index);

/* The index of a label's class, or -1. "1", "+1" and "1.0" are one class. */
int32_t farrow_model_find_class(const farrow_model *model, const char *label);

size_t farrow_model_class_count(const farrow_model *model);
size_t farrow_model_member_count(const farrow_model *model);

/* What training saw and chose, as "name\tvalue\n" lines. */
const char *farrow_model_notes(const farrow_model *model, size_t *size);

/* ---- Training ---- */

/* Zero is the default for each field, and a NULL farrow_training for all of them. */
typedef struct {
    const char *options;
    const farrow_model *initial; /* a model to go on from */
    farrow_progress progress;
} farrow_training;

/* Trains on batches that all have the same columns, reading them in place. The model does not
 * depend on how the rows are cut into batches, nor on the number of threads. */
farrow_model *farrow_train(const farrow_batch *const *batches, size_t count,
                           const farrow_training *training, farrow_error *error);

/* For more rows than fit in memory: a spool copies each batch, and spills to TMPDIR. Unless
 * `keep_order` is set, the model does not depend on the order of the rows either. Training empties
 * the spool. */
typedef struct farrow_spool farrow_spool;

farrow_spool *farrow_spool_create(bool keep_order, farrow_error *error);
bool farrow_spool_add(farrow_spool *spool, const farrow_batch *batch, farrow_error *error);
farrow_model *farrow_spool_train(farrow_spool *spool, const farrow_training *training,
                                 farrow_error *error);
void farrow_spool_destroy(farrow_spool *spool);

/* The name of each training option in turn, then NULL. `help` receives a line about it. */
const char *farrow_training_option(size_t index, const char **help);

/* ---- Scoring ----
 *
 * A row whose input is null has no label, and NaN stands for a null number. */

/* The caller's arrays, with room for the rows of all the batches. Any of them may be NULL. */
typedef struct {
    int32_t *labels;       /* the predicted class's index, or -1 */
    double *confidence;    /* the probability of that class */
    double *scores;        /* the positive class's probability, or a regression's value */
    double *probabilities; /* [row][class] */
    double *margins;       /* before the link: [row][class] with 3 classes or more, else [row] */
} farrow_predictions;

/* Scores batches on several threads. The options are `threads` and `combine`. */
bool farrow_predict(const farrow_model *model, const farrow_batch *const *batches, size_t count,
                    const char *options, const farrow_progress *progress,
                    const farrow_predictions *predictions, farrow_error *error);

/* A scorer answers one row at a time, and allocates nothing once it is warm. */
typedef struct farrow_scorer farrow_scorer;

typedef struct {
    const char *label; /* the model's own string, or NULL */
    double confidence;
    double score;
    const double *probabilities; /* [class], valid until the scorer's next call */
} farrow_prediction;

/* The model must outlive the scorer. `combine` overrides an ensemble's rule, unless it is NULL. */
farrow_scorer *farrow_scorer_create(const farrow_model *model, const char *combine,
                                    farrow_error *error);
void farrow_scorer_destroy(farrow_scorer *scorer);

bool farrow_score_text(farrow_scorer *scorer, const char *text, size_t size,
                       farrow_prediction *prediction, farrow_error *error);
bool farrow_score_sparse(farrow_scorer *scorer, const int32_t *indices, const float *values,
                         size_t size, farrow_prediction *prediction, farrow_error *error);
bool farrow_score_row(farrow_scorer *scorer, const farrow_batch *batch, size_t row,
                      farrow_prediction *prediction, farrow_error *error);

/* ---- Looking inside a linear model ----
 *
 * These fill in an Arrow struct array, which the caller releases. */

/* A row for each of the batch's: `label`, `margin`, the `top` largest `contributions` (`feature`,
 * `contribution`), and the `rest` of the margin. */
bool farrow_explain(const farrow_model *model, const farrow_batch *batch, size_t top,
                    struct ArrowSchema *schema, struct ArrowArray *array, farrow_error *error);

/* `slot`, `feature`, `label` and `weight`: the intercept, then every weight that is not zero. */
bool farrow_model_weights(const farrow_model *model, struct ArrowSchema *schema,
                          struct ArrowArray *array, farrow_error *error);

/* ---- Plug-ins ----
 *
 * A plug-in is a shared library that gives scripts new functions. It needs this header, and links
 * to nothing. Its functions are called from several threads at once. */

/* The field that counts depends on the declared type. */
typedef struct {
    bool is_null;
    int64_t integer;  /* bool, int, long; timestamp, in microseconds since 1970 */
    double number;    /* float, double */
    const char *text; /* text, bytes: `size` bytes, with no NUL after them */
    size_t size;
} farrow_value;

typedef struct farrow_call farrow_call;
struct farrow_call {
    const farrow_value *arguments;
    size_t argument_count;
    farrow_value result; /* starts as zero; its text is copied once the function has returned */
    /* Room for a result's text, in place of any that it gave before; NULL if memory ran out. */
    char *(*reserve)(farrow_call *call, size_t size);
};

/* Types are written: bool int long float double timestamp text bytes list<T> map<K,V>
 * struct<name:T,...>. Give `row` or `batch`. To fail the script, write error->message and return
 * false. */
typedef struct {
    const char *name;
    const char *arguments[6];
    const char *result;
    const char *help;

    /* For types that are not nested. A null argument gives null without a call, unless the function
     * `takes_nulls`. */
    bool (*row)(farrow_call *call, farrow_error *error);
    bool takes_nulls;

    /* For any types: the arguments are the fields of a struct array, which is only lent. The
     * function fills in a result of the same length, which farrow releases. */
    bool (*batch)(const struct ArrowSchema *schema, const struct ArrowArray *arguments,
                  struct ArrowSchema *result_schema, struct ArrowArray *result,
                  farrow_error *error);
} farrow_function;

/* A plug-in defines this table, and ends it with a row whose name is NULL. */
extern const farrow_function farrow_functions_v1[];

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
