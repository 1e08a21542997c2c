/* farrow_train. The model depends on neither the order of the rows nor the threads. */
#include "core/memory.h"
#include "learners/recipe.h"
#include "udf/spooled_group.h"

/* Below this, a group is not worth threads of its own: the engine finishes several side by side. */
enum { ROWS_FOR_THREADS = 20000 };

/* Null options give a null model. No real options are spelt like this. */
static const char null_options[] = "\1";

/* The batch as the learner sees it, kept from one group's rows to the next. */
typedef struct {
    char *options;
    fw_recipe recipe;
    fw_buffer columns; /* fw_column, borrowed from the call */
    fw_column rows;
} arrangement;

static void free_arrangement(void *scratch)
{
    arrangement *self = scratch;
    free(self->options);
    fw_recipe_free(&self->recipe);
    fw_buffer_free(&self->columns);
    free(self);
}

static bool parse_options(arrangement *self, const fw_call *call, fw_text options, fw_error *error)
{
    free(self->options);
    fw_recipe_free(&self->recipe);
    self->recipe = fw_recipe_default();
    self->options =
        (fw_text_is(options, null_options) || fw_recipe_parse(&self->recipe, options, error)) &&
                (!self->recipe.initial || fw_session_check_files(call->session, error))
            ? fw_copy_text(options, error)
            : nullptr;
    return self->options != nullptr;
}

/* A field with the label's name is left out, so that a whole row can be the input. */
static bool arrange_columns(arrangement *self, const fw_call *call, fw_error *error)
{
    const char *label_name = self->recipe.settings.label ? self->recipe.settings.label : "label";
    fw_column label = call->arguments[0];
    label.name = (char *)label_name;
    fw_buffer_clear(&self->columns);
    fw_buffer_append(&self->columns, &label, sizeof label);
    const fw_column *input = &call->arguments[1];
    if (input->type != FW_STRUCT) {
        fw_buffer_append(&self->columns, input, sizeof *input);
    }
    for (size_t i = 0; input->type == FW_STRUCT && i < input->child_count; i++) {
        const char *name = fw_column_name(&input->children[i]);
        if (!*name) {
            return fw_fail(error, FW_BAD_USAGE,
                           "the input's fields need names; write {age: age, site: site}");
        }
        if (!fw_text_equal_folded(fw_text_of(name), fw_text_of(label_name))) {
            fw_buffer_append(&self->columns, &input->children[i], sizeof *input);
        }
    }
    self->rows = (fw_column){.type = FW_STRUCT,
                             .length = call->rows,
                             .child_count = FW_ITEM_COUNT(fw_column, self->columns),
                             .children = FW_ITEMS(fw_column, self->columns)};
    return fw_buffer_check(&self->columns, error);
}

static const fw_column *arrange(const fw_call *call, size_t first, fw_text options, fw_error *error)
{
    if (!*call->scratch) {
        *call->scratch = fw_allocate(1, sizeof(arrangement), error);
    }
    arrangement *self = *call->scratch;
    if (!self) {
        return nullptr;
    }
    bool same = self->options && fw_text_is(options, self->options);
    bool ok = (same && first > 0) || ((same || parse_options(self, call, options, error)) &&
                                      arrange_columns(self, call, error));
    return ok ? &self->rows : nullptr;
}

static fw_text options_at(const fw_call *call, size_t row)
{
    return call->argument_count < 3                      ? FW_TEXT_LITERAL("")
           : fw_column_is_null(&call->arguments[2], row) ? FW_TEXT_LITERAL(null_options)
                                                         : fw_column_text(&call->arguments[2], row);
}

static bool add_rows(void **state, const fw_call *call, size_t first, size_t count, fw_error *error)
{
    fw_text options = options_at(call, first);
    const fw_column *rows = arrange(call, first, options, error);
    bool ok =
        rows && fw_spooled_group_add(state, call->session, options, rows, first, count, error);
    for (size_t row = first + 1; ok && call->argument_count > 2 && row < first + count; row++) {
        ok = fw_spooled_group_check(*state, options_at(call, row), error);
    }
    return ok;
}

static bool train_group(void *state, fw_column *result, fw_error *error)
{
    fw_spooled_group *self = state;
    if (!self || fw_text_is(fw_buffer_text(&self->settings), null_options)) {
        fw_column_append_null(result);
        return true;
    }
    fw_recipe recipe = fw_recipe_default();
    recipe.settings.threads =
        self->rows < ROWS_FOR_THREADS ? 1 : (int64_t)fw_session_threads(self->session);
    bool ok = fw_recipe_parse(&recipe, fw_buffer_text(&self->settings), error) &&
              (!recipe.initial || fw_session_check_files(self->session, error));
    fw_source *source = ok ? fw_spooled_group_finish(self, error) : nullptr;
    fw_model *model =
        source ? fw_recipe_train(&recipe, source, fw_session_monitor(self->session), error)
               : nullptr;
    ok = model && fw_model_encode(model, &result->values, error);
    fw_column_end_row(result);
    fw_model_destroy(model);
    fw_source_destroy(source);
    fw_recipe_free(&recipe);
    return ok;
}

static const fw_aggregate training = {add_rows, fw_spooled_group_merge, train_group,
                                      fw_spooled_group_destroy};

#define TRAIN                                                                                      \
    .sql_name = "farrow_train", .result = "bytes", .aggregate = &training,                         \
    .free_scratch = free_arrangement

const fw_function fw_training_functions[] = {
    {TRAIN, .arguments = {"any", "any"}, .usage = "label, input [, options]",
     .help = "A model of the group's rows. `input` is text, a feature map, a list of numbers or a "
             "struct of columns; `options` is a string such as 'passes=3 ngrams=4'."},
    {TRAIN, .arguments = {"any", "any", "text"}, .help = ""},
    {},
};
