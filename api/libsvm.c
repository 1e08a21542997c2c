/* A libsvm file as compressed sparse rows. Blocks are parsed on every core, and added in order. */
#include "api/internal.h"
#include "core/memory.h"
#include "core/pipeline.h"
#include "loaders/reader.h"

#include <sys/mman.h>

enum { LABEL, FEATURES };
enum { HUGE_PAGE = 2 << 20, MOST_RESERVED = 1 << 30 };

typedef struct {
    fw_batch batch;
    fw_buffer labels;  /* double */
    fw_buffer indices; /* int32_t */
    uint64_t columns;
} block;

typedef struct {
    fw_stream *stream;
    fw_monitor monitor;
    block *blocks; /* by slot */
    fw_buffer labels, starts, indices, values;
    uint64_t columns;
} job;

static bool take_block(void *context, fw_step step, bool *finished, fw_error *error)
{
    job *run = context;
    return run->stream->take(run->stream, &run->blocks[step.slot].batch, finished, error);
}

static bool convert_labels(block *part, fw_error *error)
{
    const fw_column *texts = &part->batch.rows.children[LABEL];
    double *labels = fw_buffer_scratch(&part->labels, texts->length * sizeof *labels, error);
    for (size_t row = 0; labels && row < texts->length; row++) {
        fw_text text = fw_column_text(texts, row);
        if (!fw_parse_double(text, &labels[row])) {
            return fw_fail_row(error, row, "the label '%.*s' is not a number", FW_SHOW(text));
        }
    }
    return labels != nullptr;
}

static bool narrow_indices(block *part, fw_error *error)
{
    const fw_column *features = &part->batch.rows.children[FEATURES];
    const uint64_t *keys = FW_ITEMS(const uint64_t, features->children[0].values);
    size_t count = features->children[0].length;
    int32_t *indices = fw_buffer_scratch(&part->indices, count * sizeof *indices, error);
    uint64_t greatest = 0;
    for (size_t row = 0, i = 0; indices && row < features->length; row++) {
        for (size_t end = fw_column_offset(features, row + 1); i < end; i++) {
            indices[i] = (int32_t)keys[i];
            greatest = FW_MAX(greatest, keys[i]);
        }
        if (greatest >= INT32_MAX) {
            return fw_fail_row(error, row,
                               "a feature is not an index that fits a matrix; `farrow train` "
                               "takes this file as it is");
        }
    }
    part->columns = count ? greatest + 1 : 0;
    return indices != nullptr;
}

static bool parse_block(void *context, fw_step step, fw_error *error)
{
    job *run = context;
    block *part = &run->blocks[step.slot];
    return run->stream->decode(run->stream, &part->batch, error) &&
           ((convert_labels(part, error) && narrow_indices(part, error)) ||
            fw_stream_blame(run->stream, &part->batch, error));
}

static bool append_block(void *context, fw_step step, fw_error *error)
{
    job *run = context;
    const block *part = &run->blocks[step.slot];
    const fw_column *features = &part->batch.rows.children[FEATURES];
    size_t base = FW_ITEM_COUNT(int32_t, run->indices);
    for (size_t row = 0; row < features->length; row++) {
        FW_PUSH(int64_t, &run->starts, (int64_t)(base + fw_column_offset(features, row + 1)));
    }
    fw_buffer_append_text(&run->labels, fw_buffer_text(&part->labels));
    fw_buffer_append_text(&run->indices, fw_buffer_text(&part->indices));
    fw_buffer_append_text(&run->values, fw_buffer_text(&features->children[1].values));
    run->columns = FW_MAX(run->columns, part->columns);
    return fw_monitor_report(&run->monitor, "reading", -1, error);
}

/* Appending is the serial step, and most of it is page faults. An entry takes at least 4 bytes as
 * text, so the file's size is room enough, and what is never touched costs nothing. */
static void reserve_huge_pages(fw_buffer *array, uint64_t file_size)
{
    size_t size = FW_MIN(file_size, MOST_RESERVED);
    char *room = fw_buffer_reserve(array, size);
    if (room && size > 2 * HUGE_PAGE) {
        size_t skipped = -(uintptr_t)room % HUGE_PAGE;
        madvise(room + skipped, size - skipped, MADV_HUGEPAGE); /* only advice */
    }
}

static bool read_blocks(job *run, size_t threads, fw_error *error)
{
    size_t slots = fw_pipeline_slots(threads);
    run->blocks = fw_allocate(slots, sizeof *run->blocks, error);
    bool ok = run->blocks != nullptr;
    for (size_t i = 0; ok && i < slots; i++) {
        ok = fw_batch_init(&run->blocks[i].batch, &run->stream->schema, error);
    }
    FW_PUSH(int64_t, &run->starts, 0);
    reserve_huge_pages(&run->indices, run->stream->size);
    reserve_huge_pages(&run->values, run->stream->size);
    ok = ok && fw_pipeline_run(&(fw_pipeline){.context = run,
                                              .threads = threads,
                                              .take = take_block,
                                              .work = parse_block,
                                              .commit = append_block},
                               error);
    for (size_t i = 0; run->blocks && i < slots; i++) {
        fw_batch_free(&run->blocks[i].batch);
        fw_buffer_free(&run->blocks[i].labels);
        fw_buffer_free(&run->blocks[i].indices);
    }
    free(run->blocks);
    return ok;
}

bool farrow_read_libsvm(const char *path, size_t threads, const farrow_progress *progress,
                        farrow_libsvm *data, farrow_error *error)
{
    fw_error failure;
    fw_input_settings settings = {.labels_required = true, .threads = threads};
    const fw_loader *loader = fw_loader_find(FW_TEXT_LITERAL("libsvm"));
    job run = {.stream = fw_load_stream(loader, &path, 1, &settings, &failure),
               .monitor = fw_api_monitor(progress)};
    bool ok = run.stream && read_blocks(&run, threads, &failure);
    fw_stream_destroy(run.stream);

    fw_buffer *arrays[] = {&run.labels, &run.starts, &run.indices, &run.values};
    for (size_t i = 0; i < FW_COUNT(arrays); i++) {
        fw_buffer_reserve(arrays[i], 0); /* so that an empty array is not nullptr */
        ok = ok && fw_buffer_check(arrays[i], &failure);
    }
    for (size_t i = 0; !ok && i < FW_COUNT(arrays); i++) {
        fw_buffer_free(arrays[i]);
    }
    *data = (farrow_libsvm){
        .rows = FW_ITEM_COUNT(double, run.labels),
        .columns = run.columns,
        .labels = FW_ITEMS(double, run.labels),
        .starts = FW_ITEMS(int64_t, run.starts),
        .indices = FW_ITEMS(int32_t, run.indices),
        .values = FW_ITEMS(float, run.values),
    };
    return fw_api_report(ok, &failure, error);
}
