/* Reads what `protoc --include_imports --descriptor_set_out` writes: a FileDescriptorSet. */
#include "loaders/records/catalogue.h"
#include "loaders/records/protobuf_wire.h"

/* The numbers of the fields in descriptor.proto that matter here. */
enum { SET_FILE = 1, ANY_NAME = 1 };
enum { FILE_PACKAGE = 2, FILE_MESSAGE = 4, FILE_ENUM = 5, FILE_OPTIONS = 8, FILE_SYNTAX = 12 };
enum { MESSAGE_FIELD = 2, MESSAGE_MESSAGE = 3, MESSAGE_ENUM = 4, MESSAGE_OPTIONS = 7 };
enum {
    FIELD_NUMBER = 3,
    FIELD_LABEL,
    FIELD_TYPE,
    FIELD_TYPE_NAME,
    FIELD_DEFAULT,
    FIELD_OPTIONS,
    FIELD_ONEOF
};
enum { FIELD_OPTIONAL = 17 };
enum { ENUM_VALUE = 2, VALUE_NUMBER = 2 };
enum { OPTION_JAVA_PACKAGE = 1, OPTION_PACKED = 2, OPTION_MAP_ENTRY = 7 };
enum { LABEL_REQUIRED = 2, LABEL_REPEATED = 3, TYPE_GROUP = 10 };

/* By FieldDescriptorProto.Type. */
static const fw_wire_kind kinds[] = {
    FW_WIRE_NAMED,    FW_WIRE_DOUBLE,   FW_WIRE_FLOAT,   FW_WIRE_INT64,  FW_WIRE_UINT64,
    FW_WIRE_INT32,    FW_WIRE_FIXED64,  FW_WIRE_FIXED32, FW_WIRE_BOOL,   FW_WIRE_STRING,
    FW_WIRE_NAMED,    FW_WIRE_NAMED,    FW_WIRE_BYTES,   FW_WIRE_UINT32, FW_WIRE_NAMED,
    FW_WIRE_SFIXED32, FW_WIRE_SFIXED64, FW_WIRE_SINT32,  FW_WIRE_SINT64,
};

typedef struct {
    fw_catalogue *catalogue;
    const char *path;
    const char *package;
    const char *java_package;
    fw_text syntax;
} descriptor;

static bool next(descriptor *self, fw_text *rest, fw_proto_field *field)
{
    fw_catalogue *catalogue = self->catalogue;
    bool found = !catalogue->failed && fw_proto_next_field(rest, field);
    if (!found && rest->size && !catalogue->failed) {
        catalogue->failed = true;
        fw_error_set(
            catalogue->error, FW_BAD_INPUT,
            "%s is not a descriptor set; a schema in text must be named *.proto or *.thrift",
            self->path);
    }
    return found;
}

/* The message's field with this number. Where it has none, the result's number is 0. */
static fw_proto_field get(descriptor *self, fw_text message, uint64_t number)
{
    for (fw_proto_field field; next(self, &message, &field);) {
        if (field.number == number) {
            return field;
        }
    }
    return (fw_proto_field){.bytes = {"", 0}};
}

static const char *get_string(descriptor *self, fw_text message, uint64_t number)
{
    fw_text text = get(self, message, number).bytes;
    return fw_catalogue_printf(self->catalogue, "%.*s", (int)text.size, text.size ? text.data : "");
}

static fw_wire_field read_field(descriptor *self, fw_text bytes, const char *scope)
{
    uint64_t code = get(self, bytes, FIELD_TYPE).bits;
    uint64_t label = get(self, bytes, FIELD_LABEL).bits;
    fw_wire_type type = {.kind = code < FW_COUNT(kinds) ? kinds[code] : FW_WIRE_NAMED,
                         .reference = code == TYPE_GROUP ? "of a group (groups are not supported)"
                                                         : get_string(self, bytes, FIELD_TYPE_NAME),
                         .scope = scope};
    fw_proto_field packed = get(self, get(self, bytes, FIELD_OPTIONS).bytes, OPTION_PACKED);
    fw_wire_field field = {
        .name = get_string(self, bytes, ANY_NAME),
        .number = (int32_t)get(self, bytes, FIELD_NUMBER).bits,
        .type = fw_catalogue_new_type(self->catalogue, type),
        .in_oneof = get(self, bytes, FIELD_ONEOF).number && !get(self, bytes, FIELD_OPTIONAL).bits,
        .required = label == LABEL_REQUIRED,
        .packed = packed.number ? packed.bits != 0
                                : self->syntax.size && !fw_text_is(self->syntax, "proto2"),
        .omits_default =
            fw_text_is(self->syntax, "proto3") && !get(self, bytes, FIELD_ONEOF).number,
    };
    if (label == LABEL_REPEATED) {
        field.type = fw_catalogue_list_of(self->catalogue, field.type);
    }
    if (get(self, bytes, FIELD_DEFAULT).number) {
        field.fallback = fw_text_of(get_string(self, bytes, FIELD_DEFAULT));
    }
    if (field.fallback.data && type.kind == FW_WIRE_BYTES) {
        field.fallback = fw_catalogue_unescape(self->catalogue, field.fallback);
    }
    return field;
}

static void read_type(descriptor *self, fw_text bytes, const char *outer, bool is_enum)
{
    fw_catalogue *catalogue = self->catalogue;
    fw_wire_type *type = fw_catalogue_new_type(
        catalogue, (fw_wire_type){.kind = is_enum ? FW_WIRE_ENUM : FW_WIRE_MESSAGE,
                                  .name = fw_catalogue_join(catalogue, outer,
                                                            get_string(self, bytes, ANY_NAME)),
                                  .package = self->package,
                                  .java_package = self->java_package});
    fw_catalogue_declare(catalogue, type);
    bool is_entry = get(self, get(self, bytes, MESSAGE_OPTIONS).bytes, OPTION_MAP_ENTRY).bits;
    fw_wire_field **last = &type->fields;
    fw_catalogue_descend(catalogue);
    for (fw_proto_field part; next(self, &bytes, &part);) {
        if (is_enum && part.number == ENUM_VALUE) {
            fw_wire_field value = {.name = get_string(self, part.bytes, ANY_NAME),
                                   .number = (int32_t)get(self, part.bytes, VALUE_NUMBER).bits};
            fw_catalogue_new_field(catalogue, &last, value);
        } else if (!is_enum && part.number == MESSAGE_FIELD) {
            fw_wire_field field = read_field(self, part.bytes, type->name);
            field.omits_default &= !is_entry;
            fw_catalogue_new_field(catalogue, &last, field);
        } else if (!is_enum && (part.number == MESSAGE_MESSAGE || part.number == MESSAGE_ENUM)) {
            read_type(self, part.bytes, type->name, part.number == MESSAGE_ENUM);
        }
    }
    catalogue->depth--;
}

static void read_file(descriptor *self, fw_text bytes)
{
    self->package = get_string(self, bytes, FILE_PACKAGE);
    self->java_package =
        get_string(self, get(self, bytes, FILE_OPTIONS).bytes, OPTION_JAVA_PACKAGE);
    self->java_package = *self->java_package ? self->java_package : self->package;
    self->syntax = get(self, bytes, FILE_SYNTAX).bytes;
    for (fw_proto_field part; next(self, &bytes, &part);) {
        if (part.number == FILE_MESSAGE || part.number == FILE_ENUM) {
            read_type(self, part.bytes, "", part.number == FILE_ENUM);
        }
    }
}

void fw_read_descriptor_set(fw_catalogue *catalogue, const char *path, fw_text bytes)
{
    descriptor self = {.catalogue = catalogue, .path = path};
    for (fw_proto_field part; next(&self, &bytes, &part);) {
        if (part.number == SET_FILE) {
            read_file(&self, part.bytes);
        }
    }
}
