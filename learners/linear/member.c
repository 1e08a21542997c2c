#include "learners/linear/member.h"

#include "core/hash.h"
#include "core/memory.h"

#include <math.h>

/* The intercept is a common feature of value 1, and needs no tuning or penalty. */
static const float INTERCEPT_RATE = 0.1F;
static const float INTERCEPT_FLOOR = 1;

bool fw_member_init(fw_member *member, const fw_regimen *regimen, fw_error *error)
{
    size_t outputs = regimen->outputs;
    *member = (fw_member){
        .regimen = regimen,
        .table = fw_allocate_table(regimen->slots * regimen->stride + FW_KERNEL_PADDING,
                                   sizeof(float), error),
        .intercepts = fw_allocate_table(4 * outputs + 2 * FW_KERNEL_PADDING, sizeof(float), error),
    };
    if (!member->table || !member->intercepts) {
        return false;
    }
    member->margins = member->intercepts + 2 * outputs;
    member->gradient = member->margins + outputs + FW_KERNEL_PADDING;
    return true;
}

void fw_member_free(fw_member *member)
{
    free(member->table);
    free(member->intercepts);
    *member = (fw_member){0};
}

/* Returns the row's loss, and leaves its gradient in the member. */
static inline float assess(fw_member *member, const fw_vector *row, float target)
{
    const fw_regimen *regimen = member->regimen;
    float scale = fw_member_scale(member);
    regimen->kernels->multiply(member->table, regimen->stride, regimen->outputs, row,
                               member->margins);
    for (size_t k = 0; k < regimen->outputs; k++) {
        member->margins[k] = member->margins[k] * scale + member->intercepts[k];
    }
    return regimen->loss(member->margins, regimen->outputs, target, member->gradient);
}

static inline void step_intercepts(fw_member *member, float weight, float cooling)
{
    size_t outputs = member->regimen->outputs;
    float *squares = member->intercepts + outputs;
    for (size_t k = 0; k < outputs; k++) {
        float gradient = member->gradient[k] *= weight;
        squares[k] += gradient * gradient;
        member->intercepts[k] -=
            INTERCEPT_RATE * cooling * gradient / sqrtf(squares[k] + INTERCEPT_FLOOR);
    }
}

/* How often a bootstrap sample holds a row: Poisson with mean 1 (Oza and Russell, 2001). */
static float bootstrap_count(const fw_member *member, uint64_t window, size_t row)
{
    double left = fw_hash_to_unit(fw_hash_pair(fw_hash_pair(member->regimen->seed, window),
                                               row * FW_MAX_MEMBERS + member->share.index));
    double chance = 1 / M_E;
    int count = 0;
    while (left > chance && count < 16) {
        left -= chance;
        chance /= ++count;
    }
    return (float)count;
}

static inline float weight_for(const fw_member *member, const fw_examples *examples, size_t row)
{
    float weight = examples->targets[row].weight;
    switch (member->share.kind) {
    case FW_SHARE_BOOTSTRAP:
        return weight * bootstrap_count(member, examples->window, row);
    case FW_SHARE_ALL_BUT_FOLD:
        return examples->folds[row] == member->share.index ? 0 : weight;
    case FW_SHARE_PART:
        break;
    }
    return weight;
}

void fw_member_learn(fw_member *member, const fw_examples *examples, uint64_t item,
                     uint64_t windows)
{
    const fw_regimen *regimen = member->regimen;
    const fw_vectors *vectors = &examples->vectors;
    size_t step = member->share.kind == FW_SHARE_PART ? member->share.parts : 1;
    double items = (double)(windows * regimen->passes);
    float first_cooling = regimen->anneal ? (float)(1 - (double)item / items) : 1;
    float cooling_per_row =
        regimen->anneal && vectors->count ? (float)(1 / items / (double)vectors->count) : 0;
    for (size_t i = (member->share.index + examples->window) % step; i < vectors->count;
         i += step) {
        fw_prefetch_ahead(vectors, i, step, member->table, regimen->stride, regimen->slots);
        float weight = weight_for(member, examples, i);
        if (weight == 0) {
            continue;
        }
        fw_vector row = fw_vectors_row(vectors, i);
        float loss = assess(member, &row, examples->targets[i].value);
        if (item < windows) {
            member->loss += (double)weight * loss;
            member->weight += weight;
        }
        float cooling = first_cooling - cooling_per_row * (float)i;
        member->rate = (float)regimen->rate * cooling;
        member->rows_seen++;
        member->entries_since_tidy += row.size;
        step_intercepts(member, weight, cooling);
        regimen->optimiser->update(member, &row);
    }
    if (regimen->optimiser->tidy) {
        regimen->optimiser->tidy(member, item + 1 == windows * regimen->passes);
    }
}

void fw_member_validate(fw_member *member, const fw_examples *examples)
{
    for (size_t i = 0; i < examples->vectors.count; i++) {
        if (examples->folds[i] == member->share.index) {
            fw_vector row = fw_vectors_row(&examples->vectors, i);
            member->loss += (double)examples->targets[i].weight *
                            assess(member, &row, examples->targets[i].value);
            member->weight += examples->targets[i].weight;
        }
    }
}
