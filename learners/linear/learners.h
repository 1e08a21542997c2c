/* The rows that linear models add to the table of learners. */
#pragma once

#include "learners/learner.h"

extern const fw_learner fw_logistic_learner;
extern const fw_learner fw_regression_learner;
extern const fw_learner fw_pegasos_learner;
extern const fw_learner fw_ftrl_learner;
extern const fw_learner fw_lbfgs_learner;
