#include "learners/linear/member.h"

#include "core/hash.h"
#include "core/memory.h"

#include <math.h>

/* The intercept is a common feature of value 1, and needs no tuning or penalty. */
static constexpr float INTERCEPT_RATE = 0.1F;
static constexpr float INTERCEPT_FLOOR = 1;

bool fw_member_init(fw_member *member, const fw_regimen *regimen, fw_error *error)
{
    size_t outputs = regimen->outputs;
    size_t room = outputs + FW_KERNEL_PADDING;
    *member = (fw_member){
        .regimen = regimen,
        /* With a slot to spare, so that the table can become a model's. */
        .table = fw_allocate_table((regimen->slots + 1) * regimen->stride + FW_KERNEL_PADDING,
                                   sizeof(float), error),
        .intercepts = fw_allocate_table(2 * outputs + 2 * room, sizeof(float), error),
    };
    if (!member->table || !member->intercepts) {
        return false;
    }
    float *margins = member->intercepts + 2 * outputs;
    member->block =
        (fw_loss_block){.outputs = outputs, .margins = margins, .gradients = margins + room};
    return true;
}

void fw_member_free(fw_member *member)
{
    free(member->table);
    free(member->intercepts);
    *member = (fw_member){};
}

/* Adds a row to the member's block. */
static inline void assess(fw_member *member, const fw_vector *row, float target)
{
    const fw_regimen *regimen = member->regimen;
    fw_loss_block *block = &member->block;
    regimen->kernels->multiply(member->table, regimen->stride, regimen->outputs, row,
                               block->margins + block->rows);
    block->targets[block->rows++] = target;
}

static inline void find_losses(fw_member *member)
{
    fw_loss_block *block = &member->block;
    float scale = fw_member_scale(member);
    for (size_t i = 0; block->outputs == 1 && i < block->rows; i++) {
        block->margins[i] = block->margins[i] * scale + *member->intercepts;
    }
    for (size_t k = 0; block->outputs > 1 && k < block->outputs; k++) {
        block->margins[k] = block->margins[k] * scale + member->intercepts[k];
    }
    member->regimen->loss(block);
}

static inline void step_intercepts(float *restrict intercepts, size_t outputs,
                                   float *restrict gradient, float weight, float cooling)
{
    float *restrict squares = intercepts + outputs;
    for (size_t k = 0; k < outputs; k++) {
        gradient[k] *= weight;
        squares[k] += gradient[k] * gradient[k];
        intercepts[k] -=
            INTERCEPT_RATE * cooling * gradient[k] / sqrtf(squares[k] + INTERCEPT_FLOOR);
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

/* A short row takes less time than the wait for its loss, so several are assessed before any is
 * learned from, once steps are too small for their order to matter. At worst, when all features
 * move together, a step shifts the next margin by `reach` over the root of the rows seen. In a
 * regression steps need not shrink so, since its gradients fall towards zero. */
static size_t rows_at_once(const fw_member *member)
{
    enum { SHORT_ROW = 128, SETTLING_ROWS = 1 << 15 };
    const fw_regimen *regimen = member->regimen;
    double reach = regimen->rate * sqrt(regimen->square_per_row * regimen->entries_per_row);
    bool has_settled = member->rows_seen >= SETTLING_ROWS && regimen->loss != fw_squared_loss &&
                       FW_LOSS_BLOCK * reach < 0.25 * sqrt(member->rows_seen);
    bool pays = regimen->outputs == 1 && regimen->entries_per_row < SHORT_ROW;
    return pays && has_settled ? FW_LOSS_BLOCK : 1;
}

typedef struct {
    fw_vector row;
    float weight;
    float cooling;
} lesson;

static inline void learn_block(fw_member *member, const lesson *lessons, bool counts_loss)
{
    const fw_regimen *regimen = member->regimen;
    fw_loss_block *block = &member->block;
    find_losses(member);
    for (size_t i = 0; i < block->rows; i++) {
        const lesson *each = &lessons[i];
        if (counts_loss) {
            member->loss += (double)each->weight * block->losses[i];
            member->weight += each->weight;
        }
        member->rate = (float)regimen->rate * each->cooling;
        member->rows_seen++;
        member->entries_since_tidy += each->row.size;
        if (block->outputs == 1) { /* a constant, so that the loop goes */
            step_intercepts(member->intercepts, 1, block->gradients + i, each->weight,
                            each->cooling);
        } else {
            step_intercepts(member->intercepts, block->outputs, block->gradients, each->weight,
                            each->cooling);
        }
        regimen->optimiser->update(member, &each->row, block->gradients + i);
    }
    block->rows = 0;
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
    fw_prefetcher ahead =
        fw_prefetcher_for(vectors, step, member->table, regimen->stride, regimen->slots);
    size_t at_once = rows_at_once(member);
    lesson lessons[FW_LOSS_BLOCK];
    for (size_t i = (member->share.index + examples->window) % step; i < vectors->count;
         i += step) {
        fw_prefetch(ahead, i);
        lesson *next = &lessons[member->block.rows];
        *next = (lesson){fw_vectors_row(vectors, i), weight_for(member, examples, i),
                         first_cooling - cooling_per_row * (float)i};
        if (next->weight != 0) {
            assess(member, &next->row, examples->targets[i].value);
        }
        if (member->block.rows == at_once || (member->block.rows && i + step >= vectors->count)) {
            learn_block(member, lessons, item < windows);
        }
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
            assess(member, &row, examples->targets[i].value);
            find_losses(member);
            member->block.rows = 0;
            member->loss += (double)examples->targets[i].weight * *member->block.losses;
            member->weight += examples->targets[i].weight;
        }
    }
}
