/* Explaining a prediction: each feature's weight times its value, averaged over the members. */
#include "learners/explain.h"

#include "core/memory.h"
#include "learners/linear/linear.h"
#include "learners/scorer.h"

#include <math.h>

typedef struct {
    const fw_model *model;
    const fw_column **columns;      /* by the model's inputs */
    const fw_column **part_columns; /* by one part's */
    const fw_part *part;
    fw_feature_workspace workspace;
    fw_vectors vectors;

    /* Of the row in hand. */
    fw_dictionary slots; /* that the part has, as their four bytes */
    fw_buffer name_of;   /* size_t by slot: a number in `names` */
    fw_dictionary names;
    fw_buffer terms; /* by name */
    fw_buffer scratch;
    fw_error failure; /* of the listener, which cannot return one */
} explainer;

typedef struct {
    size_t name;
    double contribution;
} term;

static fw_text slot_key(const uint32_t *slot)
{
    return (fw_text){(const char *)slot, sizeof *slot};
}

static bool add_name(explainer *self, fw_text name, size_t *number, fw_error *error)
{
    if (!fw_dictionary_add(&self->names, name, number, error)) {
        return false;
    }
    if (*number == FW_ITEM_COUNT(term, self->terms)) {
        FW_PUSH(term, &self->terms, {*number, 0});
    }
    return fw_buffer_check(&self->terms, error);
}

/* Where features of one row share a slot, the first names it. */
static void hear(void *context, uint32_t slot, size_t field, const char *format, fw_text detail)
{
    explainer *self = context;
    size_t known = self->slots.count;
    size_t name;
    if (!fw_dictionary_add(&self->slots, slot_key(&slot), nullptr, &self->failure) ||
        self->slots.count == known) {
        return;
    }
    fw_buffer_clear(&self->scratch);
    fw_feature_name(fw_dictionary_text(&self->model->inputs, self->part->inputs[field]).data,
                    format, detail, &self->scratch);
    if (fw_buffer_check(&self->scratch, &self->failure) &&
        add_name(self, fw_buffer_text(&self->scratch), &name, &self->failure)) {
        FW_PUSH(size_t, &self->name_of, name);
    }
}

static bool add_terms(explainer *self, size_t row, size_t output, fw_error *error)
{
    const fw_part *part = self->part;
    const fw_linear *linear = part->body;
    for (size_t i = 0; i < part->input_count; i++) {
        self->part_columns[i] = self->columns[part->inputs[i]];
    }
    fw_dictionary_free(&self->slots);
    fw_buffer_clear(&self->name_of);
    size_t intercept;
    if (!add_name(self, FW_TEXT_LITERAL("(intercept)"), &intercept, error) ||
        !fw_featurise(&linear->featuriser, (fw_selection){self->part_columns, row, 1},
                      &self->workspace, &self->vectors, error)) {
        return false;
    }
    if (self->failure.status != FW_OK || self->name_of.failed) {
        return fw_fail_memory(error);
    }
    term *terms = FW_ITEMS(term, self->terms);
    fw_vector vector = fw_vectors_row(&self->vectors, 0);
    for (size_t i = 0; i < vector.size; i++) {
        size_t name = FW_ITEMS(
            size_t, self->name_of)[fw_dictionary_find(&self->slots, slot_key(&vector.indices[i]))];
        terms[name].contribution +=
            fw_vector_value(vector, i) *
            fw_linear_model_weight(self->model, part, vector.indices[i], output);
    }
    terms[intercept].contribution +=
        fw_linear_model_weight(self->model, part, fw_slot_count(&linear->featuriser), output);
    return true;
}

static int compare_sizes(const void *left, const void *right)
{
    const term *a = left;
    const term *b = right;
    double difference = fabs(b->contribution) - fabs(a->contribution);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (a->name > b->name) - (a->name < b->name);
}

static void append_explanation(explainer *self, int32_t label, double margin, size_t top,
                               fw_column *out)
{
    term *terms = FW_ITEMS(term, self->terms);
    size_t count = FW_ITEM_COUNT(term, self->terms);
    fw_column *contributions = &out->children[3];
    fw_column *item = contributions->children;
    double rest = margin;
    qsort(terms, count, sizeof *terms, compare_sizes);
    for (size_t i = 0; i < FW_MIN(top, count) && terms[i].contribution != 0; i++) {
        fw_column_append_text(&item->children[0], fw_dictionary_text(&self->names, terms[i].name));
        fw_column_append_number(&item->children[1], terms[i].contribution);
        fw_column_end_row(item);
        rest -= terms[i].contribution;
    }
    fw_column_end_row(contributions);
    if (label < 0) {
        fw_column_append_null(&out->children[0]);
    } else {
        fw_column_append_text(&out->children[0],
                              fw_dictionary_text(&self->model->classes, (size_t)label));
    }
    fw_column_append_number(&out->children[1], margin);
    fw_column_append_number(&out->children[2], rest);
    fw_column_end_row(out);
}

static bool explain_row(explainer *self, const fw_predictions *predictions, size_t index,
                        size_t row, size_t top, fw_column *out, fw_error *error)
{
    const fw_model *model = self->model;
    size_t outputs = fw_output_count(model->classes.count);
    int32_t label = predictions->labels[index];
    size_t output = outputs > 1 && label >= 0 ? (size_t)label : 0;
    double margin = predictions->margins[index * outputs + output];
    if (isnan(margin)) {
        fw_column_append_null(out);
        return true;
    }
    fw_dictionary_free(&self->names);
    fw_buffer_clear(&self->terms);
    for (self->part = model->parts; self->part < model->parts + model->part_count; self->part++) {
        if (!add_terms(self, row, output, error)) {
            return false;
        }
    }
    append_explanation(self, label, margin, top, out);
    return true;
}

bool fw_explain(const fw_model *model, const fw_column *input, size_t first, size_t count,
                size_t top, fw_column *explanations, fw_error *error)
{
    if (!fw_linear_check_family(model, error)) {
        return false;
    }
    explainer self = {
        .model = model,
        .columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .part_columns = fw_allocate(model->inputs.count, sizeof(fw_column *), error),
        .workspace.listener = &(fw_feature_listener){hear, &self},
    };
    fw_predictions predictions;
    fw_scorer *scorer = fw_scorer_create(model, FW_COMBINE_DEFAULT, error);
    bool ok = self.columns && self.part_columns && scorer &&
              fw_model_bind(model, input, self.columns, error) &&
              fw_scorer_run(scorer, input, first, count, &predictions, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = explain_row(&self, &predictions, i, first + i, top, explanations, error);
    }
    fw_scorer_destroy(scorer);
    free(self.columns);
    free(self.part_columns);
    fw_feature_workspace_free(&self.workspace);
    fw_vectors_free(&self.vectors);
    fw_dictionary_free(&self.slots);
    fw_dictionary_free(&self.names);
    fw_buffer_free(&self.name_of);
    fw_buffer_free(&self.terms);
    fw_buffer_free(&self.scratch);
    return ok && fw_column_check(explanations, error);
}
