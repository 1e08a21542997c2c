/* Recursive descent over Pig 0.17's grammar. Each function is named for its rule, and builds typed
 * expressions and relations as it goes: a statement can only refer to earlier ones. */
#pragma once

#include "pig/lexer.h"
#include "pig/relation.h"

/* What the names in an expression refer to. */
typedef struct fw_scope {
    const fw_expr *row;
    fw_nested_aliases aliases;
    const struct fw_scope *outer;
    bool grouped; /* the row comes straight from a GROUP, so its bags are never null */
} fw_scope;

/* A DEFINE of a function or of a command. */
typedef struct fw_definition {
    const char *name;
    fw_callee callee;
    const fw_stream_command *command;
} fw_definition;

/* ---- aliases.c ---- */

/* What the next token names, or nullptr. Within a macro that may be an alias of the script's. */
const fw_alias *fw_find_alias(const fw_reader *reader);
const fw_alias *fw_alias_in_scope(const fw_script *script, fw_text name, size_t scope);
void fw_assign_alias(fw_script *script, fw_alias alias);
[[noreturn]] void fw_reject_alias(fw_reader *reader);

/* ---- parse_schema.c ---- */

bool fw_at_cast(const fw_reader *reader);
const fw_schema *fw_parse_type(fw_reader *reader);

/* The fields after an AS; none if there is no AS. */
fw_fields fw_parse_as_clause(fw_reader *reader);

/* The tuple that a loader's argument spells, as in 'a:int, b'. */
const fw_schema *fw_parse_schema_text(fw_script *script, const char *text);

/* ---- parse_expression.c, parse_operand.c ---- */

const fw_expr *fw_parse_expression(fw_reader *reader, const fw_scope *scope);
const fw_expr *fw_parse_condition(fw_reader *reader, const fw_scope *scope);
const fw_expr *fw_parse_operand(fw_reader *reader, const fw_scope *scope);
const fw_expr *fw_parse_reference(fw_reader *reader, const fw_scope *scope);
const fw_expr *fw_parse_number(fw_reader *reader, const char *sign);

/* One expression, or the several of a star or a range. */
fw_exprs fw_parse_argument(fw_reader *reader, const fw_scope *scope);
fw_exprs fw_parse_arguments_until(fw_reader *reader, const fw_scope *scope, const char *closing);
fw_sort_keys fw_parse_sort_keys(fw_reader *reader, const fw_schema *tuple);

/* The position of the field that the next token names. */
size_t fw_parse_field(fw_reader *reader, const fw_schema *tuple);

/* A function's name, which may be a DEFINE's or have a package. */
fw_callee fw_parse_function_name(fw_reader *reader);

/* The same with its arguments, as after USING. */
fw_callee fw_parse_function_clause(fw_reader *reader);

/* ---- parse_foreach.c, parse_relation.c ---- */

/* From just after the input. */
fw_relation *fw_parse_foreach(fw_reader *reader, fw_relation *input);

bool fw_at_operator(const fw_reader *reader);
fw_relation *fw_parse_operator(fw_reader *reader);
fw_alias fw_parse_input(fw_reader *reader);
fw_stream_command *fw_parse_stream_command(fw_reader *reader);

/* ---- parse_file_command.c. Each starts at its keyword. ---- */

void fw_parse_shell(fw_reader *reader);
void fw_parse_cd(fw_reader *reader);
void fw_parse_pwd(fw_reader *reader);
void fw_parse_file_command(fw_reader *reader);

/* ---- score.c ---- */

/* SCORE input BY '(' field ',' field ')' ',' input BY field ',' input BY field
 *       USING string [ string ] */
fw_relation *fw_parse_score(fw_reader *reader);

/* ---- parse_statement.c, parse_command.c, macros.c ---- */

void fw_parse_statements(fw_script *script, const fw_passage *passage);

const fw_definition *fw_find_definition(const fw_script *script, const char *name);

/* Whether the token starts one of the shell's commands, which need no semicolon. */
bool fw_is_command(fw_token token, fw_token next);
void fw_parse_command(fw_reader *reader);

/* From just after "DEFINE name". */
void fw_parse_macro(fw_reader *reader, const char *name);
bool fw_at_macro(const fw_reader *reader);
void fw_parse_import(fw_reader *reader);

/* Expands the call that the reader is at. `outputs` hold the names and scopes that it assigns. */
void fw_parse_macro_call(fw_reader *reader, fw_parameters outputs);
