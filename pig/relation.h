/* The neutral plan: a graph of a few plain operators, into which each of Pig's is lowered as it is
 * parsed. A relation never changes once it has a reader, but for its `usage`. */
#pragma once

#include "pig/expression.h"

typedef enum {
    FW_RELATION_SCAN,      /* `scan`; with inputs, that of a STREAM or a SCORE */
    FW_RELATION_PROJECT,   /* a column for each of `exprs` */
    FW_RELATION_FILTER,    /* exprs[0] */
    FW_RELATION_AGGREGATE, /* `exprs` are `key_count` columns, then aggregates */
    FW_RELATION_JOIN,      /* two inputs, their columns side by side; on exprs[0] if there is one */
    FW_RELATION_UNION,
    FW_RELATION_DISTINCT,
    FW_RELATION_ORDER, /* by `exprs` */
    FW_RELATION_LIMIT, /* exprs[0] */
} fw_relation_kind;

/* How much a reader cares for the order of its rows. */
typedef enum {
    FW_ORDER_IGNORED,
    FW_ORDER_KEPT, /* it passes on one that the script asked for */
    FW_ORDER_SEEN, /* it shows them, or takes the first: so groups come by key, as in Pig */
} fw_order_need;

/* What the open batch needs of a relation. See usage.c. */
typedef struct {
    size_t readers;
    bool *columns;
    bool identity;
    fw_order_need order;
    bool is_cut_short; /* by a LIMIT, so that a sort need only keep the first rows */
    size_t depth;      /* of operators below it in the same query */
    uint64_t bytes;    /* of the files that it comes from */
    bool holds_rows;   /* it or an operator below it in the same query does, as a sort must */
    bool reads_pipe;   /* in the same query */
    bool as_table;     /* it is computed once, and kept */
    const char *saved; /* the name of its table or variable, once a step has made that */
    size_t saved_by;
    const char *scored; /* where the result of a SCORE is, once a step has made that */
    size_t scored_by;
} fw_usage;

/* A name within a FOREACH block. */
typedef struct {
    const char *name;
    const fw_expr *value;
} fw_nested_alias;
typedef FW_ARRAY(fw_nested_alias) fw_nested_aliases;

typedef struct fw_relation fw_relation;
typedef FW_ARRAY(fw_relation *) fw_relations;

struct fw_relation {
    fw_relation_kind kind;
    const fw_schema *row; /* a tuple; if open, there is one column, which holds it */
    fw_relations inputs;
    fw_exprs exprs;
    fw_place place;
    size_t depth;
    size_t parallel;

    size_t key_count;
    bool always_one_row;          /* an aggregate with no keys, even of no rows */
    bool keeps_left, keeps_right; /* of a join: rows that match nothing */
    fw_order_need sorted_for;     /* an ORDER is left out for readers that need less */
    fw_nested_aliases nested;     /* the aliases of a FOREACH block, for DESCRIBE */
    const fw_plan_scan *scan;     /* also of the projection that gives a LOAD its types */
    const struct fw_stream_command *command;
    const struct fw_pair_scoring *scoring;
    const struct fw_grouping *grouping; /* what a GROUP was made from, for its reader to redo */

    fw_usage usage;
};

/* ---- The plain operators (relation.c) ---- */

fw_relation *fw_relation_make(fw_script *script, fw_relation relation);

static inline size_t fw_relation_width(const fw_relation *relation)
{
    return relation->row->fields.count ? relation->row->fields.count : 1;
}

/* Whether it makes at most one row of each of its input's, from that row alone. */
bool fw_relation_is_row_wise(const fw_relation *relation);

/* Whether it is an ORDER that no reader in the open batch would notice. */
static inline bool fw_relation_is_left_out(const fw_relation *relation)
{
    return relation->kind == FW_RELATION_ORDER && relation->usage.readers &&
           relation->usage.order < relation->sorted_for;
}

fw_exprs fw_relation_columns(fw_script *script, const fw_relation *relation);

/* The row as one tuple. */
const fw_expr *fw_relation_row(fw_script *script, const fw_relation *relation);

fw_relation *fw_relation_project(fw_script *script, fw_relation *input, fw_exprs columns);

/* The input's columns, then `more`. *added gets the new columns. */
fw_relation *fw_relation_extend(fw_script *script, fw_relation *input, fw_exprs more,
                                fw_exprs *added);

/* The relation whose rows are `tuple`, and so has no schema if that is open. */
fw_relation *fw_relation_of_tuple(fw_script *script, fw_relation *input, const fw_expr *tuple);
fw_relation *fw_relation_where(fw_script *script, fw_relation *input, const fw_expr *condition);
fw_relation *fw_relation_aggregate(fw_script *script, fw_relation *input, fw_exprs keys,
                                   fw_exprs aggregates);
fw_relation *fw_relation_distinct(fw_script *script, fw_relation *input);
fw_relation *fw_relation_sort(fw_script *script, fw_relation *input, fw_exprs sort_keys,
                              fw_order_need sorted_for);
fw_exprs fw_ascending(fw_script *script, fw_exprs values);
fw_relation *fw_relation_limit(fw_script *script, fw_relation *input, const fw_expr *count);
fw_relation *fw_relation_rank(fw_script *script, fw_alias input, fw_sort_keys keys, bool dense);

/* `value`, of the only row of `relation`. */
const fw_expr *fw_relation_scalar(fw_script *script, fw_alias input, const fw_expr *value);

/* ---- Operators with several inputs (combine.c) ---- */

typedef struct {
    fw_alias alias;
    fw_exprs keys; /* none for ALL, and for a CROSS */
    bool inner;    /* COGROUP: no group where this bag is empty */
    bool outer;    /* JOIN: its rows stay where they match nothing */
} fw_keyed_input;
typedef FW_ARRAY(fw_keyed_input) fw_keyed_inputs;

/* Casts the inputs' keys to the types that they share. */
void fw_unify_keys(fw_script *script, fw_keyed_inputs inputs);

/* Joins where the keys, which are columns of each side, are EQUAL or else the SAME. */
fw_relation *fw_relation_pair(fw_script *script, fw_form match, fw_relation *left,
                              fw_exprs left_keys, fw_relation *right, fw_exprs right_keys);

/* `expr`, for an input whose columns come after `offset` others. */
const fw_expr *fw_expr_shifted(fw_script *script, const fw_expr *expr, size_t offset);

fw_relation *fw_relation_join(fw_script *script, fw_keyed_inputs inputs);
fw_relation *fw_relation_union(fw_script *script, fw_relations inputs, bool by_name);

/* ---- GENERATE (generate.c) ---- */

typedef struct {
    const fw_expr *value;
    bool flatten;
    fw_fields declared; /* by AS */
    fw_place place;
} fw_item;
typedef FW_ARRAY(fw_item) fw_items;

fw_relation *fw_relation_generate(fw_script *script, fw_relation *input, fw_items items);

/* The same within a FOREACH, for each `variable` in `bag`. */
const fw_expr *fw_expr_generate(fw_script *script, const fw_expr *bag, const fw_expr *variable,
                                fw_items items);
const fw_expr *fw_expr_cross(fw_script *script, fw_exprs bags);

/* ---- GROUP (group.c, group_rows.c) ---- */

fw_relation *fw_relation_group(fw_script *script, fw_keyed_inputs inputs);
fw_relation *fw_relation_filter(fw_script *script, fw_relation *input, const fw_expr *condition);

/* Like fw_relation_project, but over a GROUP it builds only the bags that are needed. */
fw_relation *fw_relation_compute(fw_script *script, fw_relation *input, fw_exprs columns);

/* Over a GROUP: a row for each combination of the tuples of those `columns` that are `to_explode`,
 * each of which becomes its tuple. Clears the flags of those that it could do without building
 * their bags, and gives nullptr if there are none. */
fw_relation *fw_relation_ungroup(fw_script *script, fw_relation *input, fw_exprs columns,
                                 bool *to_explode);

/* ---- CUBE (cube.c) ---- */

typedef struct {
    bool rollup;
    fw_exprs dimensions;
} fw_cube_part;
typedef FW_ARRAY(fw_cube_part) fw_cube_parts;

/* A bag of a tuple for each subtotal that the row counts towards. */
const fw_expr *fw_expr_subtotals(fw_script *script, fw_cube_parts parts);
fw_relation *fw_relation_cube(fw_script *script, fw_relation *input, fw_cube_parts parts);

/* ---- LOAD and STREAM (load.c, stream.c) ---- */

/* `declared` is the tuple of the AS clause, or nullptr. */
fw_relation *fw_relation_load(fw_script *script, const char *path, fw_callee loader,
                              const fw_schema *declared);

/* One end of a STREAM's program. */
typedef struct {
    const char *file; /* nullptr for standard input or output */
    fw_words format;  /* the arguments of PigStreaming */
} fw_stream_end;

typedef struct fw_stream_command {
    const char *program;
    fw_stream_end input, output;
    fw_words shipped;
} fw_stream_command;

fw_relation *fw_relation_stream(fw_script *script, fw_relation *input,
                                const fw_stream_command *command, const fw_schema *declared);
