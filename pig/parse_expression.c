/* Operators, from the loosest to the tightest, and lists of fields. */
#include "pig/parser.h"

/* unary : '-' unary | '(' type ')' unary | operand */
static const fw_expr *unary(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_place start = fw_mark(reader);
    const fw_expr *value;
    fw_descend(script);
    if (fw_at(reader, "-") && fw_peek(reader, 1).kind == FW_TOKEN_NUMBER) {
        fw_take(reader);
        value = fw_parse_number(reader, "-");
    } else if (fw_accept(reader, "-")) {
        value = unary(reader, scope);
        script->place = start;
        value = fw_expr_negate(script, value);
    } else if (fw_at_cast(reader)) {
        fw_take(reader);
        const fw_schema *type = fw_parse_type(reader);
        fw_expect(reader, ")");
        value = unary(reader, scope);
        script->place = start;
        value = fw_expr_cast(script, value, type);
    } else {
        value = fw_parse_operand(reader, scope);
    }
    fw_ascend(script);
    return value;
}

/* sum : product { ( '+' | '-' ) product }     product : unary { ( '*' | '/' | '%' ) unary } */
static const fw_expr *arithmetic(fw_reader *reader, const fw_scope *scope, bool adds)
{
    const fw_expr *value = adds ? arithmetic(reader, scope, false) : unary(reader, scope);
    while (fw_at(reader, adds ? "+ -" : "* / %")) {
        fw_place place = fw_mark(reader);
        const char *symbol = fw_keep(reader->script, fw_take(reader).text);
        const fw_expr *right = adds ? arithmetic(reader, scope, false) : unary(reader, scope);
        reader->script->place = place;
        value = fw_expr_arithmetic(reader->script, symbol, value, right);
    }
    return value;
}

/* test : sum [ IS [ NOT ] nullptr | IN '(' arguments ')' | ( comparison | MATCHES ) sum ] */
static const fw_expr *test(fw_reader *reader, const fw_scope *scope)
{
    static const char *const comparisons[] = {"== eq",  "!= neq", "< lt",
                                              "<= lte", "> gt",   ">= gte"};
    fw_script *script = reader->script;
    const fw_expr *value = arithmetic(reader, scope, true);
    fw_place place = fw_mark(reader);
    if (fw_accept(reader, "IS")) {
        bool negated = fw_accept(reader, "NOT");
        fw_expect(reader, "NULL");
        value = FW_TEST(script, FW_FORM_IS_NULL, value);
        return negated ? FW_TEST(script, FW_FORM_NOT, value) : value;
    }
    if (fw_accept(reader, "IN")) {
        fw_expect(reader, "(");
        if (fw_at(reader, ")")) {
            fw_reject_token(reader, "a value");
        }
        fw_exprs choices = fw_parse_arguments_until(reader, scope, ")");
        script->place = place;
        return fw_expr_in(script, value, choices);
    }
    size_t which = 0;
    while (which < FW_COUNT(comparisons) && !fw_at(reader, comparisons[which])) {
        which++;
    }
    if (which == FW_COUNT(comparisons) && !fw_at(reader, "MATCHES")) {
        return value;
    }
    fw_take(reader);
    const fw_expr *right = arithmetic(reader, scope, true);
    script->place = place;
    return which < FW_COUNT(comparisons)
               ? fw_expr_compare(script, (fw_form)(FW_FORM_EQUAL + which), value, right)
               : FW_CALL(script, "MATCHES", value, right);
}

/* negation : { NOT } test */
static const fw_expr *negation(fw_reader *reader, const fw_scope *scope)
{
    size_t count = 0;
    while (fw_accept(reader, "NOT")) {
        count++;
    }
    const fw_expr *value = test(reader, scope);
    while (count-- > 0) {
        value = FW_TEST(reader->script, FW_FORM_NOT, fw_expr_condition(reader->script, value));
    }
    return value;
}

/* either : both { OR both }     both : negation { AND negation } */
static const fw_expr *connected(fw_reader *reader, const fw_scope *scope, fw_form form)
{
    fw_exprs parts = {};
    do {
        FW_ADD(reader->script, parts,
               form == FW_FORM_OR ? connected(reader, scope, FW_FORM_AND)
                                  : negation(reader, scope));
    } while (fw_accept(reader, form == FW_FORM_OR ? "OR" : "AND"));
    return parts.count == 1 ? parts.items[0] : fw_expr_connect(reader->script, form, parts);
}

const fw_expr *fw_parse_expression(fw_reader *reader, const fw_scope *scope)
{
    return connected(reader, scope, FW_FORM_OR);
}

const fw_expr *fw_parse_condition(fw_reader *reader, const fw_scope *scope)
{
    const fw_expr *value = fw_parse_expression(reader, scope);
    if (fw_at(reader, "=")) {
        fw_reject_token(reader, "a comparison");
    }
    return fw_expr_condition(reader->script, value);
}

size_t fw_parse_field(fw_reader *reader, const fw_schema *tuple)
{
    fw_script *script = reader->script;
    fw_mark(reader);
    if (reader->token.kind == FW_TOKEN_POSITION) {
        fw_text text = fw_take(reader).text;
        int64_t position;
        if (!fw_parse_integer(fw_text_after(text, 1), &position) ||
            position >= (int64_t)(tuple->fields.count ? tuple->fields.count : FW_MOST_COLUMNS)) {
            fw_reject(script, "there is no %.*s in %s", FW_SHOW(text),
                      fw_schema_text(script, tuple));
        }
        return (size_t)position;
    }
    const char *name = fw_take_word(reader, "a field");
    size_t position = fw_schema_find(script, tuple, name);
    if (position != FW_NOT_FOUND) {
        return position;
    }
    if (fw_schema_is_open(tuple)) {
        fw_reject_schemaless(
            script, "there is no field %s, as there is no schema; use $0, or name it with AS",
            name);
    }
    fw_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < tuple->fields.count; i++) {
        fw_suggest(&suggestion, tuple->fields.items[i].name);
    }
    fw_reject(script, "there is no field %s in %.300s%s", name, fw_schema_text(script, tuple),
              fw_suggestion_text(script, &suggestion));
}

static bool at_field(const fw_reader *reader)
{
    return reader->token.kind == FW_TOKEN_POSITION ||
           (reader->token.kind == FW_TOKEN_WORD &&
            !fw_at(reader,
                   "AS ASC DESC DENSE PARALLEL PARTITION USING INNER OUTER LEFT RIGHT FULL"));
}

static bool at_range(const fw_reader *reader)
{
    return fw_at(reader, "* ..") || (at_field(reader) && fw_token_is(fw_peek(reader, 1), ".."));
}

typedef struct {
    size_t first, last; /* `last` is FW_NOT_FOUND for all that follow */
} field_range;

/* range : '*' | [ field ] '..' [ field ] */
static field_range range(fw_reader *reader, const fw_schema *tuple)
{
    field_range fields = {0, FW_NOT_FOUND};
    fw_mark(reader);
    if (!fw_accept(reader, "*")) {
        fields.first = fw_at(reader, "..") ? 0 : fw_parse_field(reader, tuple);
        fw_expect(reader, "..");
        fields.last = at_field(reader) ? fw_parse_field(reader, tuple) : FW_NOT_FOUND;
    }
    return fields;
}

/* argument : range | expression */
fw_exprs fw_parse_argument(fw_reader *reader, const fw_scope *scope)
{
    if (!at_range(reader)) {
        return FW_EXPRS(reader->script, fw_parse_expression(reader, scope));
    }
    field_range fields = range(reader, scope->row->type);
    return fw_expr_range(reader->script, scope->row, fields.first, fields.last);
}

/* arguments : [ argument { ',' argument } ] */
fw_exprs fw_parse_arguments_until(fw_reader *reader, const fw_scope *scope, const char *closing)
{
    fw_exprs arguments = {};
    if (!fw_at(reader, closing)) {
        do {
            fw_exprs_extend(reader->script, &arguments, fw_parse_argument(reader, scope));
        } while (fw_accept(reader, ","));
    }
    fw_expect(reader, closing);
    return arguments;
}

/* sort_key : ( range | field ) [ ASC | DESC ], perhaps in parentheses */
static void sort_key(fw_reader *reader, const fw_schema *tuple, fw_sort_keys *keys)
{
    bool enclosed = fw_accept(reader, "(");
    field_range fields;
    if (at_range(reader)) {
        fields = range(reader, tuple);
    } else {
        fields.first = fields.last = fw_parse_field(reader, tuple);
    }
    bool descending = fw_at(reader, "DESC");
    fw_accept(reader, "ASC DESC");
    if (enclosed) {
        fw_expect(reader, ")");
    }
    bool with_rest = fields.last == FW_NOT_FOUND && fw_schema_is_open(tuple);
    if (fields.last == FW_NOT_FOUND) {
        fields.last = with_rest ? fields.first : tuple->fields.count - 1;
    }
    if (fields.last < fields.first) {
        fw_reject(reader->script, "a range cannot run from $%zu to $%zu", fields.first,
                  fields.last);
    }
    for (size_t i = fields.first; i <= fields.last; i++) {
        FW_ADD(reader->script, *keys, {i, with_rest, descending});
    }
}

fw_sort_keys fw_parse_sort_keys(fw_reader *reader, const fw_schema *tuple)
{
    fw_sort_keys keys = {};
    do {
        sort_key(reader, tuple, &keys);
    } while (fw_accept(reader, ","));
    if (fw_at(reader, "USING")) {
        fw_mark(reader);
        fw_reject(reader->script,
                  "farrow runs no Java comparator; GENERATE a key and sort by that");
    }
    return keys;
}
