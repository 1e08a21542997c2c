#include "pig/parser.h"

#include "pig/schedule.h"

const fw_definition *fw_find_definition(const fw_script *script, const char *name)
{
    for (size_t i = script->names.definitions.count; i-- > 0;) {
        if (strcmp(script->names.definitions.items[i]->name, name) == 0) {
            return script->names.definitions.items[i];
        }
    }
    return nullptr;
}

static fw_parameter new_alias(fw_reader *reader)
{
    size_t scope = fw_token_scope(reader);
    return (fw_parameter){.value = fw_take_word(reader, "an alias"), .scope = scope};
}

static void assign(fw_script *script, fw_parameter name, fw_relation *relation)
{
    fw_assign_alias(script, (fw_alias){name.value, name.scope, relation});
}

/* store : STORE input INTO string [ USING function_clause ] */
static void store(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    fw_expect(reader, "INTO");
    const char *path = fw_take_string(reader, "a path in quotes");
    fw_callee storer = fw_accept(reader, "USING") ? fw_parse_function_clause(reader)
                                                  : (fw_callee){.name = "PigStorage"};
    if (fw_accept(reader, "PARALLEL")) {
        fw_take(reader);
    }
    fw_schedule_store(reader->script, input, path, storer);
}

static const fw_expr *none_of(fw_script *script, fw_exprs conditions, bool with_nulls)
{
    if (conditions.count == 0) {
        fw_reject(script, "OTHERWISE must follow a branch with IF");
    }
    const fw_expr *any = fw_expr_connect(script, FW_FORM_OR, conditions);
    if (with_nulls) {
        any = FW_TEST(script, FW_FORM_COALESCE, any,
                      fw_expr_constant(script, FW_KIND_BOOLEAN, "false"));
    }
    return FW_TEST(script, FW_FORM_NOT, any);
}

/* split : SPLIT input INTO alias ( IF condition | OTHERWISE [ ALL ] ) { ',' ... } */
static void split(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_relation *input = fw_parse_input(reader).relation;
    fw_scope scope = {.row = fw_relation_row(script, input)};
    fw_exprs conditions = {};
    fw_expect(reader, "INTO");
    do {
        fw_parameter name = new_alias(reader);
        const fw_expr *condition;
        fw_mark(reader);
        if (fw_accept(reader, "OTHERWISE")) {
            condition = none_of(script, conditions, fw_accept(reader, "ALL"));
        } else {
            fw_expect(reader, "IF");
            condition = fw_parse_condition(reader, &scope);
            FW_ADD(script, conditions, condition);
        }
        fw_relation *branch = fw_relation_filter(script, input, condition);
        branch->parallel = input->parallel;
        assign(script, name, branch);
    } while (fw_accept(reader, ","));
}

/* assert : ASSERT input BY condition [ ',' string ]. The alias then names the checked rows. */
static void assertion(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_place place = fw_mark(reader);
    fw_alias input = fw_parse_input(reader);
    fw_scope scope = {.row = fw_relation_row(script, input.relation)};
    fw_expect(reader, "BY");
    const fw_expr *condition = fw_parse_condition(reader, &scope);
    const char *message =
        fw_accept(reader, ",") ? fw_take_string(reader, "a message in quotes") : "";
    script->place = place;
    const fw_expr *check =
        FW_CALL(script, "Assert", condition, fw_expr_constant(script, FW_KIND_CHARARRAY, message));
    fw_relation *checked = fw_relation_filter(script, input.relation, check);
    checked->parallel = input.relation->parallel;
    assign(script, (fw_parameter){.value = input.name, .scope = input.scope}, checked);
}

/* define : DEFINE name ( macro | command | function_clause ). False for a macro, which needs no
 * semicolon. */
static bool define(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_mark(reader);
    if (fw_at(reader, "LOAD STORE FOREACH FILTER GROUP COGROUP JOIN ORDER SPLIT UNION")) {
        fw_reject_token(reader, "a name that is not an operator's");
    }
    fw_definition definition = {.name = fw_take_word(reader, "a name")};
    if (fw_at(reader, "(")) {
        fw_parse_macro(reader, definition.name);
        return false;
    }
    if (reader->token.kind == FW_TOKEN_COMMAND) {
        definition.command = fw_parse_stream_command(reader);
    } else {
        definition.callee = fw_parse_function_clause(reader);
    }
    FW_ADD(script, script->names.definitions, FW_NEW(script, fw_definition, definition));
    return true;
}

static bool follows_brace(const fw_reader *reader, const char *start)
{
    fw_text statement = {start, reader->token.text.data - start};
    fw_token last = {};
    for (fw_token token = fw_first_token(statement); token.kind != FW_TOKEN_END;
         token = fw_next_token(statement, token)) {
        last = token;
    }
    return fw_token_is(last, "}");
}

/* assignment : [ alias { ',' alias } '=' | '=>' ] ( operator | store | macro_call | input ) */
static void assignment(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_parameters names = {};
    if (fw_accept(reader, "=>")) {
        FW_ADD(script, names, {.value = "@"});
    } else if (fw_token_is(fw_peek(reader, 1), "= ,")) {
        do {
            FW_ADD(script, names, new_alias(reader));
        } while (fw_accept(reader, ","));
        fw_expect(reader, "=");
    }
    fw_token next = fw_peek(reader, 1);
    if (fw_accept(reader, "STORE")) {
        store(reader);
    } else if (reader->token.kind == FW_TOKEN_WORD && fw_token_is(next, "(") &&
               (!fw_at_operator(reader) || fw_at_macro(reader))) {
        fw_parse_macro_call(reader, names);
    } else if (names.count > 1) {
        fw_reject_token(reader, "a macro, which alone can assign several aliases");
    } else if (names.count) {
        assign(script, names.items[0],
               fw_token_is(next, ";") ? fw_parse_input(reader).relation
                                      : fw_parse_operator(reader));
    } else if (fw_at_operator(reader)) {
        fw_parse_operator(reader);
    } else {
        fw_reject_token(reader, "a statement");
    }
}

static void statement(fw_reader *reader)
{
    const char *start = reader->token.text.data;
    fw_token next = fw_peek(reader, 1);
    bool needs_semicolon = true;
    fw_mark(reader);
    if (fw_is_command(reader->token, next)) {
        fw_parse_command(reader);
        needs_semicolon = false;
    } else if (fw_token_is(next, "= ,") || !fw_at(reader, "DEFINE SPLIT ASSERT IMPORT")) {
        assignment(reader);
        needs_semicolon = !follows_brace(reader, start);
    } else if (fw_accept(reader, "DEFINE")) {
        needs_semicolon = define(reader);
    } else {
        fw_token keyword = fw_take(reader);
        (fw_token_is(keyword, "SPLIT")    ? split
         : fw_token_is(keyword, "ASSERT") ? assertion
                                          : fw_parse_import)(reader);
    }
    if (needs_semicolon && reader->token.kind != FW_TOKEN_END) {
        fw_expect(reader, ";");
    }
}

void fw_parse_statements(fw_script *script, const fw_passage *passage)
{
    fw_reader reader = fw_reader_at_start(script, passage);
    if (script->passages++ > FW_MOST_PASSAGES) {
        fw_reject(script, "macros and other scripts are called more than %d times",
                  FW_MOST_PASSAGES);
    }
    fw_descend(script);
    while (reader.token.kind != FW_TOKEN_END && !script->has_quit) {
        if (!fw_accept(&reader, ";")) {
            statement(&reader);
        }
    }
    fw_ascend(script);
}
