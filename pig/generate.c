/* GENERATE, with FLATTEN and AS, as Pig's POForEach and LOGenerate have them.
 *
 * Flattening takes two moves. A bag is first exploded, so that in each row the item is one of its
 * tuples; then every flattened item is a tuple, whose fields are spread out. */
#include "pig/relation.h"

/* The item's value, with a flattened map made a bag. */
static const fw_expr *value_of(fw_script *script, fw_item item)
{
    return item.flatten && item.value->type->kind == FW_KIND_MAP
               ? fw_expr_entries(script, item.value)
               : item.value;
}

static bool explodes(fw_item item) { return item.flatten && item.value->type->kind >= FW_KIND_BAG; }

static const fw_expr *one_null(fw_script *script, const fw_schema *list, const fw_schema *item)
{
    return FW_FORM(script, FW_FORM_LIST, list, fw_expr_null(script, item));
}

/* An empty bag drops its row, but a null one keeps it, filled with nulls. */
static const fw_expr *tuples_of(fw_script *script, const fw_expr *bag)
{
    return FW_FORM(script, FW_FORM_COALESCE, bag->type, bag,
                   one_null(script, bag->type, bag->type->item));
}

static fw_exprs spread_out(fw_script *script, fw_item item, const fw_expr *tuple)
{
    if (fw_schema_is_open(tuple->type)) {
        if (item.declared.count) {
            return fw_expr_range(script, tuple, 0, item.declared.count - 1);
        }
        const fw_expr *nulls = one_null(script, tuple->type, fw_schema_of(FW_KIND_BYTEARRAY));
        return fw_expr_fields(
            script,
            item.flatten ? FW_FORM(script, FW_FORM_COALESCE, tuple->type, tuple, nulls) : tuple);
    }
    fw_exprs fields = fw_expr_fields(script, tuple);
    for (size_t i = 0; item.flatten && i < fields.count; i++) {
        if (fields.items[i]->name) {
            const char *name =
                fw_format_text(script, "%s::%s", item.value->name ? item.value->name : "null",
                               fields.items[i]->name);
            fields.items[i] = fw_expr_named(script, fields.items[i], name);
        }
    }
    return fields;
}

static void apply_declaration(fw_script *script, fw_exprs fields, fw_fields declared)
{
    if (declared.count != fields.count) {
        fw_reject(script, "AS names %zu field%s, but there %s %zu here", declared.count,
                  declared.count == 1 ? "" : "s", fields.count == 1 ? "is" : "are", fields.count);
    }
    for (size_t i = 0; i < fields.count; i++) {
        const fw_expr *value = fw_expr_cast(script, fields.items[i], declared.items[i].type);
        fields.items[i] = fw_expr_named(
            script, value, declared.items[i].name ? declared.items[i].name : value->name);
    }
}

/* A ?: borrows the name of its first result, and gives it up to a field that has a better claim. */
static void return_borrowed_names(fw_script *script, fw_exprs fields, const bool *borrowed)
{
    for (size_t i = 0; i < fields.count; i++) {
        for (size_t j = 0; borrowed[i] && fields.items[i]->name && j < fields.count; j++) {
            if (j != i && fields.items[j]->name &&
                strcmp(fields.items[i]->name, fields.items[j]->name) == 0) {
                fields.items[i] = fw_expr_named(script, fields.items[i], nullptr);
            }
        }
    }
}

/* The output row, given each item's value once its bag has been exploded. */
static const fw_expr *assemble(fw_script *script, fw_items items, fw_exprs values)
{
    fw_exprs all = {};
    FW_ARRAY(bool) borrowed = {};
    for (size_t i = 0; i < items.count; i++) {
        fw_item item = items.items[i];
        const fw_expr *value = values.items[i];
        script->place = item.place;
        if (item.flatten && fw_schema_is_untyped(value->type) && item.declared.count > 1) {
            value = fw_expr_convert(script, value, fw_schema_of(FW_KIND_TUPLE));
        }
        bool several = value->type->kind == FW_KIND_TUPLE && (item.flatten || item.value->spread);
        fw_exprs fields = several ? spread_out(script, item, value) : FW_EXPRS(script, value);
        if (item.declared.count) {
            apply_declaration(script, fields, item.declared);
        }
        fw_exprs_extend(script, &all, fields);
        while (borrowed.count < all.count) {
            FW_ADD(script, borrowed,
                   fw_expr_is(item.value, FW_FORM_CHOOSE) && !several && !item.declared.count);
        }
    }
    return_borrowed_names(script, all, borrowed.items);
    const fw_expr *row = fw_expr_tuple(script, all);
    fw_schema_check_names(script, row->type);
    return row;
}

static fw_relation *explode(fw_script *script, fw_relation *input, size_t index)
{
    fw_exprs columns = fw_relation_columns(script, input);
    const fw_expr *bag = columns.items[index];
    columns.items[index] =
        FW_FORM(script, FW_FORM_EXPLODE, bag->type->item, tuples_of(script, bag));
    return fw_relation_project(script, input, columns);
}

fw_relation *fw_relation_generate(fw_script *script, fw_relation *input, fw_items items)
{
    fw_exprs values = {};
    bool *to_explode = fw_new(script, items.count, sizeof(bool));
    bool flattens = false;
    for (size_t i = 0; i < items.count; i++) {
        FW_ADD(script, values, value_of(script, items.items[i]));
        flattens |= items.items[i].flatten;
        to_explode[i] = explodes(items.items[i]);
    }
    if (!flattens) {
        return fw_relation_of_tuple(script, input, assemble(script, items, values));
    }
    fw_relation *rows =
        input->grouping ? fw_relation_ungroup(script, input, values, to_explode) : nullptr;
    rows = rows ? rows : fw_relation_compute(script, input, values);
    for (size_t i = 0; i < items.count; i++) {
        rows = to_explode[i] ? explode(script, rows, i) : rows;
    }
    return fw_relation_of_tuple(script, rows,
                                assemble(script, items, fw_relation_columns(script, rows)));
}

/* The bag of `tuple` for every combination of the variables, each running through its bag. */
static const fw_expr *product(fw_script *script, fw_exprs bags, fw_exprs variables,
                              const fw_expr *tuple)
{
    size_t last = bags.count - 1;
    const fw_expr *result =
        fw_expr_transform(script, bags.items[last], variables.items[last], tuple);
    while (last-- > 0) {
        const fw_expr *lists =
            fw_expr_transform(script, bags.items[last], variables.items[last], result);
        result = FW_FORM(script, FW_FORM_MERGE, result->type, lists);
    }
    return result;
}

const fw_expr *fw_expr_generate(fw_script *script, const fw_expr *bag, const fw_expr *variable,
                                fw_items items)
{
    fw_exprs bags = FW_EXPRS(script, bag);
    fw_exprs variables = FW_EXPRS(script, variable);
    fw_exprs values = {};
    for (size_t i = 0; i < items.count; i++) {
        const fw_expr *value = value_of(script, items.items[i]);
        if (explodes(items.items[i])) {
            FW_ADD(script, bags, tuples_of(script, value));
            value = fw_expr_variable(script, value->type->item);
            FW_ADD(script, variables, value);
        }
        FW_ADD(script, values, value);
    }
    return product(script, bags, variables, assemble(script, items, values));
}

const fw_expr *fw_expr_cross(fw_script *script, fw_exprs bags)
{
    fw_exprs variables = {};
    fw_exprs fields = {};
    for (size_t i = 0; i < bags.count; i++) {
        FW_ADD(script, variables, fw_expr_variable(script, bags.items[i]->type->item));
        fw_item item = {.value = bags.items[i], .flatten = true};
        fw_exprs_extend(script, &fields, spread_out(script, item, variables.items[i]));
    }
    return product(script, bags, variables, fw_expr_tuple(script, fields));
}
