/* Scoring one row at a time. The row is wrapped in a column on the stack, and never copied. */
#include "learners/scorer.h"

#include "api/internal.h"
#include "core/memory.h"

struct farrow_scorer {
    const farrow_model *model;
    fw_scorer *inner;
};

farrow_scorer *farrow_scorer_create(const farrow_model *model, const char *combine,
                                    farrow_error *error)
{
    fw_error failure;
    fw_combine rule;
    farrow_scorer *scorer = fw_parse_combine(fw_api_options(combine), &rule, &failure)
                                ? fw_allocate(1, sizeof *scorer, &failure)
                                : nullptr;
    if (scorer) {
        *scorer = (farrow_scorer){model, fw_scorer_create(fw_api_model(model), rule, &failure)};
        if (!scorer->inner) {
            free(scorer);
            scorer = nullptr;
        }
    }
    return fw_api_deliver(scorer, &failure, error);
}

void farrow_scorer_destroy(farrow_scorer *scorer)
{
    if (scorer) {
        fw_scorer_destroy(scorer->inner);
        free(scorer);
    }
}

static bool score(farrow_scorer *scorer, const fw_column *input, size_t row,
                  farrow_prediction *prediction, farrow_error *error)
{
    fw_error failure;
    fw_predictions made;
    if (!fw_scorer_run(scorer->inner, input, row, 1, &made, &failure)) {
        return fw_api_report(false, &failure, error);
    }
    int32_t label = made.labels[0];
    *prediction = (farrow_prediction){
        .label = label < 0 ? nullptr : farrow_model_class(scorer->model, (size_t)label),
        .confidence = made.confidence[0],
        .score = made.scores[0],
        .probabilities = made.probabilities,
    };
    return true;
}

/* Scores the one row that spans `size` bytes or entries of `input`. */
static bool score_span(farrow_scorer *scorer, fw_column input, size_t size,
                       farrow_prediction *prediction, farrow_error *error)
{
    if (size > INT32_MAX) {
        fw_error failure;
        fw_fail(&failure, FW_BAD_INPUT, "the row exceeds 2 GB");
        return fw_api_report(false, &failure, error);
    }
    const int32_t offsets[] = {0, (int32_t)size};
    input.length = 1;
    input.offsets = fw_buffer_borrow(offsets, sizeof offsets);
    return score(scorer, &input, 0, prediction, error);
}

bool farrow_score_text(farrow_scorer *scorer, const char *text, size_t size,
                       farrow_prediction *prediction, farrow_error *error)
{
    static const char one_null = 0;
    fw_column input = {.type = FW_TEXT, .values = fw_buffer_borrow(text, text ? size : 0)};
    if (!text) {
        input.validity = fw_buffer_borrow(&one_null, 1);
    }
    return score_span(scorer, input, input.values.size, prediction, error);
}

bool farrow_score_sparse(farrow_scorer *scorer, const int32_t *indices, const float *values,
                         size_t size, farrow_prediction *prediction, farrow_error *error)
{
    fw_column entries[] = {fw_api_borrow_numbers(FW_INT32, indices, size),
                           fw_api_borrow_numbers(FW_FLOAT, values, size)};
    fw_column input = {.type = FW_MAP, .child_count = FW_COUNT(entries), .children = entries};
    return score_span(scorer, input, size, prediction, error);
}

bool farrow_score_row(farrow_scorer *scorer, const farrow_batch *batch, size_t row,
                      farrow_prediction *prediction, farrow_error *error)
{
    if (row >= batch->rows.length) {
        fw_error failure;
        fw_fail(&failure, FW_BAD_USAGE, "there is no row %zu in a batch of %zu", row,
                batch->rows.length);
        return fw_api_report(false, &failure, error);
    }
    return score(scorer, fw_api_input(batch), row, prediction, error);
}
