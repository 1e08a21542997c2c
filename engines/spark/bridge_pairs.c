#include "engines/spark/bridge_pairs.h"

#include "api/internal.h"
#include "core/arrow.h"
#include "core/column_compare.h"
#include "core/json.h"
#include "core/memory.h"
#include "pairs/kernel.h"
#include "pairs/strategy.h"

enum { USUAL_TASK_MEMORY = 1 << 30 };

struct farrow_spark_pairs {
    fw_arena arena;
    fw_pair_settings settings;
    fw_model *models[FW_MOST_PAIR_MODELS];
    fw_pair_recipe recipe;

    fw_pair_plan plan;
    fw_pair_grid grid;
    size_t cell;
    fw_pair_kernel *kernel;
    fw_slice *slices[FW_PAIR_TABLES];
    fw_pair_counts counts;
};

static bool parse_settings(const char *options, fw_pair_settings *settings, fw_arena *arena,
                           fw_error *error)
{
    *settings = (fw_pair_settings){.memory_limit = USUAL_TASK_MEMORY};
    return fw_options_parse((fw_option_group[]){{fw_pair_options, settings}, {}},
                            fw_api_options(options), arena, error);
}

/* Takes over `object`. */
static char *json_text(json_t *object, fw_error *error)
{
    char *text = fw_json_text(object, 0);
    json_decref(object);
    return text || fw_fail_memory(error) ? text : nullptr;
}

char *farrow_spark_pairs_settings(const char *options, farrow_error *error)
{
    fw_error failure;
    fw_arena arena = {};
    fw_pair_settings settings;
    char *text = nullptr;
    if (parse_settings(options, &settings, &arena, &failure)) {
        text = json_text(json_pack("{sI ss? ss?}", "top", (json_int_t)settings.top, "times",
                                   settings.times, "keep_cells", settings.keep_cells),
                         &failure);
    }
    fw_arena_free(&arena);
    return fw_api_deliver(text, &failure, error);
}

static bool add_model(farrow_spark_pairs *self, fw_text bytes, fw_error *error)
{
    size_t number = self->recipe.model_count++;
    self->recipe.models[number] = self->models[number] = fw_model_decode(bytes, error);
    return self->models[number] != nullptr;
}

farrow_spark_pairs *farrow_spark_pairs_open(const char *options, const char *model, size_t size,
                                            const char *second, size_t second_size,
                                            const struct ArrowSchema *schema,
                                            const struct ArrowArray *tables, farrow_error *error)
{
    fw_error failure;
    fw_column shapes = {};
    farrow_spark_pairs *self = fw_allocate(1, sizeof *self, &failure);
    bool ok = self && parse_settings(options, &self->settings, &self->arena, &failure) &&
              add_model(self, (fw_text){model, size}, &failure) &&
              (!second || add_model(self, (fw_text){second, second_size}, &failure)) &&
              fw_arrow_import(schema, tables, &shapes, &failure) &&
              fw_pair_recipe_plan(&self->recipe, shapes.children, &self->settings, &failure);
    fw_column_free(&shapes);
    if (!ok) {
        farrow_spark_pairs_close(self);
    }
    return fw_api_deliver(ok ? self : nullptr, &failure, error);
}

void farrow_spark_pairs_close(farrow_spark_pairs *pairs)
{
    if (!pairs) {
        return;
    }
    fw_pair_kernel_destroy(pairs->kernel);
    fw_slice_destroy(pairs->slices[FW_VIEWERS]);
    fw_slice_destroy(pairs->slices[FW_ENTITIES]);
    fw_pair_recipe_free(&pairs->recipe);
    for (size_t i = 0; i < FW_MOST_PAIR_MODELS; i++) {
        fw_model_destroy(pairs->models[i]);
    }
    fw_arena_free(&pairs->arena);
    free(pairs);
}

bool farrow_spark_pairs_read(const farrow_spark_pairs *pairs, size_t table,
                             struct ArrowSchema *schema, farrow_error *error)
{
    fw_error failure;
    bool ok = fw_arrow_export_schema(&pairs->recipe.reads[table], schema, &failure);
    return fw_api_report(ok, &failure, error);
}

static char *describe_strategy(const fw_pair_strategy *strategy, fw_error *error)
{
    fw_buffer words = {};
    fw_pair_strategy_describe(strategy, &words);
    json_t *object = json_pack(
        "{ss si si sb ss}", "plan", fw_pair_plan_names[strategy->plan], "viewer_slices",
        (int)strategy->grid.viewer_slices, "entity_slices", (int)strategy->grid.entity_slices,
        "uses_stored_cells", strategy->uses_stored_cells, "description", fw_buffer_string(&words));
    fw_buffer_free(&words);
    return json_text(object, error);
}

char *farrow_spark_pairs_choose(const farrow_spark_pairs *pairs, const double sizes[3][3],
                                const char *stored, farrow_error *error)
{
    fw_error failure;
    fw_pair_sizes known = {};
    for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
        known.rows[table] = (uint64_t)sizes[table][0];
        known.key_bytes[table] = sizes[table][1];
        known.variable_bytes[table] = sizes[table][2];
    }
    fw_pair_budget budget = fw_pair_budget_of((size_t)pairs->settings.memory_limit, 1);
    fw_pair_strategy strategy;
    bool ok = (!stored || fw_pair_grid_parse(fw_text_of(stored), &known.cells, &failure)) &&
              fw_pair_strategy_choose(&pairs->recipe, &known, &pairs->settings, budget.slices,
                                      &strategy, &failure);
    return fw_api_deliver(ok ? describe_strategy(&strategy, &failure) : nullptr, &failure, error);
}

bool farrow_spark_pairs_start(farrow_spark_pairs *pairs, const char *plan, const char *grid,
                              size_t cell, size_t viewers, size_t entities, farrow_error *error)
{
    fw_error failure;
    bool ok = fw_options_set((fw_option_group[]){{fw_pair_options, &pairs->settings}, {}},
                             FW_TEXT_LITERAL("plan"), fw_text_of(plan), &pairs->arena, &failure) &&
              fw_pair_grid_parse(fw_text_of(grid), &pairs->grid, &failure);
    pairs->plan = pairs->settings.plan;
    pairs->cell = cell;
    pairs->kernel = ok ? fw_pair_kernel_create(&pairs->recipe, pairs->plan, &failure) : nullptr;
    ok = pairs->kernel != nullptr;
    for (fw_pair_table table = FW_VIEWERS; ok && table < FW_PAIR_TABLES; table++) {
        pairs->slices[table] = fw_pair_slice_create(&pairs->recipe, pairs->plan, table, &failure);
        ok = pairs->slices[table] &&
             fw_slice_reset(pairs->slices[table], table == FW_VIEWERS ? viewers : entities,
                            &failure);
    }
    return fw_api_report(ok, &failure, error);
}

/* The kernel trusts its rows to have the recipe's types, from column *next on. */
static bool check_rows(const fw_column *rows, const fw_column *read, size_t *next, fw_error *error)
{
    for (size_t i = 0; i < read->child_count; i++, ++*next) {
        if (*next >= rows->child_count ||
            !fw_column_same_type(&rows->children[*next], &read->children[i])) {
            return fw_fail(error, FW_BAD_INPUT, "the column \"%s\" changed its type on the way",
                           read->children[i].name);
        }
    }
    return true;
}

bool farrow_spark_pairs_add(farrow_spark_pairs *pairs, size_t table,
                            const struct ArrowSchema *schema, const struct ArrowArray *rows,
                            farrow_error *error)
{
    fw_error failure;
    fw_column given, terms = {};
    bool is_partial = pairs->plan == FW_PLAN_PARTIAL;
    bool ok = fw_arrow_import(schema, rows, &given, &failure) &&
              check_rows(&given, &pairs->recipe.reads[table], &(size_t){0}, &failure) &&
              (!is_partial ||
               (fw_pair_slice_shape(&pairs->recipe, pairs->plan, table, &terms, &failure) &&
                fw_pair_kernel_reduce(pairs->kernel, table, &given, &terms, &failure))) &&
              fw_slice_add(pairs->slices[table], is_partial ? &terms : &given, &failure);
    fw_column_free(&terms);
    fw_column_free(&given);
    return fw_api_report(ok, &failure, error);
}

bool farrow_spark_pairs_index(farrow_spark_pairs *pairs, farrow_error *error)
{
    fw_error failure;
    bool ok = fw_slice_index(pairs->slices[FW_VIEWERS], &failure) &&
              fw_slice_index(pairs->slices[FW_ENTITIES], &failure);
    return fw_api_report(ok, &failure, error);
}

bool farrow_spark_pairs_score(farrow_spark_pairs *pairs, const struct ArrowSchema *schema,
                              const struct ArrowArray *rows, uint64_t counts[3],
                              struct ArrowSchema *result_schema, struct ArrowArray *result,
                              farrow_error *error)
{
    fw_error failure;
    fw_column given, scored = {};
    bool ok = fw_arrow_import(schema, rows, &given, &failure);
    size_t tables = pairs->plan == FW_PLAN_JOIN ? FW_PAIR_TABLES : 1;
    for (size_t table = 0, next = 0; ok && table < tables; table++) {
        ok = check_rows(&given, &pairs->recipe.reads[table], &next, &failure);
    }
    ok = ok && fw_column_init_like(&scored, &pairs->recipe.scored, &failure) &&
         fw_check_cell(pairs->grid, pairs->cell, &given, &failure) &&
         fw_pair_kernel_score(pairs->kernel, pairs->slices, &given, &scored, &pairs->counts,
                              &failure) &&
         fw_arrow_export(&scored.children[2], result_schema, result, &failure);
    counts[0] = pairs->counts.pairs;
    counts[1] = pairs->counts.without_viewer;
    counts[2] = pairs->counts.without_entity;
    fw_column_free(&scored);
    fw_column_free(&given);
    return fw_api_report(ok, &failure, error);
}
