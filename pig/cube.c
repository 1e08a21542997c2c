/* CUBE: each row is repeated for every subtotal that it counts towards, and the copies are grouped,
 * as in Pig's LogicalPlanBuilder. */
#include "pig/relation.h"

enum { MOST_SUBTOTALS = 4096, MOST_DIMENSIONS = 32 };

/* Each subtotal, as a bit for every dimension that it keeps. */
typedef FW_ARRAY(uint32_t) subtotals;

static subtotals combine(fw_script *script, subtotals earlier, fw_cube_part part, size_t first)
{
    if (fw_schema_is_open(fw_expr_tuple(script, part.dimensions)->type)) {
        fw_reject(script, "CUBE and ROLLUP need one or more known fields");
    }
    size_t count = part.dimensions.count;
    uint64_t own = part.rollup || count > MOST_DIMENSIONS ? count + 1 : UINT64_C(1) << count;
    if (first + count > MOST_DIMENSIONS || own * earlier.count > MOST_SUBTOTALS) {
        fw_reject(script, "a CUBE can have at most %d dimensions and %d subtotals", MOST_DIMENSIONS,
                  MOST_SUBTOTALS);
    }
    subtotals all = {};
    for (size_t i = 0; i < earlier.count; i++) {
        for (uint64_t j = 0; j < own; j++) {
            uint64_t kept = part.rollup ? (UINT64_C(1) << j) - 1 : j;
            FW_ADD(script, all, earlier.items[i] | (uint32_t)(kept << first));
        }
    }
    return all;
}

/* Null marks a subtotal, so a dimension that is null gets a word instead. */
static const fw_expr *never_null(fw_script *script, const fw_expr *dimension)
{
    fw_kind kind = dimension->type->kind;
    if (kind != FW_KIND_CHARARRAY && kind != FW_KIND_BYTEARRAY) {
        return dimension;
    }
    return FW_FORM(script, FW_FORM_COALESCE, dimension->type, dimension,
                   fw_expr_constant(script, kind, "unknown"));
}

static fw_exprs dimensions_of(fw_script *script, fw_cube_parts parts)
{
    fw_exprs dimensions = {};
    for (size_t i = 0; i < parts.count; i++) {
        fw_exprs_extend(script, &dimensions, parts.items[i].dimensions);
    }
    return dimensions;
}

const fw_expr *fw_expr_subtotals(fw_script *script, fw_cube_parts parts)
{
    subtotals all = {};
    FW_ADD(script, all, 0);
    for (size_t i = 0, first = 0; i < parts.count; first += parts.items[i++].dimensions.count) {
        all = combine(script, all, parts.items[i], first);
    }
    fw_exprs dimensions = dimensions_of(script, parts);
    fw_exprs tuples = {};
    for (size_t i = 0; i < all.count; i++) {
        fw_exprs values = {};
        for (size_t j = 0; j < dimensions.count; j++) {
            const fw_expr *dimension = dimensions.items[j];
            FW_ADD(script, values,
                   all.items[i] >> j & 1 ? never_null(script, dimension)
                                         : fw_expr_null(script, dimension->type));
        }
        FW_ADD(script, tuples, fw_expr_tuple(script, values));
    }
    return fw_expr_bag(script, tuples);
}

static bool is_among(const fw_expr *value, fw_exprs list)
{
    bool found = false;
    for (size_t i = 0; i < list.count; i++) {
        found |= fw_expr_equal(value, list.items[i]);
    }
    return found;
}

fw_relation *fw_relation_cube(fw_script *script, fw_relation *input, fw_cube_parts parts)
{
    fw_exprs dimensions = dimensions_of(script, parts);
    fw_items items = {};
    FW_ADD(script, items,
           {fw_expr_subtotals(script, parts), .flatten = true,
            .declared = fw_expr_tuple(script, dimensions)->type->fields, .place = script->place});
    fw_exprs fields = fw_expr_fields(script, fw_relation_row(script, input));
    for (size_t i = 0; i < fields.count; i++) {
        if (!is_among(fields.items[i], dimensions)) {
            FW_ADD(script, items, {fields.items[i], .place = script->place});
        }
    }
    fw_relation *copies = fw_relation_generate(script, input, items);
    fw_keyed_inputs inputs = {};
    FW_ADD(
        script, inputs,
        {{.name = "cube", .relation = copies},
         .keys = fw_expr_range(script, fw_relation_row(script, copies), 0, dimensions.count - 1)});
    return fw_relation_group(script, inputs);
}
