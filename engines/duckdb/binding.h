/* A row of the function table as DuckDB holds it, with working memory for the threads in it. */
#pragma once

#include "engines/duckdb/vector.h"
#include "udf/function.h"

#include <pthread.h>

/* One thread's columns, kept between chunks. */
typedef struct fw_workspace {
    struct fw_workspace *next;
    fw_column arguments; /* a struct, with a child for each */
    fw_column result;
    fw_buffer views; /* fw_text: the first argument, where it is large */
    void *scratch;
    fw_call call;

    /* For deciding whether a kernel gets spare threads. */
    double seconds_a_row; /* in the last call that had none */
    double seconds_lost;
    size_t calls;
    bool is_alone; /* no other thread has come for some calls, as over an ordered scan */
} fw_workspace;

typedef struct {
    const fw_function *function;
    fw_session *session;
    fw_column result; /* its name, if it has one, opens every message */
    pthread_mutex_t lock;
    fw_workspace *idle;
    size_t threads_inside;
    size_t lone_calls; /* since two threads were last inside together */
} fw_binding;

/* `result` is nullptr for the type that the row declares. `prefix` may be nullptr. */
[[nodiscard]] fw_binding *fw_binding_create(const fw_function *function, fw_session *session,
                                            const fw_column *result, const char *prefix,
                                            fw_error *error);
void fw_binding_destroy(void *binding);

/* A workspace with an empty result, for this thread alone until fw_binding_leave. */
[[nodiscard]] fw_workspace *fw_binding_enter(fw_binding *binding, fw_error *error);

/* Accepts a nullptr workspace. */
void fw_binding_leave(fw_binding *binding, fw_workspace *workspace);

/* Sets the workspace's call to the chunk's columns. */
[[nodiscard]] bool fw_workspace_read(fw_workspace *workspace, duckdb_data_chunk chunk,
                                     fw_error *error);

/* The message, reduced to ASCII if it is not UTF-8, which DuckDB's clients require. */
const char *fw_duckdb_message(fw_error *error);

/* The same after the binding's prefix. The session keeps it too. */
const char *fw_binding_message(const fw_binding *binding, fw_error *error);

/* The type of a notation, or ANY for "any". The caller destroys it. */
[[nodiscard]] duckdb_logical_type fw_duckdb_argument_type(const char *notation, fw_error *error);

/* These own the binding, even if they fail. With `any_arguments`, the row's types are ignored. */
[[nodiscard]] duckdb_scalar_function fw_duckdb_scalar(fw_binding *binding, const char *name,
                                                      bool any_arguments, fw_error *error);
[[nodiscard]] duckdb_aggregate_function fw_duckdb_aggregate(fw_binding *binding, const char *name,
                                                            fw_error *error);
