/* Forests as a family of models: their margins, and their part of the model file, which
 * docs/trees.md lays out. */
#include "core/memory.h"
#include "learners/trees/sweep.h"
#include "learners/trees/trees.h"

/* ---- Margins ---- */

/* One allocation, which the arrays follow in. */
typedef struct {
    float *features;
    float *sums;
    int8_t *planes;
} workspace;

static workspace *create_workspace(const fw_forest *forest, fw_error *error)
{
    enum { HEAD = 64 };
    size_t floats = (forest->feature_count + fw_forest_sum_count(forest)) * FW_TREE_BLOCK;
    size_t planes = forest->sweep->plane_bytes;
    workspace *space = fw_allocate_table(1, HEAD + floats * sizeof(float) + planes, error);
    if (space) {
        space->features = (void *)((char *)space + HEAD);
        space->sums = space->features + forest->feature_count * FW_TREE_BLOCK;
        space->planes = (int8_t *)(space->features + floats);
    }
    return space;
}

static void sum_trees(const fw_forest *forest, const workspace *space, size_t count)
{
    for (size_t output = 0; output < fw_forest_sum_count(forest); output++) {
        for (size_t row = 0; row < count; row++) {
            space->sums[output * FW_TREE_BLOCK + row] =
                FW_ITEMS(const float, forest->starts)[output];
        }
    }
    if (count >= FW_SWEEP_LEAST_ROWS) {
        fw_sweep_run(forest, space->features, count, space->planes, space->sums);
        return;
    }
    for (size_t i = 0; i < fw_forest_tree_count(forest); i++) {
        const fw_tree *tree = &FW_ITEMS(const fw_tree, forest->trees)[i];
        float *sums = space->sums + (size_t)tree->output * FW_TREE_BLOCK;
        fw_tree_walk(forest, tree, space->features, nullptr, count, sums);
    }
}

/* A forest's vote can be unanimous, but no class is impossible. */
static float bounded(float probability) { return fminf(fmaxf(probability, 1e-4F), 1 - 1e-4F); }

static inline float margin_of(fw_sum_transform transform, const float *sum)
{
    switch (transform) {
    case FW_SUM_AS_IS:
        break;
    case FW_SUM_EXP:
        return expf(*sum);
    case FW_SUM_SIGMOID:
        return 1 / (1 + expf(-*sum));
    case FW_SUM_LOGIT:
        return logf(bounded(*sum) / (1 - bounded(*sum)));
    case FW_SUM_LOG:
        return logf(bounded(*sum));
    case FW_SUM_DIFFERENCE:
        return sum[FW_TREE_BLOCK] - *sum;
    }
    return *sum;
}

static bool compute_margins(const fw_part *part, fw_inputs inputs, void **scratch, float *margins,
                            fw_error *error)
{
    const fw_forest *forest = part->body;
    *scratch = *scratch ? *scratch : create_workspace(forest, error);
    const workspace *space = *scratch;
    if (!space) {
        return false;
    }
    size_t outputs = fw_output_count(part->class_count);
    for (size_t done = 0; done < inputs.count; done += FW_TREE_BLOCK) {
        size_t count = FW_MIN(inputs.count - done, FW_TREE_BLOCK);
        for (size_t i = 0; i < forest->input_count; i++) {
            const fw_tree_input *input = &forest->inputs[i];
            float *features = space->features + (size_t)input->first_feature * FW_TREE_BLOCK;
            if (!fw_tree_input_read(input, inputs.columns[i], inputs.first + done, count, features,
                                    error)) {
                return false;
            }
        }
        sum_trees(forest, space, count);
        for (size_t output = 0; output < outputs; output++) {
            const float *sums = space->sums + output * FW_TREE_BLOCK;
            for (size_t row = 0; row < count; row++) {
                margins[(done + row) * outputs + output] = margin_of(forest->transform, sums + row);
            }
        }
    }
    return true;
}

/* ---- The file ---- */

/* A node's second word is its bit-fields, which every little-endian ABI packs from the low end. */
static_assert(sizeof(fw_node) == 16 && sizeof(fw_tree) == 12, "they are stored as they lie");

static void encode_forest(const fw_part *part, fw_buffer *out)
{
    const fw_forest *forest = part->body;
    for (size_t i = 0; i < forest->input_count; i++) {
        const fw_tree_input *input = &forest->inputs[i];
        fw_put_u32(out, input->reading);
        fw_put_u32(out, input->absence);
        fw_put_u32(out, input->date_order);
        fw_put_u32(out, input->width);
        fw_put_u32(out, (uint32_t)input->keys.count);
        for (size_t key = 0; key < input->keys.count; key++) {
            fw_put_text(out, fw_dictionary_text(&input->keys, key));
        }
    }
    fw_put_u32(out, forest->transform);
    fw_put_text(out, fw_buffer_text(&forest->starts));
    fw_put_text(out, fw_buffer_text(&forest->trees));
    fw_put_text(out, fw_buffer_text(&forest->nodes));
    fw_put_text(out, fw_buffer_text(&forest->sets));
}

static bool decode_input(fw_tree_input *input, fw_decoder *in, fw_error *error)
{
    input->reading = fw_get_bounded(in, FW_READ_ENTRIES);
    input->absence = fw_get_bounded(in, FW_ZERO_IS_MISSING);
    input->date_order = fw_get_bounded(in, FW_ORDER_UNKNOWN);
    input->width = fw_get_u32(in);
    size_t count = fw_get_bounded(in, FW_CATEGORY_END);
    for (size_t i = 0; i < count && !in->failed; i++) {
        fw_text key = fw_get_text(in);
        if (!in->failed && !fw_dictionary_add(&input->keys, key, nullptr, error)) {
            return false;
        }
    }
    in->failed |= input->keys.count != count;
    return true;
}

static bool decode_forest(fw_part *part, fw_decoder *in, fw_error *error)
{
    fw_forest *forest = part->body = fw_forest_create(part->input_count, error);
    if (!forest) {
        return false;
    }
    for (size_t i = 0; i < forest->input_count; i++) {
        if (!decode_input(&forest->inputs[i], in, error)) {
            return false;
        }
    }
    forest->transform = fw_get_bounded(in, FW_SUM_DIFFERENCE);
    fw_buffer_append_text(&forest->starts, fw_get_text(in));
    fw_buffer_append_text(&forest->trees, fw_get_text(in));
    fw_buffer_append_text(&forest->nodes, fw_get_text(in));
    fw_buffer_append_text(&forest->sets, fw_get_text(in));
    size_t sums = fw_output_count(part->class_count) + (forest->transform == FW_SUM_DIFFERENCE);
    if (in->failed || part->member_count != 1 || fw_forest_sum_count(forest) != sums) {
        return fw_fail(error, FW_BAD_INPUT, "the model's trees are damaged");
    }
    return fw_forest_finish(forest, error);
}

bool fw_trees_read_by_position(const fw_model *model)
{
    for (const fw_part *part = model->parts; part < model->parts + model->part_count; part++) {
        const fw_forest *forest = part->family == &fw_tree_family ? part->body : nullptr;
        if (!forest || forest->inputs[0].width == 0) {
            return false;
        }
    }
    return true;
}

static void free_forest(void *body) { fw_forest_destroy(body); }

const fw_family fw_tree_family = {
    .name = "trees",
    .margins = compute_margins,
    .free_scratch = free,
    .encode = encode_forest,
    .decode = decode_forest,
    .free_body = free_forest,
};
