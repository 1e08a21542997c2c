/* The 2D join for python/farrow/spark/pairs: planning on the driver, and one cell in a task.
 * Tables are numbered pairs, viewers, entities. Release texts with farrow_free. */
#pragma once

#include <farrow.h>

#pragma GCC visibility push(default)

typedef struct farrow_spark_pairs farrow_spark_pairs;

/* The options that the driver acts on, as a JSON object. */
char *farrow_spark_pairs_settings(const char *options, farrow_error *error);

/* `second` is the model to multiply by, or NULL. `tables` is a struct of the three tables' shapes.
 */
farrow_spark_pairs *farrow_spark_pairs_open(const char *options, const char *model, size_t size,
                                            const char *second, size_t second_size,
                                            const struct ArrowSchema *schema,
                                            const struct ArrowArray *tables, farrow_error *error);
void farrow_spark_pairs_close(farrow_spark_pairs *pairs);

/* What to read of a table: its keys, then features. */
bool farrow_spark_pairs_read(const farrow_spark_pairs *pairs, size_t table,
                             struct ArrowSchema *schema, farrow_error *error);

/* The plan and the grid, as a JSON object. `sizes` has, for each table, its rows, the bytes of its
 * text keys, and those of its strings and lists. `stored` is the pairs' grid, or NULL. */
char *farrow_spark_pairs_choose(const farrow_spark_pairs *pairs, const double sizes[3][3],
                                const char *stored, farrow_error *error);

/* A task starts, with the sizes of its slices, adds the rows of its two slices, indexes them, and
 * scores. */
bool farrow_spark_pairs_start(farrow_spark_pairs *pairs, const char *plan, const char *grid,
                              size_t cell, size_t viewers, size_t entities, farrow_error *error);
bool farrow_spark_pairs_add(farrow_spark_pairs *pairs, size_t table,
                            const struct ArrowSchema *schema, const struct ArrowArray *rows,
                            farrow_error *error);
bool farrow_spark_pairs_index(farrow_spark_pairs *pairs, farrow_error *error);

/* Gives the scores, and the task's counts so far: pairs, those with no viewer, with no entity. */
bool farrow_spark_pairs_score(farrow_spark_pairs *pairs, const struct ArrowSchema *schema,
                              const struct ArrowArray *rows, uint64_t counts[3],
                              struct ArrowSchema *result_schema, struct ArrowArray *result,
                              farrow_error *error);

#pragma GCC visibility pop
