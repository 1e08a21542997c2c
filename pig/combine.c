/* JOIN, CROSS and UNION. */
#include "pig/relation.h"

static const fw_schema *shared_key_type(fw_script *script, fw_keyed_inputs inputs, size_t index)
{
    const fw_schema *type = inputs.items[0].keys.items[index]->type;
    for (size_t i = 0; i < inputs.count; i++) {
        const fw_expr *key = inputs.items[i].keys.items[index];
        const fw_schema *both = fw_schema_unify(script, type, key->type);
        if (!both) {
            fw_reject(script, "the keys do not match: %s in %s, but %s in %s",
                      fw_schema_text(script, type), inputs.items[0].alias.name,
                      fw_schema_text(script, key->type), inputs.items[i].alias.name);
        }
        type = both;
    }
    if (type->kind == FW_KIND_MAP || (type->kind == FW_KIND_BAG && inputs.count > 1)) {
        fw_reject(script, "a %s cannot be a key", fw_kind_names[type->kind]);
    }
    return type;
}

/* Across inputs a tuple is a compound key, which matches nothing if any part is null. */
static void spread_tuple_keys(fw_script *script, fw_keyed_inputs inputs)
{
    bool all_compound = inputs.count > 1;
    for (size_t i = 0; i < inputs.count; i++) {
        fw_exprs keys = inputs.items[i].keys;
        all_compound &= keys.count > 1 || (keys.count && keys.items[0]->type->fields.count > 1);
    }
    for (size_t i = 0; all_compound && i < inputs.count; i++) {
        fw_exprs *keys = &inputs.items[i].keys;
        *keys = keys->count == 1 ? fw_expr_fields(script, keys->items[0]) : *keys;
    }
}

void fw_unify_keys(fw_script *script, fw_keyed_inputs inputs)
{
    spread_tuple_keys(script, inputs);
    size_t count = inputs.items[0].keys.count;
    for (size_t i = 1; i < inputs.count; i++) {
        if (inputs.items[i].keys.count != count) {
            fw_reject(script, "%s has %zu keys, but %s has %zu", inputs.items[0].alias.name, count,
                      inputs.items[i].alias.name, inputs.items[i].keys.count);
        }
    }
    for (size_t key = 0; key < count; key++) {
        const fw_schema *type = shared_key_type(script, inputs, key);
        for (size_t i = 0; i < inputs.count; i++) {
            const fw_expr **value = &inputs.items[i].keys.items[key];
            *value = fw_expr_convert(script, *value, type);
        }
    }
}

static const fw_expr *shift_column(fw_script *script, const fw_expr *node, void *offset)
{
    return node->kind == FW_EXPR_COLUMN ? fw_expr_column(script, node->index + *(size_t *)offset,
                                                         (fw_field){node->name, node->type})
                                        : nullptr;
}

const fw_expr *fw_expr_shifted(fw_script *script, const fw_expr *expr, size_t offset)
{
    return fw_expr_rewrite(script, expr, shift_column, &offset);
}

fw_relation *fw_relation_pair(fw_script *script, fw_form match, fw_relation *left,
                              fw_exprs left_keys, fw_relation *right, fw_exprs right_keys)
{
    fw_exprs matches = {};
    for (size_t i = 0; i < left_keys.count; i++) {
        const fw_expr *other =
            fw_expr_shifted(script, right_keys.items[i], fw_relation_width(left));
        FW_ADD(script, matches, FW_TEST(script, match, left_keys.items[i], other));
    }
    fw_exprs columns = fw_relation_columns(script, left);
    fw_exprs_extend(script, &columns, fw_relation_columns(script, right));
    fw_relation join = {.kind = FW_RELATION_JOIN, .row = fw_expr_tuple(script, columns)->type};
    FW_ADD(script, join.inputs, left);
    FW_ADD(script, join.inputs, right);
    if (matches.count) {
        FW_ADD(script, join.exprs, fw_expr_connect(script, FW_FORM_AND, matches));
    }
    return fw_relation_make(script, join);
}

static void add_prefixed_fields(fw_script *script, fw_exprs *fields, fw_alias input, size_t offset)
{
    const fw_expr *row = fw_expr_shifted(script, fw_relation_row(script, input.relation), offset);
    fw_exprs own = fw_expr_fields(script, row);
    for (size_t i = 0; i < own.count; i++) {
        const char *name = own.items[i]->name;
        name = name ? fw_format_text(script, "%s::%s", input.name, name) : nullptr;
        FW_ADD(script, *fields, fw_expr_named(script, own.items[i], name));
    }
}

static void check_joined(fw_script *script, fw_keyed_inputs inputs, size_t index)
{
    fw_alias input = inputs.items[index].alias;
    for (size_t i = 0; i < inputs.count; i++) {
        if (i != index && inputs.items[i].outer && fw_schema_is_open(input.relation->row)) {
            fw_reject_schemaless(
                script, "an outer join needs the schema of %s, to fill its fields with nulls",
                input.name);
        }
    }
}

fw_relation *fw_relation_join(fw_script *script, fw_keyed_inputs inputs)
{
    fw_unify_keys(script, inputs);
    fw_relation *joined = nullptr;
    fw_exprs first_keys = {};
    fw_exprs fields = {};
    for (size_t i = 0; i < inputs.count; i++) {
        fw_keyed_input input = inputs.items[i];
        check_joined(script, inputs, i);
        for (size_t j = 0; j < input.keys.count; j++) { /* an instant is the same in any zone */
            const fw_expr **key = &input.keys.items[j];
            if ((*key)->type->kind == FW_KIND_DATETIME) {
                *key = FW_FORM(script, FW_FORM_MILLISECONDS, (*key)->type, *key);
            }
        }
        fw_exprs keys;
        fw_relation *keyed = fw_relation_extend(script, input.alias.relation, input.keys, &keys);
        add_prefixed_fields(script, &fields, input.alias, joined ? fw_relation_width(joined) : 0);
        if (!joined) {
            joined = keyed;
            first_keys = keys;
            continue;
        }
        joined = fw_relation_pair(script, FW_FORM_EQUAL, joined, first_keys, keyed, keys);
        joined->keeps_left = inputs.items[0].outer;
        joined->keeps_right = input.outer;
    }
    const fw_expr *row = fw_expr_tuple(script, fields);
    fw_schema_check_names(script, row->type);
    return fw_relation_of_tuple(script, joined, row);
}

static const fw_schema *union_type(fw_script *script, fw_field a, fw_field b)
{
    const fw_schema *type = fw_schema_unify(script, a.type, b.type);
    if (!type) {
        fw_reject(script, "UNION cannot put %s and %s in one field%s%s; cast one of them",
                  fw_schema_text(script, a.type), fw_schema_text(script, b.type),
                  a.name ? ", " : "", a.name ? a.name : "");
    }
    return type;
}

static const fw_schema *merge_by_position(fw_script *script, const fw_schema *a, const fw_schema *b)
{
    fw_fields fields = {};
    for (size_t i = 0; a->fields.count == b->fields.count && i < a->fields.count; i++) {
        fw_field field = a->fields.items[i];
        FW_ADD(script, fields,
               {field.name ? field.name : b->fields.items[i].name,
                union_type(script, field, b->fields.items[i])});
    }
    return fw_schema_tuple(script, fields);
}

/* ONSCHEMA also takes a::x for x. */
static size_t find_counterpart(fw_script *script, const fw_schema *tuple, const char *name)
{
    size_t found = fw_schema_find(script, tuple, name);
    for (const char *rest = name; found == FW_NOT_FOUND && (rest = strstr(rest, "::"));) {
        rest += 2;
        found = fw_schema_find(script, tuple, rest);
        found = found != FW_NOT_FOUND && strcmp(tuple->fields.items[found].name, rest) == 0
                    ? found
                    : FW_NOT_FOUND;
    }
    return found;
}

static const fw_schema *merge_by_name(fw_script *script, const fw_schema *a, const fw_schema *b)
{
    fw_fields fields = {};
    bool *matched = fw_new(script, b->fields.count, sizeof(bool));
    for (size_t i = 0; i < a->fields.count; i++) {
        fw_field field = a->fields.items[i];
        size_t index = find_counterpart(script, b, field.name);
        if (index != FW_NOT_FOUND) {
            fw_field other = b->fields.items[index];
            field.type = union_type(script, field, other);
            field.name = strlen(other.name) < strlen(field.name) ? other.name : field.name;
            matched[index] = true;
        }
        FW_ADD(script, fields, field);
    }
    for (size_t i = 0; i < b->fields.count; i++) {
        if (!matched[i]) {
            FW_ADD(script, fields, b->fields.items[i]);
        }
    }
    return fw_schema_tuple(script, fields);
}

static const fw_expr *arrange_by_name(fw_script *script, const fw_expr *row,
                                      const fw_schema *merged)
{
    fw_exprs fields = {};
    for (size_t i = 0; i < merged->fields.count; i++) {
        size_t index = find_counterpart(script, row->type, merged->fields.items[i].name);
        FW_ADD(script, fields,
               index == FW_NOT_FOUND ? fw_expr_null(script, fw_schema_of(FW_KIND_NULL))
                                     : fw_expr_field(script, row, index));
    }
    return fw_expr_tuple(script, fields);
}

static void check_named(fw_script *script, const fw_schema *row)
{
    bool named = !fw_schema_is_open(row);
    for (size_t i = 0; i < row->fields.count; i++) {
        named &= row->fields.items[i].name != nullptr;
    }
    if (!named) {
        fw_reject_schemaless(script, "UNION ONSCHEMA needs a name for every field of every input");
    }
}

fw_relation *fw_relation_union(fw_script *script, fw_relations inputs, bool by_name)
{
    const fw_schema *merged = inputs.items[0]->row;
    for (size_t i = 0; i < inputs.count; i++) {
        const fw_schema *row = inputs.items[i]->row;
        if (by_name) {
            check_named(script, row);
        }
        merged = (by_name ? merge_by_name : merge_by_position)(script, merged, row);
    }
    fw_relation all = {.kind = FW_RELATION_UNION, .row = merged};
    for (size_t i = 0; i < inputs.count; i++) {
        fw_relation *input = inputs.items[i];
        const fw_expr *row = fw_relation_row(script, input);
        const fw_expr *fitted =
            fw_expr_convert(script, by_name ? arrange_by_name(script, row, merged) : row, merged);
        bool unchanged = fw_expr_equal(fitted, row);
        FW_ADD(script, all.inputs, unchanged ? input : fw_relation_of_tuple(script, input, fitted));
    }
    return fw_relation_make(script, all);
}
