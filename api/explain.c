/* Explanations and weights, as Arrow arrays. */
#include "learners/explain.h"

#include "api/internal.h"
#include "core/arrow.h"

bool farrow_explain(const farrow_model *model, const farrow_batch *batch, size_t top,
                    struct ArrowSchema *schema, struct ArrowArray *array, farrow_error *error)
{
    fw_error failure;
    fw_column rows;
    const fw_column *input = fw_api_input(batch);
    bool ok = fw_column_init_from(&rows, FW_EXPLANATION_TYPE, &failure) &&
              fw_explain(fw_api_model(model), input, 0, input->length, top, &rows, &failure) &&
              fw_arrow_export(&rows, schema, array, &failure);
    fw_column_free(&rows);
    return fw_api_report(ok, &failure, error);
}

bool farrow_model_weights(const farrow_model *model, struct ArrowSchema *schema,
                          struct ArrowArray *array, farrow_error *error)
{
    fw_error failure;
    fw_column rows;
    bool ok = fw_column_init_from(&rows, FW_WEIGHTS_TYPE, &failure) &&
              fw_list_weights(fw_api_model(model), false, &rows, &failure) &&
              fw_arrow_export(&rows, schema, array, &failure);
    fw_column_free(&rows);
    return fw_api_report(ok, &failure, error);
}
