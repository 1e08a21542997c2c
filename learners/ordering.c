#include "learners/ordering.h"

#include "core/memory.h"
#include "core/spool.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "learners/windows.h"

enum { WINDOW_SIZE = 1 << 20 };

bool fw_row_moment(const fw_column *column, size_t row, double *moment, fw_error *error)
{
    if (column->type != FW_TIMESTAMP && fw_cell_number(column, row, moment) == FW_CELL_PRESENT) {
        return true;
    }
    /* Only a date that reads one way will do, since this sees one row at a time. */
    return fw_cell_time(column, row, FW_ORDER_UNKNOWN, moment) == FW_CELL_PRESENT ||
           fw_cell_fail(column, row,
                        "a number or a time such as 2024-02-01 09:30, to order the rows by", error);
}

static bool read_moments(const fw_column *column, fw_column *moments, fw_error *error)
{
    fw_column_clear(moments);
    for (size_t row = 0; row < column->length; row++) {
        double moment;
        if (!fw_row_moment(column, row, &moment, error)) {
            return false;
        }
        fw_column_append_number(moments, moment);
    }
    return fw_column_check(moments, error);
}

static void swap(fw_column *a, fw_column *b)
{
    fw_column kept = *a;
    *a = *b;
    *b = kept;
}

/* `moments` takes the place of its column whenever the spool looks at the batch. */
static fw_source *spool_sorted(const fw_training *training, size_t place, fw_spool_store *store,
                               fw_batch *batch, fw_column *moments, fw_error *error)
{
    const fw_source *source = training->source;
    fw_windows windows = fw_windows_plan(source->size, WINDOW_SIZE, 1, 0);
    fw_spool_options options = {FW_SPOOL_BY_COLUMN, place,
                                .threads = (size_t)training->settings->threads};
    swap(&batch->rows.children[place], moments);
    fw_spool *spool = fw_spool_create(store, &batch->rows, options, error);
    swap(&batch->rows.children[place], moments);
    bool ok = spool != nullptr;
    for (uint64_t window = 0; ok && window < windows.count; window++) {
        ok = fw_monitor_report(training->monitor, "sorting", (double)window / (double)windows.count,
                               error) &&
             fw_windows_read(&windows, window, source, batch, error) &&
             (read_moments(&batch->rows.children[place], moments, error) ||
              fw_source_blame(source, batch, error));
        swap(&batch->rows.children[place], moments);
        ok = ok && fw_spool_add(spool, &batch->rows, 0, batch->rows.length, error);
        swap(&batch->rows.children[place], moments);
    }
    fw_source *sorted = ok ? fw_spool_finish(spool, error) : nullptr;
    if (spool) {
        fw_spool_destroy(spool);
    }
    return sorted;
}

fw_source *fw_sort_source(const fw_training *training, fw_error *error)
{
    const fw_column *schema = &training->source->schema;
    size_t place;
    if (!fw_find_column(schema, training->settings->order_by, "order-by", &place, error)) {
        return nullptr;
    }
    fw_spool_store *store = fw_spool_store_create(FW_SPOOL_BUDGET / 2, error);
    if (!store) {
        return nullptr;
    }
    fw_batch batch = {};
    fw_column moments = {};
    bool ready = fw_batch_init(&batch, schema, error) &&
                 fw_column_init(&moments, FW_DOUBLE, schema->children[place].name, error);
    fw_source *sorted =
        ready ? spool_sorted(training, place, store, &batch, &moments, error) : nullptr;
    fw_column_free(&moments);
    fw_batch_free(&batch);
    fw_spool_store_release(store);
    return sorted;
}
