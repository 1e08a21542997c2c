/* A pile of records as a source. A row's position is its record's offset. */
#pragma once

#include "core/pile.h"

/* Hears of a pile's records in order, some whole ones at a time. */
typedef bool fw_record_sink(void *context, fw_text records, fw_error *error);

[[nodiscard]] bool fw_pile_scan(const fw_pile *pile, fw_record_sink *sink, void *context,
                                fw_error *error);

/* An empty source. Release it with fw_source_destroy. */
[[nodiscard]] fw_source *fw_spool_source_create(fw_spool_store *store, const fw_column *schema,
                                                fw_error *error);

/* An fw_record_sink that appends to such a source. */
fw_record_sink fw_spool_source_append;

/* Moves a pile to an empty source. */
[[nodiscard]] bool fw_spool_source_take(fw_source *source, fw_pile *pile, fw_error *error);

/* Gives the source the stream that its rows came from. Their keys are their positions there. */
void fw_spool_source_keep_origin(fw_source *source, fw_stream *origin);
