/* A loader's source as a builder's input, with the script's choice of columns, names and types. */
#include "engines/duckdb/plan_runner.h"

#include "core/memory.h"
#include "loaders/reader.h"
#include "udf/pig/cast.h"

typedef struct {
    fw_source source;
    fw_source *loaded;
    const size_t *columns;
    fw_input_settings settings;
    fw_session *session;
} chosen_columns;

static bool same_type(const fw_column *a, const fw_column *b)
{
    bool same = a->type == b->type && a->child_count == b->child_count;
    for (size_t i = 0; same && i < a->child_count; i++) {
        same = same_type(&a->children[i], &b->children[i]);
    }
    return same;
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) held = a;                                                                    \
        (a) = b;                                                                                   \
        (b) = held;                                                                                \
    } while (0)

/* The loader fills the caller's own buffers, which are lent to its batch and then taken back. */
static void exchange(const chosen_columns *chosen, fw_batch *outer, fw_batch *inner)
{
    SWAP(outer->positions, inner->positions);
    SWAP(outer->block, inner->block);
    for (size_t i = 0; i < outer->rows.child_count; i++) {
        fw_column *own = &outer->rows.children[i];
        fw_column *loaded = &inner->rows.children[chosen->columns[i]];
        if (same_type(own, loaded)) {
            SWAP(*own, *loaded);
        }
    }
}

static bool read_ranges(const fw_source *source, const fw_range *ranges, size_t range_count,
                        fw_batch *batch, fw_error *error)
{
    const chosen_columns *chosen = (const chosen_columns *)source;
    fw_batch inner = {0};
    bool ok = fw_batch_init(&inner, &chosen->loaded->schema, error);
    if (ok) {
        fw_column_clear(&batch->rows);
        exchange(chosen, batch, &inner);
        ok = chosen->loaded->read(chosen->loaded, ranges, range_count, &inner, error);
        exchange(chosen, batch, &inner);
        batch->rows.length = inner.rows.length;
    }
    for (size_t i = 0; ok && i < batch->rows.child_count; i++) {
        fw_column *own = &batch->rows.children[i];
        size_t nulled = 0;
        for (size_t row = own->length; row < batch->rows.length; row++) {
            nulled +=
                fw_pig_cast((fw_pig_value){&inner.rows.children[chosen->columns[i]], row}, own);
        }
        fw_pig_count_failed_casts(chosen->session, own, nulled);
    }
    fw_batch_free(&inner);
    return ok && fw_column_check(&batch->rows, error);
}

static void locate(const fw_source *source, uint64_t position, fw_buffer *place)
{
    const fw_source *loaded = ((const chosen_columns *)source)->loaded;
    loaded->locate(loaded, position, place);
}

static void destroy(fw_source *source)
{
    fw_source_destroy(((chosen_columns *)source)->loaded);
    fw_column_free(&source->schema);
    free(source);
}

fw_source *fw_runner_open_shortcut(fw_step_run *run, fw_error *error)
{
    const fw_plan_scan *scan = run->step->shortcut->scan;
    const fw_engine_settings *engine = &run->runner->settings.engine;
    chosen_columns *chosen = fw_allocate(1, sizeof *chosen, error);
    if (!chosen) {
        return NULL;
    }
    chosen->source = (fw_source){.read = read_ranges, .locate = locate, .destroy = destroy};
    chosen->session = run->runner->session;
    chosen->columns = run->step->shortcut->columns;
    chosen->settings = scan->settings;
    chosen->settings.report = &run->input_reports[0];
    chosen->settings.threads = (size_t)engine->threads;
    chosen->loaded = fw_load_source(scan->loader, scan->paths.items, scan->paths.count,
                                    &chosen->settings, engine->monitor, error);
    if (!chosen->loaded || !fw_column_init_like(&chosen->source.schema, run->step->shape, error)) {
        destroy(&chosen->source);
        return NULL;
    }
    chosen->source.size = chosen->loaded->size;
    return &chosen->source;
}
