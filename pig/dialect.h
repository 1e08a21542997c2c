/* Everything that differs between engines' SQL. The rest of pig/ only fills in these templates.
 *
 * In a template $1 to $9 are operands, $* is all of them with commas between, $T is the type of
 * the result and $# is a position, counted from 0. */
#pragma once

#include "pig/schema.h"

typedef enum {
    /* Values */
    FW_FORM_NULL,
    FW_FORM_CAST,         /* a number to a wider one, or a constant's text to its type */
    FW_FORM_MILLISECONDS, /* a timestamp without its finer digits */
    FW_FORM_AND,
    FW_FORM_OR,
    FW_FORM_NOT,
    FW_FORM_IS_NULL,
    FW_FORM_EQUAL,
    FW_FORM_NOT_EQUAL,
    FW_FORM_LESS,
    FW_FORM_LESS_EQUAL,
    FW_FORM_GREATER,
    FW_FORM_GREATER_EQUAL,
    FW_FORM_SAME,   /* equal, or both null */
    FW_FORM_IN,     /* value, SEQUENCE */
    FW_FORM_CHOOSE, /* condition, if true, if false; null if it is null */
    FW_FORM_WHEN,   /* condition, value; otherwise null */
    FW_FORM_COALESCE,
    FW_FORM_HASH,     /* a long from any values */
    FW_FORM_SEQUENCE, /* operands that another form takes as one */

    /* Tuples, bags and maps */
    FW_FORM_TUPLE,  /* of MEMBERs */
    FW_FORM_MEMBER, /* a quoted name, that name as a literal, a value */
    FW_FORM_FIELD,  /* field $# of a struct */
    FW_FORM_LIST,
    FW_FORM_ELEMENT,     /* item $# of a list, or null past its end */
    FW_FORM_TAIL,        /* a list from item $# on */
    FW_FORM_CONCATENATE, /* two lists */
    FW_FORM_TRIM,        /* a list without the nulls at its end */
    FW_FORM_LENGTH,
    FW_FORM_TRANSFORM, /* list, variable, new item */
    FW_FORM_SELECT,    /* list, variable, condition */
    FW_FORM_MERGE,     /* a list of lists to one list */
    FW_FORM_EXPLODE,   /* a row for each item; at most one in a SELECT, and at its top */
    FW_FORM_EMPTY_MAP,
    FW_FORM_LOOKUP,  /* map, key; null where it is absent */
    FW_FORM_ENTRIES, /* a map as a list of tuples */

    /* Sort keys, in which null is smallest, and windows */
    FW_FORM_ASCENDING,
    FW_FORM_DESCENDING,
    FW_FORM_ROW_NUMBER, /* in the order that the rows have */
    FW_FORM_RANK,       /* by sort keys */
    FW_FORM_DENSE_RANK,
    FW_FORM_NUMBER_WITHIN, /* SEQUENCE of a group's keys, SEQUENCE of sort keys */

    /* Aggregates, which pass over nulls */
    FW_FORM_COUNT,
    FW_FORM_COUNT_DISTINCT,
    FW_FORM_SUM_INTEGERS, /* wraps as a long does */
    FW_FORM_SUM,
    FW_FORM_AVERAGE,
    FW_FORM_MINIMUM,
    FW_FORM_MAXIMUM,
    FW_FORM_COLLECT, /* value, condition: a list, which may be null if it would be empty */
    FW_FORM_ONLY,    /* value, message: that of the one row, or null; fails if there are more */

    /* Types */
    FW_FORM_STRUCT_TYPE, /* of MEMBER_TYPEs */
    FW_FORM_MEMBER_TYPE, /* name, type */
    FW_FORM_LIST_TYPE,
    FW_FORM_MAP_TYPE,

    /* Statements: a name, and a query */
    FW_FORM_SCAN,  /* how FROM reads the one named $1 */
    FW_FORM_LIMIT, /* a query, and a number of rows */
    FW_FORM_CREATE_TABLE,
    FW_FORM_DROP_TABLE,
    FW_FORM_SET_VARIABLE, /* has $T */
    FW_FORM_VARIABLE,     /* the value of the one named $1 */

    /* Only for an engine that cannot spill bags or a wide sort; see fw_step.spill_sql. */
    FW_FORM_INSERT,
    FW_FORM_SLICE_BY_HASH, /* the slice of a row with these keys */
    FW_FORM_SORTED_SLICES, /* table, sort keys: a query for the `slice` of each `place` in it */
    FW_FORM_AT_PLACES,     /* whether a table's row is at one of the places that a query gives */
    FW_FORM_IN_PARTITION,  /* whether a slice is in the current one */

    /* For an engine that calls kernels on all rows before it evaluates the rest of an expression,
     * else nullptr. Its kernels also come in two variants that give outcomes: a value or a problem.
     */
    FW_FORM_TRY,     /* kernel, arguments: an outcome */
    FW_FORM_TRY_ALL, /* kernel, a list of tuples of arguments: a list of outcomes */
    FW_FORM_OUTCOME, /* its value; fails if it is a problem */
    FW_FORM_HOIST,   /* SEQUENCE of values, and the TRANSFORM or SELECT that uses them */
    FW_FORM_HOISTED, /* value $# of those, counted from 1 */
    FW_FORM_BESIDE,  /* outcomes, variable: the OUTCOME in the variable's place */

    FW_FORM_TOTAL,
} fw_form;

/* The forms that every engine spells alike, to start its table with. */
// clang-format off
#define FW_COMMON_FORMS \
    [FW_FORM_NULL] = "CAST(NULL AS $T)", \
    [FW_FORM_CAST] = "CAST($1 AS $T)", \
    [FW_FORM_MILLISECONDS] = "date_trunc('millisecond', $1)", \
    [FW_FORM_AND] = "($1 AND $2)", \
    [FW_FORM_OR] = "($1 OR $2)", \
    [FW_FORM_NOT] = "(NOT $1)", \
    [FW_FORM_IS_NULL] = "($1 IS NULL)", \
    [FW_FORM_EQUAL] = "($1 = $2)", \
    [FW_FORM_NOT_EQUAL] = "($1 <> $2)", \
    [FW_FORM_LESS] = "($1 < $2)", \
    [FW_FORM_LESS_EQUAL] = "($1 <= $2)", \
    [FW_FORM_GREATER] = "($1 > $2)", \
    [FW_FORM_GREATER_EQUAL] = "($1 >= $2)", \
    [FW_FORM_IN] = "($1 IN ($2))", \
    [FW_FORM_CHOOSE] = "CASE $1 WHEN true THEN $2 WHEN false THEN $3 END", \
    [FW_FORM_WHEN] = "CASE WHEN $1 THEN $2 END", \
    [FW_FORM_COALESCE] = "coalesce($*)", \
    [FW_FORM_SEQUENCE] = "$*", \
    [FW_FORM_FIELD] = "($1).f$#", \
    [FW_FORM_ASCENDING] = "$1 NULLS FIRST", \
    [FW_FORM_DESCENDING] = "$1 DESC NULLS LAST", \
    [FW_FORM_COUNT] = "count($1)", \
    [FW_FORM_COUNT_DISTINCT] = "count(DISTINCT $1)", \
    [FW_FORM_SUM] = "sum($1)", \
    [FW_FORM_AVERAGE] = "avg($1)", \
    [FW_FORM_MINIMUM] = "min($1)", \
    [FW_FORM_MAXIMUM] = "max($1)"
// clang-format on

struct fw_sql_dialect {
    fw_dialect id;
    const char *types[FW_BYTES + 1]; /* by fw_type */
    const char *forms[FW_FORM_TOTAL];
};
