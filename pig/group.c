/* GROUP and COGROUP as plain aggregates. Each input is aggregated alone and the results are joined
 * on the key, which keeps the inputs' null keys apart, as Pig does. */
#include "pig/group.h"

/* A bag that can be read off the input's rows one by one. */
typedef struct {
    fw_members members;
    const fw_expr *condition; /* or nullptr */
    bool distinct;
} bag_view;

/* One aggregate of one input. */
typedef struct {
    size_t input;
    const fw_expr *aggregate;
    const fw_expr *if_absent; /* its value for an empty bag, unless that is null */
} request;

/* Expressions are rewritten for a relation whose columns are the keys and then the requests. */
typedef struct {
    const fw_grouping *grouping;
    fw_exprs keys;
    FW_ARRAY(request) requests;
} fusion;

const fw_expr *fw_group_key(fw_script *script, fw_exprs keys)
{
    if (keys.count == 0) {
        return fw_expr_constant(script, FW_KIND_CHARARRAY, "all");
    }
    return keys.count == 1 ? keys.items[0] : fw_expr_tuple(script, keys);
}

static bool stays_within(const fw_expr *expr, size_t first_variable)
{
    bool within = expr->kind != FW_EXPR_IDENTITY &&
                  (expr->kind != FW_EXPR_COLUMN || expr->index == 0) &&
                  (expr->kind != FW_EXPR_VARIABLE || expr->index >= first_variable);
    for (size_t i = 0; within && i < expr->operands.count; i++) {
        within = stays_within(expr->operands.items[i], first_variable);
    }
    return within;
}

const fw_expr *fw_members_apply(fw_script *script, const fw_members *members, const fw_expr *lambda)
{
    const fw_expr *variable = lambda->operands.items[1];
    const fw_expr *body = lambda->operands.items[2];
    if (!stays_within(body, variable->index)) {
        return nullptr;
    }
    const fw_expr *key = fw_group_key(script, members->keys);
    body = fw_expr_substitute(script, body,
                              fw_expr_column(script, 0, (fw_field){.type = key->type}), key);
    return fw_expr_substitute(script, body, variable, members->tuple);
}

static const fw_expr *both(fw_script *script, const fw_expr *first, const fw_expr *second)
{
    return first ? fw_expr_connect(script, FW_FORM_AND, FW_EXPRS(script, first, second)) : second;
}

static bool view_of(fw_script *script, const fw_grouping *grouping, const fw_expr *bag,
                    bag_view *view)
{
    if (bag->kind == FW_EXPR_COLUMN && bag->index > 0) {
        *view = (bag_view){.members = grouping->inputs.items[bag->index - 1]};
        return true;
    }
    bool selects = fw_expr_is(bag, FW_FORM_SELECT);
    bool distinct = fw_expr_calls(bag, "(distinct)");
    if (!(selects || distinct || fw_expr_is(bag, FW_FORM_TRANSFORM)) ||
        !view_of(script, grouping, bag->operands.items[0], view)) {
        return false;
    }
    if (distinct) {
        view->distinct = true;
        return true;
    }
    const fw_expr *body = fw_members_apply(script, &view->members, bag);
    if (!body) {
        return false;
    }
    if (selects) {
        view->condition = both(script, view->condition, body);
        return true;
    }
    bool same = fw_expr_equal(body, view->members.tuple);
    view->members.tuple = body;
    return same || !view->distinct;
}

static const fw_expr *ask_for(fw_script *script, fusion *fused, request wanted)
{
    size_t index = 0;
    while (index < fused->requests.count &&
           !(fused->requests.items[index].input == wanted.input &&
             fw_expr_equal(fused->requests.items[index].aggregate, wanted.aggregate))) {
        index++;
    }
    if (index == fused->requests.count) {
        FW_ADD(script, fused->requests, wanted);
    }
    return fw_expr_column(script, fused->keys.count + index,
                          (fw_field){.type = wanted.aggregate->type});
}

static const fw_expr *aggregate(fw_script *script, fusion *fused, const bag_view *view,
                                fw_form form, const fw_schema *type, const fw_expr *value)
{
    if (view->condition) {
        value = FW_FORM(script, FW_FORM_WHEN, value->type, view->condition, value);
    }
    bool counts = form == FW_FORM_COUNT || form == FW_FORM_COUNT_DISTINCT;
    bool may_be_absent = counts && fused->grouping->inputs.count > 1;
    return ask_for(script, fused,
                   (request){view->members.input, FW_FORM(script, form, type, value),
                             may_be_absent ? fw_expr_long(script, 0) : nullptr});
}

/* COUNT passes over a tuple whose first field is null; COUNT_STAR and SIZE do not. */
static const fw_expr *count(fw_script *script, fusion *fused, bag_view view, bool all)
{
    const fw_expr *tuple = view.members.tuple;
    const fw_expr *first = fw_expr_field(script, tuple, 0);
    const fw_expr *counted = all ? fw_expr_constant(script, FW_KIND_INT, "1") : first;
    if (view.distinct && (all || tuple->type->fields.count != 1)) {
        const fw_expr *present =
            FW_TEST(script, FW_FORM_NOT, FW_TEST(script, FW_FORM_IS_NULL, first));
        view.condition = all ? view.condition : both(script, view.condition, present);
        counted = tuple;
    }
    return aggregate(script, fused, &view, view.distinct ? FW_FORM_COUNT_DISTINCT : FW_FORM_COUNT,
                     fw_schema_of(FW_KIND_LONG), counted);
}

static const fw_expr *summarise(fw_script *script, fusion *fused, const bag_view *view,
                                fw_form form, const fw_schema *result)
{
    const fw_expr *value = fw_expr_field(script, view->members.tuple, 0);
    if (view->distinct || result->kind == FW_KIND_BIGINTEGER ||
        result->kind == FW_KIND_BIGDECIMAL) {
        return nullptr;
    }
    if (fw_schema_is_untyped(value->type)) {
        value = FW_CALL(script, "(strict cast)", value);
    } else if (value->type->kind == FW_KIND_FLOAT) {
        value = fw_expr_convert(script, value, result);
    }
    form = form == FW_FORM_SUM && result->kind == FW_KIND_LONG ? FW_FORM_SUM_INTEGERS : form;
    return aggregate(script, fused, view, form, result, value);
}

/* The plain-aggregate form of a call on a bag, or nullptr. */
static const fw_expr *fuse_call(fw_script *script, fusion *fused, const fw_expr *call)
{
    static const struct {
        const char *name;
        fw_form form;
    } summaries[] = {{"SUM", FW_FORM_SUM},
                     {"AVG", FW_FORM_AVERAGE},
                     {"MIN", FW_FORM_MINIMUM},
                     {"MAX", FW_FORM_MAXIMUM}};
    bag_view view;
    if (call->operands.count != 1 ||
        !view_of(script, fused->grouping, call->operands.items[0], &view)) {
        return nullptr;
    }
    bool all = fw_expr_calls(call, "COUNT_STAR") || fw_expr_calls(call, "SIZE");
    if (all || fw_expr_calls(call, "COUNT")) {
        return count(script, fused, view, all);
    }
    if (fw_expr_calls(call, "IsEmpty")) {
        view.distinct = false;
        return FW_TEST(script, FW_FORM_EQUAL, count(script, fused, view, true),
                       fw_expr_long(script, 0));
    }
    for (size_t i = 0; i < FW_COUNT(summaries); i++) {
        if (fw_expr_calls(call, summaries[i].name)) {
            return summarise(script, fused, &view, summaries[i].form, call->type);
        }
    }
    return nullptr;
}

static const fw_expr *fuse(fw_script *script, const fw_expr *node, void *context)
{
    fusion *fused = context;
    if (node->kind == FW_EXPR_COLUMN && node->index == 0) {
        return fw_group_key(script, fused->keys);
    }
    if (node->kind == FW_EXPR_CALL) {
        return fuse_call(script, fused, node);
    }
    bag_view view;
    if (!view_of(script, fused->grouping, node, &view) || view.distinct) {
        return nullptr;
    }
    const fw_expr *condition =
        view.condition ? view.condition : fw_expr_constant(script, FW_KIND_BOOLEAN, "true");
    const fw_expr *tuple = view.members.tuple;
    if (view.condition && fw_expr_may_fail(tuple)) {
        tuple = FW_FORM(script, FW_FORM_WHEN, tuple->type, condition, tuple);
    }
    bool may_be_empty = view.condition || fused->grouping->inputs.count > 1;
    return ask_for(
        script, fused,
        (request){
            view.members.input, FW_FORM(script, FW_FORM_COLLECT, node->type, tuple, condition),
            may_be_empty ? fw_expr_form(script, FW_FORM_LIST, node->type, (fw_exprs){}) : nullptr});
}

/* Aggregates one input, whose columns will follow `offset` others, and notes where its keys and
 * requests are among `columns`. */
static fw_relation *aggregate_input(fw_script *script, const fusion *fused, size_t input,
                                    size_t offset, fw_exprs columns)
{
    fw_members members = fused->grouping->inputs.items[input];
    fw_exprs aggregates = {};
    for (size_t i = 0; i < fused->requests.count; i++) {
        request wanted = fused->requests.items[i];
        if (wanted.input == input) {
            const fw_schema *type = wanted.aggregate->type;
            const fw_expr *column = fw_expr_column(
                script, offset + members.keys.count + aggregates.count, (fw_field){.type = type});
            columns.items[members.keys.count + i] =
                wanted.if_absent ? FW_FORM(script, FW_FORM_COALESCE, type, column, wanted.if_absent)
                                 : column;
            FW_ADD(script, aggregates, wanted.aggregate);
        }
    }
    return fw_relation_aggregate(script, members.rows, members.keys, aggregates);
}

static fw_relation *aggregate_all(fw_script *script, const fusion *fused)
{
    size_t key_count = fused->keys.count;
    fw_exprs columns = {.count = key_count + fused->requests.count};
    columns.items = fw_new(script, columns.count, sizeof(const fw_expr *));
    fw_relation *all = aggregate_input(script, fused, 0, 0, columns);
    for (size_t key = 0; key < key_count; key++) {
        columns.items[key] = fused->keys.items[key];
    }
    for (size_t i = 1; i < fused->grouping->inputs.count; i++) {
        size_t offset = fw_relation_width(all);
        all = fw_relation_pair(script, FW_FORM_EQUAL, all, (fw_exprs){columns.items, key_count},
                               aggregate_input(script, fused, i, offset, columns), fused->keys);
        all->keeps_left = all->keeps_right = true;
        for (size_t key = 0; key < key_count; key++) {
            columns.items[key] =
                FW_FORM(script, FW_FORM_COALESCE, columns.items[key]->type, columns.items[key],
                        fw_expr_shifted(script, fused->keys.items[key], offset));
        }
    }
    return fw_relation_project(script, all, columns);
}

static fw_relation *lower(fw_script *script, const fw_grouping *grouping, fw_exprs columns)
{
    fusion fused = {.grouping = fw_grouping_of_top_rows(script, grouping, columns)};
    fw_exprs keys = grouping->inputs.items[0].keys;
    for (size_t i = 0; i < keys.count; i++) {
        FW_ADD(script, fused.keys,
               fw_expr_column(script, i, (fw_field){keys.items[i]->name, keys.items[i]->type}));
    }
    fw_exprs rewritten = {};
    for (size_t i = 0; i < columns.count; i++) {
        FW_ADD(script, rewritten, fw_expr_rewrite(script, columns.items[i], fuse, &fused));
    }
    const fw_expr *condition =
        grouping->condition ? fw_expr_rewrite(script, grouping->condition, fuse, &fused) : nullptr;
    if (keys.count + fused.requests.count == 0) { /* something must tell whether there are rows */
        count(script, &fused, (bag_view){.members = grouping->inputs.items[0]}, true);
    }
    fw_relation *groups = aggregate_all(script, &fused);
    groups = condition ? fw_relation_where(script, groups, condition) : groups;
    groups = fw_relation_sort(script, groups, fw_ascending(script, fused.keys), FW_ORDER_SEEN);
    return fw_relation_project(script, groups, rewritten);
}

static fw_relation *with_whole_bags(fw_script *script, const fw_grouping *grouping,
                                    fw_exprs columns)
{
    fw_relation *relation = lower(script, grouping, columns);
    relation->grouping = grouping;
    return relation;
}

fw_relation *fw_relation_group(fw_script *script, fw_keyed_inputs inputs)
{
    for (size_t i = 0; inputs.count > 1 && i < inputs.count; i++) {
        if (inputs.items[i].keys.count == 0) { /* the inputs need something to be joined on */
            FW_ADD(script, inputs.items[i].keys, fw_group_key(script, (fw_exprs){}));
        }
    }
    fw_unify_keys(script, inputs);
    fw_grouping *grouping = fw_new(script, 1, sizeof *grouping);
    fw_field key = {"group", fw_group_key(script, inputs.items[0].keys)->type};
    fw_exprs columns = FW_EXPRS(script, fw_expr_column(script, 0, key));
    for (size_t i = 0; i < inputs.count; i++) {
        fw_alias input = inputs.items[i].alias;
        fw_members members = {.input = i, .tuple = fw_relation_row(script, input.relation)};
        members.rows =
            fw_relation_extend(script, input.relation, inputs.items[i].keys, &members.keys);
        FW_ADD(script, grouping->inputs, members);
        fw_field bag = {input.name, fw_schema_bag(script, input.relation->row)};
        FW_ADD(script, columns, fw_expr_column(script, i + 1, bag));
        if (inputs.items[i].inner) {
            const fw_expr *empty = FW_CALL(script, "IsEmpty", columns.items[i + 1]);
            grouping->condition =
                both(script, grouping->condition, FW_TEST(script, FW_FORM_NOT, empty));
        }
    }
    fw_relation *relation = with_whole_bags(script, grouping, columns);
    fw_schema_check_names(script, relation->row);
    return relation;
}

fw_relation *fw_relation_filter(fw_script *script, fw_relation *input, const fw_expr *condition)
{
    if (!input->grouping) {
        return fw_relation_where(script, input, condition);
    }
    fw_grouping *grouping = FW_NEW(script, fw_grouping, *input->grouping);
    grouping->condition = both(script, grouping->condition, condition);
    return with_whole_bags(script, grouping, fw_relation_columns(script, input));
}

fw_relation *fw_relation_compute(fw_script *script, fw_relation *input, fw_exprs columns)
{
    return input->grouping ? lower(script, input->grouping, columns)
                           : fw_relation_project(script, input, columns);
}
