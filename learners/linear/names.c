#include "learners/linear/names.h"

#include "core/memory.h"
#include "learners/linear/outset.h"
#include "learners/windows.h"

#include <math.h>

enum { NAME_COUNT = 200, FILTER_SIZE = 1 << 14, ROWS_AT_ONCE = 64, MOST_ENTRIES_HEARD = 1 << 20 };

typedef struct {
    uint32_t slot;
    float strength;
    /* Several features may share a slot. Boyer and Moore's vote finds one that is the majority. */
    uint32_t lead;
    fw_buffer name;
} candidate;

typedef struct {
    const fw_dictionary *inputs;
    candidate candidates[NAME_COUNT];
    size_t count;
    bool filter[FILTER_SIZE]; /* by a slot's low bits: nearly every feature is turned away here */
    fw_buffer heard;
    bool failed;
} naming;

/* Keeps the strongest in a heap with the weakest on top. */
static void offer(naming *self, uint32_t slot, float strength)
{
    candidate *heap = self->candidates;
    size_t at = 0;
    if (self->count < NAME_COUNT) {
        for (at = self->count++; at && heap[(at - 1) / 2].strength > strength; at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
        }
    } else {
        for (size_t child = 1; child < NAME_COUNT; at = child, child = 2 * at + 1) {
            child += child + 1 < NAME_COUNT && heap[child + 1].strength < heap[child].strength;
            if (heap[child].strength >= strength) {
                break;
            }
            heap[at] = heap[child];
        }
    }
    heap[at] = (candidate){.slot = slot, .strength = strength};
}

static int compare_slots(const void *left, const void *right)
{
    uint32_t a = ((const candidate *)left)->slot;
    uint32_t b = ((const candidate *)right)->slot;
    return (a > b) - (a < b);
}

static bool any_exceeds(const float *weights, size_t count, float threshold)
{
    int32_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= fabsf(weights[i]) > threshold;
    }
    return any;
}

static float strength_of(const fw_part *part, size_t slot)
{
    float strength = 0;
    for (size_t k = 0; k < fw_output_count(part->class_count); k++) {
        float weight = fabsf((float)fw_linear_mean_weight(part, slot, k));
        strength = FW_MAX(strength, weight);
    }
    return strength;
}

static void choose_candidates(naming *self, const fw_part *part)
{
    enum { BLOCK = 1 << FW_MIN_BITS };
    const fw_linear *linear = part->body;
    float threshold = 0;
    for (uint32_t slot = 0; slot < fw_slot_count(&linear->featuriser); slot++) {
        const float *weights = linear->weights + slot * linear->width;
        if (slot % BLOCK == 0 && !any_exceeds(weights, BLOCK * linear->width, threshold)) {
            slot += BLOCK - 1;
            continue;
        }
        float strength =
            any_exceeds(weights, linear->width, threshold) ? strength_of(part, slot) : 0;
        if (strength > threshold) {
            offer(self, slot, strength);
            threshold = self->count == NAME_COUNT ? self->candidates[0].strength : 0;
        }
    }
    qsort(self->candidates, self->count, sizeof *self->candidates, compare_slots);
    for (size_t i = 0; i < self->count; i++) {
        self->filter[self->candidates[i].slot % FILTER_SIZE] = true;
    }
}

static candidate *find(naming *self, uint32_t slot)
{
    return self->filter[slot % FILTER_SIZE] ? bsearch(&(candidate){.slot = slot}, self->candidates,
                                                      self->count, sizeof(candidate), compare_slots)
                                            : nullptr;
}

static void hear(void *context, uint32_t slot, size_t field, const char *format, fw_text detail)
{
    enum { CERTAIN = 8 };
    naming *self = context;
    candidate *found = find(self, slot);
    if (!found || found->lead >= CERTAIN) {
        return;
    }
    fw_buffer_clear(&self->heard);
    fw_feature_name(fw_dictionary_text(self->inputs, field).data, format, detail, &self->heard);
    if (found->lead == 0) {
        fw_buffer_clear(&found->name);
        fw_buffer_append_text(&found->name, fw_buffer_text(&self->heard));
    }
    self->failed |= self->heard.failed || found->name.failed;
    found->lead +=
        fw_text_equal(fw_buffer_text(&found->name), fw_buffer_text(&self->heard)) ? 1 : -1U;
}

static bool listen_to_sample(naming *self, const fw_problem *problem,
                             const fw_featuriser *featuriser, fw_error *error)
{
    fw_feature_workspace workspace = {.listener = &(fw_feature_listener){hear, self}};
    fw_vectors vectors = {};
    size_t rows = problem->sample.rows.length;
    size_t blocks = (rows + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    /* Listening is slow, and strong features are seldom rare, so a quick job hears less. */
    size_t most = (problem->settings->passes == 1 ? 1 : 8) * MOST_ENTRIES_HEARD /
                  (fw_featuriser_has(featuriser, FW_KIND_MAP) ? 16 : 2);
    bool ok = true;
    for (size_t block = 0, heard = 0; ok && block < blocks && heard < most; block++) {
        size_t first = fw_spread(block, blocks, 0) * ROWS_AT_ONCE;
        ok = fw_featurise(
            featuriser,
            (fw_selection){problem->sample_inputs, first, FW_MIN(rows - first, ROWS_AT_ONCE)},
            &workspace, &vectors, error);
        heard += FW_ITEM_COUNT(uint32_t, vectors.indices);
    }
    fw_feature_workspace_free(&workspace);
    fw_vectors_free(&vectors);
    return ok;
}

bool fw_name_direct_slot(const fw_model *model, const fw_part *part, uint32_t slot, fw_buffer *name)
{
    char room[FW_NUMBER_SIZE];
    bool is_direct = fw_featuriser_is_closed(&((const fw_linear *)part->body)->featuriser);
    if (is_direct) {
        fw_feature_name(fw_dictionary_text(&model->inputs, part->inputs[0]).data, "%c.%d",
                        fw_format_integer(slot, room), name);
    }
    return is_direct;
}

bool fw_next_name(fw_decoder *names, uint32_t *slot, fw_text *name)
{
    *slot = fw_get_u32(names);
    *name = fw_get_text(names);
    return !names->failed;
}

/* Names that the initial model knew stand, since the new rows may not have those features. */
static void inherit(naming *self, const fw_linear *initial)
{
    fw_decoder names = {.rest = fw_buffer_text(&initial->names)};
    uint32_t slot;
    for (fw_text name; fw_next_name(&names, &slot, &name);) {
        candidate *found = find(self, slot);
        if (found && !found->name.size) {
            fw_buffer_append_text(&found->name, name);
        }
    }
}

bool fw_name_strongest(const fw_problem *problem, fw_part *part, fw_error *error)
{
    fw_linear *linear = part->body;
    naming *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return false;
    }
    self->inputs = &problem->model->inputs;
    choose_candidates(self, part);
    for (size_t i = 0; i < self->count; i++) {
        fw_name_direct_slot(problem->model, part, self->candidates[i].slot,
                            &self->candidates[i].name);
    }
    bool ok = (fw_featuriser_is_closed(&linear->featuriser) ||
               listen_to_sample(self, problem, &linear->featuriser, error)) &&
              (!self->failed || fw_fail_memory(error));
    if (problem->initial) {
        inherit(self, fw_initial_linear(problem));
    }
    for (candidate *each = self->candidates; each < self->candidates + self->count; each++) {
        if (each->name.size) {
            fw_put_u32(&linear->names, each->slot);
            fw_put_text(&linear->names, fw_buffer_text(&each->name));
        }
        linear->names.failed |= each->name.failed;
        fw_buffer_free(&each->name);
    }
    fw_buffer_free(&self->heard);
    free(self);
    return ok && fw_buffer_check(&linear->names, error);
}
