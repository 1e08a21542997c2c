/* How good a model is on labelled rows: the accumulators of learners/metrics.h, put together. */
#pragma once

#include "core/rows.h"
#include "learners/metrics.h"
#include "learners/model.h"

typedef struct {
    const fw_model *model;
    fw_stream *stream;  /* cut to fw_rows_at_once, or memory grows with the classes */
    const char *label;  /* the label's column; the model's own when nullptr */
    const char *weight; /* a column of row weights, or nullptr */
    fw_combine combine;
    size_t threads; /* 0 for every core */
    const fw_monitor *monitor;
} fw_evaluation_job;

typedef struct {
    const char *name;  /* "log_loss" */
    const char *title; /* "log loss" */
    double value;      /* NaN where the rows or the model leave it undefined */
    double baseline;   /* that of the best constant prediction, or NaN */
} fw_measure;

enum { FW_MOST_MEASURES = 8 };

typedef struct {
    fw_buffer curve; /* fw_cut: this class against the rest */
    double auc;
    double average_precision;
} fw_class_ranking;

/* A row whose label the model does not know counts as wrong, and is left out of the measures of
 * probabilities and ranking. */
typedef struct {
    uint64_t rows;
    uint64_t unknown_rows;
    double weight;
    size_t measure_count;
    fw_measure measures[FW_MOST_MEASURES];

    /* Not for regression. */
    size_t model_class_count;
    fw_confusion confusion;     /* the model's classes, then the labels that it does not know */
    fw_class_figures *by_class; /* for each of those */
    fw_class_ranking *rankings; /* by the model's class; of two, only the second has a curve */
    size_t commonest;           /* the class that the baseline answers */
    fw_calibration calibration; /* of the score; with more than two classes, of the confidence */
} fw_evaluation;

/* The result does not depend on the threads. Either way, release it with fw_evaluation_free. */
[[nodiscard]] bool fw_evaluate(const fw_evaluation_job *job, fw_evaluation *evaluation,
                               fw_error *error);
void fw_evaluation_free(fw_evaluation *evaluation);

/* Fails where unknown labels look like another spelling of the model's, or like a wrong column. */
[[nodiscard]] bool fw_evaluation_check_labels(const fw_evaluation *evaluation, fw_error *error);
