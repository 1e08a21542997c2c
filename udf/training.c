/* farrow_train. A group's rows are spooled, within one budget for all groups, and are then ordered
 * by their content, so that the model depends on neither their order nor the threads. */
#include "core/memory.h"
#include "core/spool.h"
#include "learners/recipe.h"
#include "udf/function.h"

#include <pthread.h>

/* Below this, a group is not worth threads of its own: the engine finishes several side by side. */
enum { ROWS_FOR_THREADS = 20000 };

enum { MEMORY_FOR_LARGE_GROUPS = 256 << 20 };

/* Null options give a null model. No real options are spelt like this. */
static const char null_options[] = "\1";

/* The store lasts while any group does, so that an idle database holds no scratch file. */
typedef struct {
    pthread_mutex_t lock;
    fw_spool_store *store;
    size_t groups;
} shared_store;

typedef struct {
    fw_session *session;
    shared_store *shared;
    char *options;
    fw_spool *spool;
    uint64_t rows;
    bool spent; /* its rows have moved on */
} group;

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
            : NULL;
    return self->options != NULL;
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
        return NULL;
    }
    bool same = self->options && fw_text_is(options, self->options);
    bool ok = (same && first > 0) || ((same || parse_options(self, call, options, error)) &&
                                      arrange_columns(self, call, error));
    return ok ? &self->rows : NULL;
}

static void *create_shared_store(fw_error *error)
{
    shared_store *shared = fw_allocate(1, sizeof *shared, error);
    if (shared) {
        pthread_mutex_init(&shared->lock, NULL);
    }
    return shared;
}

static void destroy_shared_store(void *shared)
{
    pthread_mutex_destroy(&((shared_store *)shared)->lock);
    free(shared);
}

static shared_store *join_store(fw_session *session, fw_error *error)
{
    static const fw_shared_kind kind = {create_shared_store, destroy_shared_store};
    shared_store *shared = fw_session_shared(session, &kind, error);
    if (!shared) {
        return NULL;
    }
    pthread_mutex_lock(&shared->lock);
    shared->store = shared->store ? shared->store : fw_spool_store_create(FW_SPOOL_BUDGET, error);
    bool joined = shared->store != NULL;
    shared->groups += joined;
    pthread_mutex_unlock(&shared->lock);
    return joined ? shared : NULL;
}

static void leave_store(shared_store *shared)
{
    pthread_mutex_lock(&shared->lock);
    if (--shared->groups == 0) {
        fw_spool_store_release(shared->store);
        shared->store = NULL;
    }
    pthread_mutex_unlock(&shared->lock);
}

static void destroy_group(void *state)
{
    group *self = state;
    fw_spool_destroy(self->spool);
    if (self->shared) {
        leave_store(self->shared);
    }
    fw_session_release(self->session);
    free(self->options);
    free(self);
}

static group *create_group(void **state, fw_session *session, fw_text options, fw_error *error)
{
    group *self = fw_allocate(1, sizeof *self, error);
    *state = self;
    if (!self) {
        return NULL;
    }
    self->session = fw_session_retain(session);
    self->options = fw_copy_text(options, error);
    self->shared = self->options ? join_store(session, error) : NULL;
    return self->shared ? self : NULL;
}

static bool start_group(void **state, const fw_call *call, fw_text options, const fw_column *rows,
                        fw_error *error)
{
    fw_spool_options order = {.order = FW_SPOOL_BY_CONTENT,
                              .threads = fw_session_threads(call->session),
                              .extra_memory = MEMORY_FOR_LARGE_GROUPS};
    group *self = create_group(state, call->session, options, error);
    if (self) {
        self->spool = fw_spool_create(self->shared->store, rows, order, error);
    }
    return self && self->spool;
}

static bool check_options(const group *self, fw_text options, fw_error *error)
{
    return fw_text_is(options, self->options) ||
           fw_fail(error, FW_BAD_USAGE, "the options must be the same for all rows of a group");
}

/* A window asks for one state again and again, and each use here moves the rows on. */
static bool check_unspent(const group *self, fw_error *error)
{
    return !self->spent || fw_fail(error, FW_BAD_USAGE,
                                   "it is not a window function; use GROUP BY instead of OVER");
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
    if (!rows || (!*state && !start_group(state, call, options, rows, error))) {
        return false;
    }
    group *self = *state;
    for (size_t row = first; call->argument_count > 2 && row < first + count; row++) {
        if (!check_options(self, options_at(call, row), error)) {
            return false;
        }
    }
    self->rows += count;
    return check_unspent(self, error) && fw_spool_add(self->spool, rows, first, count, error);
}

static bool merge_groups(void **state, void *other_state, fw_error *error)
{
    group *other = other_state;
    if (!check_unspent(other, error) ||
        (!*state && !create_group(state, other->session, fw_text_of(other->options), error))) {
        return false;
    }
    group *self = *state;
    if (!check_unspent(self, error) || !check_options(self, fw_text_of(other->options), error)) {
        return false;
    }
    other->spent = true;
    self->rows += other->rows;
    if (self->spool) {
        return fw_spool_absorb(self->spool, other->spool, error);
    }
    self->spool = other->spool;
    other->spool = NULL;
    return true;
}

/* A row's place in the order of content would tell a user nothing. */
static void locate_nowhere(const fw_source *source, uint64_t position, fw_buffer *place)
{
    (void)source, (void)position;
    fw_buffer_append_string(place, "in one row");
}

static bool train_group(void *state, fw_column *result, fw_error *error)
{
    group *self = state;
    if (!self || strcmp(self->options, null_options) == 0) {
        fw_column_append_null(result);
        return true;
    }
    fw_recipe recipe = fw_recipe_default();
    recipe.settings.threads =
        self->rows < ROWS_FOR_THREADS ? 1 : (int64_t)fw_session_threads(self->session);
    bool ok = check_unspent(self, error) &&
              fw_recipe_parse(&recipe, fw_text_of(self->options), error) &&
              (!recipe.initial || fw_session_check_files(self->session, error));
    self->spent = true;
    fw_source *source = ok ? fw_spool_finish(self->spool, error) : NULL;
    if (source) {
        source->locate = locate_nowhere;
    }
    fw_model *model =
        source ? fw_recipe_train(&recipe, source, fw_session_monitor(self->session), error) : NULL;
    ok = model && fw_model_encode(model, &result->values, error);
    fw_column_end_row(result);
    fw_model_destroy(model);
    fw_source_destroy(source);
    fw_recipe_free(&recipe);
    return ok;
}

static const fw_aggregate training = {add_rows, merge_groups, train_group, destroy_group};

#define TRAIN                                                                                      \
    .sql_name = "farrow_train", .result = "bytes", .aggregate = &training,                         \
    .free_scratch = free_arrangement

const fw_function fw_training_functions[] = {
    {TRAIN, .arguments = {"any", "any"}, .usage = "label, input [, options]",
     .help = "A model of the group's rows. `input` is text, a feature map, a list of numbers or a "
             "struct of columns; `options` is a string such as 'passes=3 ngrams=4'."},
    {TRAIN, .arguments = {"any", "any", "text"}, .help = ""},
    {0},
};
