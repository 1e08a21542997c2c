/* A shuffle: rows are dealt into bins in a scratch file, and each bin is read back in the order in
 * which its rows came. Unlike a spool's, the rows stay in columns, and a bin costs so little memory
 * that there can be thousands. */
#pragma once

#include "core/rows.h"

typedef struct fw_bins fw_bins;

/* `memory` is for the rows that wait to be written. */
[[nodiscard]] fw_bins *fw_bins_create(const fw_column *schema, size_t count, size_t memory,
                                      fw_error *error);
void fw_bins_destroy(fw_bins *bins);

size_t fw_bins_count(const fw_bins *bins);

/* A batch in the order of its bins. `{}` is empty, and one serves one schema. */
typedef struct {
    fw_column rows;
    fw_buffer bins; /* uint32_t a row of the batch, which the caller fills in */
    fw_buffer order, ends;
} fw_dealt_rows;

/* The part of the work that is safe on any thread. */
[[nodiscard]] bool fw_bins_deal(const fw_bins *bins, const fw_column *rows, fw_dealt_rows *dealt,
                                fw_error *error);
void fw_dealt_rows_free(fw_dealt_rows *dealt);

[[nodiscard]] bool fw_bins_add(fw_bins *bins, const fw_dealt_rows *dealt, fw_error *error);

/* Call it after the last row. */
[[nodiscard]] bool fw_bins_finish(fw_bins *bins, fw_error *error);

uint64_t fw_bins_bytes(const fw_bins *bins);
uint64_t fw_bins_rows(const fw_bins *bins, size_t bin);

/* The bins must outlive the stream. Safe on any thread. */
[[nodiscard]] fw_stream *fw_bins_open(const fw_bins *bins, size_t bin, fw_error *error);
