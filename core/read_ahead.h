/* Decodes a stream on other threads, for a consumer that asks for one batch at a time. */
#pragma once

#include "core/rows.h"

typedef struct fw_read_ahead fw_read_ahead;

/* Until fw_read_ahead_stop, nothing else may take from the stream. 0 threads is every core. */
[[nodiscard]] fw_read_ahead *fw_read_ahead_start(fw_stream *stream, size_t threads,
                                                 fw_error *error);

/* Trades `batch` for the next decoded one, or sets *finished. */
[[nodiscard]] bool fw_read_ahead_next(fw_read_ahead *ahead, fw_batch *batch, bool *finished,
                                      fw_error *error);

/* Accepts nullptr. */
void fw_read_ahead_stop(fw_read_ahead *ahead);
