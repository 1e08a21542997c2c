#pragma once

#include "core/rows.h"

/* The rows of a source, once and in order. The source must outlive the stream. */
[[nodiscard]] fw_stream *fw_source_stream(const fw_source *source, fw_error *error);
