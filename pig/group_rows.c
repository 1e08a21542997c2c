/* Nested operators done on the input's rows, before any bag is built: a FILTER is a filter, a
 * DISTINCT a distinct with the key, and the top k of each group a window. */
#include "pig/group.h"

typedef struct {
    fw_members members;
    fw_exprs order; /* sort keys within a group */
} group_rows;

static void keep_distinct(fw_script *script, group_rows *rows)
{
    fw_members *members = &rows->members;
    size_t key_count = members->keys.count;
    fw_exprs columns = fw_exprs_of(script, members->keys.items, key_count);
    fw_exprs_extend(script, &columns, fw_expr_fields(script, members->tuple));
    members->rows =
        fw_relation_distinct(script, fw_relation_project(script, members->rows, columns));
    columns = fw_relation_columns(script, members->rows);
    members->keys = fw_exprs_of(script, columns.items, key_count);
    members->tuple = fw_schema_is_open(members->tuple->type)
                         ? columns.items[key_count]
                         : fw_expr_tuple(script, fw_exprs_of(script, columns.items + key_count,
                                                             columns.count - key_count));
    rows->order = (fw_exprs){};
}

static void keep_first(fw_script *script, group_rows *rows, const fw_expr *count)
{
    fw_members *members = &rows->members;
    const fw_schema *number = fw_schema_of(FW_KIND_LONG);
    if (members->keys.count == 0) {
        fw_relation *sorted = fw_relation_sort(script, members->rows, rows->order, FW_ORDER_KEPT);
        members->rows = fw_relation_limit(script, sorted, count);
        return;
    }
    fw_exprs order = rows->order.count ? rows->order : fw_ascending(script, members->keys);
    const fw_expr *position = FW_FORM(script, FW_FORM_NUMBER_WITHIN, number,
                                      fw_expr_form(script, FW_FORM_SEQUENCE, number, members->keys),
                                      fw_expr_form(script, FW_FORM_SEQUENCE, number, order));
    fw_exprs added;
    fw_relation *numbered =
        fw_relation_extend(script, members->rows, FW_EXPRS(script, position), &added);
    members->rows = fw_relation_where(script, numbered,
                                      FW_TEST(script, FW_FORM_LESS_EQUAL, added.items[0], count));
}

static bool is_fixed(const fw_expr *count)
{
    return !fw_expr_contains(count, FW_EXPR_COLUMN) && !fw_expr_contains(count, FW_EXPR_VARIABLE) &&
           !fw_expr_contains(count, FW_EXPR_IDENTITY);
}

static bool rows_of(fw_script *script, const fw_grouping *grouping, const fw_expr *bag,
                    group_rows *rows)
{
    if (bag->kind == FW_EXPR_COLUMN && bag->index > 0) {
        *rows = (group_rows){.members = grouping->inputs.items[bag->index - 1]};
        return true;
    }
    if (bag->operands.count == 0 || !rows_of(script, grouping, bag->operands.items[0], rows)) {
        return false;
    }
    fw_members *members = &rows->members;
    if (fw_expr_is(bag, FW_FORM_TRANSFORM) || fw_expr_is(bag, FW_FORM_SELECT)) {
        const fw_expr *body = fw_members_apply(script, members, bag);
        if (body && bag->form == FW_FORM_SELECT) {
            members->rows = fw_relation_where(script, members->rows, body);
        } else {
            members->tuple = body;
        }
        return body != nullptr;
    }
    if (fw_expr_calls(bag, "(distinct)")) {
        keep_distinct(script, rows);
    } else if (fw_expr_calls(bag, "(order)")) {
        rows->order = fw_expr_sort_keys(script, members->tuple, bag->sort_keys);
    } else if (fw_expr_calls(bag, "(limit)") && is_fixed(bag->operands.items[1])) {
        keep_first(script, rows, bag->operands.items[1]);
    } else {
        return false;
    }
    return true;
}

/* Whether `expr` reads a bag, other than within `allowed`, which may be nullptr. */
static bool reads_bags(const fw_expr *expr, const fw_expr *allowed)
{
    if (allowed && fw_expr_equal(expr, allowed)) {
        return false;
    }
    bool reads = expr->kind == FW_EXPR_COLUMN && expr->index > 0;
    for (size_t i = 0; !reads && i < expr->operands.count; i++) {
        reads = reads_bags(expr->operands.items[i], allowed);
    }
    return reads;
}

/* The rows of the flattened bags so far, joined on their keys. */
typedef struct {
    group_rows first; /* its `rows` grow with each join */
    fw_exprs values;  /* for each column; nullptr until it is known */
    bool has_order;
} flattening;

/* Returns where the columns of `other` start. */
static size_t attach(fw_script *script, flattening *flat, fw_form match, fw_relation *other,
                     fw_exprs keys)
{
    fw_members *members = &flat->first.members;
    size_t offset = fw_relation_width(members->rows);
    members->rows = fw_relation_pair(script, match, members->rows, members->keys, other, keys);
    return offset;
}

/* Null keys make one group within an input, but never across two. */
static const fw_expr *add_bag(fw_script *script, flattening *flat, group_rows rows)
{
    size_t offset = 0;
    if (flat->first.members.rows) {
        fw_form match =
            rows.members.input == flat->first.members.input ? FW_FORM_SAME : FW_FORM_EQUAL;
        offset = attach(script, flat, match, rows.members.rows, rows.members.keys);
    } else {
        flat->first = (group_rows){rows.members, fw_ascending(script, rows.members.keys)};
    }
    for (size_t i = 0; i < rows.order.count; i++) {
        FW_ADD(script, flat->first.order, fw_expr_shifted(script, rows.order.items[i], offset));
    }
    flat->has_order |= rows.order.count > 0;
    return fw_expr_shifted(script, rows.members.tuple, offset);
}

/* Computes the remaining columns once for each group that passes its FILTERs, and joins those on.
 */
static void add_summaries(fw_script *script, flattening *flat, fw_relation *input, fw_exprs columns)
{
    fw_exprs group = fw_relation_columns(script, input);
    size_t key_count = flat->first.members.keys.count;
    fw_exprs wanted = key_count > 1 ? fw_expr_fields(script, group.items[0])
                                    : fw_exprs_of(script, group.items, key_count);
    for (size_t i = 0; i < columns.count; i++) {
        if (!flat->values.items[i]) {
            FW_ADD(script, wanted, columns.items[i]);
        }
    }
    FW_ADD(script, wanted, group.items[0]); /* so that there is a column even with no keys */
    if (group.count > 2) {                  /* of the inputs' groups of null keys, only its own */
        const fw_expr *empty =
            FW_CALL(script, "IsEmpty", group.items[1 + flat->first.members.input]);
        input = fw_relation_filter(script, input, FW_TEST(script, FW_FORM_NOT, empty));
    }
    fw_relation *summaries = fw_relation_compute(script, input, wanted);
    fw_exprs computed = fw_relation_columns(script, summaries);
    size_t offset =
        attach(script, flat, FW_FORM_SAME, summaries, (fw_exprs){computed.items, key_count});
    for (size_t i = 0, next = key_count; i < columns.count; i++) {
        if (!flat->values.items[i]) {
            flat->values.items[i] = fw_expr_shifted(script, computed.items[next++], offset);
        }
    }
}

fw_relation *fw_relation_ungroup(fw_script *script, fw_relation *input, fw_exprs columns,
                                 bool *to_explode)
{
    const fw_grouping *grouping = input->grouping;
    flattening flat = {};
    for (size_t i = 0; i < columns.count; i++) {
        group_rows rows;
        FW_ADD(script, flat.values, nullptr);
        if (to_explode[i] && rows_of(script, grouping, columns.items[i], &rows)) {
            flat.values.items[i] =
                fw_expr_convert(script, add_bag(script, &flat, rows), columns.items[i]->type->item);
            to_explode[i] = false;
        }
    }
    if (!flat.first.members.rows) {
        return nullptr;
    }
    const fw_expr *group = fw_relation_columns(script, input).items[0];
    bool needs_groups = grouping->condition != nullptr;
    for (size_t i = 0; i < columns.count; i++) {
        const fw_expr *value = columns.items[i];
        if (!flat.values.items[i] && !reads_bags(value, nullptr) &&
            !fw_expr_contains(value, FW_EXPR_IDENTITY)) {
            flat.values.items[i] = fw_expr_substitute(
                script, value, group, fw_group_key(script, flat.first.members.keys));
        }
        needs_groups |= !flat.values.items[i];
    }
    if (needs_groups) {
        add_summaries(script, &flat, input, columns);
    }
    /* A flattened COGROUP is a join, which promises no order. */
    fw_order_need need =
        flat.has_order || grouping->inputs.count == 1 ? FW_ORDER_KEPT : FW_ORDER_SEEN;
    return fw_relation_project(
        script, fw_relation_sort(script, flat.first.members.rows, flat.first.order, need),
        flat.values);
}

/* A LIMIT of at least one tuple, of a bag that was only sorted or reshaped, so that no group ends
 * up empty. */
static const fw_expr *find_top(const fw_expr *expr)
{
    if (fw_expr_calls(expr, "(limit)")) {
        const fw_expr *count = expr->operands.items[1];
        count = fw_expr_is(count, FW_FORM_CAST) ? count->operands.items[0] : count;
        const fw_expr *bag = expr->operands.items[0];
        while (fw_expr_calls(bag, "(order)") || fw_expr_is(bag, FW_FORM_TRANSFORM)) {
            bag = bag->operands.items[0];
        }
        if (bag->kind == FW_EXPR_COLUMN && count->kind == FW_EXPR_CONSTANT &&
            count->text.data[0] > '0') {
            return expr;
        }
    }
    const fw_expr *top = nullptr;
    for (size_t i = 0; !top && i < expr->operands.count; i++) {
        top = find_top(expr->operands.items[i]);
    }
    return top;
}

const fw_grouping *fw_grouping_of_top_rows(fw_script *script, const fw_grouping *grouping,
                                           fw_exprs columns)
{
    const fw_expr *all = fw_expr_form(script, FW_FORM_SEQUENCE, columns.items[0]->type, columns);
    const fw_expr *top = find_top(all);
    group_rows rows;
    if (!top || grouping->condition || grouping->inputs.count > 1 || reads_bags(all, top) ||
        !rows_of(script, grouping, top, &rows)) {
        return grouping;
    }
    fw_grouping *narrowed = fw_new(script, 1, sizeof *narrowed);
    FW_ADD(script, narrowed->inputs, grouping->inputs.items[0]);
    narrowed->inputs.items[0].rows = rows.members.rows;
    return narrowed;
}
