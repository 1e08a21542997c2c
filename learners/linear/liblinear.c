/* A header of "name value" lines ends with "w". Then come the weights of features 1 to nr_feature,
 * and of the bias feature if `bias` is not negative. Two classes have one column, which speaks for
 * the first label; more have one each, in the order of `label`. */
#include "learners/linear/liblinear.h"

#include "core/memory.h"
#include "learners/classes.h"
#include "learners/linear/linear.h"

#include <float.h>
#include <math.h>

typedef struct {
    fw_text solver;
    fw_dictionary labels; /* in the file's order */
    int64_t class_count;
    int64_t feature_count;
    double bias;
} file_header;

static bool malformed(const char *what, fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT,
                   "this LIBLINEAR model is malformed or cut short at %s; write it again", what);
}

static bool read_labels(fw_text *rest, file_header *header, fw_error *error)
{
    for (int64_t i = 0; i < header->class_count && i < FW_MAX_CLASSES; i++) {
        char room[FW_NUMBER_SIZE];
        int64_t label;
        if (!fw_parse_integer(fw_text_next_word(rest), &label)) {
            return malformed("its labels", error);
        }
        if (!fw_dictionary_add(&header->labels, fw_format_integer(label, room), nullptr, error)) {
            return false;
        }
    }
    return true;
}

static bool read_header(fw_text *rest, file_header *header, fw_error *error)
{
    for (fw_text name = fw_text_next_word(rest); !fw_text_is(name, "w");
         name = fw_text_next_word(rest)) {
        bool understood = true;
        if (fw_text_is(name, "solver_type")) {
            header->solver = fw_text_next_word(rest);
        } else if (fw_text_is(name, "label")) {
            if (!read_labels(rest, header, error)) {
                return false;
            }
        } else if (fw_text_is(name, "rho")) {
            return fw_fail(error, FW_BAD_INPUT, "LIBLINEAR's one-class models are not supported");
        } else if (fw_text_is(name, "bias")) {
            understood = fw_parse_double(fw_text_next_word(rest), &header->bias);
        } else {
            understood = (fw_text_is(name, "nr_class") &&
                          fw_parse_integer(fw_text_next_word(rest), &header->class_count)) ||
                         (fw_text_is(name, "nr_feature") &&
                          fw_parse_integer(fw_text_next_word(rest), &header->feature_count));
        }
        if (!understood) {
            return malformed("its header", error);
        }
    }
    bool is_regression = memmem(header->solver.data, header->solver.size, "SVR", 3);
    bool labels_fit = is_regression ? header->labels.count == 0
                                    : header->class_count >= 2 &&
                                          header->labels.count == (size_t)header->class_count;
    /* Every weight takes two bytes or more, so a count that the file cannot hold is refused here.
     */
    bool count_fits =
        header->feature_count >= 0 &&
        (size_t)header->feature_count <= rest->size / 2 / fw_output_count(header->labels.count);
    return (labels_fit && count_fits && header->feature_count < 1 << (FW_MAX_BITS - 1)) ||
           malformed("its header", error);
}

static bool read_weights(fw_text rest, const file_header *header, const fw_model *model,
                         fw_linear *linear, fw_error *error)
{
    size_t classes = header->labels.count;
    size_t columns = fw_text_is(header->solver, "MCSVM_CS") ? classes : fw_output_count(classes);
    for (int64_t feature = 1; feature <= header->feature_count + (header->bias >= 0); feature++) {
        bool is_bias = feature > header->feature_count;
        float *weights = is_bias ? fw_linear_intercepts(linear)
                                 : linear->weights + (size_t)feature * linear->width;
        for (size_t column = 0; column < columns; column++) {
            double weight = 0;
            bool parsed = fw_parse_double(fw_text_next_word(&rest), &weight);
            weight *= is_bias ? header->bias : 1;
            if (!parsed || !(fabs(weight) <= FLT_MAX)) {
                return malformed("its weights", error);
            }
            size_t number = classes
                                ? fw_dictionary_find(&model->classes,
                                                     fw_dictionary_text(&header->labels, column))
                                : 0;
            if (classes != 2) {
                weights[number] = (float)weight;
            } else if (column == 0) { /* LIBLINEAR itself looks at no other */
                weights[0] = (float)(number == 1 ? weight : -weight);
            }
        }
    }
    return fw_text_next_word(&rest).size == 0 || malformed("its end", error);
}

static bool build(fw_text rest, const file_header *header, fw_model *model, fw_error *error)
{
    bool is_logistic =
        fw_text_ends_with(header->solver, "_LR") || fw_text_ends_with(header->solver, "_LR_DUAL");
    fw_link link = header->labels.count == 0 ? FW_LINK_IDENTITY
                                             : (is_logistic ? FW_LINK_ONE_VS_REST : FW_LINK_MARGIN);
    model->positive_named = true;
    fw_model_add_note(model, "imported", "from LIBLINEAR");
    bool ok = fw_dictionary_add_all(&model->classes, &header->labels, error) &&
              fw_order_classes(&model->classes, nullptr, error) &&
              fw_dictionary_add(&model->inputs, FW_TEXT_LITERAL(""), nullptr, error);
    fw_linear *linear = ok ? fw_linear_add_part(model, link, 1, error) : nullptr;
    fw_field field = {.kind = FW_KIND_MAP, .direct = true, .closed = true, .spread = 1};
    fw_featuriser featuriser = {
        .bits = FW_MIN_BITS, .cpu = fw_cpu_detect(), .field_count = 1, .fields = &field};
    while (header->feature_count >> featuriser.bits) {
        featuriser.bits++;
    }
    return linear && fw_featuriser_copy(&linear->featuriser, &featuriser, error) &&
           fw_linear_allocate(linear, error) && read_weights(rest, header, model, linear, error);
}

bool fw_liblinear_recognise(fw_text bytes) { return fw_text_starts_with(bytes, "solver_type "); }

fw_model *fw_liblinear_import(fw_text bytes, fw_error *error)
{
    file_header header = {.solver = FW_TEXT_LITERAL(""), .feature_count = -1, .bias = -1};
    fw_model *model = read_header(&bytes, &header, error) ? fw_model_create(error) : nullptr;
    if (model && !build(bytes, &header, model, error)) {
        fw_model_destroy(model);
        model = nullptr;
    }
    fw_dictionary_free(&header.labels);
    return model;
}

static bool write_labels(const fw_model *model, const fw_part *part, fw_buffer *out,
                         fw_error *error)
{
    fw_buffer_append_string(out, part->class_count ? "label" : "");
    for (size_t i = 0; i < part->class_count; i++) {
        fw_text label =
            fw_dictionary_text(&model->classes, part->classes[part->class_count == 2 ? 1 - i : i]);
        int64_t value;
        if (!fw_parse_integer(label, &value) || value != (int32_t)value) {
            return fw_fail(error, FW_BAD_USAGE,
                           "LIBLINEAR's labels are integers, and '%.*s' is not one",
                           FW_SHOW(label));
        }
        fw_buffer_printf(out, " %s%s", label.data, i + 1 == part->class_count ? "\n" : "");
    }
    return true;
}

bool fw_liblinear_export(const fw_model *model, fw_buffer *out, fw_error *error)
{
    static const char *const solvers[] = {[FW_LINK_LOGISTIC] = "L2R_LR",
                                          [FW_LINK_ONE_VS_REST] = "L2R_LR",
                                          [FW_LINK_MARGIN] = "L2R_L1LOSS_SVC_DUAL",
                                          [FW_LINK_IDENTITY] = "L2R_L2LOSS_SVR"};
    const fw_part *part = fw_linear_sole_part(model, "exported", error);
    if (!part) {
        return false;
    }
    const fw_linear *linear = part->body;
    if (!fw_featuriser_is_closed(&linear->featuriser)) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "LIBLINEAR cannot hash features, so only a model trained on sparse vectors whose "
            "indices all fit its table can be exported; if they did not, train with more --bits");
    }
    if (fw_linear_uses_slot(linear, 0)) {
        return fw_fail(
            error, FW_BAD_USAGE,
            "the model uses index 0, and LIBLINEAR's start at 1; train on indices from 1");
    }
    size_t last = fw_slot_count(&linear->featuriser) - 1;
    while (last && !fw_linear_uses_slot(linear, last)) {
        last--;
    }
    fw_buffer_printf(out, "solver_type %s\nnr_class %zu\n", solvers[part->link],
                     FW_MAX(part->class_count, 2));
    if (!write_labels(model, part, out, error)) {
        return false;
    }
    fw_buffer_printf(out, "nr_feature %zu\nbias 1\nw\n", last);
    for (size_t feature = 1; feature <= last + 1; feature++) {
        const float *weights = feature <= last ? linear->weights + feature * linear->width
                                               : fw_linear_intercepts(linear);
        for (size_t k = 0; k < linear->width; k++) {
            fw_buffer_printf(out, "%.17g %s", weights[k], k + 1 == linear->width ? "\n" : "");
        }
    }
    return fw_buffer_check(out, error);
}
