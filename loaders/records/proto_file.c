/* Reads the messages and enums of a .proto file, in proto2, proto3 or an edition. Services,
 * extensions and options that do not affect the wire format are passed over. */
#include "loaders/records/tokens.h"

static const fw_scalar_name scalars[] = {
    {"bool", FW_WIRE_BOOL},         {"int32", FW_WIRE_INT32},
    {"sint32", FW_WIRE_SINT32},     {"uint32", FW_WIRE_UINT32},
    {"sfixed32", FW_WIRE_SFIXED32}, {"fixed32", FW_WIRE_FIXED32},
    {"int64", FW_WIRE_INT64},       {"sint64", FW_WIRE_SINT64},
    {"uint64", FW_WIRE_UINT64},     {"fixed64", FW_WIRE_FIXED64},
    {"sfixed64", FW_WIRE_SFIXED64}, {"float", FW_WIRE_FLOAT},
    {"double", FW_WIRE_DOUBLE},     {"string", FW_WIRE_STRING},
    {"bytes", FW_WIRE_BYTES},       {},
};

/* The types that come with protoc, rather than with the user's files. */
static const char well_known[] =
    "syntax = 'proto3'; package google.protobuf;"
    "message Timestamp { int64 seconds = 1; int32 nanos = 2; }"
    "message Duration { int64 seconds = 1; int32 nanos = 2; }"
    "message Any { string type_url = 1; bytes value = 2; } message Empty {}"
    "message BoolValue { bool value = 1; } message BytesValue { bytes value = 1; }"
    "message DoubleValue { double value = 1; } message FloatValue { float value = 1; }"
    "message Int32Value { int32 value = 1; } message UInt32Value { uint32 value = 1; }"
    "message Int64Value { int64 value = 1; } message UInt64Value { uint64 value = 1; }"
    "message StringValue { string value = 1; }";

typedef struct {
    fw_tokens tokens;
    fw_catalogue *catalogue;
    const char *package;
    const char *java_package; /* or nullptr */
    bool is_proto2, is_proto3;
    fw_buffer types; /* fw_wire_type *: declared at the end, when the packages are known */
} proto_file;

static void skip_statement(fw_tokens *tokens)
{
    while (fw_tokens_before(tokens, ";")) {
        bool is_body = fw_text_is(tokens->token, "{");
        fw_tokens_skip(tokens);
        if (is_body) {
            return;
        }
    }
}

static bool skip_if_irrelevant(fw_tokens *tokens)
{
    static const char *const words[] = {"option", "reserved", "extensions",
                                        "extend", "service",  ";"};
    for (size_t i = 0; i < FW_COUNT(words); i++) {
        if (fw_text_is(tokens->token, words[i])) {
            skip_statement(tokens);
            return true;
        }
    }
    return false;
}

/* options = ["[" name "=" value {"," name "=" value} "]"] */
static void read_options(fw_tokens *tokens, fw_wire_field *field)
{
    for (bool present = fw_tokens_accept(tokens, "["); present && fw_tokens_before(tokens, "]");) {
        if (fw_tokens_accept(tokens, "default")) {
            fw_tokens_expect(tokens, "=");
            field->fallback = fw_tokens_value(tokens);
        } else if (fw_tokens_accept(tokens, "packed")) {
            fw_tokens_expect(tokens, "=");
            field->packed = fw_text_is(fw_tokens_value(tokens), "true");
        } else {
            fw_tokens_skip(tokens);
        }
    }
}

/* name "=" number options ";" */
static void read_member(proto_file *self, fw_wire_field ***last, fw_wire_field member)
{
    member.name = fw_tokens_word(&self->tokens);
    fw_tokens_expect(&self->tokens, "=");
    member.number = fw_tokens_integer(&self->tokens);
    read_options(&self->tokens, &member);
    fw_tokens_expect(&self->tokens, ";");
    fw_catalogue_new_field(self->catalogue, last, member);
}

/* "<" type "," type ">", which stands for a repeated message of a key and a value. */
static const fw_wire_type *read_map(proto_file *self, const char *scope)
{
    fw_tokens *tokens = &self->tokens;
    fw_wire_type *entry = fw_catalogue_new_type(
        self->catalogue, (fw_wire_type){.kind = FW_WIRE_MESSAGE, .name = "a map"});
    fw_wire_field **last = &entry->fields;
    for (int32_t number = 1; number <= 2; number++) {
        fw_tokens_expect(tokens, number == 1 ? "<" : ",");
        fw_catalogue_new_field(self->catalogue, &last,
                               (fw_wire_field){.name = number == 1 ? "key" : "value",
                                               .number = number,
                                               .type = fw_tokens_type(tokens, scalars, scope)});
    }
    fw_tokens_expect(tokens, ">");
    return fw_catalogue_list_of(self->catalogue, entry);
}

/* field = ["required" | "optional" | "repeated"] (type | "map" map) member */
static void read_field(proto_file *self, const char *scope, bool in_oneof, fw_wire_field ***last)
{
    fw_tokens *tokens = &self->tokens;
    fw_wire_field field = {.required = fw_tokens_accept(tokens, "required"),
                           .packed = !self->is_proto2,
                           .in_oneof = in_oneof};
    field.omits_default = !fw_tokens_accept(tokens, "optional") && self->is_proto3 && !in_oneof;
    bool repeated = fw_tokens_accept(tokens, "repeated");
    if (fw_text_is(tokens->token, "group")) {
        fw_tokens_fail(tokens, "a type (groups are not supported; leave the field out)");
    }
    field.type = fw_tokens_accept(tokens, "map") ? read_map(self, scope)
                                                 : fw_tokens_type(tokens, scalars, scope);
    field.type = repeated ? fw_catalogue_list_of(self->catalogue, field.type) : field.type;
    read_member(self, last, field);
}

static bool read_declaration(proto_file *self, const char *outer);

/* body = "{" {declaration | "oneof" name body | field} "}", or for an enum "{" {member} "}" */
static void read_body(proto_file *self, const fw_wire_type *type, bool in_oneof,
                      fw_wire_field ***last)
{
    fw_tokens *tokens = &self->tokens;
    const char *scope = fw_catalogue_join(self->catalogue, self->package, type->name);
    fw_tokens_expect(tokens, "{");
    for (fw_catalogue_descend(self->catalogue); fw_tokens_before(tokens, "}");) {
        if (skip_if_irrelevant(tokens)) {
            continue;
        }
        if (type->kind == FW_WIRE_ENUM) {
            read_member(self, last, (fw_wire_field){});
        } else if (fw_tokens_accept(tokens, "oneof")) {
            fw_tokens_word(tokens);
            read_body(self, type, true, last);
        } else if (!read_declaration(self, type->name)) {
            read_field(self, scope, in_oneof, last);
        }
    }
    self->catalogue->depth--;
}

/* declaration = ("message" | "enum") name body */
static bool read_declaration(proto_file *self, const char *outer)
{
    bool is_enum = fw_tokens_accept(&self->tokens, "enum");
    if (!is_enum && !fw_tokens_accept(&self->tokens, "message")) {
        return false;
    }
    fw_wire_type *type = fw_catalogue_new_type(
        self->catalogue, (fw_wire_type){.kind = is_enum ? FW_WIRE_ENUM : FW_WIRE_MESSAGE,
                                        .name = fw_catalogue_join(self->catalogue, outer,
                                                                  fw_tokens_word(&self->tokens))});
    FW_PUSH(fw_wire_type *, &self->types, type);
    fw_wire_field **last = &type->fields;
    read_body(self, type, false, &last);
    return true;
}

/* "import" ["public" | "weak"] string ";". A missing file matters only if its types are used. */
static void read_import(proto_file *self)
{
    if (!fw_tokens_accept(&self->tokens, "public")) {
        fw_tokens_accept(&self->tokens, "weak");
    }
    fw_text name = fw_tokens_value(&self->tokens);
    fw_tokens_expect(&self->tokens, ";");
    if (name.data && !fw_catalogue_import(self->catalogue, self->tokens.path, name.data) &&
        fw_text_starts_with(name, "google/protobuf/")) {
        fw_read_proto_file(self->catalogue, name.data, FW_TEXT_LITERAL(well_known));
    }
}

/* "=" value ";" */
static fw_text read_setting(fw_tokens *tokens)
{
    fw_tokens_expect(tokens, "=");
    fw_text value = fw_tokens_value(tokens);
    fw_tokens_expect(tokens, ";");
    return value;
}

static void read_statement(proto_file *self)
{
    fw_tokens *tokens = &self->tokens;
    if (fw_tokens_accept(tokens, "syntax") || fw_tokens_accept(tokens, "edition")) {
        fw_text version = read_setting(tokens);
        self->is_proto2 = fw_text_is(version, "proto2");
        self->is_proto3 = fw_text_is(version, "proto3");
    } else if (fw_tokens_accept(tokens, "package")) {
        self->package = fw_tokens_word(tokens);
    } else if (fw_tokens_accept(tokens, "import")) {
        read_import(self);
    } else if (fw_tokens_accept(tokens, "option")) {
        if (fw_tokens_accept(tokens, "java_package")) {
            self->java_package = read_setting(tokens).data;
        } else {
            skip_statement(tokens);
        }
    } else if (!skip_if_irrelevant(tokens) && !read_declaration(self, "")) {
        fw_tokens_fail(tokens, "a message, an enum or an option");
    }
}

void fw_read_proto_file(fw_catalogue *catalogue, const char *path, fw_text text)
{
    proto_file self = {.tokens = fw_tokens_start(catalogue, path, text),
                       .catalogue = catalogue,
                       .package = "",
                       .is_proto2 = true};
    while (fw_tokens_remain(&self.tokens)) {
        read_statement(&self);
    }
    catalogue->failed = catalogue->failed || !fw_buffer_check(&self.types, catalogue->error);
    for (size_t i = 0; !catalogue->failed && i < FW_ITEM_COUNT(fw_wire_type *, self.types); i++) {
        fw_wire_type *type = FW_ITEMS(fw_wire_type *, self.types)[i];
        type->package = self.package;
        type->java_package = self.java_package ? self.java_package : self.package;
        fw_catalogue_declare(catalogue, type);
    }
    fw_buffer_free(&self.types);
}
