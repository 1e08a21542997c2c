/* What a user can say about training. Zero, nullptr or NaN leaves the choice to farrow. */
#pragma once

#include "core/options.h"
#include "features/settings.h"
#include "learners/model.h"

typedef enum {
    FW_LOSS_DEFAULT,
    FW_LOSS_LOGISTIC,
    FW_LOSS_HINGE,
    FW_LOSS_SQUARED, /* regression */
} fw_loss;

typedef enum { FW_KEEP_STATE_DEFAULT, FW_KEEP_STATE_YES, FW_KEEP_STATE_NO } fw_keep_state;

typedef struct {
    fw_feature_settings features;

    const char *label;    /* the label's column; "label" when nullptr */
    const char *weight;   /* a column of row weights */
    const char *positive; /* which of two classes `score` is about */
    const char *classes;  /* every class, where these rows may lack some */
    const char *class_weights;
    double negative_rate; /* the share of negative rows that sampling kept */

    const char *learner; /* a name in learners/table.h; "logistic" when nullptr */
    fw_loss loss;
    int64_t passes;
    double rate;
    double l1;
    double l2;
    double cost;
    int64_t trees;
    int64_t depth;

    int64_t ensemble;
    fw_combine combine;
    bool bagging;

    bool shuffle;
    const char *order_by;      /* a column that gives the order of training */
    const char *validate_key;  /* rows with one value in this column are validated together */
    const char *validate_time; /* the latest rows by this column are the ones validated on */

    fw_keep_state keep_state; /* store the optimiser's state, so that training can go on exactly */
    bool keep_names;          /* store the names of the strongest features */
    int64_t seed;
    int64_t threads;
} fw_train_settings;

extern const fw_option fw_train_options[];

fw_train_settings fw_train_defaults(void);

/* Applies a string of options, such as "passes=3 ngrams=4". Texts are copied into `arena`. */
[[nodiscard]] bool fw_train_settings_parse(fw_train_settings *settings, fw_text options,
                                           fw_arena *arena, fw_error *error);
