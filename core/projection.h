/* Some columns of a stream or a source, under other names. No value is copied to leave one out. */
#pragma once

#include "core/spool.h"

typedef struct {
    const fw_column *schema; /* the columns that are kept */
    const size_t *places;    /* where each is among all; no two are the same */
} fw_projection;

/* The source and the projection's arrays must outlive the result. */
[[nodiscard]] fw_source *fw_project_source(const fw_source *source, fw_projection projection,
                                           fw_error *error);

/* Drains the stream into a source of the kept columns. */
[[nodiscard]] fw_source *fw_spool_projection(fw_stream *stream, fw_projection projection,
                                             fw_spool_options options, const fw_monitor *monitor,
                                             fw_error *error);
