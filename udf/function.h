/* Functions: columns in, a column out. Each is declared once, in its group's table, which the
 * engines, Pig's type checker and the reference all read. */
#pragma once

#include "core/column.h"
#include "core/sql_text.h"
#include "udf/session.h"

typedef struct fw_function fw_function;

/* A constant argument is a column like any other, so a kernel that prepares something from one (a
 * model, a pattern) keeps it for as long as the next row's value is the same. Kernels see nulls. */
typedef struct {
    fw_session *session;
    const fw_function *function;
    const fw_column *arguments;
    size_t argument_count;
    size_t rows;
    /* Starts as nullptr. What a kernel leaves here comes back in later calls of the same row of the
     * table, to one thread at a time, and ends in `free_scratch`. */
    void **scratch;
    const fw_text *first_views; /* nullptr but for `views_first` */
    size_t spare_threads;       /* that the engine leaves idle, and the kernel may put to work */
} fw_call;

/* A group's state starts as nullptr, and stays so if no row reaches it. */
typedef struct {
    /* Adds `count` rows from `first` on. A call's rows come in order, from row 0. */
    bool (*add)(void **state, const fw_call *call, size_t first, size_t count, fw_error *error);
    /* Adds the rows of `other`, which is not nullptr. */
    bool (*merge)(void **state, void *other, fw_error *error);
    /* Appends one row. */
    bool (*finish)(void *state, fw_column *result, fw_error *error);
    void (*destroy)(void *state);
} fw_aggregate;

enum { FW_MAX_ARGUMENTS = 6, FW_MAX_PARAMETERS = 3 };

/* Types are in the notation of core/column.h; an argument may also be "any". Overloads are rows
 * with the same names. A table ends with a row whose `help` is nullptr. */
struct fw_function {
    const char *pig_name; /* nullptr where Pig scripts cannot call it */
    const char *sql_name; /* nullptr where it is only a template */
    const char *arguments[FW_MAX_ARGUMENTS];
    bool variadic; /* the last argument repeats, any number of times */
    const char *result;
    const char *usage; /* the arguments as the reference shows them; nullptr shows their types */
    const char *help;  /* "" leaves the row out of the reference */

    /* The texts of Pig's `DEFINE f Name('a', 'b')`, each "name" or "name=default"; a last
     * "name..." takes all the rest, joined by commas. They are passed as the first of `arguments`,
     * and the arguments of the call follow. */
    const char *parameters[FW_MAX_PARAMETERS];
    bool reads_path;      /* the first argument names a path, which an earlier STORE may write */
    bool packs_arguments; /* a Pig call with several arguments passes one struct, by their names */
    bool is_volatile;     /* it has an effect or may fail, so an engine must not fold or move it */
    bool is_table;        /* its one argument gives a list of structs, which FROM reads as rows */
    bool views_first; /* its first argument is read by fw_call_first_text, so need not be copied */

    /* Appends call->rows rows to `result`, which is empty and of the declared type. */
    bool (*kernel)(const fw_call *call, fw_column *result, fw_error *error);
    void (*free_scratch)(void *scratch);
    const void *detail; /* for a kernel that several rows share */
    /* Instead of a kernel, one value for a group of rows. */
    const fw_aggregate *aggregate;
    /* Instead of a kernel, where engines have the function: $1, $2, ... are the arguments. */
    const char *templates[FW_DIALECT_COUNT];
};

/* Every group's table, then nullptr. */
extern const fw_function *const fw_function_groups[];

typedef struct {
    size_t group;
    size_t row;
} fw_function_cursor;

/* The rows of all groups in turn, then nullptr. Start from `{}`. */
const fw_function *fw_function_next(fw_function_cursor *cursor);

/* How many entries `arguments` has. */
size_t fw_function_arity(const fw_function *function);

/* Whether any argument of the call is null in this row. */
bool fw_call_has_null(const fw_call *call, size_t row);

static inline fw_text fw_call_first_text(const fw_call *call, size_t row)
{
    return call->first_views ? call->first_views[row] : fw_column_text(&call->arguments[0], row);
}
