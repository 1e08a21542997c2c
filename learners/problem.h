/* What a learner is given: the rows, which columns are its inputs, and what to predict. It is
 * worked out from a sample that is spread over the whole input. */
#pragma once

#include "features/field.h"
#include "learners/train.h"

typedef struct {
    float value; /* the class's number, or the value to regress on */
    float weight;
} fw_target;

typedef struct {
    const fw_source *source;
    const fw_train_settings *settings;
    const fw_model *initial;
    const fw_monitor *monitor;

    fw_batch sample;
    fw_target *sample_targets;
    bool sample_is_whole;
    double total_rows; /* by estimate, unless the sample is whole */

    /* Its classes (none for regression), inputs and notes are set. The learner adds a part. */
    fw_model *model;
    fw_field *fields;                /* for each of the model's inputs */
    size_t *input_places;            /* for each of them too: which of the source's columns it is */
    const fw_column **sample_inputs; /* and its column in the sample */
    size_t label_place;
    size_t weight_place;   /* or FW_NOT_FOUND */
    double *class_weights; /* they allow for `negative_rate` too */

    uint64_t row_count; /* see fw_problem_count */
    uint64_t *class_counts;
} fw_problem;

/* Finds the inputs and their kinds, once the sample and the label are known. For fw_train. */
[[nodiscard]] bool fw_problem_survey(fw_problem *problem, fw_error *error);

/* Finds the model's inputs in a batch of the source. `columns` has room for one each. */
void fw_problem_inputs(const fw_problem *problem, const fw_batch *batch, const fw_column **columns);

/* Writes a target for each row of the batch. Safe on any thread. A class that the sample missed is
 * an FW_BAD_INPUT like any other: pass it up, and fw_train will find every class and start again.
 */
[[nodiscard]] bool fw_problem_targets(const fw_problem *problem, const fw_batch *batch,
                                      fw_target *targets, fw_error *error);

/* A learner calls this once for every row, from one thread at a time, for the model's notes. */
void fw_problem_count(fw_problem *problem, const fw_target *targets, size_t count);
