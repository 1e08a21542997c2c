/* What a GROUP or COGROUP was made from. Its own relation builds every bag whole, but a FOREACH or
 * FILTER that reads it starts again from here, and asks only for what it needs.
 *
 * In expressions over a group, column 0 is the key and column 1 + i is the bag of input i. */
#pragma once

#include "pig/relation.h"

/* Some rows of one input, and the tuple that each puts into a bag. */
typedef struct {
    size_t input;
    fw_relation *rows;
    fw_exprs keys; /* columns of `rows` */
    const fw_expr *tuple;
} fw_members;

typedef struct fw_grouping {
    FW_ARRAY(fw_members) inputs;
    const fw_expr *condition; /* of the FILTERs that followed, or nullptr */
} fw_grouping;

/* The value of `group`, given the keys. */
const fw_expr *fw_group_key(fw_script *script, fw_exprs keys);

/* The last operand of a TRANSFORM or SELECT, as an expression over the members' rows. nullptr if it
 * looks beyond its own tuple and the key. */
const fw_expr *fw_members_apply(fw_script *script, const fw_members *members,
                                const fw_expr *lambda);

/* Where `columns` read only the first few tuples of each sorted bag, a grouping of just those. */
const fw_grouping *fw_grouping_of_top_rows(fw_script *script, const fw_grouping *grouping,
                                           fw_exprs columns);
