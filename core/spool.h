/* A spool packs rows that arrive once into a source that can be read again and again. It holds
 * them in memory while its store's budget lasts, and in a scratch file after that. */
#pragma once

#include "core/rows.h"

/* One memory budget and one scratch file, shared by any number of spools. Thread-safe. */
typedef struct fw_spool_store fw_spool_store;

enum { FW_SPOOL_BUDGET = 64 << 20 };

[[nodiscard]] fw_spool_store *fw_spool_store_create(size_t budget, fw_error *error);

/* Spools and their sources keep the store alive, so its creator may release it at any time. */
void fw_spool_store_release(fw_spool_store *store);

typedef enum {
    FW_SPOOL_AS_ADDED,
    FW_SPOOL_BY_CONTENT, /* by a hash of each row: the same source whatever the order of arrival */
    FW_SPOOL_BY_COLUMN,  /* by a number, time or text column, and by content among equals */
} fw_spool_order;

typedef struct {
    fw_spool_order order;
    size_t column;  /* for FW_SPOOL_BY_COLUMN */
    size_t threads; /* for finishing; 0 for every core */
    /* Memory beyond the budget that the store's large spools in order of content may take between
     * them. Rows that fit there are never copied again, which more than halves the work. */
    size_t extra_memory;
} fw_spool_options;

/* One thread at a time may use a spool. How rows were cut into calls never shows in the source. */
typedef struct fw_spool fw_spool;

[[nodiscard]] fw_spool *fw_spool_create(fw_spool_store *store, const fw_column *schema,
                                        fw_spool_options options, fw_error *error);
[[nodiscard]] bool fw_spool_add(fw_spool *spool, const fw_column *rows, size_t first, size_t count,
                                fw_error *error);

/* Moves the rows of `other`, which has the same store and schema, to the end of `spool`. */
[[nodiscard]] bool fw_spool_absorb(fw_spool *spool, fw_spool *other, fw_error *error);

/* Moves the rows to a new source, and leaves the spool empty. */
[[nodiscard]] fw_source *fw_spool_finish(fw_spool *spool, fw_error *error);
void fw_spool_destroy(fw_spool *spool);

/* Drains a stream, decoding on `threads` threads, into a source with the rows in the same order. It
 * takes over the stream, even on failure, and locates rows as the stream does. */
[[nodiscard]] fw_source *fw_spool_adopt_stream(fw_stream *stream, size_t threads,
                                               const fw_monitor *monitor, fw_error *error);
