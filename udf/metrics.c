/* Measures of predictions: aggregates in SQL, and functions of a bag in Pig. A row with a null is
 * left out, as in every aggregate. */
#include "learners/metrics.h"

#include "core/memory.h"
#include "features/cell.h"
#include "learners/labels.h"
#include "udf/function.h"

#include <math.h>

typedef struct {
    fw_ranking ranking;
    fw_mean loss;
} tally;

static bool read_truth(const fw_column *labels, size_t row, bool *positive, fw_error *error)
{
    if (labels->type == FW_BOOL || labels->type == FW_INT32 || labels->type == FW_INT64) {
        int64_t number = fw_column_integer(labels, row);
        *positive = number == 1;
        if (number >= -1 && number <= 1) {
            return true;
        }
    }
    char room[FW_NUMBER_SIZE];
    fw_text label = fw_label_spell(labels, row, room);
    *positive = fw_text_is(label, "1") || fw_text_is(label, "true");
    return *positive || fw_text_is(label, "0") || fw_text_is(label, "-1") ||
           fw_text_is(label, "false") ||
           fw_fail(error, FW_BAD_INPUT,
                   "the label '%.*s' is not 1, 0, -1 or a boolean; pass a comparison, such as "
                   "label = 'spam'",
                   FW_SHOW(label));
}

static bool read_number(const fw_column *column, size_t row, const char *what, double least,
                        double most, double *value, fw_error *error)
{
    *value = column->type == FW_DOUBLE ? FW_ITEMS(const double, column->values)[row] : NAN;
    if (*value > least && *value < most) {
        return true;
    }
    if (fw_type_is_nested(column->type)) {
        return fw_fail(error, FW_BAD_USAGE, "expected %s; of a prediction, pass its field `score`",
                       what);
    }
    char room[FW_NUMBER_SIZE];
    if (fw_cell_number(column, row, value) != FW_CELL_PRESENT || *value < least || *value > most) {
        fw_text spelt = fw_column_spell(column, row, room);
        return fw_fail(error, FW_BAD_INPUT, "'%.*s' is not %s", FW_SHOW(spelt), what);
    }
    return true;
}

static bool read_score(const fw_call *call, size_t row, fw_scored_row *scored, fw_error *error)
{
    return read_truth(&call->arguments[0], row, &scored->positive, error) &&
           read_number(&call->arguments[1], row, "a score", -INFINITY, INFINITY, &scored->score,
                       error);
}

static bool read_probability(const fw_column *column, size_t row, double *value, fw_error *error)
{
    return read_number(column, row, "a probability", 0, 1, value, error);
}

/* A class that the map lacks was given no chance. */
static bool look_up_probability(const fw_call *call, size_t row, double *value, fw_error *error)
{
    const fw_column *map = &call->arguments[1];
    char room[FW_NUMBER_SIZE];
    char key_room[FW_NUMBER_SIZE];
    fw_text label = fw_label_spell(&call->arguments[0], row, room);
    size_t alike = FW_NOT_FOUND;
    *value = 0;
    for (size_t i = fw_column_offset(map, row); i < fw_column_offset(map, row + 1); i++) {
        fw_text key = fw_label_spell(&map->children[0], i, key_room);
        if (fw_text_equal(label, key)) {
            return read_probability(&map->children[1], i, value, error);
        }
        alike = fw_read_alike(label, key) ? i : alike;
    }
    return alike == FW_NOT_FOUND || read_probability(&map->children[1], alike, value, error);
}

/* The score is then the probability that was given to the true class. */
static bool read_chance(const fw_call *call, size_t row, fw_scored_row *scored, fw_error *error)
{
    if (call->arguments[1].type == FW_MAP) {
        return look_up_probability(call, row, &scored->score, error);
    }
    double chances[2];
    if (!read_truth(&call->arguments[0], row, &scored->positive, error) ||
        !read_probability(&call->arguments[1], row, &chances[1], error)) {
        return false;
    }
    chances[0] = 1 - chances[1];
    scored->score = chances[scored->positive];
    return true;
}

static tally *tally_of(void **state, fw_error *error)
{
    *state = *state ? *state : fw_allocate(1, sizeof(tally), error);
    return *state;
}

/* Adds the rows to the ranking, or else to the loss. */
static inline bool add_rows(bool ranks, void **state, const fw_call *call, size_t first,
                            size_t count, fw_error *error)
{
    tally *self = tally_of(state, error);
    bool may_have_nulls = false;
    for (size_t i = 0; i < call->argument_count; i++) {
        may_have_nulls |= call->arguments[i].validity.size || call->arguments[i].type == FW_NULL;
    }
    bool ok = self != nullptr;
    for (size_t row = first; ok && row < first + count;) {
        fw_scored_row rows[256];
        size_t used = 0;
        for (; ok && row < first + count && used < FW_COUNT(rows); row++) {
            if (!may_have_nulls || !fw_call_has_null(call, row)) {
                fw_scored_row *scored = &rows[used++];
                scored->weight = 1;
                ok = (call->argument_count < 3 ||
                      fw_row_weight(&call->arguments[2], row, &scored->weight, error)) &&
                     (ranks ? read_score : read_chance)(call, row, scored, error);
            }
        }
        for (size_t i = 0; ok && !ranks && i < used; i++) {
            fw_mean_add(&self->loss, fw_log_loss(rows[i].score), rows[i].weight);
        }
        ok = ok && (!ranks || fw_ranking_add(&self->ranking, rows, used, error));
    }
    return ok;
}

static bool add_ranks(void **state, const fw_call *call, size_t first, size_t count,
                      fw_error *error)
{
    return add_rows(true, state, call, first, count, error);
}

static bool add_losses(void **state, const fw_call *call, size_t first, size_t count,
                       fw_error *error)
{
    return add_rows(false, state, call, first, count, error);
}

static bool merge_tallies(void **state, void *other_state, fw_error *error)
{
    tally *self = tally_of(state, error);
    const tally *other = other_state;
    if (self) {
        fw_mean_merge(&self->loss, &other->loss);
    }
    return self && fw_ranking_merge(&self->ranking, &other->ranking, error);
}

static void destroy_tally(void *state)
{
    fw_ranking_free(&((tally *)state)->ranking);
    free(state);
}

static void append_measure(fw_column *result, double value)
{
    if (isnan(value)) {
        fw_column_append_null(result);
    } else {
        fw_column_append_number(result, value);
    }
}

static bool finish_curve(const tally *self, double (*measure)(const fw_buffer *curve),
                         fw_column *result, fw_error *error)
{
    fw_buffer curve = {};
    bool ok = !self || fw_ranking_curve(&self->ranking, &curve, error);
    append_measure(result, ok && self ? measure(&curve) : NAN);
    fw_buffer_free(&curve);
    return ok;
}

static bool finish_auc(void *state, fw_column *result, fw_error *error)
{
    return finish_curve(state, fw_curve_auc, result, error);
}

static bool finish_precision(void *state, fw_column *result, fw_error *error)
{
    return finish_curve(state, fw_curve_average_precision, result, error);
}

static bool finish_loss(void *state, fw_column *result, fw_error *)
{
    append_measure(result, state ? fw_mean_value(&((tally *)state)->loss) : NAN);
    return true;
}

/* Runs the aggregate in `detail` over each bag, with the fields of its tuples as arguments. */
static bool measure_bags(const fw_call *call, fw_column *result, fw_error *error)
{
    const fw_aggregate *aggregate = call->function->detail;
    const fw_column *bags = &call->arguments[0];
    const fw_column *tuples = bags->type == FW_LIST ? &bags->children[0] : bags;
    if (tuples == bags || tuples->type != FW_STRUCT || tuples->child_count < 2 ||
        tuples->child_count > 3) {
        return fw_fail(error, FW_BAD_USAGE,
                       "expected a bag of (label, score) or (label, score, weight)");
    }
    fw_call fields = {.arguments = tuples->children, .argument_count = tuples->child_count};
    bool ok = true;
    for (size_t row = 0; ok && row < call->rows; row++) {
        void *state = nullptr;
        size_t first = fw_column_offset(bags, row);
        size_t count = fw_column_is_null(bags, row) ? 0 : fw_column_offset(bags, row + 1) - first;
        ok = aggregate->add(&state, &fields, first, count, error) &&
             aggregate->finish(state, result, error);
        if (state) {
            aggregate->destroy(state);
        }
    }
    return ok;
}

static const fw_aggregate auc = {add_ranks, merge_tallies, finish_auc, destroy_tally};
static const fw_aggregate precision = {add_ranks, merge_tallies, finish_precision, destroy_tally};
static const fw_aggregate log_loss = {add_losses, merge_tallies, finish_loss, destroy_tally};

#define MEASURE(in_sql, in_pig, measure, second, text)                                             \
    {.sql_name = (in_sql),                                                                         \
     .arguments = {"any", "any"},                                                                  \
     .result = "double",                                                                           \
     .aggregate = &(measure),                                                                      \
     .usage = "label, " second " [, weight]",                                                      \
     .help = (text)},                                                                              \
        {.sql_name = (in_sql),                                                                     \
         .arguments = {"any", "any", "double"},                                                    \
         .result = "double",                                                                       \
         .aggregate = &(measure),                                                                  \
         .help = ""},                                                                              \
    {                                                                                              \
        .pig_name = (in_pig), .arguments = {"bag"}, .result = "double", .kernel = measure_bags,    \
        .detail = &(measure), .usage = "{(label, " second " [, weight])}", .help = (text)          \
    }

const fw_function fw_metric_functions[] = {
    MEASURE("farrow_auc", "AUC", auc, "score",
            "The area under the ROC curve. A label is a boolean, or 1 against 0 or -1."),
    MEASURE("farrow_average_precision", "AveragePrecision", precision, "score",
            "The area under the precision-recall curve, by steps."),
    MEASURE("farrow_log_loss", "LogLoss", log_loss, "probability",
            "The mean log loss, from the positive class's probability or, for any labels, from a "
            "map of every class's."),
    {},
};
