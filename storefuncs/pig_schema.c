/*   schema := {"fields": [field, ...], "version": 0, "sortKeys": [], "sortKeyOrders": []}
 *   field  := {"name": text or null, "type": code, "schema": schema or null}
 *
 * A bag's schema has one field, its tuple; a map's has one, its value. */
#include "storefuncs/pig_schema.h"
#include "core/json.h"

#include "core/memory.h"
#include "storefuncs/part_file.h"
#include "udf/pig/binary_form.h"
#include "udf/pig/text_form.h"

#include <sys/stat.h>

#define SCHEMA_FILE ".pig_schema"

enum { MAX_DEPTH = 64 };

const char *fw_pig_field_name(const fw_column *field)
{
    const char *name = fw_column_name(field);
    return name[0] && strcmp(name, "_") != 0 ? name : nullptr;
}

static json_t *describe_fields(const fw_column *fields, size_t count, bool named);

static json_t *describe_field(const fw_column *field, bool named)
{
    fw_datum_tag code = fw_pig_type_code(field);
    bool is_bag = code == FW_DATUM_BAG;
    json_t *inner = json_null();
    if (is_bag || (code == FW_DATUM_TUPLE && field->type == FW_STRUCT)) {
        inner = describe_fields(field->children, field->child_count, !is_bag);
    } else if (field->type == FW_MAP && field->children[1].type != FW_BYTES) {
        inner = describe_fields(&field->children[1], 1, false);
    }
    return json_pack("{s:s?,s:i,s:o}", "name", named ? fw_pig_field_name(field) : nullptr, "type",
                     code, "schema", inner);
}

static json_t *describe_fields(const fw_column *fields, size_t count, bool named)
{
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_append_new(list, describe_field(&fields[i], named)) != 0) {
            json_decref(list);
            list = nullptr;
        }
    }
    return json_pack("{s:o,s:i,s:[],s:[]}", "fields", list, "version", 0, "sortKeys",
                     "sortKeyOrders");
}

bool fw_pig_schema_write(const char *folder, const fw_column *schema, fw_error *error)
{
    if (fw_pig_row(schema, 0).column != schema) {
        return true;
    }
    json_t *description = describe_fields(schema->children, schema->child_count, true);
    char *text = fw_json_text(description, JSON_COMPACT);
    json_decref(description);
    if (!text) {
        return fw_fail_memory(error);
    }
    fw_buffer content = fw_buffer_borrow(text, strlen(text));
    bool ok = fw_write_side_file(folder, SCHEMA_FILE, &content, error);
    free(text);
    return ok;
}

static bool add_field(fw_column *parent, const json_t *field, int depth, fw_error *error);

static bool add_fields(fw_column *parent, const json_t *fields, int depth, fw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(fields); i++) {
        ok = add_field(parent, json_array_get(fields, i), depth, error);
    }
    return ok;
}

static bool find_type(json_int_t code, bool has_fields, fw_type *type)
{
    static const fw_type types[] = {FW_BOOL,      FW_INT32, FW_INT64, FW_FLOAT, FW_DOUBLE,
                                    FW_TIMESTAMP, FW_TEXT,  FW_BYTES, FW_MAP,   FW_STRUCT};
    for (size_t i = 0; i < FW_COUNT(types); i++) {
        if (fw_pig_type_code(&(fw_column){.type = types[i]}) == code) {
            *type = types[i] == FW_STRUCT && !has_fields ? FW_LIST : types[i];
            return true;
        }
    }
    *type = code == FW_DATUM_BAG ? FW_LIST : FW_STRUCT;
    return code == FW_DATUM_BAG || code == FW_DATUM_BIGINTEGER || code == FW_DATUM_BIGDECIMAL;
}

static bool add_field(fw_column *parent, const json_t *field, int depth, fw_error *error)
{
    json_int_t code = json_integer_value(json_object_get(field, "type"));
    const json_t *fields = json_object_get(json_object_get(field, "schema"), "fields");
    const json_t *first = json_array_get(fields, 0);
    fw_type type = FW_NULL;
    if (!find_type(code, first, &type) || depth > MAX_DEPTH) {
        return fw_fail(error, FW_BAD_INPUT, "a field has the type %d, which cannot be loaded",
                       (int)code);
    }
    fw_column *column =
        fw_column_add_child(parent, type, json_string_value(json_object_get(field, "name")), error);
    if (!column || !fw_type_is_nested(type)) {
        return column;
    }
    if (code == FW_DATUM_BIGINTEGER || code == FW_DATUM_BIGDECIMAL) {
        return fw_column_add_child(
            column, FW_TEXT, code == FW_DATUM_BIGINTEGER ? "biginteger" : "bigdecimal", error);
    }
    if (type == FW_STRUCT) {
        return add_fields(column, fields, depth + 1, error);
    }
    if (type == FW_MAP && !fw_column_add_child(column, FW_TEXT, nullptr, error)) {
        return false;
    }
    if (first) {
        return add_field(column, first, depth + 1, error);
    }
    fw_column *untyped =
        code == FW_DATUM_BAG ? fw_column_add_child(column, FW_LIST, nullptr, error) : column;
    return untyped && fw_column_add_child(untyped, FW_BYTES, nullptr, error);
}

static bool read_file(const char *path, fw_column *schema, fw_error *error)
{
    json_error_t cause;
    json_t *description = json_load_file(path, 0, &cause);
    const json_t *fields = json_object_get(description, "fields");
    bool ok = json_array_size(fields) ? add_fields(schema, fields, 0, error)
                                      : fw_fail(error, FW_BAD_INPUT, "%s",
                                                description ? "it lists no fields" : cause.text);
    json_decref(description);
    return ok || fw_fail_within(error, "%s (which '-noschema' would ignore)", path);
}

bool fw_pig_schema_read(const char *path, fw_column *schema, bool *found, fw_error *error)
{
    struct stat status;
    const char *slash = strrchr(path, '/');
    fw_buffer file = {};
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        fw_buffer_printf(&file, "%s/" SCHEMA_FILE, path);
    } else {
        fw_buffer_printf(&file, "%.*s" SCHEMA_FILE, slash ? (int)(slash - path) + 1 : 0, path);
    }
    *found = stat(fw_buffer_string(&file), &status) == 0;
    bool ok = fw_column_init(schema, FW_STRUCT, nullptr, error) && fw_buffer_check(&file, error) &&
              (!*found || read_file(fw_buffer_string(&file), schema, error));
    fw_buffer_free(&file);
    return ok;
}
