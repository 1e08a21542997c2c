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

#pragma GCC visibility pop
