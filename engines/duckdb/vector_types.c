/* DuckDB's types to the shapes of columns, and back. */
#include "engines/duckdb/vector.h"

#include "core/arena.h"
#include "core/memory.h"

static bool column_type_of(duckdb_logical_type type, fw_type *result, fw_error *error)
{
    static const struct {
        duckdb_type theirs;
        fw_type ours;
    } pairs[] = {
        {DUCKDB_TYPE_VARCHAR, FW_TEXT},
        {DUCKDB_TYPE_INTEGER, FW_INT32},
        {DUCKDB_TYPE_BIGINT, FW_INT64},
        {DUCKDB_TYPE_UBIGINT, FW_UINT64},
        {DUCKDB_TYPE_FLOAT, FW_FLOAT},
        {DUCKDB_TYPE_DOUBLE, FW_DOUBLE},
        {DUCKDB_TYPE_BOOLEAN, FW_BOOL},
        {DUCKDB_TYPE_BLOB, FW_BYTES},
        {DUCKDB_TYPE_LIST, FW_LIST},
        {DUCKDB_TYPE_MAP, FW_MAP},
        {DUCKDB_TYPE_STRUCT, FW_STRUCT},
        {DUCKDB_TYPE_SQLNULL, FW_NULL},
        {DUCKDB_TYPE_TINYINT, FW_INT32},
        {DUCKDB_TYPE_SMALLINT, FW_INT32},
        {DUCKDB_TYPE_UTINYINT, FW_INT32},
        {DUCKDB_TYPE_USMALLINT, FW_INT32},
        {DUCKDB_TYPE_UINTEGER, FW_INT64},
        {DUCKDB_TYPE_HUGEINT, FW_DOUBLE},
        {DUCKDB_TYPE_UHUGEINT, FW_DOUBLE},
        {DUCKDB_TYPE_DECIMAL, FW_DOUBLE},
        {DUCKDB_TYPE_DATE, FW_TIMESTAMP},
        {DUCKDB_TYPE_TIMESTAMP, FW_TIMESTAMP},
        {DUCKDB_TYPE_TIMESTAMP_S, FW_TIMESTAMP},
        {DUCKDB_TYPE_TIMESTAMP_MS, FW_TIMESTAMP},
        {DUCKDB_TYPE_TIMESTAMP_NS, FW_TIMESTAMP},
        {DUCKDB_TYPE_TIMESTAMP_TZ, FW_TIMESTAMP},
        {DUCKDB_TYPE_ENUM, FW_TEXT},
        {DUCKDB_TYPE_UUID, FW_TEXT},
        {DUCKDB_TYPE_ARRAY, FW_LIST},
    };
    duckdb_type id = duckdb_get_type_id(type);
    if (id == DUCKDB_TYPE_DECIMAL && duckdb_decimal_scale(type) == 0 &&
        duckdb_decimal_width(type) <= 18) {
        *result = FW_INT64;
        return true;
    }
    for (size_t i = 0; i < FW_COUNT(pairs); i++) {
        if (pairs[i].theirs == id) {
            *result = pairs[i].ours;
            return true;
        }
    }
    return fw_fail(error, FW_BAD_USAGE,
                   "farrow does not read this type (such as TIME, INTERVAL, BIT or UNION); cast it "
                   "to a number or to VARCHAR");
}

static duckdb_logical_type child_type(duckdb_logical_type type, size_t child)
{
    switch (duckdb_get_type_id(type)) {
    case DUCKDB_TYPE_STRUCT:
        return duckdb_struct_type_child_type(type, child);
    case DUCKDB_TYPE_MAP:
        return child ? duckdb_map_type_value_type(type) : duckdb_map_type_key_type(type);
    case DUCKDB_TYPE_ARRAY:
        return duckdb_array_type_child_type(type);
    default:
        return duckdb_list_type_child_type(type);
    }
}

static bool name_field(fw_column *field, duckdb_logical_type parent, size_t index, fw_error *error)
{
    char *name = duckdb_struct_type_child_name(parent, index);
    bool ok = name || fw_fail_memory(error);
    if (ok && strcmp(name, fw_column_name(field)) != 0) {
        free(field->name);
        field->name = fw_copy_text(fw_text_of(name), error);
        ok = field->name != nullptr;
    }
    duckdb_free(name);
    return ok;
}

static bool reshape(fw_column *column, fw_type type, size_t child_count, fw_error *error)
{
    char *name = column->name;
    column->name = nullptr;
    fw_column_free(column);
    bool ok = fw_column_init(column, type, nullptr, error);
    column->name = name;
    for (size_t i = 0; ok && i < child_count; i++) {
        ok = fw_column_add_child(column, FW_NULL, nullptr, error) != nullptr;
    }
    return ok;
}

static bool fit(fw_column *column, duckdb_logical_type type, fw_error *error)
{
    fw_type wanted;
    if (!column_type_of(type, &wanted, error)) {
        return column->name ? fw_fail_within(error, "column %s", column->name) : false;
    }
    size_t child_count = wanted == FW_STRUCT ? duckdb_struct_type_child_count(type)
                         : wanted == FW_MAP  ? 2
                                             : wanted == FW_LIST;
    bool ok = (column->type == wanted && column->child_count == child_count) ||
              reshape(column, wanted, child_count, error);
    for (size_t i = 0; ok && i < child_count; i++) {
        duckdb_logical_type child = child_type(type, i);
        ok = (wanted != FW_STRUCT || name_field(&column->children[i], type, i, error)) &&
             fit(&column->children[i], child, error);
        duckdb_destroy_logical_type(&child);
    }
    return ok;
}

bool fw_duckdb_shape(fw_column *column, duckdb_logical_type type, fw_error *error)
{
    bool ok = fit(column, type, error);
    fw_column_clear(column);
    return ok;
}

static duckdb_logical_type nested_type(const fw_column *shape, fw_error *error)
{
    size_t count = shape->child_count;
    fw_arena arena = {};
    duckdb_logical_type *types = fw_arena_allocate(&arena, count, sizeof(void *), error);
    const char **names = fw_arena_allocate(&arena, count, sizeof *names, error);
    bool ok = types && names &&
              (count || fw_fail(error, FW_BAD_USAGE, "DuckDB has no struct without fields"));
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = fw_column_name(&shape->children[i]);
        names[i] = *name ? name : fw_arena_printf(&arena, error, "_%zu", i);
        types[i] = names[i] ? fw_duckdb_type(&shape->children[i], error) : nullptr;
        ok = types[i] != nullptr;
    }
    duckdb_logical_type type = nullptr;
    if (ok) {
        type = shape->type == FW_LIST  ? duckdb_create_list_type(types[0])
               : shape->type == FW_MAP ? duckdb_create_map_type(types[0], types[1])
                                       : duckdb_create_struct_type(types, names, count);
    }
    for (size_t i = 0; types && i < count; i++) {
        duckdb_destroy_logical_type(&types[i]);
    }
    fw_arena_free(&arena);
    return type;
}

duckdb_logical_type fw_duckdb_type(const fw_column *shape, fw_error *error)
{
    static const duckdb_type plain[] = {
        [FW_NULL] = DUCKDB_TYPE_INTEGER,   [FW_BOOL] = DUCKDB_TYPE_BOOLEAN,
        [FW_INT32] = DUCKDB_TYPE_INTEGER,  [FW_INT64] = DUCKDB_TYPE_BIGINT,
        [FW_UINT64] = DUCKDB_TYPE_UBIGINT, [FW_FLOAT] = DUCKDB_TYPE_FLOAT,
        [FW_DOUBLE] = DUCKDB_TYPE_DOUBLE,  [FW_TIMESTAMP] = DUCKDB_TYPE_TIMESTAMP,
        [FW_TEXT] = DUCKDB_TYPE_VARCHAR,   [FW_BYTES] = DUCKDB_TYPE_BLOB,
    };
    return fw_type_is_nested(shape->type) ? nested_type(shape, error)
                                          : duckdb_create_logical_type(plain[shape->type]);
}
