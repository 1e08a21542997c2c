/* How each of Pig's types is held in a column, and the way back. */
#include "pig/schema.h"

static const fw_type column_types[FW_KIND_COUNT] = {
    [FW_KIND_NULL] = FW_BYTES,         [FW_KIND_BYTEARRAY] = FW_BYTES,
    [FW_KIND_BOOLEAN] = FW_BOOL,       [FW_KIND_INT] = FW_INT32,
    [FW_KIND_LONG] = FW_INT64,         [FW_KIND_FLOAT] = FW_FLOAT,
    [FW_KIND_DOUBLE] = FW_DOUBLE,      [FW_KIND_BIGINTEGER] = FW_STRUCT,
    [FW_KIND_BIGDECIMAL] = FW_STRUCT,  [FW_KIND_CHARARRAY] = FW_TEXT,
    [FW_KIND_DATETIME] = FW_TIMESTAMP, [FW_KIND_TUPLE] = FW_STRUCT,
    [FW_KIND_BAG] = FW_LIST,           [FW_KIND_MAP] = FW_MAP,
};

static fw_column *give_children(fw_script *script, fw_column *shape, size_t count)
{
    shape->child_count = count;
    shape->children = fw_new(script, count, sizeof(fw_column));
    return shape->children;
}

static fw_column shape_of(fw_script *script, const fw_schema *type, const char *name,
                          fw_naming naming)
{
    fw_column shape = {.type = column_types[type->kind], .name = (char *)name};
    if (fw_schema_is_open(type)) {
        shape.type = FW_LIST;
        give_children(script, &shape, 1)->type = FW_BYTES;
    } else if (type->kind == FW_KIND_TUPLE) {
        give_children(script, &shape, type->fields.count);
        for (size_t i = 0; i < type->fields.count; i++) {
            fw_field field = type->fields.items[i];
            name = naming == FW_NAMES_OF_PIG ? field.name : fw_format_text(script, "f%zu", i);
            shape.children[i] = shape_of(script, field.type, name, naming);
        }
    } else if (type->kind == FW_KIND_BAG) {
        name = naming == FW_NAMES_OF_PIG ? type->item_name : nullptr;
        *give_children(script, &shape, 1) = shape_of(script, type->item, name, naming);
    } else if (type->kind == FW_KIND_MAP) {
        give_children(script, &shape, 2)->type = type->integer_keys ? FW_UINT64 : FW_TEXT;
        shape.children[1] = shape_of(script, type->item, nullptr, naming);
    } else if (shape.type == FW_STRUCT) {
        *give_children(script, &shape, 1) =
            (fw_column){.type = FW_TEXT, .name = (char *)fw_kind_names[type->kind]};
    }
    return shape;
}

const fw_column *fw_schema_shape(fw_script *script, const fw_schema *type, fw_naming naming)
{
    return FW_NEW(script, fw_column, shape_of(script, type, nullptr, naming));
}

const fw_column *fw_schema_row_shape(fw_script *script, const fw_schema *tuple)
{
    if (fw_schema_is_open(tuple)) {
        fw_fields fields = {};
        FW_ADD(script, fields, {FW_PLAN_ALL_FIELDS, tuple});
        tuple = fw_schema_tuple(script, fields);
    }
    return fw_schema_shape(script, tuple, FW_NAMES_OF_PIG);
}

static fw_kind big_number_named(const char *name)
{
    for (fw_kind kind = FW_KIND_BIGINTEGER; name && kind <= FW_KIND_BIGDECIMAL; kind++) {
        if (strcmp(name, fw_kind_names[kind]) == 0) {
            return kind;
        }
    }
    return FW_KIND_NULL;
}

bool fw_shape_is_big_number(const fw_column *shape)
{
    return shape->type == FW_STRUCT && shape->child_count == 1 &&
           big_number_named(shape->children->name);
}

const fw_schema *fw_schema_of_struct(fw_script *script, fw_fields fields)
{
    fw_kind kind = big_number_named(fields.count == 1 ? fields.items[0].name : nullptr);
    return kind ? fw_schema_of(kind) : fw_schema_tuple(script, fields);
}

const fw_schema *fw_schema_of_list(fw_script *script, const fw_schema *item, bool *exact)
{
    if (fw_schema_is_untyped(item)) {
        return fw_schema_of(FW_KIND_TUPLE);
    }
    if (item->kind != FW_KIND_TUPLE) {
        fw_fields fields = {};
        FW_ADD(script, fields, {nullptr, item});
        item = fw_schema_tuple(script, fields);
        *exact = false;
    }
    return fw_schema_bag(script, item);
}

const fw_schema *fw_schema_of_map(fw_script *script, bool integer_keys, const fw_schema *value)
{
    return FW_NEW(script, fw_schema,
                  {.kind = FW_KIND_MAP, .item = value, .integer_keys = integer_keys});
}

const fw_schema *fw_schema_from_shape(fw_script *script, const fw_column *shape, bool *exact)
{
    const fw_column *children = shape->children;
    if (shape->type == FW_LIST) {
        return fw_schema_of_list(script, fw_schema_from_shape(script, children, exact), exact);
    }
    if (shape->type == FW_MAP) {
        *exact &= children[0].type == FW_TEXT || children[0].type == FW_UINT64;
        return fw_schema_of_map(script, children[0].type == FW_UINT64,
                                fw_schema_from_shape(script, &children[1], exact));
    }
    if (shape->type == FW_STRUCT) {
        fw_fields fields = {};
        for (size_t i = 0; i < shape->child_count; i++) {
            const char *name = fw_column_name(&children[i]);
            FW_ADD(script, fields,
                   {*name ? name : nullptr, fw_schema_from_shape(script, &children[i], exact)});
        }
        return fw_schema_of_struct(script, fields);
    }
    for (fw_kind kind = FW_KIND_BYTEARRAY; kind < FW_KIND_TUPLE; kind++) {
        if (column_types[kind] == shape->type) {
            return fw_schema_of(kind);
        }
    }
    *exact = false;
    return fw_schema_of(shape->type == FW_UINT64 ? FW_KIND_LONG : FW_KIND_BYTEARRAY);
}

static fw_column copy_shape(fw_script *script, const fw_column *shape)
{
    fw_column copy = {.type = shape->type};
    copy.name = shape->name ? (char *)fw_keep(script, fw_text_of(shape->name)) : nullptr;
    give_children(script, &copy, shape->child_count);
    for (size_t i = 0; i < shape->child_count; i++) {
        copy.children[i] = copy_shape(script, &shape->children[i]);
    }
    return copy;
}

const fw_column *fw_keep_shape(fw_script *script)
{
    const fw_column *copy = FW_NEW(script, fw_column, copy_shape(script, &script->shape));
    fw_column_free(&script->shape);
    script->shape = (fw_column){};
    return copy;
}
