/* Making tuples, bags and maps, and taking them apart. */
#include "pig/expression.h"

/* With one field whose width is unknown, the tuple is open, and all its fields lose their types. */
static const fw_expr *open_tuple(fw_script *script, fw_exprs fields)
{
    const fw_schema *open = fw_schema_of(FW_KIND_TUPLE);
    const fw_expr *whole = nullptr;
    for (size_t i = 0; i < fields.count;) {
        fw_exprs run = {};
        for (; i < fields.count && !fields.items[i]->spread; i++) {
            FW_ADD(script, run,
                   fw_expr_convert(script, fields.items[i], fw_schema_of(FW_KIND_BYTEARRAY)));
        }
        const fw_expr *part =
            run.count ? fw_expr_form(script, FW_FORM_LIST, open, run) : fields.items[i++];
        whole = whole ? FW_FORM(script, FW_FORM_CONCATENATE, open, whole, part) : part;
    }
    if (!whole) {
        return fw_expr_form(script, FW_FORM_LIST, open, fields);
    }
    fw_expr *tuple = FW_NEW(script, fw_expr, *whole);
    tuple->spread = false;
    tuple->name = nullptr;
    return tuple;
}

const fw_expr *fw_expr_tuple(fw_script *script, fw_exprs fields)
{
    fw_fields schema = {};
    bool open = fields.count == 0;
    for (size_t i = 0; i < fields.count; i++) {
        FW_ADD(script, schema, {fields.items[i]->name, fields.items[i]->type});
        open |= fields.items[i]->spread;
    }
    return open ? open_tuple(script, fields)
                : fw_expr_form(script, FW_FORM_TUPLE, fw_schema_tuple(script, schema), fields);
}

/* Unlike an operator, a container keeps each value as it is: an int beside a long is not widened,
 * so they have no common type. */
static bool alike(const fw_schema *a, const fw_schema *b)
{
    if (a->kind == FW_KIND_NULL || b->kind == FW_KIND_NULL) {
        return true;
    }
    bool same = a->kind == b->kind && a->fields.count == b->fields.count;
    for (size_t i = 0; same && i < a->fields.count; i++) {
        same = alike(a->fields.items[i].type, b->fields.items[i].type);
    }
    return same && (!a->item || alike(a->item, b->item));
}

static const fw_schema *shared_type(fw_script *script, fw_exprs values, fw_kind otherwise)
{
    const fw_schema *type = fw_schema_of(values.count ? FW_KIND_NULL : otherwise);
    for (size_t i = 0; i < values.count; i++) {
        if (!alike(type, values.items[i]->type)) {
            return fw_schema_of(otherwise);
        }
        type = fw_schema_unify(script, type, values.items[i]->type);
    }
    return type;
}

const fw_expr *fw_expr_bag(fw_script *script, fw_exprs items)
{
    if (items.count == 1 && items.items[0]->spread) {
        const fw_expr *field = fw_expr_variable(script, fw_schema_of(FW_KIND_BYTEARRAY));
        return fw_expr_transform(script, items.items[0], field,
                                 fw_expr_tuple(script, FW_EXPRS(script, field)));
    }
    fw_exprs tuples = {};
    for (size_t i = 0; i < items.count; i++) {
        const fw_expr *item = fw_expr_named(script, items.items[i], nullptr);
        FW_ADD(script, tuples,
               item->type->kind == FW_KIND_TUPLE ? item
                                                 : fw_expr_tuple(script, FW_EXPRS(script, item)));
    }
    const fw_schema *type = shared_type(script, tuples, FW_KIND_TUPLE);
    for (size_t i = 0; i < tuples.count; i++) {
        tuples.items[i] = fw_expr_convert(script, tuples.items[i], type);
    }
    return fw_expr_form(script, FW_FORM_LIST, fw_schema_bag(script, type), tuples);
}

static const fw_expr *map_from_bag(fw_script *script, const fw_expr *bag)
{
    const fw_expr *entry = fw_expr_variable(script, bag->type->item);
    const fw_schema *value = fw_expr_field(script, entry, 1)->type;
    fw_fields fields = {};
    FW_ADD(script, fields, {nullptr, fw_schema_of(FW_KIND_CHARARRAY)});
    FW_ADD(script, fields, {nullptr, value});
    bag = fw_expr_convert(script, bag, fw_schema_bag(script, fw_schema_tuple(script, fields)));
    return fw_expr_call_exactly(script, "(map)", FW_EXPRS(script, bag),
                                fw_schema_map(script, value));
}

const fw_expr *fw_expr_map(fw_script *script, fw_exprs keys_and_values)
{
    const fw_expr **items = keys_and_values.items;
    if (keys_and_values.count == 0) {
        return fw_expr_form(script, FW_FORM_EMPTY_MAP, fw_schema_of(FW_KIND_MAP), keys_and_values);
    }
    if (keys_and_values.count == 1 && items[0]->type->kind == FW_KIND_BAG) {
        return map_from_bag(script, items[0]);
    }
    if (keys_and_values.count % 2) {
        fw_reject(script, "a map is made of keys and values in turn, or of one bag of pairs");
    }
    fw_exprs values = {};
    for (size_t i = 1; i < keys_and_values.count; i += 2) {
        FW_ADD(script, values, items[i]);
    }
    const fw_schema *type = shared_type(script, values, FW_KIND_BYTEARRAY);
    fw_exprs entries = {};
    for (size_t i = 0; i < values.count; i++) {
        const fw_expr *key = fw_expr_cast(script, items[2 * i], fw_schema_of(FW_KIND_CHARARRAY));
        const fw_expr *value = fw_expr_convert(script, values.items[i], type);
        FW_ADD(script, entries, fw_expr_tuple(script, FW_EXPRS(script, key, value)));
    }
    return map_from_bag(script, fw_expr_bag(script, entries));
}

static const fw_expr *at_position(fw_script *script, fw_form form, const fw_expr *whole,
                                  size_t index, fw_field field)
{
    return fw_expr_make(script, (fw_expr){.kind = FW_EXPR_FORM,
                                          .form = form,
                                          .operands = FW_EXPRS(script, whole),
                                          .index = index,
                                          .type = field.type,
                                          .name = field.name});
}

const fw_expr *fw_expr_field(fw_script *script, const fw_expr *tuple, size_t index)
{
    if (fw_schema_is_open(tuple->type)) {
        return at_position(script, FW_FORM_ELEMENT, tuple, index,
                           (fw_field){.type = fw_schema_of(FW_KIND_BYTEARRAY)});
    }
    if (index >= tuple->type->fields.count) {
        fw_reject(script, "there is no $%zu in %s", index, fw_schema_text(script, tuple->type));
    }
    fw_field field = tuple->type->fields.items[index];
    if (!fw_expr_is(tuple, FW_FORM_TUPLE)) {
        return at_position(script, FW_FORM_FIELD, tuple, index, field);
    }
    fw_expr *value = FW_NEW(script, fw_expr, *tuple->operands.items[index]);
    value->name = field.name;
    value->type = field.type;
    value->place = script->place;
    return value;
}

fw_exprs fw_expr_range(fw_script *script, const fw_expr *tuple, size_t first, size_t last)
{
    if (last == FW_NOT_FOUND && fw_schema_is_open(tuple->type)) {
        fw_field tail = {.type = tuple->type};
        fw_expr *rest =
            FW_NEW(script, fw_expr,
                   *(first ? at_position(script, FW_FORM_TAIL, tuple, first, tail) : tuple));
        rest->spread = true;
        return FW_EXPRS(script, rest);
    }
    fw_exprs fields = FW_EXPRS(script, fw_expr_field(script, tuple, first));
    last = last == FW_NOT_FOUND ? tuple->type->fields.count - 1 : last;
    if (last < first || last - first >= FW_LARGEST_EXPRESSION) {
        fw_reject(script, "a range cannot run from $%zu to $%zu", first, last);
    }
    for (size_t i = first + 1; i <= last; i++) {
        FW_ADD(script, fields, fw_expr_field(script, tuple, i));
    }
    return fields;
}

fw_exprs fw_expr_fields(fw_script *script, const fw_expr *tuple)
{
    return fw_expr_range(script, tuple, 0, FW_NOT_FOUND);
}

const fw_expr *fw_expr_lookup(fw_script *script, const fw_expr *map, const fw_expr *key)
{
    if (map->type->kind != FW_KIND_MAP && !fw_schema_is_untyped(map->type)) {
        fw_reject(script, "# looks in a map, but this is %s", fw_schema_text(script, map->type));
    }
    const fw_schema *value = map->type->item ? map->type->item : fw_schema_of(FW_KIND_BYTEARRAY);
    map = fw_expr_convert(script, map, fw_schema_map(script, value));
    key = fw_expr_convert(script, key, fw_schema_of(FW_KIND_CHARARRAY));
    return FW_FORM(script, FW_FORM_LOOKUP, value, map, key);
}

const fw_expr *fw_expr_entries(fw_script *script, const fw_expr *map)
{
    fw_fields fields = {};
    FW_ADD(script, fields, {"key", fw_schema_of(FW_KIND_CHARARRAY)});
    FW_ADD(script, fields, {"value", map->type->item});
    const fw_expr *entries =
        FW_FORM(script, FW_FORM_ENTRIES, fw_schema_bag(script, fw_schema_tuple(script, fields)),
                fw_expr_convert(script, map, fw_schema_map(script, map->type->item)));
    return fw_expr_named(script, entries, map->name);
}

const fw_expr *fw_expr_transform(fw_script *script, const fw_expr *bag, const fw_expr *variable,
                                 const fw_expr *tuple)
{
    return FW_FORM(script, FW_FORM_TRANSFORM, fw_schema_bag(script, tuple->type), bag, variable,
                   tuple);
}

const fw_expr *fw_expr_order(fw_script *script, const fw_expr *bag, fw_sort_keys keys)
{
    fw_words words = {};
    for (size_t i = 0; i < keys.count; i++) {
        if (keys.items[i].with_rest && keys.items[i].field) {
            fw_reject(script, "a nested ORDER of a bag with no schema needs both ends of a range");
        }
        char direction = keys.items[i].descending ? 'd' : 'a';
        FW_ADD(script, words,
               keys.items[i].with_rest
                   ? fw_format_text(script, "*%c", direction)
                   : fw_format_text(script, "%zu%c", keys.items[i].field, direction));
    }
    const fw_expr *spelled =
        fw_expr_constant(script, FW_KIND_CHARARRAY, fw_join(script, words, ","));
    fw_expr *call = FW_NEW(script, fw_expr, *FW_CALL(script, "(order)", bag, spelled));
    call->sort_keys = keys;
    return call;
}

/* Pig compares tuples by size and then field by field, with null smallest there too. */
static void add_sort_key(fw_script *script, fw_exprs *keys, const fw_expr *value, fw_form direction)
{
    fw_kind kind = value->type->kind;
    if (kind == FW_KIND_MAP) {
        fw_reject(script, "cannot sort by a map");
    }
    if (fw_schema_is_open(value->type) || kind == FW_KIND_BAG) {
        const fw_expr *size = FW_FORM(script, FW_FORM_LENGTH, fw_schema_of(FW_KIND_LONG), value);
        add_sort_key(script, keys, size, direction);
    }
    if (fw_schema_is_open(value->type)) {
        const fw_expr *field = fw_expr_variable(script, fw_schema_of(FW_KIND_BYTEARRAY));
        const fw_expr *least = fw_expr_constant(script, FW_KIND_BYTEARRAY, "");
        value = FW_FORM(script, FW_FORM_TRANSFORM, value->type, value, field,
                        FW_FORM(script, FW_FORM_COALESCE, field->type, field, least));
    } else if (kind == FW_KIND_BIGINTEGER || kind == FW_KIND_BIGDECIMAL) {
        add_sort_key(script, keys, fw_expr_convert(script, value, fw_schema_of(FW_KIND_DOUBLE)),
                     direction);
    } else if (kind == FW_KIND_TUPLE) {
        const fw_expr *absent = FW_TEST(script, FW_FORM_IS_NULL, value);
        if (!fw_expr_is(value, FW_FORM_TUPLE)) {
            add_sort_key(script, keys, FW_TEST(script, FW_FORM_NOT, absent), direction);
        }
        for (size_t i = 0; i < value->type->fields.count; i++) {
            add_sort_key(script, keys, fw_expr_field(script, value, i), direction);
        }
        return;
    }
    FW_ADD(script, *keys, FW_FORM(script, direction, value->type, value));
}

fw_exprs fw_expr_sort_keys(fw_script *script, const fw_expr *tuple, fw_sort_keys keys)
{
    fw_exprs sorted_by = {};
    for (size_t i = 0; i < keys.count; i++) {
        fw_sort_key key = keys.items[i];
        add_sort_key(
            script, &sorted_by,
            fw_expr_range(script, tuple, key.field, key.with_rest ? FW_NOT_FOUND : key.field)
                .items[0],
            key.descending ? FW_FORM_DESCENDING : FW_FORM_ASCENDING);
    }
    return sorted_by;
}
