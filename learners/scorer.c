#include "learners/scorer.h"

#include "core/memory.h"
#include "learners/labels.h"
#include "learners/trees/trees.h"

#include <math.h>

/* Rows go to the parts this many at a time, so that their features stay in the cache. */
enum { SLICE_ROWS = 256 };

/* A member's margin for a class that it never saw. */
static const double UNSEEN_MARGIN = -20;

struct fw_scorer {
    const fw_model *model;
    fw_combine combine;
    size_t class_count;
    size_t output_count;
    double total_weight;
    bool has_probabilities;

    const fw_column **columns;      /* by the model's inputs */
    const fw_column **part_columns; /* by one part's */
    void **scratch;                 /* by part */
    double *member_probabilities;   /* by class */
    double *member_margins;         /* by output */
    fw_buffer slice_margins;
    fw_buffer votes; /* uint32_t[row][class] */
    fw_buffer labels, confidence, scores, probabilities, margins;
};

fw_scorer *fw_scorer_create(const fw_model *model, fw_combine combine, fw_error *error)
{
    fw_scorer *scorer = fw_allocate(1, sizeof *scorer, error);
    if (!scorer) {
        return NULL;
    }
    fw_link link = model->parts[0].link;
    *scorer = (fw_scorer){
        .model = model,
        .combine = combine == FW_COMBINE_DEFAULT ? model->combine : combine,
        .class_count = model->classes.count,
        .output_count = fw_output_count(model->classes.count),
        .total_weight = fw_model_total_weight(model),
        .has_probabilities = link == FW_LINK_LOGISTIC || link == FW_LINK_ONE_VS_REST,
        .columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .part_columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .scratch = fw_allocate(model->part_count, sizeof(void *), error),
        .member_probabilities = fw_allocate(model->classes.count, sizeof(double), error),
        .member_margins = fw_allocate(fw_output_count(model->classes.count), sizeof(double), error),
    };
    if (!scorer->columns || !scorer->part_columns || !scorer->scratch ||
        !scorer->member_probabilities || !scorer->member_margins) {
        fw_scorer_destroy(scorer);
        return NULL;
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
    fw_buffer *buffers[] = {&scorer->slice_margins, &scorer->votes,  &scorer->labels,
                            &scorer->confidence,    &scorer->scores, &scorer->probabilities,
                            &scorer->margins};
    for (size_t i = 0; i < FW_COUNT(buffers); i++) {
        fw_buffer_free(buffers[i]);
    }
    free(scorer->columns);
    free(scorer->part_columns);
    free(scorer->scratch);
    free(scorer->member_probabilities);
    free(scorer->member_margins);
    free(scorer);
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

static size_t greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

/* From one margin a class, or with two classes from the second's alone. */
static void apply_link(fw_link link, const double *margins, size_t class_count,
                       double *probabilities)
{
    if (class_count == 2) {
        double odds_against = exp(-fabs(margins[0]));
        double likelier = 1 / (1 + odds_against);
        probabilities[margins[0] > 0] = likelier;
        probabilities[margins[0] <= 0] = odds_against * likelier;
        return;
    }
    double top = margins[greatest(margins, class_count)];
    double total = 0;
    for (size_t i = 0; i < class_count; i++) {
        probabilities[i] = link == FW_LINK_ONE_VS_REST && top > -500 ? 1 / (1 + exp(-margins[i]))
                                                                     : exp(margins[i] - top);
        total += probabilities[i];
    }
    for (size_t i = 0; i < class_count; i++) {
        probabilities[i] /= total;
    }
}

static size_t winner(const double *margins, size_t class_count)
{
    return class_count == 2 ? margins[0] > 0 : greatest(margins, class_count);
}

/* Adds a member's margins to the model's, whose classes may be more or in another order. */
static void add_margins(const fw_scorer *scorer, const fw_part *part, const double *own,
                        double weight, double *margins)
{
    if (scorer->output_count == 1) {
        margins[0] += part->class_count && part->classes[0] ? -weight * own[0] : weight * own[0];
        return;
    }
    double unseen = part->class_count < scorer->class_count ? UNSEEN_MARGIN : 0;
    for (size_t i = 0; unseen != 0 && i < scorer->class_count; i++) {
        margins[i] += weight * unseen;
    }
    for (size_t i = 0; i < part->class_count; i++) {
        double margin = part->class_count > 2 ? own[i] : ((double)i - 0.5) * own[0];
        margins[part->classes[i]] += weight * (margin - unseen);
    }
}

static void add_member(fw_scorer *scorer, const fw_part *part, const float *margins, double weight,
                       size_t row)
{
    double *own = scorer->member_margins;
    for (size_t i = 0; i < fw_output_count(part->class_count); i++) {
        /* Values near the limit of a float can overflow a sum. */
        own[i] = isfinite(margins[i]) ? margins[i]
                                      : (isnan(margins[i]) ? 0 : copysign(1e38, margins[i]));
    }
    add_margins(scorer, part, own, weight,
                FW_ITEMS(double, scorer->margins) + row * scorer->output_count);
    if (!part->class_count || scorer->combine == FW_COMBINE_AVERAGE) {
        return;
    }
    if (scorer->combine == FW_COMBINE_VOTE) {
        FW_ITEMS(uint32_t, scorer->votes)
        [row * scorer->class_count + part->classes[winner(own, part->class_count)]]++;
    }
    if (scorer->has_probabilities) {
        double *probabilities = FW_ITEMS(double, scorer->probabilities) + row * scorer->class_count;
        apply_link(part->link, own, part->class_count, scorer->member_probabilities);
        for (size_t i = 0; i < part->class_count; i++) {
            probabilities[part->classes[i]] += weight * scorer->member_probabilities[i];
        }
    }
}

static bool add_part(fw_scorer *scorer, size_t part_number, size_t first, size_t count,
                     fw_error *error)
{
    const fw_part *part = &scorer->model->parts[part_number];
    size_t outputs = fw_output_count(part->class_count);
    for (size_t i = 0; i < part->input_count; i++) {
        scorer->part_columns[i] = scorer->columns[part->inputs[i]];
    }
    for (size_t done = 0; done < count; done += SLICE_ROWS) {
        fw_inputs slice = {scorer->part_columns, first + done, FW_MIN(count - done, SLICE_ROWS)};
        float *margins =
            fw_buffer_scratch(&scorer->slice_margins,
                              slice.count * part->member_count * outputs * sizeof *margins, error);
        if (!margins ||
            !part->family->margins(part, slice, &scorer->scratch[part_number], margins, error)) {
            return false;
        }
        for (size_t member = 0; member < part->member_count; member++) {
            double weight = part->member_weights[member] / scorer->total_weight;
            for (size_t row = 0; row < slice.count; row++) {
                add_member(scorer, part, margins + (row * part->member_count + member) * outputs,
                           weight, done + row);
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

static void decide(fw_scorer *scorer, size_t row, bool is_null)
{
    double *margins = FW_ITEMS(double, scorer->margins) + row * scorer->output_count;
    double *probabilities = FW_ITEMS(double, scorer->probabilities) + row * scorer->class_count;
    fill_nan(margins, is_null ? scorer->output_count : 0);
    if (is_null || !scorer->has_probabilities) {
        fill_nan(probabilities, scorer->class_count);
    } else if (scorer->combine == FW_COMBINE_AVERAGE) {
        apply_link(scorer->model->parts[0].link, margins, scorer->class_count, probabilities);
    }
    if (is_null || scorer->class_count == 0) {
        FW_ITEMS(int32_t, scorer->labels)[row] = -1;
        FW_ITEMS(double, scorer->confidence)[row] = NAN;
        FW_ITEMS(double, scorer->scores)[row] = margins[0];
        return;
    }
    size_t label = scorer->has_probabilities ? greatest(probabilities, scorer->class_count)
                                             : winner(margins, scorer->class_count);
    label = scorer->combine == FW_COMBINE_VOTE ? elect(scorer, row, probabilities, label) : label;
    FW_ITEMS(int32_t, scorer->labels)[row] = (int32_t)label;
    FW_ITEMS(double, scorer->confidence)[row] = probabilities[label];
    FW_ITEMS(double, scorer->scores)[row] = scorer->class_count == 2 ? probabilities[1] : NAN;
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
    for (size_t row = 0; ok && row < count; row++) {
        decide(scorer, row, fw_column_is_null(input, first + row));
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
