/* One linear model while it learns online, and the optimisers that can move its weights. */
#pragma once

#include "learners/linear/kernels.h"
#include "learners/linear/loss.h"
#include "learners/linear/supply.h"

typedef struct fw_member fw_member;
typedef struct fw_regimen fw_regimen;

typedef struct {
    const char *name;
    bool anneals;   /* its rate can fall to zero over the course of training */
    bool is_sparse; /* its models are small, so by default they do without its state */

    /* Floats a slot: its weights, and then whatever else the optimiser keeps. */
    size_t (*stride)(size_t outputs);
    /* Sets what the user left open among the regimen's numbers; `rate` is where tuning starts. */
    void (*choose_defaults)(fw_regimen *regimen, const fw_supply_profile *profile);
    /* Steps against the gradient of the row's margins. */
    void (*update)(fw_member *member, const fw_vector *row, const float *gradient);
    /* Called after each window, or nullptr. */
    void (*tidy)(fw_member *member, bool is_last);
    /* Called after weights were loaded into the table, or nullptr. */
    void (*adopt_weights)(fw_member *member);
    /* What the table's numbers are multiplied by to give weights; nullptr for 1. */
    float (*scale)(const fw_member *member);
} fw_optimiser;

/* What all members of a run share. Penalties are on the scaled weights, beside the loss summed over
 * one pass, so that they mean the same on a sample as on the whole. */
struct fw_regimen {
    const fw_optimiser *optimiser;
    const fw_kernels *kernels;
    fw_loss_function *loss;
    size_t slots;
    size_t outputs;
    size_t stride;
    uint64_t passes;
    bool anneal;
    uint64_t seed;

    double rate;
    bool rate_is_given;
    double floor;
    double l1;
    double l2;
    double square_per_row;
    double entries_per_row;
};

/* Which rows of each window a member takes. */
typedef struct {
    enum { FW_SHARE_PART, FW_SHARE_BOOTSTRAP, FW_SHARE_ALL_BUT_FOLD } kind;
    size_t index;
    size_t parts;
} fw_share;

/* Aligned, so that members on different threads share no cache line. */
struct fw_member {
    alignas(64) const fw_regimen *regimen;
    fw_share share;
    double rows_per_pass;
    float rate; /* for the row in hand */

    float *table;
    float *intercepts; /* outputs of them, then as many sums of squared gradients */
    fw_loss_block block;

    double rows_seen;
    double rows_at_tidy;
    double entries_since_tidy;
    double penalty_due;
    double loss; /* of rows before they were learned from, or of held-out rows; weighted */
    double weight;
};

/* All zeros. Whether or not this succeeds, release with fw_member_free. */
[[nodiscard]] bool fw_member_init(fw_member *member, const fw_regimen *regimen, fw_error *error);
void fw_member_free(fw_member *member);

static inline float fw_member_scale(const fw_member *member)
{
    return member->regimen->optimiser->scale ? member->regimen->optimiser->scale(member) : 1;
}

/* Learns from the `item`th window of a run that has `windows` of them in each pass. The first pass
 * adds to the member's loss. */
void fw_member_learn(fw_member *member, const fw_examples *examples, uint64_t item,
                     uint64_t windows);

/* Adds the loss of the rows in the member's own fold. */
void fw_member_validate(fw_member *member, const fw_examples *examples);
