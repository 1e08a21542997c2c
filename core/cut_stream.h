/* A stream in short batches, for work whose memory is large for each row. It decodes on one thread
 * at a time, which is no loss beside such work. */
#pragma once

#include "core/rows.h"

/* Takes over `whole`, even on failure. With no limit (0), or given nullptr, it returns `whole`. */
[[nodiscard]] fw_stream *fw_cut_stream(fw_stream *whole, size_t most_rows, fw_error *error);
