/* What a batch needs of each relation: which columns, whether its order, whether the identity of
 * its rows, and whether it is read often enough to be kept. Readers are visited before inputs.
 *
 * Identity is what RANDOM draws from. A loader gives a row's position, and each operator derives
 * its rows' from its inputs', so threads and second readers all see the same draws. */
#include "pig/sql.h"

#include "core/memory.h"

/* Engines bind a query by recursion, so a longer chain is cut by a table. */
enum { DEEPEST_QUERY = 100 };

void fw_usage_reset(fw_script *script)
{
    for (size_t i = 0; i < script->relations.count; i++) {
        script->relations.items[i]->usage = (fw_usage){};
    }
}

static fw_usage *add_reader(fw_script *script, fw_relation *relation, fw_order_need order)
{
    fw_usage *usage = &relation->usage;
    usage->is_cut_short = false;
    if (usage->readers++ == 0) {
        usage->columns = fw_new(script, fw_relation_width(relation), sizeof(bool));
    }
    usage->order = FW_MAX(usage->order, order);
    return usage;
}

void fw_usage_demand(fw_script *script, fw_relation *relation, fw_order_need order)
{
    memset(add_reader(script, relation, order)->columns, true, fw_relation_width(relation));
}

static void use_column(const fw_relation *reader, size_t index)
{
    size_t left_width = fw_relation_width(reader->inputs.items[0]);
    bool right = index >= left_width;
    reader->inputs.items[right]->usage.columns[right ? index - left_width : index] = true;
}

static void use_expression(fw_script *script, const fw_relation *reader, const fw_expr *expr)
{
    if (expr->kind == FW_EXPR_COLUMN) {
        use_column(reader, expr->index);
    } else if (expr->kind == FW_EXPR_IDENTITY) {
        reader->inputs.items[0]->usage.identity = true;
    } else if (expr->kind == FW_EXPR_SCALAR && expr->relation->usage.readers == 0) {
        fw_usage_demand(script, expr->relation, FW_ORDER_IGNORED);
    }
    for (size_t i = 0; i < expr->operands.count; i++) {
        use_expression(script, reader, expr->operands.items[i]);
    }
}

bool fw_relation_has_form(const fw_relation *relation, fw_form form)
{
    bool found = false;
    for (size_t i = 0; i < relation->exprs.count; i++) {
        found |= fw_expr_is(relation->exprs.items[i], form) &&
                 (!relation->usage.columns || relation->kind != FW_RELATION_AGGREGATE ||
                  relation->usage.columns[i]);
    }
    return found;
}

static bool is_large(const fw_script *script, const fw_usage *usage)
{
    return script->settings.memory && usage->bytes > script->settings.memory / 2;
}

bool fw_relation_needs_partitions(const fw_script *script, const fw_relation *relation)
{
    bool collects = relation->key_count > 0 && fw_relation_has_form(relation, FW_FORM_COLLECT);
    bool sorts_much = relation->kind == FW_RELATION_ORDER && !fw_relation_is_left_out(relation) &&
                      !relation->usage.is_cut_short && is_large(script, &relation->usage);
    return script->settings.dialect->forms[FW_FORM_IN_PARTITION] && (collects || sorts_much);
}

static fw_order_need order_of_inputs(const fw_relation *relation)
{
    fw_order_need need = relation->usage.order;
    switch (relation->kind) {
    case FW_RELATION_SCAN:
        return relation->scoring ? FW_ORDER_IGNORED : FW_ORDER_SEEN;
    case FW_RELATION_LIMIT:
        return FW_ORDER_SEEN;
    case FW_RELATION_PROJECT:
        return fw_relation_has_form(relation, FW_FORM_ROW_NUMBER) ? FW_ORDER_SEEN : need;
    case FW_RELATION_FILTER:
    case FW_RELATION_UNION:
        return need;
    case FW_RELATION_AGGREGATE:
        return fw_relation_has_form(relation, FW_FORM_COLLECT) ? FW_ORDER_KEPT : FW_ORDER_IGNORED;
    case FW_RELATION_ORDER:
        return fw_relation_is_left_out(relation) ? need : FW_ORDER_IGNORED;
    case FW_RELATION_JOIN:
    case FW_RELATION_DISTINCT:
        break;
    }
    return FW_ORDER_IGNORED;
}

static void use_computed_columns(fw_script *script, fw_relation *relation)
{
    for (size_t i = 0; i < relation->exprs.count; i++) {
        const fw_expr *column = relation->exprs.items[i];
        relation->usage.columns[i] |=
            i < relation->key_count || fw_expr_is(column, FW_FORM_EXPLODE);
        if (relation->usage.columns[i]) {
            use_expression(script, relation, column);
        }
    }
}

static void use_passed_columns(fw_script *script, fw_relation *relation)
{
    const fw_usage *usage = &relation->usage;
    for (size_t i = 0; i < fw_relation_width(relation); i++) {
        for (size_t j = 0; relation->kind == FW_RELATION_UNION && j < relation->inputs.count; j++) {
            relation->inputs.items[j]->usage.columns[i] |= usage->columns[i];
        }
        if (usage->columns[i]) {
            use_column(relation, i);
        }
    }
    for (size_t i = 0; !fw_relation_is_left_out(relation) && i < relation->exprs.count; i++) {
        use_expression(script, relation, relation->exprs.items[i]);
    }
}

static void use_inputs(fw_script *script, fw_relation *relation)
{
    fw_relation_kind kind = relation->kind;
    if (kind == FW_RELATION_SCAN || kind == FW_RELATION_DISTINCT) {
        for (size_t i = 0; i < relation->inputs.count; i++) {
            fw_usage_demand(script, relation->inputs.items[i], order_of_inputs(relation));
        }
        return;
    }
    for (size_t i = 0; i < relation->inputs.count; i++) {
        add_reader(script, relation->inputs.items[i], order_of_inputs(relation))->identity |=
            relation->usage.identity && kind != FW_RELATION_AGGREGATE;
    }
    fw_usage *input = &relation->inputs.items[0]->usage;
    input->is_cut_short =
        input->readers == 1 && (kind == FW_RELATION_LIMIT ||
                                (kind == FW_RELATION_PROJECT && relation->usage.is_cut_short));
    if (kind == FW_RELATION_PROJECT || kind == FW_RELATION_AGGREGATE) {
        use_computed_columns(script, relation);
    } else {
        use_passed_columns(script, relation);
    }
}

/* A Parquet file is as quick to read again as a table, and each reader can skip its own parts. */
static bool is_stored_by_column(const fw_relation *relation)
{
    return relation->scan && relation->scan->format == FW_SCAN_PARQUET;
}

static bool holds_rows(const fw_relation *relation)
{
    fw_relation_kind kind = relation->kind;
    return kind == FW_RELATION_AGGREGATE || kind == FW_RELATION_JOIN ||
           kind == FW_RELATION_DISTINCT ||
           (kind == FW_RELATION_ORDER && !fw_relation_is_left_out(relation)) ||
           fw_relation_has_form(relation, FW_FORM_NUMBER_WITHIN) ||
           fw_relation_has_form(relation, FW_FORM_RANK) ||
           fw_relation_has_form(relation, FW_FORM_DENSE_RANK);
}

/* Operators that each spill can still run out of memory together, so on large inputs they take
 * turns. And a statement that may be tried again must not read a pipe. */
static bool must_wait_for(const fw_script *script, const fw_relation *relation,
                          const fw_usage *input)
{
    return (is_large(script, input) && input->holds_rows && holds_rows(relation)) ||
           (input->reads_pipe && fw_relation_needs_partitions(script, relation));
}

static void choose_table(const fw_script *script, fw_relation *relation)
{
    fw_usage *usage = &relation->usage;
    usage->holds_rows = holds_rows(relation);
    if (relation->kind == FW_RELATION_SCAN && relation->inputs.count == 0) {
        usage->bytes = relation->scan->bytes;
        usage->reads_pipe = relation->scan->pipe != nullptr;
    }
    for (size_t i = 0; i < relation->inputs.count; i++) {
        fw_usage *input = &relation->inputs.items[i]->usage;
        usage->bytes = FW_MAX(usage->bytes, input->bytes);
        input->as_table |= must_wait_for(script, relation, input);
        if (!input->as_table) {
            usage->depth = FW_MAX(usage->depth, input->depth + 1);
            usage->holds_rows |= input->holds_rows;
            usage->reads_pipe |= input->reads_pipe;
        }
    }
    usage->as_table = (usage->readers > 1 && !is_stored_by_column(relation)) ||
                      usage->depth >= DEEPEST_QUERY ||
                      fw_relation_needs_partitions(script, relation);
}

void fw_usage_propagate(fw_script *script)
{
    for (size_t i = script->relations.count; i-- > 0;) {
        fw_relation *relation = script->relations.items[i];
        if (relation->usage.readers && relation->inputs.count) {
            use_inputs(script, relation);
        }
    }
    for (size_t i = 0; i < script->relations.count; i++) {
        if (script->relations.items[i]->usage.readers) {
            choose_table(script, script->relations.items[i]);
        }
    }
}
