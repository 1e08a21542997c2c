/* One run of an online learner, as online.c and trials.c share it. */
#pragma once

#include "learners/linear/member.h"
#include "learners/linear/outset.h"
#include "learners/linear/tuning.h"

typedef struct {
    fw_problem *problem;
    fw_linear *linear;
    fw_regimen regimen;
    fw_scaling scaling;
    fw_supply *supply;
    fw_tuning_scope scope;
    bool is_tuned;

    /* Of the visit that is under way. */
    fw_member *members;
    uint64_t windows;
} fw_run;

/* A member that starts from the initial model, or else from the classes' odds. */
[[nodiscard]] bool fw_start_member(const fw_run *self, const fw_regimen *regimen, fw_member *member,
                                   fw_share share, double rows, fw_error *error);

/* The consumer of a visit whose context is the run, with a lane for each of its members. */
void fw_run_learn(void *context, const fw_examples *examples, fw_step step);

uint64_t fw_choose_passes(const fw_run *self);

/* Sets the regimen's rate and floor by trials on a sample. */
[[nodiscard]] bool fw_tune_regimen(fw_run *self, fw_error *error);
