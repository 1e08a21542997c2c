/* STORE. Before a classifier builder the script's shuffling is taken out of the plan, as training
 * shuffles by itself. */
#include "pig/schedule.h"

/* Whether `value`, over the rows of `relation`, is only a draw of RANDOM. */
static bool is_random(const fw_relation *relation, const fw_expr *value)
{
    while (value->kind == FW_EXPR_COLUMN && relation->inputs.count) {
        fw_relation_kind kind = relation->kind;
        if (kind == FW_RELATION_PROJECT) {
            value = relation->exprs.items[value->index];
        } else if (kind == FW_RELATION_SCAN || kind == FW_RELATION_AGGREGATE ||
                   kind == FW_RELATION_JOIN) {
            return false;
        }
        relation = relation->inputs.items[0];
    }
    return fw_expr_calls(value, "(random)");
}

/* The relation with its last ORDER left out if that is at random, and otherwise with its ties
 * settled, so that training is repeatable. */
static fw_relation *for_training(fw_script *script, fw_relation *relation)
{
    if (fw_relation_is_row_wise(relation)) {
        fw_relation *input = for_training(script, relation->inputs.items[0]);
        if (input == relation->inputs.items[0]) {
            return relation;
        }
        fw_relation copy = *relation;
        copy.inputs = (fw_relations){};
        FW_ADD(script, copy.inputs, input);
        return fw_relation_make(script, copy);
    }
    if (relation->kind != FW_RELATION_ORDER) {
        return relation;
    }
    fw_relation *input = relation->inputs.items[0];
    fw_exprs keys = fw_exprs_of(script, relation->exprs.items, relation->exprs.count);
    if (relation->sorted_for == FW_ORDER_SEEN ||
        is_random(input, keys.items[0]->operands.items[0])) {
        return input;
    }
    fw_exprs_extend(script, &keys,
                    fw_ascending(script, FW_EXPRS(script, fw_expr_identity(script))));
    return fw_relation_sort(script, input, keys, FW_ORDER_KEPT);
}

static fw_row_order order_of(const fw_relation *relation)
{
    while (fw_relation_is_row_wise(relation) || relation->kind == FW_RELATION_LIMIT) {
        relation = relation->inputs.items[0];
    }
    if (relation->kind == FW_RELATION_ORDER && relation->sorted_for == FW_ORDER_KEPT) {
        return is_random(relation->inputs.items[0], relation->exprs.items[0]->operands.items[0])
                   ? FW_ORDER_REPEATABLE
                   : FW_ORDER_SORTED;
    }
    return relation->kind == FW_RELATION_SCAN && !relation->inputs.count ? FW_ORDER_REPEATABLE
                                                                         : FW_ORDER_ARBITRARY;
}

static fw_relation *without_random_columns(fw_script *script, fw_relation *relation)
{
    if (fw_schema_is_open(relation->row)) {
        return fw_relation_project(script, relation,
                                   fw_expr_range(script, fw_relation_row(script, relation), 0, 1));
    }
    fw_exprs columns = fw_relation_columns(script, relation);
    fw_exprs kept = {};
    for (size_t i = 0; i < columns.count; i++) {
        if (i < 2 || !is_random(relation, columns.items[i])) {
            FW_ADD(script, kept, columns.items[i]);
        }
    }
    return fw_relation_project(script, relation, kept);
}

/* nullptr for Parquet. */
static const fw_storefunc *find_storer(fw_script *script, const char *name)
{
    const fw_storefunc *store = fw_storefunc_find(fw_text_of(name));
    if (!store && strcmp(name, "ParquetStorer") != 0) {
        fw_suggestion suggestion = {.wanted = name};
        for (size_t i = 0; fw_storefunc_at(i); i++) {
            fw_suggest(&suggestion, fw_storefunc_at(i)->pig_name);
        }
        fw_suggest(&suggestion, "ParquetStorer");
        fw_reject_unknown(script, "store function", name, &suggestion);
    }
    return store;
}

static bool same_path(const char *a, const char *b)
{
    fw_text texts[] = {fw_text_of(a), fw_text_of(b)};
    for (size_t i = 0; i < FW_COUNT(texts); i++) {
        while (fw_text_ends_with(texts[i], "/")) {
            texts[i].size--;
        }
    }
    return fw_text_equal(texts[0], texts[1]);
}

static void check_store(fw_script *script, const fw_step *step)
{
    for (size_t i = 0; i < script->sinks.count; i++) {
        const fw_sink *other = script->sinks.items[i];
        if (other->step.path && same_path(other->step.path, step->path)) {
            fw_reject(script, "%s already stores into %s", fw_place_name(script, other->place),
                      step->path);
        }
    }
    fw_store_job job = fw_step_job(step);
    if (step->store && step->store->check &&
        !step->store->check(step->store, &job, step->shape, script->error)) {
        fw_reject_as_reported(script);
    }
}

void fw_schedule_store(fw_script *script, fw_relation *relation, const char *path, fw_callee storer)
{
    fw_step step = {.kind = FW_STEP_STORE,
                    .store = find_storer(script, storer.name),
                    .words = storer.arguments,
                    .path = fw_resolve_path(script, path),
                    .parallel = relation->parallel};
    const fw_schema *row = relation->row;
    if (fw_schema_is_open(row) && strcmp(storer.name, "ParquetStorer") == 0) {
        fw_reject_schemaless(script, "Parquet needs a schema; name the fields with AS");
    }
    if (step.store && step.store->builds_model) {
        relation = without_random_columns(script, for_training(script, relation));
        row = relation->row;
    }
    if (!step.store || step.store->builds_model || script->properties.stores_short_names) {
        row = fw_schema_with_short_names(script, row);
    }
    step.shape = fw_schema_row_shape(script, row);
    step.order = order_of(relation);
    check_store(script, &step);
    fw_sink *sink = fw_schedule(script, step, relation);
    sink->row = row;
    FW_ADD(script, script->stored, sink);
    if (script->settings.no_multiquery) {
        fw_schedule_close_batch(script);
    }
}

static const fw_sink *last_store(const fw_script *script, const char *path)
{
    for (size_t i = script->stored.count; i-- > 0;) {
        if (same_path(script->stored.items[i]->step.path, path)) {
            return script->stored.items[i];
        }
    }
    return nullptr;
}

bool fw_is_stored(const fw_script *script, const char *path)
{
    return last_store(script, path) != nullptr;
}

const fw_schema *fw_stored_schema(fw_script *script, const char *path)
{
    const fw_sink *sink = last_store(script, path);
    if (!sink) {
        return nullptr;
    }
    const fw_step *step = &sink->step;
    bool kept = !step->store || strcmp(step->store->pig_name, "JsonStorage") == 0 ||
                strcmp(step->store->pig_name, "BinStorage") == 0 ||
                (step->words.count > 1 && strstr(step->words.items[1], "-schema"));
    return kept && !fw_schema_is_open(sink->row) ? sink->row : nullptr;
}
