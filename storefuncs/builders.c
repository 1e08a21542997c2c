/* Classifier builders: store functions whose output is a model. Each learner has two.
 *
 * The first column is the label. If the next is a feature map, or the builder is for text, that one
 * is the input, and later columns count only where an option names them. Otherwise the rows are a
 * table, whose other columns are all inputs, but for one called `random`. */
#include "core/memory.h"
#include "core/projection.h"
#include "learners/labels.h"
#include "learners/learner.h"
#include "learners/recipe.h"
#include "storefuncs/storefunc.h"

#include <stdio.h>

typedef struct {
    const fw_learner *learner;
    bool for_text;
} builder;

/* What to train, and on which of the relation's columns. */
typedef struct {
    fw_recipe recipe;
    fw_column schema; /* those columns, under the names that the model will know */
    size_t *places;   /* where each is in the relation */
} plan;

static bool is_named(const fw_column *column, const char *name)
{
    return name && fw_text_equal_folded(fw_text_of(fw_column_name(column)), fw_text_of(name));
}

static bool serves_an_option(const fw_column *column, const fw_train_settings *settings)
{
    return is_named(column, settings->weight) || is_named(column, settings->order_by) ||
           is_named(column, settings->validate_key) || is_named(column, settings->validate_time);
}

static bool choose_column(plan *self, const fw_column *relation, size_t place, const char *name,
                          fw_error *error)
{
    fw_column renamed = relation->children[place];
    renamed.name = (char *)name;
    self->places[self->schema.child_count] = place;
    fw_column *column = fw_column_add_child(&self->schema, FW_NULL, nullptr, error);
    return column && fw_column_init_like(column, &renamed, error);
}

static bool choose_label(plan *self, const fw_column *relation, fw_error *error)
{
    fw_train_settings *settings = &self->recipe.settings;
    if (relation->child_count < 2) {
        return fw_fail(error, FW_BAD_USAGE,
                       "a builder needs a label and an input; name them with AS (label, text)");
    }
    size_t place = 0;
    if (settings->label && !fw_find_column(relation, settings->label, "label", &place, error)) {
        return false;
    }
    const char *name = fw_column_name(&relation->children[place]);
    if (!choose_column(self, relation, place, *name && *name != '$' ? name : "label", error)) {
        return false;
    }
    settings->label = self->schema.children[0].name;
    return true;
}

static bool check_input(const builder *kind, const fw_column *input, fw_error *error)
{
    if (kind->for_text && !fw_type_is_string(input->type)) {
        return fw_fail(error, FW_BAD_USAGE,
                       "the column after the label must be text; for other input use "
                       "Features%sClassifierBuilder",
                       kind->learner->pig_name);
    }
    return input->type != FW_STRUCT ||
           fw_fail(error, FW_BAD_USAGE, "the input is a tuple; FLATTEN it into named columns");
}

static bool choose_inputs(plan *self, const builder *kind, const fw_column *relation,
                          fw_error *error)
{
    bool has_input = false;
    bool is_table = false;
    bool ok = true;
    for (size_t i = 0; ok && i < relation->child_count; i++) {
        const fw_column *column = &relation->children[i];
        if (i == self->places[0]) {
            continue;
        }
        if (serves_an_option(column, &self->recipe.settings)) {
            ok = choose_column(self, relation, i, column->name, error);
        } else if (!is_named(column, "random") && (is_table || !has_input)) {
            is_table |= !kind->for_text && !fw_type_is_nested(column->type);
            ok = (has_input || check_input(kind, column, error)) &&
                 choose_column(self, relation, i, is_table ? column->name : nullptr, error);
            has_input = true;
        }
    }
    return ok;
}

static bool make_plan(plan *self, const fw_storefunc *function, const fw_store_job *job,
                      const fw_column *relation, fw_error *error)
{
    const builder *kind = function->detail;
    *self = (plan){.recipe = fw_recipe_default(), .schema.type = FW_STRUCT};
    fw_train_settings *settings = &self->recipe.settings;
    settings->learner = kind->learner->name;
    settings->ensemble = job->parallel > 1 ? (int64_t)job->parallel : settings->ensemble;
    settings->shuffle = job->order != FW_ORDER_SORTED;
    settings->seed = job->seed;
    settings->threads = (int64_t)job->threads;
    for (size_t i = 0; i < job->argument_count; i++) {
        if (!fw_recipe_parse(&self->recipe, fw_text_of(job->arguments[i]), error)) {
            return false;
        }
    }
    self->places = fw_allocate(relation->child_count + 1, sizeof *self->places, error);
    return self->places && choose_label(self, relation, error) &&
           choose_inputs(self, kind, relation, error);
}

static void free_plan(plan *self)
{
    fw_recipe_free(&self->recipe);
    fw_column_free(&self->schema);
    free(self->places);
}

static bool check(const fw_storefunc *function, const fw_store_job *job, const fw_column *schema,
                  fw_error *error)
{
    plan trial;
    bool ok = make_plan(&trial, function, job, schema, error);
    free_plan(&trial);
    return ok;
}

static fw_source *open_rows(const plan *self, const fw_store_job *job, fw_error *error)
{
    fw_projection projection = {&self->schema, self->places};
    if (job->source) {
        return fw_project_source(job->source, projection, error);
    }
    fw_spool_options options = {
        .order = job->order == FW_ORDER_ARBITRARY ? FW_SPOOL_BY_CONTENT : FW_SPOOL_AS_ADDED,
        .threads = job->threads,
    };
    return fw_spool_projection(job->stream, projection, options, job->monitor, error);
}

static bool build(const fw_storefunc *function, const fw_store_job *job, const char *folder,
                  fw_store_outcome *outcome, fw_error *error)
{
    plan self;
    fw_source *rows = make_plan(&self, function, job,
                                job->source ? &job->source->schema : &job->stream->schema, error)
                          ? open_rows(&self, job, error)
                          : nullptr;
    fw_model *model = rows ? fw_recipe_train(&self.recipe, rows, job->monitor, error) : nullptr;
    fw_buffer path = {};
    fw_buffer_printf(&path, "%s/part-%05zu.model", folder, job->part);
    bool ok = model && fw_buffer_check(&path, error) && fw_model_save(model, path.data, error);
    if (ok) {
        int64_t count = 0;
        fw_parse_integer(fw_model_note(model, "rows"), &count);
        outcome->rows = (uint64_t)count;
        fw_buffer_append_text(&outcome->notes, fw_buffer_text(&model->notes));
    }
    fw_buffer_free(&path);
    fw_model_destroy(model);
    fw_source_destroy(rows);
    free_plan(&self);
    return ok;
}

/* The table is filled before main, and never changes after. */
fw_storefunc fw_builder_storefuncs[2 * FW_MOST_LEARNERS + 1];

[[gnu::constructor]] static void name_builders(void)
{
    static char names[2 * FW_MOST_LEARNERS][64];
    static builder kinds[2 * FW_MOST_LEARNERS];
    for (size_t i = 0; i < FW_COUNT(kinds) && fw_learners[i / 2]; i++) {
        kinds[i] = (builder){fw_learners[i / 2], i % 2};
        snprintf(names[i], sizeof names[i], "%s%sClassifierBuilder",
                 kinds[i].for_text ? "Text" : "Features", kinds[i].learner->pig_name);
        fw_builder_storefuncs[i] = (fw_storefunc){
            .pig_name = names[i],
            .usage = "['option=value', ...]",
            .help = kinds[i].learner->help,
            .options = fw_train_options,
            .builds_model = true,
            .detail = &kinds[i],
            .check = check,
            .write = build,
        };
    }
}
