#include "loaders/records/columns.h"

#include "loaders/formats.h"

static fw_type column_type(fw_wire_kind kind, bool for_pig)
{
    static const fw_type later[] = {
        [FW_WIRE_FLOAT] = FW_FLOAT, [FW_WIRE_DOUBLE] = FW_DOUBLE,  [FW_WIRE_ENUM] = FW_TEXT,
        [FW_WIRE_STRING] = FW_TEXT, [FW_WIRE_BYTES] = FW_BYTES,    [FW_WIRE_OPAQUE] = FW_BYTES,
        [FW_WIRE_LIST] = FW_LIST,   [FW_WIRE_MESSAGE] = FW_STRUCT, [FW_WIRE_SET] = FW_LIST,
        [FW_WIRE_MAP] = FW_MAP,
    };
    if (kind >= FW_WIRE_FLOAT) {
        return later[kind];
    }
    if (for_pig) {
        return kind < FW_WIRE_INT64 ? FW_INT32 : FW_INT64;
    }
    return kind == FW_WIRE_BOOL    ? FW_BOOL
           : kind < FW_WIRE_UINT32 ? FW_INT32
           : kind < FW_WIRE_UINT64 ? FW_INT64
                                   : FW_UINT64;
}

typedef struct {
    bool for_pig;
    bool is_thrift;
    const char *field_name;
    fw_error *error;
} shaping;

static bool add_column(const shaping *self, const fw_wire_type *type, const char *name,
                       fw_column *parent);

static bool add_suffixed(const shaping *self, const fw_wire_type *type, const char *suffix,
                         fw_column *parent)
{
    fw_buffer name = {};
    fw_buffer_printf(&name, "%s%s", self->field_name, suffix);
    bool ok = fw_buffer_check(&name, self->error) && add_column(self, type, name.data, parent);
    fw_buffer_free(&name);
    return ok;
}

static bool add_column(const shaping *self, const fw_wire_type *type, const char *name,
                       fw_column *parent)
{
    fw_column *column =
        fw_column_add_child(parent, column_type(type->kind, self->for_pig), name, self->error);
    if (!column || type->kind < FW_WIRE_MESSAGE) {
        return column;
    }
    if (type->kind == FW_WIRE_MESSAGE) {
        return fw_wire_add_columns(type, self->for_pig, column, self->error);
    }
    if (type->kind == FW_WIRE_MAP && !fw_column_add_child(column, FW_TEXT, nullptr, self->error)) {
        return false;
    }
    if (type->kind == FW_WIRE_MAP || !self->for_pig || type->item->kind == FW_WIRE_MESSAGE) {
        return add_column(self, type->item, nullptr, column);
    }
    fw_column *tuple = fw_column_add_child(column, FW_STRUCT, nullptr, self->error);
    return tuple && add_suffixed(self, type->item, self->is_thrift ? "_tuple" : "", tuple);
}

bool fw_wire_add_columns(const fw_wire_type *message, bool for_pig, fw_column *parent,
                         fw_error *error)
{
    for (size_t i = 0; i < message->field_count; i++) {
        const fw_wire_type *type = message->fields[i].type;
        shaping self = {for_pig, message->is_thrift, message->fields[i].name, error};
        bool is_bag = for_pig && !message->is_thrift && type->kind == FW_WIRE_LIST &&
                      type->item->kind != FW_WIRE_MESSAGE;
        if (!add_suffixed(&self, type, is_bag ? "_bag" : "", parent)) {
            return false;
        }
    }
    return true;
}

void fw_wire_append_enum(const fw_wire_type *type, int32_t number, fw_column *column)
{
    char room[FW_NUMBER_SIZE];
    const fw_wire_field *value = fw_wire_field_find(type, number);
    fw_column_append_text(column,
                          value ? fw_text_of(value->name) : fw_format_integer(number, room));
}

void fw_wire_append_default(const fw_parser *parser, const fw_wire_field *field, fw_column *column)
{
    if (!field->fallback.data) {
        fw_column_append_null(column);
    } else if (fw_type_is_string(column->type)) {
        fw_parser_append_text(parser, column, field->fallback);
    } else if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        fw_column_append_number(column, field->real);
    } else {
        fw_column_append_integer(column, field->integer);
    }
}
