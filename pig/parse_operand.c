/* What operators work on: constants, fields, scalars, calls, CASE, and anything in brackets. */
#include "pig/parser.h"

const fw_expr *fw_parse_number(fw_reader *reader, const char *sign)
{
    static const struct {
        const char *suffix;
        fw_kind kind;
    } suffixes[] = {{"BI", FW_KIND_BIGINTEGER},
                    {"BD", FW_KIND_BIGDECIMAL},
                    {"L", FW_KIND_LONG},
                    {"F", FW_KIND_FLOAT}};
    fw_script *script = reader->script;
    fw_mark(reader);
    fw_text digits = fw_take(reader).text;
    fw_token suffix = {FW_TOKEN_WORD, {digits.data + digits.size, 0}};
    while (fw_is_letter(digits.data[digits.size - 1])) {
        digits.size--;
        suffix.text = (fw_text){suffix.text.data - 1, suffix.text.size + 1};
    }
    const char *text = fw_format_text(script, "%s%s", sign, fw_keep(script, digits));
    fw_kind kind = strpbrk(text, ".eE") ? FW_KIND_DOUBLE : FW_KIND_INT;
    for (size_t i = 0; i < FW_COUNT(suffixes); i++) {
        kind = fw_token_is(suffix, suffixes[i].suffix) ? suffixes[i].kind : kind;
    }
    if (kind >= FW_KIND_BIGINTEGER) {
        return fw_expr_convert(script, fw_expr_constant(script, FW_KIND_CHARARRAY, text),
                               fw_schema_of(kind));
    }
    int64_t integer = 0;
    if (kind <= FW_KIND_LONG ? !fw_parse_integer(fw_text_of(text), &integer)
                             : !fw_parse_double(fw_text_of(text), &(double){0})) {
        fw_reject(script, "%.40s is not a %s", text, kind <= FW_KIND_LONG ? "long" : "double");
    }
    return fw_expr_constant(script, integer == (int32_t)integer ? kind : FW_KIND_LONG, text);
}

fw_callee fw_parse_function_name(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_words parts = {};
    do {
        FW_ADD(script, parts, fw_take_word(reader, "the name of a function"));
    } while (fw_accept(reader, "."));
    const char *name = fw_join(script, parts, ".");
    const fw_definition *definition = fw_find_definition(script, name);
    return definition && !definition->command ? definition->callee
                                              : (fw_callee){.name = fw_name_without_package(name)};
}

/* Pig reads the digits of the delimiter '\\u0059' as decimal, and scripts rely on it to get a
 * semicolon [StorageUtil.parseFieldDel]. */
static const char *as_delimiter(fw_script *script, const char *text)
{
    int64_t code = 0;
    bool is_decimal = fw_text_starts_with(fw_text_of(text), "\\u") &&
                      fw_parse_integer(fw_text_of(text + 2), &code) && code > 0 && code < 128;
    return is_decimal ? fw_format_text(script, "\\u%04x", (unsigned)code) : text;
}

/* function_clause : function_name [ '(' [ string { ',' string } ] ')' ] */
fw_callee fw_parse_function_clause(fw_reader *reader)
{
    fw_place start = fw_mark(reader);
    fw_callee callee = fw_parse_function_name(reader);
    if (fw_accept(reader, "(") && !fw_accept(reader, ")")) {
        callee.arguments = (fw_words){};
        do {
            FW_ADD(reader->script, callee.arguments, fw_take_string(reader, "text in quotes"));
        } while (fw_accept(reader, ","));
        fw_expect(reader, ")");
        if (fw_word_is(callee.name, "PigStorage PigStreaming CSVExcelStorage")) {
            callee.arguments.items[0] = as_delimiter(reader->script, callee.arguments.items[0]);
        }
    }
    reader->script->place = start;
    return callee;
}

static bool at_call(fw_reader reader)
{
    while (fw_take(&reader).kind == FW_TOKEN_WORD) {
        if (!fw_accept(&reader, ".")) {
            return fw_at(&reader, "(");
        }
    }
    return false;
}

/* TOP(order, count, position, bag) as a nested ORDER and LIMIT, for which no bag need be built. */
static const fw_expr *top_as_limit(fw_script *script, const fw_expr *top)
{
    const fw_expr *const *operands = top->operands.items;
    int64_t count, position;
    if (operands[3]->kind != FW_EXPR_COLUMN || !fw_parse_integer(operands[1]->text, &count) ||
        !fw_parse_integer(operands[2]->text, &position) || count < 1 || position < 0 ||
        position >= (int64_t)operands[3]->type->item->fields.count) {
        return top;
    }
    fw_sort_keys keys = {};
    FW_ADD(script, keys,
           {.field = (size_t)position,
            .descending = !fw_text_equal_folded(operands[0]->text, FW_TEXT_LITERAL("ASC"))});
    return FW_CALL(script, "(limit)", fw_expr_order(script, operands[3], keys),
                   fw_expr_long(script, count));
}

/* call : function_name '(' arguments ')' */
static const fw_expr *call(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_place start = fw_mark(reader);
    if (fw_at(reader, "FLATTEN")) {
        fw_reject(script, "FLATTEN can only be a whole item of a GENERATE");
    }
    fw_callee callee = fw_parse_function_name(reader);
    fw_expect(reader, "(");
    fw_exprs arguments = fw_parse_arguments_until(reader, scope, ")");
    script->place = start;
    if (strcmp(callee.name, "RANDOM") == 0 && arguments.count == 0) {
        return fw_expr_random(script, scope->outer ? scope->row : nullptr);
    }
    const fw_expr *value = fw_expr_invoke(script, callee, arguments);
    return scope->grouped && fw_expr_calls(value, "TOP") ? top_as_limit(script, value) : value;
}

/* case : CASE [ expression ] { WHEN expression THEN expression } [ ELSE expression ] END */
static const fw_expr *case_expression(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_place start = fw_mark(reader);
    fw_take(reader);
    const fw_expr *subject = fw_at(reader, "WHEN") ? nullptr : fw_parse_expression(reader, scope);
    fw_exprs tests = {};
    fw_exprs results = {};
    do {
        fw_expect(reader, "WHEN");
        const fw_expr *test = fw_parse_expression(reader, scope);
        script->place = test->place;
        FW_ADD(script, tests,
               subject ? fw_expr_compare(script, FW_FORM_EQUAL, subject, test) : test);
        fw_expect(reader, "THEN");
        FW_ADD(script, results, fw_parse_expression(reader, scope));
    } while (fw_at(reader, "WHEN"));
    const fw_expr *value = fw_accept(reader, "ELSE")
                               ? fw_parse_expression(reader, scope)
                               : fw_expr_null(script, fw_schema_of(FW_KIND_NULL));
    fw_expect(reader, "END");
    script->place = start;
    for (size_t i = tests.count; i-- > 0;) {
        value = fw_expr_choose(script, tests.items[i], results.items[i], value);
    }
    return value;
}

/* Whether only a constant lies between here and the closing parenthesis, as in (1): Pig takes that
 * for a tuple. */
static bool at_lone_constant(fw_reader reader)
{
    for (size_t depth = 0; depth || !fw_at(&reader, ")"); fw_take(&reader)) {
        depth += fw_at(&reader, "( { [");
        depth -= depth && fw_at(&reader, ") } ]");
        if (depth > FW_DEEPEST_NESTING) {
            return false;
        }
        if (reader.token.kind != FW_TOKEN_NUMBER && reader.token.kind != FW_TOKEN_STRING &&
            !fw_at(&reader, "( { [ ) } ] , # null true false")) {
            return false;
        }
    }
    return true;
}

/* parenthesised : '(' ( arguments | expression '?' expression ':' expression ) ')' */
static const fw_expr *parenthesised(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_take(reader);
    if (at_lone_constant(*reader)) {
        return fw_expr_tuple(script, fw_parse_arguments_until(reader, scope, ")"));
    }
    bool star = fw_at(reader, "*");
    fw_exprs items = fw_parse_argument(reader, scope);
    fw_place place = fw_mark(reader);
    if (fw_accept(reader, ",")) {
        fw_exprs_extend(script, &items, fw_parse_arguments_until(reader, scope, ")"));
        return fw_expr_tuple(script, items);
    }
    const fw_expr *value = star || items.count > 1 || items.items[0]->spread
                               ? fw_expr_tuple(script, items)
                               : items.items[0];
    if (fw_accept(reader, "?")) {
        const fw_expr *if_true = fw_parse_expression(reader, scope);
        fw_expect(reader, ":");
        const fw_expr *if_false = fw_parse_expression(reader, scope);
        script->place = place;
        value = fw_expr_choose(script, value, if_true, if_false);
    }
    fw_expect(reader, ")");
    return value;
}

/* map : '[' ( string '#' expression { ',' string '#' expression } | arguments ) ']' */
static const fw_expr *map(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_take(reader);
    if (reader->token.kind != FW_TOKEN_STRING || !fw_token_is(fw_peek(reader, 1), "#")) {
        return fw_expr_map(script, fw_parse_arguments_until(reader, scope, "]"));
    }
    fw_exprs items = {};
    do {
        FW_ADD(
            script, items,
            fw_expr_constant(script, FW_KIND_CHARARRAY, fw_take_string(reader, "a key in quotes")));
        fw_expect(reader, "#");
        FW_ADD(script, items, fw_parse_expression(reader, scope));
    } while (fw_accept(reader, ","));
    fw_expect(reader, "]");
    return fw_expr_map(script, items);
}

/* members : field | '(' field { ',' field } ')' */
static const fw_expr *members(fw_reader *reader, const fw_expr *whole)
{
    fw_script *script = reader->script;
    if (fw_schema_is_untyped(whole->type)) {
        whole = fw_expr_convert(script, whole, fw_schema_of(FW_KIND_TUPLE));
    }
    bool bag = whole->type->kind == FW_KIND_BAG;
    if (!bag && whole->type->kind != FW_KIND_TUPLE) {
        fw_reject(script, "only a tuple or a bag has fields, but this is %s",
                  fw_schema_text(script, whole->type));
    }
    const fw_expr *tuple = bag ? fw_expr_variable(script, whole->type->item) : whole;
    bool enclosed = fw_accept(reader, "(");
    fw_exprs fields = {};
    do {
        FW_ADD(script, fields, fw_expr_field(script, tuple, fw_parse_field(reader, tuple->type)));
    } while (enclosed && fw_accept(reader, ","));
    if (enclosed) {
        fw_expect(reader, ")");
    }
    if (bag) {
        return fw_expr_transform(script, whole, tuple, fw_expr_tuple(script, fields));
    }
    return fields.count == 1 ? fields.items[0] : fw_expr_tuple(script, fields);
}

static const fw_expr *find_name(fw_script *script, const fw_scope *scope, const char *name)
{
    for (; scope; scope = scope->outer) {
        for (size_t i = scope->aliases.count; i-- > 0;) {
            if (strcmp(scope->aliases.items[i].name, name) == 0) {
                return scope->aliases.items[i].value;
            }
        }
        size_t position = fw_schema_find(script, scope->row->type, name);
        if (position != FW_NOT_FOUND) {
            return fw_expr_field(script, scope->row, position);
        }
    }
    return nullptr;
}

/* reference : nested_alias | field | alias '.' field */
const fw_expr *fw_parse_reference(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    const fw_expr *value = find_name(script, scope, fw_keep(script, reader->token.text));
    if (value) {
        fw_take(reader);
        return value;
    }
    const fw_alias *found = fw_find_alias(reader);
    if (!found || !fw_token_is(fw_peek(reader, 1), ".")) {
        return fw_expr_field(script, scope->row, fw_parse_field(reader, scope->row->type));
    }
    fw_alias alias = *found;
    fw_take(reader);
    fw_take(reader);
    return fw_relation_scalar(script, alias,
                              members(reader, fw_relation_row(script, alias.relation)));
}

static const fw_expr *primary(fw_reader *reader, const fw_scope *scope)
{
    fw_script *script = reader->script;
    fw_token_kind kind = reader->token.kind;
    fw_mark(reader);
    if (kind == FW_TOKEN_NUMBER) {
        return fw_parse_number(reader, "");
    }
    if (kind == FW_TOKEN_STRING) {
        return fw_expr_make(script, (fw_expr){.kind = FW_EXPR_CONSTANT,
                                              .type = fw_schema_of(FW_KIND_CHARARRAY),
                                              .text = fw_take_text(reader)});
    }
    if (fw_accept(reader, "null")) {
        return fw_expr_null(script, fw_schema_of(FW_KIND_NULL));
    }
    if (fw_at(reader, "true false")) {
        return fw_expr_constant(script, FW_KIND_BOOLEAN,
                                fw_token_is(fw_take(reader), "true") ? "true" : "false");
    }
    if (fw_accept(reader, "{")) {
        return fw_expr_bag(script, fw_parse_arguments_until(reader, scope, "}"));
    }
    if (fw_at(reader, "( [ CASE")) {
        return (fw_at(reader, "(")   ? parenthesised
                : fw_at(reader, "[") ? map
                                     : case_expression)(reader, scope);
    }
    if (kind != FW_TOKEN_WORD && kind != FW_TOKEN_POSITION) {
        fw_reject_token(reader, "a value");
    }
    return at_call(*reader) ? call(reader, scope) : fw_parse_reference(reader, scope);
}

/* operand : primary { '.' members | '#' ( string | nullptr ) } */
const fw_expr *fw_parse_operand(fw_reader *reader, const fw_scope *scope)
{
    const fw_expr *value = primary(reader, scope);
    while (fw_at(reader, ". #")) {
        fw_place place = fw_mark(reader);
        if (fw_token_is(fw_take(reader), ".")) {
            value = members(reader, value);
        } else {
            const fw_expr *key = primary(reader, scope);
            reader->script->place = place;
            value = fw_expr_lookup(reader->script, value, key);
        }
    }
    return value;
}
