#include "learners/scorer.h"

#include "core/memory.h"
#include "learners/labels.h"
#include "learners/link.h"
#include "learners/trees/trees.h"

#include <math.h>

/* Rows go to the parts this many at a time, so that their features stay in the cache. */
enum { SLICE_ROWS = 256 };

/* A member's margin for a class that it never saw. */
static constexpr double UNSEEN_MARGIN = -20;

struct fw_scorer {
    const fw_model *model;
    fw_combine combine;
    size_t class_count;
    size_t output_count;
    double total_weight;
    bool has_probabilities;
    fw_link_kernel *apply_link;

    const fw_column **columns;      /* by the model's inputs */
    const fw_column **part_columns; /* by one part's */
    void **scratch;                 /* by part */
    fw_buffer slice_margins;        /* float[row][member][output] */
    fw_buffer member_margins;       /* double[row][output], and then probabilities[row][class] */
    fw_buffer votes;                /* uint32_t[row][class] */
    fw_buffer labels, confidence, scores, probabilities, margins;
};

fw_scorer *fw_scorer_create(const fw_model *model, fw_combine combine, fw_error *error)
{
    fw_scorer *scorer = fw_allocate(1, sizeof *scorer, error);
    if (!scorer) {
        return nullptr;
    }
    fw_link link = model->parts[0].link;
    *scorer = (fw_scorer){
        .model = model,
        .combine = combine == FW_COMBINE_DEFAULT ? model->combine : combine,
        .class_count = model->classes.count,
        .output_count = fw_output_count(model->classes.count),
        .total_weight = fw_model_total_weight(model),
        .has_probabilities = link == FW_LINK_LOGISTIC || link == FW_LINK_ONE_VS_REST,
        .apply_link = FW_TIER_FOR(fw_apply_link, fw_cpu_detect()),
        .columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .part_columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .scratch = fw_allocate(model->part_count, sizeof(void *), error),
    };
    if (!scorer->columns || !scorer->part_columns || !scorer->scratch) {
        fw_scorer_destroy(scorer);
        return nullptr;
    }
    return scorer;
}

void fw_scorer_destroy(fw_scorer *scorer)
{
    if (!scorer) {
        return;
    }
    for (size_t i = 0; scorer->scratch && i < scorer->model->part_count; i++) {
        if (scorer->scratch[i]) {
            scorer->model->parts[i].family->free_scratch(scorer->scratch[i]);
        }
    }
    fw_buffer *buffers[] = {&scorer->slice_margins, &scorer->member_margins, &scorer->votes,
                            &scorer->labels,        &scorer->confidence,     &scorer->scores,
                            &scorer->probabilities, &scorer->margins};
    for (size_t i = 0; i < FW_COUNT(buffers); i++) {
        fw_buffer_free(buffers[i]);
    }
    free(scorer->columns);
    free(scorer->part_columns);
    free(scorer->scratch);
    free(scorer);
}

size_t fw_rows_at_once(const fw_model *model)
{
    enum { FEW_CLASSES = 32, MOST_CELLS = 1 << 18 };
    return model->classes.count <= FEW_CLASSES ? 0 : MOST_CELLS / model->classes.count;
}

/* ---- Matching columns ---- */

/* The only column beside the label, or else `text`. */
static size_t place_of_unnamed(const fw_model *model, const fw_column *table)
{
    size_t label =
        fw_column_place(table, fw_text_of(model->label_name ? model->label_name : "label"), 0);
    if (table->child_count == (label == FW_NOT_FOUND ? 1 : 2)) {
        return label == 0;
    }
    size_t text = fw_column_place(table, FW_TEXT_LITERAL("text"), 0);
    return text != FW_NOT_FOUND ? text : fw_column_place(table, FW_TEXT_LITERAL("features"), 0);
}

bool fw_model_bind(const fw_model *model, const fw_column *input, const fw_column **columns,
                   fw_error *error)
{
    if (input->type != FW_STRUCT && (model->inputs.count == 1 || input->type == FW_NULL)) {
        for (size_t i = 0; i < model->inputs.count; i++) {
            columns[i] = input;
        }
        return true;
    }
    for (size_t i = 0, place = FW_NOT_FOUND; i < model->inputs.count; i++) {
        fw_text name = fw_dictionary_text(&model->inputs, i);
        if (input->type != FW_STRUCT) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the model reads %zu columns, the first of them '%s'; give it a row or "
                           "struct that names them",
                           model->inputs.count, name.data);
        }
        place = fw_column_place(input, name, place + 1);
        place = place == FW_NOT_FOUND && name.size == 0 ? place_of_unnamed(model, input) : place;
        if (place == FW_NOT_FOUND && fw_trees_read_by_position(model)) {
            columns[i] = input;
            continue;
        }
        if (place == FW_NOT_FOUND) {
            return fw_fail(error, FW_BAD_INPUT,
                           "the model needs a column '%s', which the data does not have; add it, "
                           "or name it so",
                           name.size ? name.data : "text");
        }
        columns[i] = &input->children[place];
    }
    return true;
}

/* ---- From margins to predictions ---- */

/* The functions that take counts of classes are inlined twice, once for the usual case of two. */

FW_KERNEL size_t greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

FW_KERNEL size_t winner(const double *margins, size_t class_count)
{
    return class_count == 2 ? margins[0] > 0 : greatest(margins, class_count);
}

/* One member's share of some rows. */
typedef struct {
    const fw_part *part;
    const float *raw_margins; /* the first row's */
    double weight;
    bool votes;
    size_t first;
    size_t count;
} member_slice;

/* Adds a member's margins to the model's, whose classes may be more or in another order. */
FW_KERNEL void add_margins(member_slice slice, size_t own_classes, size_t classes,
                           const double *own, double *restrict margins)
{
    const fw_part *part = slice.part;
    if (fw_output_count(classes) == 1) {
        margins[0] += (own_classes && part->classes[0] ? -slice.weight : slice.weight) * own[0];
        return;
    }
    double unseen = own_classes < classes ? UNSEEN_MARGIN : 0;
    for (size_t i = 0; unseen != 0 && i < classes; i++) {
        margins[i] += slice.weight * unseen;
    }
    for (size_t i = 0; i < own_classes; i++) {
        double margin = own_classes > 2 ? own[i] : ((double)i - 0.5) * own[0];
        margins[part->classes[i]] += slice.weight * (margin - unseen);
    }
}

FW_KERNEL void add_member(fw_scorer *scorer, member_slice slice, size_t own_classes, size_t classes)
{
    const fw_part *part = slice.part;
    size_t outputs = fw_output_count(own_classes), stride = part->member_count * outputs;
    double *own = FW_ITEMS(double, scorer->member_margins);
    double *margins = FW_ITEMS(double, scorer->margins) + slice.first * fw_output_count(classes);
    for (size_t row = 0; row < slice.count; row++) {
        for (size_t i = 0; i < outputs; i++) { /* values near a float's limit can overflow a sum */
            float margin = slice.raw_margins[row * stride + i];
            own[row * outputs + i] =
                isfinite(margin) ? margin : (isnan(margin) ? 0 : copysign(1e38, margin));
        }
        add_margins(slice, own_classes, classes, own + row * outputs,
                    margins + row * fw_output_count(classes));
    }
    if (!own_classes || scorer->combine == FW_COMBINE_AVERAGE) {
        return;
    }
    for (size_t row = 0; slice.votes && row < slice.count; row++) {
        uint32_t *votes = FW_ITEMS(uint32_t, scorer->votes) + (slice.first + row) * classes;
        votes[part->classes[winner(own + row * outputs, own_classes)]]++;
    }
    if (!scorer->has_probabilities) {
        return;
    }
    double *given = own + slice.count * outputs;
    double *probabilities = FW_ITEMS(double, scorer->probabilities) + slice.first * classes;
    scorer->apply_link(part->link, own, slice.count, own_classes, given);
    for (size_t row = 0; row < slice.count; row++) {
        for (size_t i = 0; i < own_classes; i++) {
            probabilities[row * classes + part->classes[i]] +=
                slice.weight * given[row * own_classes + i];
        }
    }
}

static bool add_part(fw_scorer *scorer, size_t part_number, size_t first, size_t count,
                     fw_error *error)
{
    const fw_part *part = &scorer->model->parts[part_number];
    size_t outputs = fw_output_count(part->class_count), most_rows = FW_MIN(count, SLICE_ROWS);
    for (size_t i = 0; i < part->input_count; i++) {
        scorer->part_columns[i] = scorer->columns[part->inputs[i]];
    }
    float *margins = fw_buffer_scratch(
        &scorer->slice_margins, most_rows * part->member_count * outputs * sizeof *margins, error);
    if (!margins ||
        !fw_buffer_scratch(&scorer->member_margins,
                           most_rows * (outputs + part->class_count) * sizeof(double), error)) {
        return false;
    }
    for (size_t done = 0; done < count; done += SLICE_ROWS) {
        fw_inputs inputs = {scorer->part_columns, first + done, FW_MIN(count - done, SLICE_ROWS)};
        if (!part->family->margins(part, inputs, &scorer->scratch[part_number], margins, error)) {
            return false;
        }
        for (size_t member = 0; member < part->member_count; member++) {
            double weight = part->member_weights[member];
            member_slice slice = {
                .part = part,
                .raw_margins = margins + member * outputs,
                .weight = weight / scorer->total_weight,
                .votes = scorer->combine == FW_COMBINE_VOTE && weight > FW_IDLE_WEIGHT,
                .first = done,
                .count = inputs.count,
            };
            if (part->class_count == 2 && scorer->class_count == 2) {
                add_member(scorer, slice, 2, 2);
            } else {
                add_member(scorer, slice, part->class_count, scorer->class_count);
            }
        }
    }
    return true;
}

/* The class with most votes. A tie goes to the higher probability, or to `favourite`. */
static size_t elect(const fw_scorer *scorer, size_t row, const double *probabilities,
                    size_t favourite)
{
    const uint32_t *votes = FW_ITEMS(uint32_t, scorer->votes) + row * scorer->class_count;
    size_t best = favourite;
    for (size_t i = 0; i < scorer->class_count; i++) {
        if (votes[i] > votes[best] ||
            (votes[i] == votes[best] && probabilities[i] > probabilities[best])) {
            best = i;
        }
    }
    return best;
}

static void fill_nan(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
    }
}

FW_KERNEL void decide(fw_scorer *scorer, size_t rows, size_t classes)
{
    for (size_t row = 0; row < rows; row++) {
        const double *margins = FW_ITEMS(double, scorer->margins) + row * fw_output_count(classes);
        const double *probabilities = FW_ITEMS(double, scorer->probabilities) + row * classes;
        size_t label = !scorer->has_probabilities ? winner(margins, classes)
                       : classes == 2             ? probabilities[1] > probabilities[0]
                                                  : greatest(probabilities, classes);
        if (scorer->combine == FW_COMBINE_VOTE) {
            label = elect(scorer, row, probabilities, label);
        }
        FW_ITEMS(int32_t, scorer->labels)[row] = (int32_t)label;
        FW_ITEMS(double, scorer->confidence)[row] = probabilities[label];
        FW_ITEMS(double, scorer->scores)[row] = classes == 2 ? probabilities[1] : NAN;
    }
}

static void give_no_class(fw_scorer *scorer, size_t row, double score)
{
    FW_ITEMS(int32_t, scorer->labels)[row] = -1;
    FW_ITEMS(double, scorer->confidence)[row] = NAN;
    FW_ITEMS(double, scorer->scores)[row] = score;
}

static void conclude(fw_scorer *scorer, const fw_column *input, size_t first, size_t rows)
{
    size_t classes = scorer->class_count;
    double *margins = FW_ITEMS(double, scorer->margins);
    double *probabilities = FW_ITEMS(double, scorer->probabilities);
    if (!scorer->has_probabilities) {
        fill_nan(probabilities, rows * classes);
    } else if (scorer->combine == FW_COMBINE_AVERAGE) {
        scorer->apply_link(scorer->model->parts[0].link, margins, rows, classes, probabilities);
    }
    if (classes == 2) {
        decide(scorer, rows, 2);
    } else if (classes) {
        decide(scorer, rows, classes);
    }
    for (size_t row = 0; classes == 0 && row < rows; row++) {
        give_no_class(scorer, row, margins[row]);
    }
    for (size_t row = 0; (input->validity.size || input->type == FW_NULL) && row < rows; row++) {
        if (fw_column_is_null(input, first + row)) {
            fill_nan(margins + row * scorer->output_count, scorer->output_count);
            fill_nan(probabilities + row * classes, classes);
            give_no_class(scorer, row, NAN);
        }
    }
}

static bool zero(fw_buffer *buffer, size_t size, fw_error *error)
{
    void *room = fw_buffer_scratch(buffer, size, error);
    return room && memset(room, 0, size);
}

bool fw_scorer_run(fw_scorer *scorer, const fw_column *input, size_t first, size_t count,
                   fw_predictions *predictions, fw_error *error)
{
    size_t cells = count * scorer->class_count;
    bool ok = fw_model_bind(scorer->model, input, scorer->columns, error) &&
              fw_buffer_scratch(&scorer->labels, count * sizeof(int32_t), error) &&
              fw_buffer_scratch(&scorer->confidence, count * sizeof(double), error) &&
              fw_buffer_scratch(&scorer->scores, count * sizeof(double), error) &&
              zero(&scorer->margins, count * scorer->output_count * sizeof(double), error) &&
              zero(&scorer->probabilities, cells * sizeof(double), error) &&
              (scorer->combine != FW_COMBINE_VOTE ||
               zero(&scorer->votes, cells * sizeof(uint32_t), error));
    for (size_t i = 0; ok && i < scorer->model->part_count; i++) {
        ok = add_part(scorer, i, first, count, error);
    }
    if (ok) {
        conclude(scorer, input, first, count);
    }
    *predictions = (fw_predictions){
        .count = ok ? count : 0,
        .labels = FW_ITEMS(int32_t, scorer->labels),
        .confidence = FW_ITEMS(double, scorer->confidence),
        .scores = FW_ITEMS(double, scorer->scores),
        .probabilities = FW_ITEMS(double, scorer->probabilities),
        .margins = FW_ITEMS(double, scorer->margins),
    };
    return ok;
}
