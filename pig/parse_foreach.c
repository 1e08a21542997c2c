/* FOREACH. A nested alias is only a name for an expression, which is put wherever it is used. */
#include "pig/parser.h"

/* item : ( FLATTEN '(' expression ')' | argument ) [ as_clause ] */
static void item(fw_reader *reader, const fw_scope *scope, fw_items *items)
{
    fw_script *script = reader->script;
    fw_place place = fw_mark(reader);
    bool flatten = fw_accept(reader, "FLATTEN");
    if (flatten) {
        fw_expect(reader, "(");
    }
    fw_exprs values = flatten ? FW_EXPRS(script, fw_parse_expression(reader, scope))
                              : fw_parse_argument(reader, scope);
    if (flatten) {
        fw_expect(reader, ")");
    }
    fw_fields declared = fw_parse_as_clause(reader);
    script->place = place;
    if (values.count > 1 && declared.count && declared.count != values.count) {
        fw_reject(script, "AS names %zu, but there are %zu fields here", declared.count,
                  values.count);
    }
    for (size_t i = 0; i < values.count; i++) {
        fw_fields own =
            values.count > 1 && declared.count ? (fw_fields){&declared.items[i], 1} : declared;
        FW_ADD(script, *items, {values.items[i], flatten, own, place});
    }
}

/* generate : GENERATE item { ',' item } */
static fw_items generate(fw_reader *reader, const fw_scope *scope)
{
    fw_items items = {};
    fw_expect(reader, "GENERATE");
    do {
        item(reader, scope, &items);
    } while (fw_accept(reader, ","));
    return items;
}

/* A null bag is read as an empty one. */
static const fw_expr *nested_input(fw_reader *reader, const fw_scope *scope, fw_token keyword)
{
    fw_script *script = reader->script;
    fw_place place = fw_mark(reader);
    bool before_count = fw_token_is(keyword, "LIMIT") && fw_token_is(fw_peek(reader, 1), "(");
    const fw_expr *bag = (before_count ? fw_parse_reference : fw_parse_operand)(reader, scope);
    script->place = place;
    if (bag->type->kind != FW_KIND_BAG && !fw_schema_is_untyped(bag->type)) {
        fw_reject(script, "a nested operator reads a bag, but this is %s",
                  fw_schema_text(script, bag->type));
    }
    bag = fw_expr_cast(script, bag, fw_schema_of(FW_KIND_BAG));
    if (scope->grouped) {
        return bag;
    }
    const fw_expr *empty = fw_expr_form(script, FW_FORM_LIST, bag->type, (fw_exprs){});
    return fw_expr_named(script, FW_FORM(script, FW_FORM_COALESCE, bag->type, bag, empty),
                         bag->name);
}

/* nested_operator : DISTINCT bag | LIMIT bag expression | ORDER bag BY sort_keys
 *                 | CROSS bag { ',' bag } | FILTER bag BY condition | FOREACH bag generate */
static const fw_expr *nested_operator(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_token keyword = fw_take(reader);
    const fw_expr *bag = nested_input(reader, scope, keyword);
    if (fw_token_is(keyword, "DISTINCT")) {
        return FW_CALL(script, "(distinct)", bag);
    }
    if (fw_token_is(keyword, "LIMIT")) {
        const fw_expr *count = fw_parse_expression(reader, scope);
        return FW_CALL(script, "(limit)", bag,
                       fw_expr_cast(script, count, fw_schema_of(FW_KIND_LONG)));
    }
    if (fw_token_is(keyword, "ORDER")) {
        fw_expect(reader, "BY");
        return fw_expr_order(script, bag, fw_parse_sort_keys(reader, bag->type->item));
    }
    if (fw_token_is(keyword, "CROSS")) {
        fw_exprs bags = FW_EXPRS(script, bag);
        while (fw_accept(reader, ",")) {
            FW_ADD(script, bags, nested_input(reader, scope, keyword));
        }
        return fw_expr_cross(script, bags);
    }
    fw_scope inner = {.row = fw_expr_variable(script, bag->type->item), .outer = scope};
    if (fw_token_is(keyword, "FOREACH")) {
        return fw_expr_generate(script, bag, inner.row, generate(reader, &inner));
    }
    fw_expect(reader, "BY");
    return FW_FORM(script, FW_FORM_SELECT, bag->type, bag, inner.row,
                   fw_parse_condition(reader, &inner));
}

/* block : '{' { name '=' ( nested_operator | expression ) ';' } generate ';' '}' */
static fw_items block(fw_reader *reader, fw_scope *scope)
{
    while (!fw_at(reader, "GENERATE")) {
        const char *name = fw_take_word(reader, "GENERATE or a nested alias");
        fw_expect(reader, "=");
        fw_token next = fw_peek(reader, 1);
        bool is_operator = fw_at(reader, "DISTINCT LIMIT ORDER CROSS FILTER FOREACH") &&
                           (next.kind == FW_TOKEN_WORD || next.kind == FW_TOKEN_POSITION);
        const fw_expr *value =
            is_operator ? nested_operator(reader, scope) : fw_parse_expression(reader, scope);
        fw_expect(reader, ";");
        /* As in Pig, a plain field goes on being known by its own name. */
        bool keeps_name = value->name && !is_operator && !fw_expr_is(value, FW_FORM_FIELD) &&
                          !fw_expr_is(value, FW_FORM_CHOOSE);
        FW_ADD(reader->script, scope->aliases,
               {name, keeps_name ? value : fw_expr_named(reader->script, value, name)});
    }
    fw_items items = generate(reader, scope);
    fw_accept(reader, ";");
    fw_expect(reader, "}");
    return items;
}

fw_relation *fw_parse_foreach(fw_reader *reader, fw_relation *input)
{
    fw_scope scope = {.row = fw_relation_row(reader->script, input),
                      .grouped = input->grouping != nullptr};
    fw_place place = fw_mark(reader);
    fw_items items = fw_accept(reader, "{") ? block(reader, &scope) : generate(reader, &scope);
    reader->script->place = place;
    fw_relation *relation = fw_relation_generate(reader->script, input, items);
    relation->nested = scope.aliases;
    return relation;
}
