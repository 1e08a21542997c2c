/* Training on batches, in place or through a spool. */
#include "learners/train.h"

#include "api/internal.h"
#include "core/column_compare.h"
#include "core/memory.h"
#include "core/memory_source.h"
#include "core/spool.h"

struct farrow_spool {
    fw_spool_order order;
    fw_column schema;
    fw_spool *rows; /* made by the first batch */
};

const char *farrow_training_option(size_t index, const char **help)
{
    const fw_option *option = fw_train_options;
    for (; option->name && index; index--) {
        option++;
    }
    *help = option->help;
    return option->name;
}

/* Destroys the source, which is nullptr after a failure. */
static farrow_model *train_on(fw_source *source, const farrow_training *training, fw_error *failure,
                              farrow_error *error)
{
    farrow_training given = training ? *training : (farrow_training){};
    fw_train_settings settings = fw_train_defaults();
    fw_monitor monitor = fw_api_monitor(&given.progress);
    fw_arena arena = {};
    fw_model *model = nullptr;
    if (source &&
        fw_train_settings_parse(&settings, fw_api_options(given.options), &arena, failure)) {
        model = fw_train(&(fw_training){.source = source,
                                        .settings = &settings,
                                        .initial = fw_api_model(given.initial),
                                        .monitor = &monitor},
                         failure);
    }
    fw_arena_free(&arena);
    fw_source_destroy(source);
    return fw_api_deliver(model, failure, error);
}

static bool fail_empty(fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "there are no rows to train on");
}

farrow_model *farrow_train(const farrow_batch *const *batches, size_t count,
                           const farrow_training *training, farrow_error *error)
{
    fw_error failure;
    fw_buffer columns = {};
    for (size_t i = 0; i < count; i++) {
        FW_PUSH(const fw_column *, &columns, &batches[i]->rows);
    }
    fw_source *source = nullptr;
    if ((count || fail_empty(&failure)) && fw_buffer_check(&columns, &failure)) {
        source = fw_memory_source(FW_ITEMS(const fw_column *, columns), count, &failure);
    }
    fw_buffer_free(&columns);
    return train_on(source, training, &failure, error);
}

farrow_spool *farrow_spool_create(bool keep_order, farrow_error *error)
{
    fw_error failure;
    farrow_spool *spool = fw_allocate(1, sizeof *spool, &failure);
    if (spool) {
        spool->order = keep_order ? FW_SPOOL_AS_ADDED : FW_SPOOL_BY_CONTENT;
    }
    return fw_api_deliver(spool, &failure, error);
}

static bool start_spool(farrow_spool *spool, const fw_column *rows, fw_error *error)
{
    fw_column_free(&spool->schema);
    fw_spool_store *store = fw_column_init_like(&spool->schema, rows, error)
                                ? fw_spool_store_create(FW_SPOOL_BUDGET, error)
                                : nullptr;
    if (store) {
        spool->rows = fw_spool_create(store, &spool->schema,
                                      (fw_spool_options){.order = spool->order}, error);
        fw_spool_store_release(store);
    }
    return spool->rows != nullptr;
}

bool farrow_spool_add(farrow_spool *spool, const farrow_batch *batch, farrow_error *error)
{
    fw_error failure;
    const fw_column *rows = &batch->rows;
    bool ok = (spool->rows ? fw_check_same_columns(&spool->schema, rows, &failure)
                           : start_spool(spool, rows, &failure)) &&
              fw_spool_add(spool->rows, rows, 0, rows->length, &failure);
    return fw_api_report(ok, &failure, error);
}

farrow_model *farrow_spool_train(farrow_spool *spool, const farrow_training *training,
                                 farrow_error *error)
{
    fw_error failure;
    bool has_rows = spool->rows || fail_empty(&failure);
    return train_on(has_rows ? fw_spool_finish(spool->rows, &failure) : nullptr, training, &failure,
                    error);
}

void farrow_spool_destroy(farrow_spool *spool)
{
    if (spool) {
        fw_spool_destroy(spool->rows);
        fw_column_free(&spool->schema);
        free(spool);
    }
}
