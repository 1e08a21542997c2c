#include "core/rows.h"

bool fw_batch_init(fw_batch *batch, const fw_column *schema, fw_error *error)
{
    *batch = (fw_batch){};
    return fw_column_init_like(&batch->rows, schema, error);
}

void fw_batch_free(fw_batch *batch)
{
    fw_column_free(&batch->rows);
    fw_buffer_free(&batch->positions);
    fw_buffer_free(&batch->block);
}

static bool blames_row(const fw_batch *batch, const fw_error *error)
{
    return error->row && error->row <= FW_ITEM_COUNT(uint64_t, batch->positions);
}

static bool fail_at(fw_buffer *place, fw_error *error)
{
    fw_error_prefix(error, "%s", fw_buffer_string(place));
    fw_buffer_free(place);
    error->row = 0;
    return false;
}

bool fw_stream_blame(const fw_stream *stream, const fw_batch *batch, fw_error *error)
{
    if (!blames_row(batch, error)) {
        return false;
    }
    fw_buffer place = {};
    stream->locate(stream, FW_ITEMS(const uint64_t, batch->positions)[error->row - 1], &place);
    return fail_at(&place, error);
}

bool fw_source_blame(const fw_source *source, const fw_batch *batch, fw_error *error)
{
    if (!blames_row(batch, error)) {
        return false;
    }
    fw_buffer place = {};
    source->locate(source, FW_ITEMS(const uint64_t, batch->positions)[error->row - 1], &place);
    return fail_at(&place, error);
}

void fw_stream_destroy(fw_stream *stream)
{
    if (stream) {
        stream->destroy(stream);
    }
}

void fw_source_destroy(fw_source *source)
{
    if (source) {
        source->destroy(source);
    }
}

bool fw_monitor_report(const fw_monitor *monitor, const char *stage, double fraction,
                       fw_error *error)
{
    return !monitor || !monitor->report || monitor->report(monitor->context, stage, fraction) ||
           fw_fail(error, FW_CANCELLED, "interrupted");
}
