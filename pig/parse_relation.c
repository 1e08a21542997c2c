/* The relational operators. Each function starts just after its keyword. */
#include "pig/parser.h"

/* input : alias | '@' | '(' operator ')' */
fw_alias fw_parse_input(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_mark(reader);
    if (fw_at(reader, "(")) {
        fw_relation *relation = fw_parse_operator(reader);
        return (fw_alias){fw_format_text(script, "1-%zu", ++script->serial), 0, relation};
    }
    const fw_alias *alias = fw_at(reader, "@") ? script->names.latest : fw_find_alias(reader);
    if (!alias) {
        fw_reject_alias(reader);
    }
    fw_take(reader);
    return *alias;
}

static fw_scope scope_of(fw_reader *reader, const fw_relation *input)
{
    return (fw_scope){.row = fw_relation_row(reader->script, input)};
}

static const fw_schema *declared_schema(fw_reader *reader)
{
    fw_place place = reader->script->place;
    fw_fields fields = fw_parse_as_clause(reader);
    reader->script->place = place;
    return fields.count ? fw_schema_tuple(reader->script, fields) : nullptr;
}

/* Hints say how to run an operator, and never change its rows.
 * hints : [ USING string ] [ PARTITION BY function_name ] */
static void hints(fw_reader *reader)
{
    if (fw_accept(reader, "USING")) {
        const char *hint = fw_take_string(reader, "a hint in quotes");
        if (!fw_word_is(hint, "replicated repl skewed merge merge-sparse bloom hash default "
                              "collected regular")) {
            fw_reject(reader->script, "there is no strategy called %s", hint);
        }
    }
    if (fw_accept(reader, "PARTITION")) {
        fw_expect(reader, "BY");
        fw_parse_function_name(reader);
    }
}

/* LOAD string [ USING function_clause ] [ as_clause ] */
static fw_relation *load(fw_reader *reader)
{
    const char *path = fw_take_string(reader, "a path in quotes");
    fw_callee loader = fw_accept(reader, "USING") ? fw_parse_function_clause(reader)
                                                  : (fw_callee){.name = "PigStorage"};
    return fw_relation_load(reader->script, path, loader, declared_schema(reader));
}

/* For operators that do not move rows between tasks, so that a builder still sees the PARALLEL. */
static fw_relation *in_tasks_of(const fw_relation *input, fw_relation *relation)
{
    relation->parallel = input->parallel;
    return relation;
}

static fw_relation *for_each(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    return in_tasks_of(input, fw_parse_foreach(reader, input));
}

/* FILTER input BY condition */
static fw_relation *filter(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    fw_scope scope = scope_of(reader, input);
    fw_expect(reader, "BY");
    return in_tasks_of(
        input, fw_relation_filter(reader->script, input, fw_parse_condition(reader, &scope)));
}

/* SAMPLE input expression */
static fw_relation *sample(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_relation *input = fw_parse_input(reader).relation;
    fw_scope scope = scope_of(reader, input);
    const fw_expr *share = fw_parse_expression(reader, &scope);
    const fw_expr *kept =
        fw_expr_compare(script, FW_FORM_LESS, fw_expr_random(script, nullptr), share);
    return in_tasks_of(input, fw_relation_filter(script, input, kept));
}

/* LIMIT input expression */
static fw_relation *limit(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    fw_scope scope = scope_of(reader, input);
    const fw_expr *count = fw_parse_expression(reader, &scope);
    reader->script->place = count->place;
    return fw_relation_limit(reader->script, input, count);
}

static fw_relation *distinct(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    hints(reader);
    return fw_relation_distinct(reader->script, input);
}

/* ORDER input BY sort_keys */
static fw_relation *order(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_relation *input = fw_parse_input(reader).relation;
    fw_expect(reader, "BY");
    fw_sort_keys keys = fw_parse_sort_keys(reader, input->row);
    return fw_relation_sort(script, input,
                            fw_expr_sort_keys(script, fw_relation_row(script, input), keys),
                            FW_ORDER_KEPT);
}

/* RANK input [ BY sort_keys [ DENSE ] ] */
static fw_relation *rank(fw_reader *reader)
{
    fw_alias input = fw_parse_input(reader);
    fw_sort_keys keys = fw_accept(reader, "BY") ? fw_parse_sort_keys(reader, input.relation->row)
                                                : (fw_sort_keys){};
    return fw_relation_rank(reader->script, input, keys, fw_accept(reader, "DENSE"));
}

/* keys : BY argument, where a tuple in parentheses is several keys */
static fw_exprs keys(fw_reader *reader, const fw_relation *input)
{
    fw_script *script = reader->script;
    fw_scope scope = scope_of(reader, input);
    fw_expect(reader, "BY");
    const fw_expr *all = fw_expr_tuple(script, fw_parse_argument(reader, &scope));
    if (all->type->fields.count == 1 && fw_expr_is(all->operands.items[0], FW_FORM_TUPLE)) {
        all = all->operands.items[0];
    }
    return fw_schema_is_open(all->type) ? FW_EXPRS(script, all) : fw_expr_fields(script, all);
}

/* ( GROUP | COGROUP ) input ( keys | ALL | ANY ) [ INNER | OUTER ] { ',' ... } hints */
static fw_relation *group(fw_reader *reader)
{
    fw_place place = fw_mark(reader);
    fw_keyed_inputs inputs = {};
    do {
        fw_keyed_input input = {.alias = fw_parse_input(reader)};
        if (fw_accept(reader, "ANY")) {
            input.keys =
                FW_EXPRS(reader->script, fw_expr_constant(reader->script, FW_KIND_INT, "0"));
        } else if (!fw_accept(reader, "ALL")) {
            input.keys = keys(reader, input.alias.relation);
        }
        input.inner = fw_at(reader, "INNER");
        fw_accept(reader, "INNER OUTER");
        FW_ADD(reader->script, inputs, input);
    } while (fw_accept(reader, ","));
    hints(reader);
    reader->script->place = place;
    return fw_relation_group(reader->script, inputs);
}

/* JOIN input keys [ ( LEFT | RIGHT | FULL ) [ OUTER ] ] ',' input keys { ',' input keys } hints */
static fw_relation *join(fw_reader *reader)
{
    fw_place place = fw_mark(reader);
    fw_keyed_inputs inputs = {};
    fw_token side = {};
    do {
        fw_keyed_input input = {.alias = fw_parse_input(reader)};
        input.keys = keys(reader, input.alias.relation);
        if (inputs.count == 0 && fw_at(reader, "LEFT RIGHT FULL")) {
            side = fw_take(reader);
            fw_accept(reader, "OUTER");
        }
        input.outer = fw_token_is(side, inputs.count ? "RIGHT FULL" : "LEFT FULL");
        FW_ADD(reader->script, inputs, input);
    } while (fw_accept(reader, ","));
    if (inputs.count == 1) {
        fw_reject_token(reader, "',' and another input");
    }
    hints(reader);
    reader->script->place = place;
    if (side.kind != FW_TOKEN_END && inputs.count > 2) {
        fw_reject(reader->script, "an outer join has two inputs; join the others afterwards");
    }
    return fw_relation_join(reader->script, inputs);
}

/* CROSS input { ',' input } hints */
static fw_relation *cross(fw_reader *reader)
{
    fw_keyed_inputs inputs = {};
    do {
        FW_ADD(reader->script, inputs, {.alias = fw_parse_input(reader)});
    } while (fw_accept(reader, ","));
    hints(reader);
    return fw_relation_join(reader->script, inputs);
}

/* UNION [ ONSCHEMA ] input { ',' input } */
static fw_relation *union_of(fw_reader *reader)
{
    fw_place place = fw_mark(reader);
    bool by_name = fw_accept(reader, "ONSCHEMA");
    fw_relations inputs = {};
    do {
        FW_ADD(reader->script, inputs, fw_parse_input(reader).relation);
    } while (fw_accept(reader, ","));
    reader->script->place = place;
    return fw_relation_union(reader->script, inputs, by_name);
}

/* CUBE input BY ( CUBE | ROLLUP ) '(' arguments ')' { ',' ... } */
static fw_relation *cube(fw_reader *reader)
{
    fw_relation *input = fw_parse_input(reader).relation;
    fw_scope scope = scope_of(reader, input);
    fw_cube_parts parts = {};
    fw_expect(reader, "BY");
    do {
        fw_cube_part part = {.rollup = fw_at(reader, "ROLLUP")};
        if (!fw_accept(reader, "CUBE ROLLUP")) {
            fw_reject_token(reader, "CUBE or ROLLUP");
        }
        fw_expect(reader, "(");
        part.dimensions = fw_parse_arguments_until(reader, &scope, ")");
        FW_ADD(reader->script, parts, part);
    } while (fw_accept(reader, ","));
    return fw_relation_cube(reader->script, input, parts);
}

/* stream_end : ( STDIN | STDOUT | string ) [ USING function_clause ] */
static fw_stream_end stream_end(fw_reader *reader)
{
    fw_stream_end end = {};
    end.file =
        fw_accept(reader, "STDIN STDOUT") ? nullptr : fw_take_string(reader, "a file in quotes");
    if (fw_accept(reader, "USING")) {
        fw_callee format = fw_parse_function_clause(reader);
        if (strcmp(format.name, "PigStreaming") != 0 && strcmp(format.name, "PigStorage") != 0) {
            fw_reject(reader->script, "farrow cannot run %s; STREAM can use PigStreaming",
                      format.name);
        }
        end.format = format.arguments;
    }
    return end;
}

/* command : `program` { ( INPUT | OUTPUT ) '(' stream_end { ',' stream_end } ')'
 *                     | ( SHIP | CACHE | STDERR ) '(' [ string { ',' string } ] [ LIMIT n ] ')' }
 */
fw_stream_command *fw_parse_stream_command(fw_reader *reader)
{
    fw_stream_command *command =
        FW_NEW(reader->script, fw_stream_command, {.program = fw_take_text(reader).data});
    while (fw_at(reader, "INPUT OUTPUT SHIP CACHE STDERR")) {
        fw_token clause = fw_take(reader);
        fw_expect(reader, "(");
        for (size_t i = 0; i ? fw_accept(reader, ",") : !fw_at(reader, ")"); i++) {
            fw_stream_end end = stream_end(reader);
            if (i == 0 && fw_token_is(clause, "INPUT OUTPUT")) {
                *(fw_token_is(clause, "INPUT") ? &command->input : &command->output) = end;
            } else if (end.file && fw_token_is(clause, "SHIP CACHE")) {
                FW_ADD(reader->script, command->shipped, fw_resolve_path(reader->script, end.file));
            }
        }
        if (fw_accept(reader, "LIMIT")) {
            fw_take(reader);
        }
        fw_expect(reader, ")");
    }
    return command;
}

/* STREAM input THROUGH ( command | name ) [ as_clause ] */
static fw_relation *stream(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_relation *input = fw_parse_input(reader).relation;
    fw_expect(reader, "THROUGH");
    fw_mark(reader);
    const fw_stream_command *command;
    if (reader->token.kind == FW_TOKEN_COMMAND) {
        command = fw_parse_stream_command(reader);
    } else {
        const char *name = fw_take_word(reader, "a command in back quotes");
        const fw_definition *definition = fw_find_definition(script, name);
        if (!definition || !definition->command) {
            fw_reject(script, "no command is DEFINEd as %s", name);
        }
        command = definition->command;
    }
    return fw_relation_stream(script, input, command, declared_schema(reader));
}

static fw_relation *native(fw_reader *reader)
{
    fw_reject(reader->script, "farrow cannot run a MapReduce jar; use STREAM, or a step of a flow");
}

static const struct {
    const char *keywords;
    fw_relation *(*parse)(fw_reader *reader);
} operators[] = {
    {"LOAD", load},
    {"FOREACH", for_each},
    {"FILTER", filter},
    {"SAMPLE", sample},
    {"LIMIT", limit},
    {"DISTINCT", distinct},
    {"ORDER", order},
    {"RANK", rank},
    {"GROUP COGROUP", group},
    {"JOIN", join},
    {"CROSS", cross},
    {"UNION", union_of},
    {"CUBE", cube},
    {"STREAM", stream},
    {"MAPREDUCE NATIVE", native},
    {"SCORE", fw_parse_score},
};

static size_t operator_at(const fw_reader *reader)
{
    /* Pig does not reserve the word, so a script may have an alias or a macro called score. */
    if (fw_at(reader, "SCORE") && !fw_token_is(fw_peek(reader, 2), "BY")) {
        return FW_COUNT(operators);
    }
    size_t index = 0;
    while (index < FW_COUNT(operators) && !fw_at(reader, operators[index].keywords)) {
        index++;
    }
    return index;
}

bool fw_at_operator(const fw_reader *reader)
{
    return fw_at(reader, "(") || operator_at(reader) < FW_COUNT(operators);
}

/* operator : keyword ... [ PARALLEL integer ] | '(' operator ')' */
fw_relation *fw_parse_operator(fw_reader *reader)
{
    fw_script *script = reader->script;
    if (!fw_at_operator(reader)) {
        fw_reject_token(reader, "an operator such as LOAD, FOREACH or FILTER");
    }
    fw_relation *relation;
    fw_mark(reader);
    fw_descend(script);
    if (fw_accept(reader, "(")) {
        relation = fw_parse_operator(reader);
        fw_expect(reader, ")");
    } else {
        size_t index = operator_at(reader);
        fw_take(reader);
        relation = operators[index].parse(reader);
    }
    fw_ascend(script);
    if (fw_accept(reader, "PARALLEL")) {
        int64_t count;
        if (!fw_parse_integer(reader->token.text, &count)) {
            fw_reject_token(reader, "a whole number");
        }
        fw_take(reader);
        relation->parallel = (size_t)count;
    }
    return relation;
}
