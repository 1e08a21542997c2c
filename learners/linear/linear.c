#include "learners/linear/linear.h"

#include "core/memory.h"
#include "learners/linear/dense.h"
#include "learners/linear/kernels.h"
#include "learners/linear/packed_table.h"
#include "learners/linear/tabular.h"

static constexpr size_t MOST_WEIGHTS = (size_t)1 << 31;

typedef struct {
    const fw_kernels *kernels;
    fw_dense_kernel *score_dense;
    fw_tabular tabular;
    fw_feature_workspace workspace;
    fw_vectors vectors;
    fw_buffer dense_row;
    float sums[];
} scoring_scratch;

static bool compute_margins(const fw_part *part, fw_inputs inputs, void **memory, float *margins,
                            fw_error *error)
{
    const fw_linear *linear = part->body;
    size_t width = linear->width;
    scoring_scratch *scratch = *memory;
    if (!scratch) {
        *memory = scratch =
            fw_allocate(1, sizeof *scratch + (width + FW_KERNEL_PADDING) * sizeof(float), error);
        if (!scratch) {
            return false;
        }
        scratch->kernels = fw_kernels_for(fw_cpu_detect());
        scratch->score_dense = FW_TIER_FOR(fw_score_dense, fw_cpu_detect());
    }
    if (scratch->score_dense(linear, inputs, &scratch->dense_row, margins)) {
        return true;
    }
    fw_tabular *tabular = &scratch->tabular;
    if (!tabular->linear && !fw_tabular_init(tabular, linear, error)) {
        return false;
    }
    if (tabular->rest.field_count == 0) {
        return fw_tabular_margins(tabular, inputs, margins, error);
    }
    fw_selection rows = fw_tabular_rest(tabular, inputs);
    if (!fw_featurise(&tabular->rest, rows, &scratch->workspace, &scratch->vectors, error)) {
        return false;
    }
    const float *intercepts = fw_linear_intercepts(linear);
    fw_prefetcher ahead = fw_prefetcher_for(&scratch->vectors, 1, linear->weights, width,
                                            fw_slot_count(&linear->featuriser));
    for (size_t i = 0; i < inputs.count; i++) {
        fw_prefetch(ahead, i);
        fw_vector row = fw_vectors_row(&scratch->vectors, i);
        scratch->kernels->multiply(linear->weights, width, width, &row, scratch->sums);
        for (size_t k = 0; k < width; k++) {
            margins[i * width + k] = scratch->sums[k] + intercepts[k];
        }
    }
    return fw_tabular_add(tabular, inputs, margins, error);
}

static void free_scratch(void *memory)
{
    scoring_scratch *scratch = memory;
    fw_tabular_free(&scratch->tabular);
    fw_feature_workspace_free(&scratch->workspace);
    fw_vectors_free(&scratch->vectors);
    fw_buffer_free(&scratch->dense_row);
    free(scratch);
}

static fw_table_view view_of(const fw_linear *linear)
{
    return (fw_table_view){linear->weights, fw_slot_count(&linear->featuriser) + 1, linear->width,
                           linear->width};
}

static void encode(const fw_part *part, fw_buffer *out)
{
    const fw_linear *linear = part->body;
    fw_featuriser_encode(&linear->featuriser, out);
    fw_put_table(out, view_of(linear));
    fw_put_text(out, fw_buffer_text(&linear->names));
    fw_put_text(out, fw_buffer_text(&linear->state));
}

static fw_linear *create_body(fw_part *part, fw_error *error)
{
    fw_linear *linear = part->body = fw_allocate(1, sizeof *linear, error);
    if (linear) {
        linear->width = part->member_count * fw_output_count(part->class_count);
    }
    return linear;
}

static bool decode(fw_part *part, fw_decoder *in, fw_error *error)
{
    fw_linear *linear = create_body(part, error);
    if (!linear || !fw_featuriser_decode(&linear->featuriser, part->input_count, in, error) ||
        !fw_linear_allocate(linear, error)) {
        return false;
    }
    fw_get_table(in, view_of(linear));
    fw_buffer_append_text(&linear->names, fw_get_text(in));
    fw_buffer_append_text(&linear->state, fw_get_text(in));
    return fw_decoder_check(in, error) && fw_buffer_check(&linear->names, error) &&
           fw_buffer_check(&linear->state, error);
}

static void free_body(void *body)
{
    fw_linear *linear = body;
    fw_featuriser_free(&linear->featuriser);
    free(linear->weights);
    fw_buffer_free(&linear->names);
    fw_buffer_free(&linear->state);
    free(linear);
}

static size_t footprint(const fw_part *part)
{
    const fw_linear *linear = part->body;
    return view_of(linear).rows * linear->width * sizeof(float) +
           linear->featuriser.field_count * sizeof(fw_field) + linear->names.size +
           linear->state.size;
}

const fw_family fw_linear_family = {
    .name = "linear",
    .margins = compute_margins,
    .free_scratch = free_scratch,
    .encode = encode,
    .decode = decode,
    .free_body = free_body,
    .footprint = footprint,
};

fw_linear *fw_linear_add_part(fw_model *model, fw_link link, size_t member_count, fw_error *error)
{
    fw_part *part = fw_model_add_part(model, &fw_linear_family, nullptr, link, member_count, error);
    return part ? create_body(part, error) : nullptr;
}

static size_t weight_count(const fw_linear *linear)
{
    return (fw_slot_count(&linear->featuriser) + 1) * linear->width;
}

bool fw_linear_check_size(const fw_linear *linear, fw_error *error)
{
    return weight_count(linear) <= MOST_WEIGHTS ||
           fw_fail(error, FW_BAD_USAGE,
                   "the model would have %zu weights, and the limit is 2^31; use fewer bits, "
                   "classes or members",
                   weight_count(linear));
}

bool fw_linear_allocate(fw_linear *linear, fw_error *error)
{
    linear->weights =
        fw_linear_check_size(linear, error)
            ? fw_allocate_table(weight_count(linear) + FW_KERNEL_PADDING, sizeof(float), error)
            : nullptr;
    return linear->weights != nullptr;
}

double fw_linear_mean_weight(const fw_part *part, size_t slot, size_t output)
{
    const fw_linear *linear = part->body;
    const float *weights = linear->weights + slot * linear->width + output;
    double sum = 0;
    double total = 0;
    for (size_t member = 0; member < part->member_count; member++) {
        sum += part->member_weights[member] * weights[member * fw_output_count(part->class_count)];
        total += part->member_weights[member];
    }
    return sum / total;
}

/* The mapping of classes is that of add_margins in learners/scorer.c. */
double fw_linear_model_weight(const fw_model *model, const fw_part *part, size_t slot,
                              size_t output)
{
    double share = 0;
    for (size_t member = 0; member < part->member_count; member++) {
        share += part->member_weights[member];
    }
    share /= fw_model_total_weight(model);
    if (model->classes.count <= 2) {
        return (part->class_count && part->classes[0] ? -share : share) *
               fw_linear_mean_weight(part, slot, 0);
    }
    for (size_t i = 0; i < part->class_count; i++) {
        if (part->classes[i] == output) {
            return share * (part->class_count > 2
                                ? fw_linear_mean_weight(part, slot, i)
                                : ((double)i - 0.5) * fw_linear_mean_weight(part, slot, 0));
        }
    }
    return 0;
}

bool fw_linear_uses_slot(const fw_linear *linear, size_t slot)
{
    bool used = false;
    for (size_t k = 0; k < linear->width; k++) {
        used |= linear->weights[slot * linear->width + k] != 0;
    }
    return used;
}

bool fw_linear_check_family(const fw_model *model, fw_error *error)
{
    for (size_t i = 0; i < model->part_count; i++) {
        if (model->parts[i].family != &fw_linear_family) {
            return fw_fail(error, FW_BAD_USAGE,
                           "only linear models have weights to show, and this one has %s",
                           model->parts[i].family->name);
        }
    }
    return true;
}

const fw_part *fw_linear_sole_part(const fw_model *model, const char *purpose, fw_error *error)
{
    if (fw_model_member_count(model) != 1 || model->parts[0].family != &fw_linear_family) {
        fw_error_set(error, FW_BAD_USAGE,
                     "only a single linear model can be %s; `farrow merge --combine average` folds "
                     "linear members into one, if they have the same features and classes",
                     purpose);
        return nullptr;
    }
    return model->parts;
}
