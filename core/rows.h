/* The two ways in which rows reach a learner or a scorer.
 *
 * A stream gives its rows once, in order: a pipe, a compressed file, a query's result. A source
 * gives any part of its rows at any time, which is what shuffling and further passes need: plain
 * files, arrays in memory, or a stream that was spooled (core/spool.h).
 *
 * An implementation embeds the struct as its first member. */
#pragma once

#include "core/column.h"

/* Some rows, and where they came from. Start one with fw_batch_init, and reuse it. */
typedef struct {
    fw_column rows;      /* a struct of the schema's columns */
    fw_buffer positions; /* uint64_t a row: unique and rising through the input; see `locate` */
    fw_buffer block;     /* the producer's own: bytes on their way to being rows */
} fw_batch;

[[nodiscard]] bool fw_batch_init(fw_batch *batch, const fw_column *schema, fw_error *error);
void fw_batch_free(fw_batch *batch);

typedef struct fw_stream fw_stream;
struct fw_stream {
    fw_column schema; /* a struct with no rows */
    uint64_t size;    /* the position of the end, or 0 where it is not known */

    /* Claims the next block for `batch`, or sets *finished. One call at a time. */
    bool (*take)(fw_stream *stream, fw_batch *batch, bool *finished, fw_error *error);
    /* Replaces the batch's rows with those of the block that it took. Safe on any thread. */
    bool (*decode)(fw_stream *stream, fw_batch *batch, fw_error *error);
    /* Appends a position as a user would look for it: "train.svm:17", or "row 17". */
    void (*locate)(const fw_stream *stream, uint64_t position, fw_buffer *place);
    void (*destroy)(fw_stream *stream);
};

typedef struct {
    uint64_t start;
    uint64_t end;
} fw_range;

typedef struct fw_source fw_source;
struct fw_source {
    fw_column schema;
    uint64_t size; /* rows are spread over 0 .. size, at about the bytes that each takes as text */

    /* Replaces the batch's rows with those that start in the ranges, so ranges that tile 0 .. size
     * give every row once. Ranges are as small as a few kilobytes. Safe on any thread. */
    bool (*read)(const fw_source *source, const fw_range *ranges, size_t range_count,
                 fw_batch *batch, fw_error *error);
    void (*locate)(const fw_source *source, uint64_t position, fw_buffer *place);
    void (*destroy)(fw_source *source);
};

/* Where `error` blames a row of `batch`, these put its place before the message. Always false. */
bool fw_stream_blame(const fw_stream *stream, const fw_batch *batch, fw_error *error);
bool fw_source_blame(const fw_source *source, const fw_batch *batch, fw_error *error);

/* These accept nullptr. */
void fw_stream_destroy(fw_stream *stream);
void fw_source_destroy(fw_source *source);

/* Hears how far a long job is, on any of the job's threads but one call at a time. Returning
 * false cancels the job. `fraction` is negative where it is not known. */
typedef struct {
    bool (*report)(void *context, const char *stage, double fraction);
    void *context;
} fw_monitor;

/* Fails with FW_CANCELLED if the monitor says so. `monitor` may be nullptr. */
[[nodiscard]] bool fw_monitor_report(const fw_monitor *monitor, const char *stage, double fraction,
                                     fw_error *error);
