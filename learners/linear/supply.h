/* Brings a problem's rows to a linear learner: read in shuffled windows, hashed and scaled on all
 * cores, and consumed in a fixed order. Windows are kept for later passes while a budget lasts. */
#pragma once

#include "core/pipeline.h"
#include "learners/linear/scaling.h"
#include "learners/problem.h"
#include "learners/windows.h"

/* One window. Its rows, and their order, are the same in every pass. */
typedef struct {
    uint64_t window;
    fw_vectors vectors;
    const fw_target *targets;
    const uint8_t *folds; /* which part of a cross-validation each row is in */
} fw_examples;

/* What the sample looks like to the learner. */
typedef struct {
    double entries_per_row;
    double square_per_row; /* the mean squared length of a vector */
    double mean_weight;
} fw_supply_profile;

typedef struct fw_supply fw_supply;

typedef struct {
    fw_problem *problem;
    const fw_featuriser *featuriser;
    const fw_scaling *scaling; /* nullptr leaves values, targets and weights as they are */
    bool shuffle;
    size_t cache_budget;
} fw_supply_request;

/* What the request points to must outlive the supply. */
[[nodiscard]] fw_supply *fw_supply_open(fw_supply_request request, fw_error *error);
void fw_supply_close(fw_supply *supply);

const fw_supply_profile *fw_supply_profile_of(const fw_supply *supply);

/* A workspace's `key_bits`, over every window so far. */
uint64_t fw_supply_key_bits(const fw_supply *supply);

uint64_t fw_supply_window_count(const fw_supply *supply);

typedef struct {
    uint64_t windows; /* the first so many */
    uint64_t passes;
    bool keep;       /* they will be visited again */
    bool count_rows; /* for the model's notes; once, on a visit to every window */
    const char *stage;

    /* Each lane sees every window of every pass. step.item counts them, across the passes. */
    size_t lanes;
    void (*consume)(void *context, const fw_examples *examples, fw_step step);
    void *context;
} fw_visit;

[[nodiscard]] bool fw_supply_visit(fw_supply *supply, const fw_visit *visit, fw_error *error);
