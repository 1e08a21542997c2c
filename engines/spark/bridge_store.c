/* The store functions and DUMP, for Spark's workers. */
#include "api/internal.h"
#include "core/arrow.h"
#include "engines/spark/bridge.h"
#include "learners/classes.h"
#include "learners/labels.h"
#include "storefuncs/storefunc.h"
#include "udf/pig/text_form.h"

#include <inttypes.h>

typedef struct {
    fw_stream base;
    const farrow_spark_job *job;
    uint64_t rows;
} task_stream;

/* The rows are copied here, as the worker lends each array only until the next. */
static bool take(fw_stream *base, fw_batch *batch, bool *finished, fw_error *error)
{
    task_stream *stream = (task_stream *)base;
    const struct ArrowArray *array = stream->job->next();
    *finished = !array;
    if (*finished) {
        return true;
    }
    fw_column rows;
    bool ok = fw_arrow_import(stream->job->schema, array, &rows, error);
    fw_column_clear(&batch->rows);
    fw_buffer_clear(&batch->positions);
    if (ok) {
        fw_column_append_rows(&batch->rows, &rows, 0, rows.length);
        for (size_t row = 0; row < rows.length; row++) {
            FW_PUSH(uint64_t, &batch->positions, stream->rows++);
        }
    }
    fw_column_free(&rows);
    return ok;
}

static bool decode(fw_stream *, fw_batch *batch, fw_error *error)
{
    return fw_column_check(&batch->rows, error) && fw_buffer_check(&batch->positions, error);
}

static void locate(const fw_stream *, uint64_t position, fw_buffer *place)
{
    fw_buffer_printf(place, "row %" PRIu64 " of a task", position + 1);
}

bool farrow_spark_check_labels(const char *const *labels, farrow_error *error)
{
    fw_error failure;
    fw_dictionary classes = {};
    bool ok = true;
    for (; ok && *labels; labels++) {
        char room[FW_NUMBER_SIZE];
        ok = fw_dictionary_add(&classes, fw_label_canonical(fw_text_of(*labels), room), nullptr,
                               &failure);
    }
    ok = ok && fw_check_label_spellings(&classes, &failure);
    fw_dictionary_free(&classes);
    return fw_api_report(ok, &failure, error);
}

bool farrow_spark_store(const farrow_spark_job *job, uint64_t *rows, farrow_error *error)
{
    fw_error failure;
    const fw_storefunc *function = fw_storefunc_find(fw_text_of(job->function));
    task_stream stream = {{.take = take, .decode = decode, .locate = locate}, .job = job};
    fw_store_outcome outcome = {};
    fw_store_job store = {
        .path = job->folder,
        .arguments = job->arguments,
        .argument_count = job->argument_count,
        .stream = &stream.base,
        .order = job->sorted ? FW_ORDER_SORTED : FW_ORDER_ARBITRARY,
        .seed = job->seed,
        .threads = job->threads,
        .session = fw_session_create(nullptr, &failure),
    };
    bool ok = store.session &&
              fw_arrow_import(job->schema, job->no_rows, &stream.base.schema, &failure) &&
              function->write(function, &store, job->folder, &outcome, &failure);
    *rows = stream.rows;
    fw_session_release(store.session);
    fw_buffer_free(&outcome.notes);
    fw_column_free(&stream.base.schema);
    return fw_api_report(ok, &failure, error);
}

char *farrow_spark_dump(const struct ArrowSchema *schema, const struct ArrowArray *array,
                        size_t *size, farrow_error *error)
{
    fw_error failure;
    fw_column rows;
    fw_buffer lines = {};
    bool ok = fw_arrow_import(schema, array, &rows, &failure);
    for (size_t row = 0; ok && row < rows.length; row++) {
        fw_pig_append_row(&rows, row, &lines);
        fw_buffer_append_char(&lines, '\n');
    }
    fw_column_free(&rows);
    fw_buffer_reserve(&lines, 0); /* so that no lines are not NULL */
    if (!ok || !fw_buffer_check(&lines, &failure)) {
        fw_buffer_free(&lines);
    }
    *size = lines.size;
    return fw_api_deliver(lines.data, &failure, error);
}
