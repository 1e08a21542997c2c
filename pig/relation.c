#include "pig/relation.h"

#include "core/memory.h"

fw_relation *fw_relation_make(fw_script *script, fw_relation relation)
{
    relation.place = script->place;
    relation.usage = (fw_usage){};
    for (size_t i = 0; i < relation.inputs.count; i++) {
        relation.depth = FW_MAX(relation.depth, relation.inputs.items[i]->depth + 1);
    }
    if (relation.depth > FW_LONGEST_CHAIN) {
        fw_reject(script, "more than %d operators lead here; STORE a relation on the way",
                  FW_LONGEST_CHAIN);
    }
    fw_relation *made = FW_NEW(script, fw_relation, relation);
    FW_ADD(script, script->relations, made);
    return made;
}

static fw_relation *over(fw_script *script, fw_relation *input, fw_relation relation)
{
    FW_ADD(script, relation.inputs, input);
    relation.row = relation.row ? relation.row : input->row;
    return fw_relation_make(script, relation);
}

bool fw_relation_is_row_wise(const fw_relation *relation)
{
    bool row_wise = relation->kind == FW_RELATION_FILTER || relation->kind == FW_RELATION_PROJECT;
    for (size_t i = 0; row_wise && i < relation->exprs.count; i++) {
        const fw_expr *column = relation->exprs.items[i];
        row_wise = !fw_expr_is(column, FW_FORM_EXPLODE) && !fw_expr_is_window(column);
    }
    return row_wise;
}

fw_exprs fw_relation_columns(fw_script *script, const fw_relation *relation)
{
    fw_exprs columns = {};
    fw_fields fields = relation->row->fields;
    for (size_t i = 0; i < fw_relation_width(relation); i++) {
        fw_field field = fields.count ? fields.items[i] : (fw_field){.type = relation->row};
        FW_ADD(script, columns, fw_expr_column(script, i, field));
    }
    return columns;
}

const fw_expr *fw_relation_row(fw_script *script, const fw_relation *relation)
{
    fw_exprs columns = fw_relation_columns(script, relation);
    return fw_schema_is_open(relation->row) ? columns.items[0] : fw_expr_tuple(script, columns);
}

static const fw_schema *row_of(fw_script *script, fw_exprs columns)
{
    fw_fields fields = {};
    for (size_t i = 0; i < columns.count; i++) {
        FW_ADD(script, fields, {columns.items[i]->name, columns.items[i]->type});
    }
    return fw_schema_tuple(script, fields);
}

fw_relation *fw_relation_project(fw_script *script, fw_relation *input, fw_exprs columns)
{
    return over(script, input,
                (fw_relation){
                    .kind = FW_RELATION_PROJECT, .row = row_of(script, columns), .exprs = columns});
}

fw_relation *fw_relation_extend(fw_script *script, fw_relation *input, fw_exprs more,
                                fw_exprs *added)
{
    fw_exprs columns = fw_relation_columns(script, input);
    *added = (fw_exprs){};
    for (size_t i = 0; i < more.count; i++) {
        const fw_expr *value = more.items[i];
        if (value->kind != FW_EXPR_COLUMN) {
            FW_ADD(script, columns, value);
            value = fw_expr_column(script, columns.count - 1, (fw_field){value->name, value->type});
        }
        FW_ADD(script, *added, value);
    }
    return columns.count == fw_relation_width(input) ? input
                                                     : fw_relation_project(script, input, columns);
}

fw_relation *fw_relation_of_tuple(fw_script *script, fw_relation *input, const fw_expr *tuple)
{
    fw_relation *relation = fw_relation_compute(script, input, fw_expr_fields(script, tuple));
    relation->row = tuple->type;
    return relation;
}

fw_relation *fw_relation_where(fw_script *script, fw_relation *input, const fw_expr *condition)
{
    /* An engine would move the test below joins and other filters, to rows that were to be dropped
     * first. It leaves a column where it is. */
    if (fw_expr_may_fail(condition)) {
        fw_exprs outcome;
        fw_relation *tested =
            fw_relation_extend(script, input, FW_EXPRS(script, condition), &outcome);
        fw_relation *kept =
            fw_relation_project(script, fw_relation_where(script, tested, outcome.items[0]),
                                fw_relation_columns(script, input));
        kept->row = input->row;
        return kept;
    }
    return over(script, input,
                (fw_relation){.kind = FW_RELATION_FILTER, .exprs = FW_EXPRS(script, condition)});
}

fw_relation *fw_relation_aggregate(fw_script *script, fw_relation *input, fw_exprs keys,
                                   fw_exprs aggregates)
{
    fw_exprs columns = fw_exprs_of(script, keys.items, keys.count);
    fw_exprs_extend(script, &columns, aggregates);
    return over(script, input,
                (fw_relation){.kind = FW_RELATION_AGGREGATE,
                              .row = row_of(script, columns),
                              .exprs = columns,
                              .key_count = keys.count});
}

fw_relation *fw_relation_distinct(fw_script *script, fw_relation *input)
{
    fw_relation *distinct = over(script, input, (fw_relation){.kind = FW_RELATION_DISTINCT});
    return fw_relation_sort(
        script, distinct, fw_ascending(script, fw_relation_columns(script, input)), FW_ORDER_SEEN);
}

fw_relation *fw_relation_sort(fw_script *script, fw_relation *input, fw_exprs sort_keys,
                              fw_order_need sorted_for)
{
    fw_relation order = {.kind = FW_RELATION_ORDER, .exprs = sort_keys, .sorted_for = sorted_for};
    return sort_keys.count ? over(script, input, order) : input;
}

fw_exprs fw_ascending(fw_script *script, fw_exprs values)
{
    fw_exprs keys = {};
    for (size_t i = 0; i < values.count; i++) {
        FW_ADD(script, keys,
               FW_FORM(script, FW_FORM_ASCENDING, values.items[i]->type, values.items[i]));
    }
    return keys;
}

fw_relation *fw_relation_limit(fw_script *script, fw_relation *input, const fw_expr *count)
{
    if (fw_expr_contains(count, FW_EXPR_COLUMN) || fw_expr_contains(count, FW_EXPR_IDENTITY)) {
        fw_reject(script, "a LIMIT cannot depend on the row; use a constant or a scalar");
    }
    if (count->type->kind > FW_KIND_LONG || count->type->kind == FW_KIND_BOOLEAN) {
        fw_reject(script, "a LIMIT must be an int or a long, but this is %s",
                  fw_schema_text(script, count->type));
    }
    if (fw_schema_is_untyped(count->type)) {
        count = fw_expr_convert(script, count, fw_schema_of(FW_KIND_LONG));
    }
    if (count->kind != FW_EXPR_CONSTANT) { /* to SQL a null would mean no limit */
        count = FW_FORM(script, FW_FORM_COALESCE, count->type, count,
                        fw_expr_constant(script, FW_KIND_INT, "0"));
    }
    return over(script, input,
                (fw_relation){.kind = FW_RELATION_LIMIT, .exprs = FW_EXPRS(script, count)});
}

fw_relation *fw_relation_rank(fw_script *script, fw_alias input, fw_sort_keys keys, bool dense)
{
    const fw_expr *row = fw_relation_row(script, input.relation);
    fw_form form = keys.count == 0 ? FW_FORM_ROW_NUMBER : dense ? FW_FORM_DENSE_RANK : FW_FORM_RANK;
    const fw_expr *rank = fw_expr_form(script, form, fw_schema_of(FW_KIND_LONG),
                                       fw_expr_sort_keys(script, row, keys));
    rank = fw_expr_named(script, rank, fw_format_text(script, "rank_%s", input.name));
    fw_exprs fields;
    fw_relation *ranked =
        fw_relation_extend(script, input.relation, FW_EXPRS(script, rank), &fields);
    if (keys.count) {
        ranked = fw_relation_sort(script, ranked, fw_ascending(script, fields), FW_ORDER_KEPT);
    }
    fw_exprs_extend(script, &fields, fw_expr_fields(script, row));
    return fw_relation_of_tuple(script, ranked, fw_expr_tuple(script, fields));
}

const fw_expr *fw_relation_scalar(fw_script *script, fw_alias input, const fw_expr *value)
{
    const char *message = fw_format_text(
        script,
        "%s is used as a scalar but has more than one row; a field after a JOIN is written %s::%s",
        input.name, input.name, value->name ? value->name : "name");
    fw_relation *values = fw_relation_compute(script, input.relation, FW_EXPRS(script, value));
    const fw_expr *only = FW_FORM(script, FW_FORM_ONLY, value->type,
                                  fw_relation_row(script, values)->operands.items[0],
                                  fw_expr_constant(script, FW_KIND_CHARARRAY, message));
    fw_relation *one = fw_relation_aggregate(script, values, (fw_exprs){}, FW_EXPRS(script, only));
    one->always_one_row = true;
    return fw_expr_make(script, (fw_expr){.kind = FW_EXPR_SCALAR,
                                          .relation = one,
                                          .type = value->type,
                                          .name = value->name});
}
