/* Measures of predictions, as scikit-learn defines them.
 *
 * Each accumulator starts as `{}`, takes weighted rows, and needs memory that does not grow with
 * them. Those that engines aggregate with can be merged. Weights are finite and not negative. A
 * measure that the rows leave undefined is NaN. learners/evaluation.h puts these together. */
#pragma once

#include "core/dictionary.h"

/* ---- Means, such as log loss ---- */

typedef struct {
    double sum;
    double weight;
} fw_mean;

static inline void fw_mean_add(fw_mean *mean, double value, double weight)
{
    mean->sum += value * weight;
    mean->weight += weight;
}

static inline void fw_mean_merge(fw_mean *mean, const fw_mean *other)
{
    mean->sum += other->sum;
    mean->weight += other->weight;
}

double fw_mean_value(const fw_mean *mean);

/* The loss of a row whose true class was given this probability. Never infinite. */
double fw_log_loss(double probability);

/* ---- Ranking: AUC, average precision and their curves ----
 *
 * Exact while there are at most `limit` distinct scores. Past that, neighbouring scores are tied,
 * on a grid that depends only on the set of scores and not on their order of arrival. */

enum { FW_RANKING_LIMIT = 1 << 17 };

typedef struct {
    size_t limit; /* 0 for FW_RANKING_LIMIT; else at least 16 */
    struct fw_ranking_cell *cells;
    size_t cell_count;
    size_t capacity;
    unsigned dropped_bits;
} fw_ranking;

/* The weight of the rows that score at or above some threshold. */
typedef struct {
    double positive;
    double negative;
} fw_cut;

typedef struct {
    double score; /* any number but NaN */
    double weight;
    bool positive;
} fw_scored_row;

/* Takes many rows at a time, so that it can fetch their cells ahead. */
[[nodiscard]] bool fw_ranking_add(fw_ranking *ranking, const fw_scored_row *rows, size_t count,
                                  fw_error *error);
[[nodiscard]] bool fw_ranking_merge(fw_ranking *ranking, const fw_ranking *other, fw_error *error);

/* Replaces `curve` with an fw_cut for each distinct score, from the highest down. */
[[nodiscard]] bool fw_ranking_curve(const fw_ranking *ranking, fw_buffer *curve, fw_error *error);
double fw_curve_auc(const fw_buffer *curve);
double fw_curve_average_precision(const fw_buffer *curve);

void fw_ranking_free(fw_ranking *ranking);

/* ---- Confusion: accuracy, precision, recall and F1 ---- */

typedef struct {
    fw_dictionary classes; /* number a label with fw_dictionary_add, spelt as by fw_label_spell */
    fw_dictionary pairs;   /* the (true, predicted) numbers that occurred */
    fw_buffer weights;     /* double, by pair */
} fw_confusion;

typedef struct {
    size_t actual;
    size_t predicted;
} fw_class_pair;

typedef struct {
    double actual; /* the weight of this class's rows */
    double predicted;
    double correct;
    double precision, recall, f1; /* 0 where they would divide by zero */
} fw_class_figures;

typedef struct {
    double weight;
    double accuracy;
    double macro_precision, macro_recall, macro_f1; /* over classes that are true or predicted */
    size_t commonest; /* the constant baseline answers this class, with the classes' shares */
    double baseline_accuracy, baseline_log_loss;
} fw_confusion_figures;

[[nodiscard]] bool fw_confusion_add(fw_confusion *confusion, size_t actual, size_t predicted,
                                    double weight, fw_error *error);
double fw_confusion_weight(const fw_confusion *confusion, size_t actual, size_t predicted);

/* One of the pairs that occurred; `number` is below confusion->pairs.count. */
fw_class_pair fw_confusion_pair(const fw_confusion *confusion, size_t number);

/* Fills `by_class`, which has room for each class, and returns the overall figures. */
fw_confusion_figures fw_confusion_measure(const fw_confusion *confusion,
                                          fw_class_figures *by_class);
void fw_confusion_free(fw_confusion *confusion);

/* ---- Calibration: how often events of each stated probability happen ---- */

enum { FW_CALIBRATION_BINS = 10 };

typedef struct {
    fw_mean stated[FW_CALIBRATION_BINS]; /* bins of equal width, closed on the right */
    fw_mean observed[FW_CALIBRATION_BINS];
} fw_calibration;

void fw_calibration_add(fw_calibration *calibration, double probability, bool happened,
                        double weight);

/* The weighted mean, over bins, of the gap between stated and observed. */
double fw_calibration_error(const fw_calibration *calibration);

/* ---- Regression ---- */

typedef struct {
    fw_mean squared_error;
    fw_mean absolute_error;
    double mean;   /* of the true values */
    double spread; /* their weighted squared distances from it, summed */
} fw_regression;

typedef struct {
    double rmse, mae, r2;
    double baseline_rmse; /* of always answering the mean */
} fw_regression_figures;

void fw_regression_add(fw_regression *regression, double actual, double predicted, double weight);
void fw_regression_merge(fw_regression *regression, const fw_regression *other);
fw_regression_figures fw_regression_measure(const fw_regression *regression);
