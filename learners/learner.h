/* What a learner is. learners/table.h lists them. */
#pragma once

#include "learners/problem.h"

typedef struct {
    const char *name;
    const char *pig_name; /* "LR" gives FeaturesLRClassifierBuilder and ClassifyWithLRClassifier */
    const char *help;
    fw_loss loss;        /* when the user names none */
    unsigned losses;     /* a bit for each fw_loss that it can minimise */
    const char *options; /* which of passes, rate, l1, l2, cost, trees and depth it takes */
    /* Adds a part to problem->model. problem->settings->loss is never FW_LOSS_DEFAULT. */
    bool (*train)(fw_problem *problem, fw_error *error);
} fw_learner;

enum { FW_MOST_LEARNERS = 16 };

/* Every learner, then nullptr. The first is the default. */
extern const fw_learner *const fw_learners[];

[[nodiscard]] const fw_learner *fw_learner_find(const char *name, fw_error *error);
