/* Every accumulator of learners/metrics.h but the ranking, which is in ranking.c. */
#include "learners/metrics.h"

#include "core/memory.h"

#include <float.h>
#include <math.h>

static double ratio_or(double numerator, double denominator, double otherwise)
{
    return denominator > 0 ? numerator / denominator : otherwise;
}

double fw_mean_value(const fw_mean *mean) { return ratio_or(mean->sum, mean->weight, NAN); }

double fw_log_loss(double probability)
{
    return -log(FW_MIN(FW_MAX(probability, DBL_EPSILON), 1 - DBL_EPSILON));
}

/* ---- Confusion ---- */

static fw_text pair_key(const fw_class_pair *pair)
{
    return (fw_text){(const char *)pair, sizeof *pair};
}

fw_class_pair fw_confusion_pair(const fw_confusion *confusion, size_t number)
{
    fw_class_pair pair;
    memcpy(&pair, fw_dictionary_text(&confusion->pairs, number).data, sizeof pair);
    return pair;
}

bool fw_confusion_add(fw_confusion *confusion, size_t actual, size_t predicted, double weight,
                      fw_error *error)
{
    /* Room comes first, so that a failure cannot leave a pair without a weight. */
    double *room = fw_buffer_reserve(&confusion->weights, sizeof *room);
    size_t number;
    if (!room) {
        return fw_fail_memory(error);
    }
    if (!fw_dictionary_add(&confusion->pairs, pair_key(&(fw_class_pair){actual, predicted}),
                           &number, error)) {
        return false;
    }
    if (number == FW_ITEM_COUNT(double, confusion->weights)) {
        FW_PUSH(double, &confusion->weights, 0);
    }
    FW_ITEMS(double, confusion->weights)[number] += weight;
    return true;
}

double fw_confusion_weight(const fw_confusion *confusion, size_t actual, size_t predicted)
{
    size_t number =
        fw_dictionary_find(&confusion->pairs, pair_key(&(fw_class_pair){actual, predicted}));
    return number == FW_NOT_FOUND ? 0 : FW_ITEMS(double, confusion->weights)[number];
}

/* Fills in each class's three weights, and returns the total. */
static double weigh_classes(const fw_confusion *confusion, fw_class_figures *by_class)
{
    double total = 0;
    for (size_t i = 0; i < confusion->classes.count; i++) {
        by_class[i] = (fw_class_figures){};
    }
    for (size_t i = 0; i < confusion->pairs.count; i++) {
        fw_class_pair pair = fw_confusion_pair(confusion, i);
        double weight = FW_ITEMS(double, confusion->weights)[i];
        by_class[pair.actual].actual += weight;
        by_class[pair.predicted].predicted += weight;
        by_class[pair.actual].correct += pair.actual == pair.predicted ? weight : 0;
        total += weight;
    }
    return total;
}

fw_confusion_figures fw_confusion_measure(const fw_confusion *confusion, fw_class_figures *by_class)
{
    double total = weigh_classes(confusion, by_class);
    fw_mean precision = {}, recall = {}, f1 = {}, entropy = {};
    double correct = 0;
    size_t commonest = 0;
    for (size_t i = 0; i < confusion->classes.count; i++) {
        fw_class_figures *one = &by_class[i];
        one->precision = ratio_or(one->correct, one->predicted, 0);
        one->recall = ratio_or(one->correct, one->actual, 0);
        one->f1 = ratio_or(2 * one->correct, one->actual + one->predicted, 0);
        double occurs = one->actual + one->predicted > 0;
        fw_mean_add(&precision, one->precision, occurs);
        fw_mean_add(&recall, one->recall, occurs);
        fw_mean_add(&f1, one->f1, occurs);
        fw_mean_add(&entropy, fw_log_loss(ratio_or(one->actual, total, 0)), one->actual);
        correct += one->correct;
        commonest = one->actual > by_class[commonest].actual ? i : commonest;
    }
    return (fw_confusion_figures){
        .weight = total,
        .accuracy = ratio_or(correct, total, NAN),
        .macro_precision = fw_mean_value(&precision),
        .macro_recall = fw_mean_value(&recall),
        .macro_f1 = fw_mean_value(&f1),
        .commonest = commonest,
        .baseline_accuracy = total > 0 ? by_class[commonest].actual / total : NAN,
        .baseline_log_loss = fw_mean_value(&entropy),
    };
}

void fw_confusion_free(fw_confusion *confusion)
{
    fw_dictionary_free(&confusion->classes);
    fw_dictionary_free(&confusion->pairs);
    fw_buffer_free(&confusion->weights);
}

/* ---- Calibration ---- */

void fw_calibration_add(fw_calibration *calibration, double probability, bool happened,
                        double weight)
{
    size_t bin = 0;
    for (int edge = 1; edge < FW_CALIBRATION_BINS; edge++) {
        bin += probability > edge * (1.0 / FW_CALIBRATION_BINS);
    }
    fw_mean_add(&calibration->stated[bin], probability, weight);
    fw_mean_add(&calibration->observed[bin], happened, weight);
}

double fw_calibration_error(const fw_calibration *calibration)
{
    fw_mean gap = {};
    for (size_t bin = 0; bin < FW_CALIBRATION_BINS; bin++) {
        gap.sum += fabs(calibration->stated[bin].sum - calibration->observed[bin].sum);
        gap.weight += calibration->stated[bin].weight;
    }
    return fw_mean_value(&gap);
}

/* ---- Regression ---- */

void fw_regression_add(fw_regression *regression, double actual, double predicted, double weight)
{
    fw_regression row = {.mean = actual};
    fw_mean_add(&row.squared_error, (predicted - actual) * (predicted - actual), weight);
    fw_mean_add(&row.absolute_error, fabs(predicted - actual), weight);
    fw_regression_merge(regression, &row);
}

/* The update of Chan, Golub and LeVeque, which loses no digits when the mean is large. */
void fw_regression_merge(fw_regression *regression, const fw_regression *other)
{
    double weight = regression->squared_error.weight;
    double share = ratio_or(other->squared_error.weight, weight + other->squared_error.weight, 0);
    double distance = other->mean - regression->mean;
    regression->mean += distance * share;
    regression->spread += other->spread + weight * share * distance * distance;
    fw_mean_merge(&regression->squared_error, &other->squared_error);
    fw_mean_merge(&regression->absolute_error, &other->absolute_error);
}

fw_regression_figures fw_regression_measure(const fw_regression *regression)
{
    return (fw_regression_figures){
        .rmse = sqrt(fw_mean_value(&regression->squared_error)),
        .mae = fw_mean_value(&regression->absolute_error),
        .r2 = 1 - ratio_or(regression->squared_error.sum, regression->spread, NAN),
        .baseline_rmse = sqrt(ratio_or(regression->spread, regression->squared_error.weight, NAN)),
    };
}
