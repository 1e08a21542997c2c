/* Scalar functions: columns in, a column out. Each is declared once, in its group's table, which
 * the engines, Pig's type checker and the reference all read. */
#pragma once

#include "core/column.h"

typedef enum { FW_DIALECT_DUCKDB, FW_DIALECT_SPARK, FW_DIALECT_COUNT } fw_dialect;

/* What the functions of one engine share across threads: loaded models, counters, permissions. */
typedef struct fw_session fw_session;

/* A constant argument is a column like any other, so a kernel that prepares something from one (a
 * model, a pattern) keeps it for as long as the next row's value is the same. */
typedef struct {
    fw_session *session;
    const fw_column *arguments;
    size_t argument_count;
    size_t rows;
} fw_call;

/* Types are in the notation of core/column.h; an argument may also be "any". Overloads are rows
 * with the same names. A table ends with a row whose `help` is NULL. */
typedef struct {
    const char *pig_name; /* NULL where Pig scripts cannot call it */
    const char *sql_name; /* NULL where it is only a template */
    const char *arguments[6];
    bool variadic; /* the last argument repeats */
    const char *result;
    const char *help;

    /* Appends call->rows rows to `result`, which is empty and of the declared type. */
    bool (*kernel)(const fw_call *call, fw_column *result, fw_error *error);
    /* Instead of a kernel, where engines have the function: $1, $2, ... are the arguments. */
    const char *templates[FW_DIALECT_COUNT];
} fw_function;

/* Every group's table, then NULL. */
extern const fw_function *const fw_function_groups[];
