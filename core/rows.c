#include "core/rows.h"

bool fw_batch_init(fw_batch *batch, const fw_column *schema, fw_error *error)
{
    *batch = (fw_batch){0};
    return fw_column_init_like(&batch->rows, schema, error);
}

void fw_batch_free(fw_batch *batch)
{
    fw_column_free(&batch->rows);
    fw_buffer_free(&batch->positions);
    fw_buffer_free(&batch->block);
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
