#include "pig/schema.h"

#include "core/memory.h"

const char *const fw_kind_names[FW_KIND_COUNT] = {
    "NULL",       "bytearray",  "boolean",   "int",      "long",  "float", "double",
    "biginteger", "bigdecimal", "chararray", "datetime", "tuple", "bag",   "map",
};

static const fw_schema plain[FW_KIND_COUNT] = {
    {.kind = FW_KIND_NULL},
    {.kind = FW_KIND_BYTEARRAY},
    {.kind = FW_KIND_BOOLEAN},
    {.kind = FW_KIND_INT},
    {.kind = FW_KIND_LONG},
    {.kind = FW_KIND_FLOAT},
    {.kind = FW_KIND_DOUBLE},
    {.kind = FW_KIND_BIGINTEGER},
    {.kind = FW_KIND_BIGDECIMAL},
    {.kind = FW_KIND_CHARARRAY},
    {.kind = FW_KIND_DATETIME},
    {.kind = FW_KIND_TUPLE},
    {.kind = FW_KIND_BAG, .item = &plain[FW_KIND_TUPLE]},
    {.kind = FW_KIND_MAP, .item = &plain[FW_KIND_BYTEARRAY]},
};

const fw_schema fw_label_schema = {.kind = FW_KIND_BYTEARRAY};

const fw_schema *fw_schema_of(fw_kind kind) { return &plain[kind]; }

const fw_schema *fw_schema_tuple(fw_script *script, fw_fields fields)
{
    fw_schema tuple = {.kind = FW_KIND_TUPLE, .fields = fields};
    for (size_t i = 0; i < fields.count; i++) {
        const fw_schema *inner = fields.items[i].type;
        size_t depth = 1;
        for (; inner->item; inner = inner->item) {
            depth++;
        }
        tuple.size += inner->size + 1;
        tuple.depth = FW_MAX(tuple.depth, inner->depth + depth);
    }
    if (tuple.size > FW_LARGEST_TYPE || tuple.depth > FW_DEEPEST_NESTING) {
        fw_reject(script, "a type can have at most %d fields in all, nested %d deep",
                  FW_LARGEST_TYPE, FW_DEEPEST_NESTING);
    }
    return FW_NEW(script, fw_schema, tuple);
}

const fw_schema *fw_schema_bag(fw_script *script, const fw_schema *tuple)
{
    return FW_NEW(script, fw_schema, {.kind = FW_KIND_BAG, .item = tuple});
}

const fw_schema *fw_schema_map(fw_script *script, const fw_schema *value)
{
    return FW_NEW(script, fw_schema, {.kind = FW_KIND_MAP, .item = value});
}

bool fw_schema_same(const fw_schema *a, const fw_schema *b)
{
    if (a == b || (fw_schema_is_untyped(a) && fw_schema_is_untyped(b))) {
        return true;
    }
    if (a->kind != b->kind || a->fields.count != b->fields.count ||
        a->integer_keys != b->integer_keys) {
        return false;
    }
    for (size_t i = 0; i < a->fields.count; i++) {
        if (!fw_schema_same(a->fields.items[i].type, b->fields.items[i].type)) {
            return false;
        }
    }
    return !a->item || fw_schema_same(a->item, b->item);
}

static const fw_schema *unify_tuples(fw_script *script, const fw_schema *a, const fw_schema *b)
{
    if (a->fields.count != b->fields.count) {
        return fw_schema_of(FW_KIND_TUPLE);
    }
    fw_fields fields = {};
    for (size_t i = 0; i < a->fields.count; i++) {
        fw_field left = a->fields.items[i];
        fw_field right = b->fields.items[i];
        const fw_schema *type = fw_schema_unify(script, left.type, right.type);
        if (!type) {
            return fw_schema_of(FW_KIND_TUPLE);
        }
        FW_ADD(script, fields, {left.name ? left.name : right.name, type});
    }
    return fw_schema_tuple(script, fields);
}

const fw_schema *fw_schema_unify(fw_script *script, const fw_schema *a, const fw_schema *b)
{
    if (fw_schema_is_untyped(a) || fw_schema_is_untyped(b) ||
        (fw_schema_is_number(a) && fw_schema_is_number(b))) {
        return a->kind >= b->kind ? a : b;
    }
    if (a->kind != b->kind) {
        return nullptr;
    }
    if (a->kind == FW_KIND_TUPLE) {
        return unify_tuples(script, a, b);
    }
    if (!a->item) {
        return a;
    }
    fw_schema *both = FW_NEW(script, fw_schema, *a);
    const fw_schema *item = fw_schema_unify(script, a->item, b->item);
    both->item = item ? item : fw_schema_of(FW_KIND_BYTEARRAY);
    both->integer_keys &= b->integer_keys;
    return both;
}

const fw_schema *fw_schema_declare(fw_script *script, const fw_schema *declared,
                                   const fw_schema *actual)
{
    if (fw_schema_is_untyped(declared)) {
        return actual->kind == FW_KIND_NULL ? declared : actual;
    }
    if (declared->kind != actual->kind || !fw_schema_is_nested(declared) ||
        fw_schema_is_open(actual)) {
        return declared;
    }
    if (fw_schema_is_open(declared)) {
        return actual;
    }
    fw_schema *merged = FW_NEW(script, fw_schema, *declared);
    if (declared->item) {
        merged->item = fw_schema_declare(script, declared->item, actual->item);
        merged->integer_keys = actual->integer_keys;
        return merged;
    }
    if (declared->fields.count != actual->fields.count) {
        fw_reject(script, "AS declares %s, but the value is %s", fw_schema_text(script, declared),
                  fw_schema_text(script, actual));
    }
    merged->fields = (fw_fields){};
    for (size_t i = 0; i < declared->fields.count; i++) {
        fw_field given = declared->fields.items[i];
        fw_field found = actual->fields.items[i];
        FW_ADD(script, merged->fields,
               {given.name ? given.name : found.name,
                fw_schema_declare(script, given.type, found.type)});
    }
    return merged;
}

/* Whether `name` is `ending` after one or more prefixes. */
static bool is_prefixed(const char *name, const char *ending)
{
    fw_text text = fw_text_of(name);
    return fw_text_ends_with(text, ending) &&
           fw_text_ends_with((fw_text){name, text.size - strlen(ending)}, "::");
}

size_t fw_schema_find(fw_script *script, const fw_schema *tuple, const char *name)
{
    size_t found = FW_NOT_FOUND;
    for (int exact = 1; exact >= 0 && found == FW_NOT_FOUND; exact--) {
        for (size_t i = 0; i < tuple->fields.count; i++) {
            const char *other = tuple->fields.items[i].name;
            if (!other || !(exact ? strcmp(other, name) == 0 : is_prefixed(other, name))) {
                continue;
            }
            if (found != FW_NOT_FOUND) {
                fw_reject(script, "%s could be %s or %s; write the one that you mean", name,
                          tuple->fields.items[found].name, other);
            }
            found = i;
        }
    }
    return found;
}

static const char *without_prefix(const char *name)
{
    const char *colon = name ? strrchr(name, ':') : nullptr;
    return colon ? colon + 1 : name;
}

const fw_schema *fw_schema_with_short_names(fw_script *script, const fw_schema *tuple)
{
    fw_fields fields = {};
    for (size_t i = 0; i < tuple->fields.count; i++) {
        fw_field field = tuple->fields.items[i];
        const char *name = without_prefix(field.name);
        size_t alike = 0;
        for (size_t j = 0; name && j < tuple->fields.count; j++) {
            const char *other = without_prefix(tuple->fields.items[j].name);
            alike += other && strcmp(name, other) == 0;
        }
        FW_ADD(script, fields, {alike == 1 ? name : field.name, field.type});
    }
    return fw_schema_tuple(script, fields);
}

void fw_schema_check_names(fw_script *script, const fw_schema *tuple)
{
    for (size_t i = 0; i < tuple->fields.count; i++) {
        const char *name = tuple->fields.items[i].name;
        for (size_t j = 0; name && j < i; j++) {
            const char *other = tuple->fields.items[j].name;
            if (other && strcmp(name, other) == 0) {
                fw_reject(script, "two fields are called %s; rename one with AS", name);
            }
        }
    }
}

static const char *field_text(fw_script *script, const char *name, const fw_schema *type)
{
    return fw_format_text(script, "%s%s%s", name ? name : "", name ? ": " : "",
                          fw_schema_text(script, type));
}

const char *fw_schema_fields_text(fw_script *script, const fw_schema *tuple)
{
    fw_words words = {};
    for (size_t i = 0; i < tuple->fields.count; i++) {
        fw_field field = tuple->fields.items[i];
        FW_ADD(script, words, field_text(script, field.name, field.type));
    }
    return fw_join(script, words, ",");
}

const char *fw_schema_text(fw_script *script, const fw_schema *type)
{
    if (type->kind == FW_KIND_TUPLE) {
        return fw_format_text(script, "(%s)", fw_schema_fields_text(script, type));
    }
    if (type->kind == FW_KIND_BAG) {
        return fw_format_text(script, "{%s}", field_text(script, type->item_name, type->item));
    }
    if (type->kind == FW_KIND_MAP) {
        return fw_format_text(
            script, "map[%s]",
            fw_schema_is_untyped(type->item) ? "" : fw_schema_text(script, type->item));
    }
    return fw_kind_names[type->kind];
}
