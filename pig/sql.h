/* Printing the plan as SQL. A statement is a chain of WITH clauses, one for each operator. */
#pragma once

#include "pig/relation.h"

/* One statement on its way. Start it with only `script`. */
typedef struct {
    fw_script *script;
    fw_words clauses;
    fw_step step;          /* gathers what the statement needs */
    size_t left_width;     /* while a join is printed: of its first input */
    size_t lambdas;        /* how many enclose the expression at hand */
    size_t conditions;     /* how many decide whether it is evaluated */
    const fw_expr *lambda; /* the outermost, and the calls that were moved out of it */
    fw_words hoisted;
} fw_query;

/* ---- sql_expression.c ---- */

/* Fills in the dialect's template for a statement, or another form that has no $#. */
const char *fw_sql_form(fw_script *script, fw_form form, const fw_schema *type, fw_words operands);
#define FW_WORDS(...)                                                                              \
    ((fw_words){(const char *[]){__VA_ARGS__},                                                     \
                sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)})

const char *fw_sql_expression(fw_query *query, const fw_expr *expr);

/* ---- sql_relation.c. These add to the plan any steps that must come first. ---- */

/* Has the query's STORE or DUMP read all of the relation's columns. */
void fw_query_rows(fw_query *query, fw_relation *relation);

/* The name of the variable that holds a scalar. */
const char *fw_sql_scalar(fw_query *query, fw_relation *relation);

/* ---- plan.c ---- */

/* Adds the step to the open batch, and returns its number. */
size_t fw_plan_add(fw_script *script, fw_step step, fw_place place);

/* ---- program.c ---- */

/* The loader's scan that the relation comes from, row by row and through no table; or nullptr. */
fw_relation *fw_program_source(fw_script *script, fw_relation *relation);

/* A reading of that scan with a program for the flagged columns, or all if `columns` is nullptr.
 * nullptr where no program can compute them. */
fw_plan_scan *fw_program_scan(fw_script *script, fw_relation *relation, const bool *columns);

/* ---- usage.c ---- */

/* Forgets the last batch. */
void fw_usage_reset(fw_script *script);

/* Notes that a step reads all of the relation. */
void fw_usage_demand(fw_script *script, fw_relation *relation, fw_order_need order);

/* Works out from those demands what is needed of every relation. */
void fw_usage_propagate(fw_script *script);

bool fw_relation_has_form(const fw_relation *relation, fw_form form);

/* Whether its bags, or its sort, may outgrow the engine's memory. */
bool fw_relation_needs_partitions(const fw_script *script, const fw_relation *relation);

/* ---- stream.c ---- */

/* A word that the shell takes as it is. */
const char *fw_shell_word(fw_script *script, const char *text);

/* Adds the steps that run a STREAM, and returns where in the scratch folder its output will be. */
const char *fw_plan_stream(fw_query *query, fw_relation *stream);

/* ---- score.c ---- */

/* The same for a SCORE, whose steps its readers share. */
const char *fw_plan_score(fw_query *query, fw_relation *relation);
