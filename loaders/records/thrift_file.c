/* Reads the structs, unions, exceptions, enums and typedefs of a .thrift file. Services, constants
 * and annotations are passed over. Other files know a file's types by its name: "shared.Point". */
#include "loaders/records/tokens.h"

static const fw_scalar_name scalars[] = {
    {"bool", FW_WIRE_BOOL},     {"byte", FW_WIRE_INT8},
    {"i8", FW_WIRE_INT8},       {"i16", FW_WIRE_INT16},
    {"i32", FW_WIRE_INT32},     {"i64", FW_WIRE_INT64},
    {"double", FW_WIRE_DOUBLE}, {"string", FW_WIRE_STRING},
    {"binary", FW_WIRE_BYTES},  {},
};

typedef struct {
    fw_tokens tokens;
    fw_catalogue *catalogue;
    const char *package;
    const char *java_package;
} thrift_file;

static void skip_annotations(fw_tokens *tokens)
{
    if (fw_text_is(tokens->token, "(")) {
        fw_tokens_skip(tokens);
    }
}

static void end_item(fw_tokens *tokens)
{
    skip_annotations(tokens);
    if (!fw_tokens_accept(tokens, ",")) {
        fw_tokens_accept(tokens, ";");
    }
}

/* type = name | ("list" | "set") "<" type ">" | "map" "<" type "," type ">" */
static fw_wire_type *read_type(thrift_file *self)
{
    fw_tokens *tokens = &self->tokens;
    fw_wire_type type = {.kind = fw_tokens_accept(tokens, "list")  ? FW_WIRE_LIST
                                 : fw_tokens_accept(tokens, "set") ? FW_WIRE_SET
                                 : fw_tokens_accept(tokens, "map") ? FW_WIRE_MAP
                                                                   : FW_WIRE_NAMED};
    if (type.kind == FW_WIRE_NAMED) {
        fw_wire_type *simple = fw_tokens_type(tokens, scalars, self->package);
        skip_annotations(tokens);
        return simple;
    }
    fw_catalogue_descend(self->catalogue);
    fw_tokens_expect(tokens, "<");
    if (type.kind == FW_WIRE_MAP) {
        type.key = read_type(self);
        fw_tokens_expect(tokens, ",");
    }
    type.item = read_type(self);
    fw_tokens_expect(tokens, ">");
    skip_annotations(tokens);
    self->catalogue->depth--;
    return fw_catalogue_new_type(self->catalogue, type);
}

/* field = [number ":"] ["required" | "optional"] type name ["=" value] */
static fw_wire_field read_field(thrift_file *self, int32_t *unnumbered)
{
    fw_tokens *tokens = &self->tokens;
    bool is_numbered = fw_parse_schema_integer(tokens->token, &(int64_t){0});
    fw_wire_field field = {.number = is_numbered ? fw_tokens_integer(tokens) : --*unnumbered};
    if (is_numbered) {
        fw_tokens_expect(tokens, ":");
    }
    field.required = !fw_tokens_accept(tokens, "optional") && fw_tokens_accept(tokens, "required");
    field.type = read_type(self);
    fw_tokens_accept(tokens, "&");
    field.name = fw_tokens_word(tokens);
    if (fw_tokens_accept(tokens, "=")) {
        /* A name here is a constant's, unless it is a truth value or an enum's. */
        bool is_constant = field.type->kind == FW_WIRE_STRING && fw_tokens_remain(tokens) &&
                           fw_is_letter(tokens->token.data[0]);
        fw_text value = fw_tokens_value(tokens);
        field.fallback = is_constant ? (fw_text){} : value;
    }
    return field;
}

/* value = name ["=" number] */
static fw_wire_field read_enum_value(fw_tokens *tokens, int32_t *next)
{
    fw_wire_field value = {.name = fw_tokens_word(tokens)};
    value.number = fw_tokens_accept(tokens, "=") ? fw_tokens_integer(tokens) : *next;
    *next = value.number + (value.number < INT32_MAX);
    return value;
}

static void name_type(thrift_file *self, fw_wire_type *type)
{
    type->name = fw_tokens_word(&self->tokens);
    type->is_thrift = true;
    type->package = self->package;
    type->java_package = self->java_package;
    fw_catalogue_declare(self->catalogue, type);
}

/* name "{" {field | value} "}" */
static void read_declaration(thrift_file *self, fw_wire_kind kind)
{
    fw_tokens *tokens = &self->tokens;
    fw_wire_type *type = fw_catalogue_new_type(self->catalogue, (fw_wire_type){.kind = kind});
    name_type(self, type);
    fw_wire_field **last = &type->fields;
    fw_tokens_expect(tokens, "{");
    for (int32_t count = 0; fw_tokens_before(tokens, "}"); end_item(tokens)) {
        fw_catalogue_new_field(self->catalogue, &last,
                               kind == FW_WIRE_ENUM ? read_enum_value(tokens, &count)
                                                    : read_field(self, &count));
    }
}

static void read_statement(thrift_file *self)
{
    fw_tokens *tokens = &self->tokens;
    if (fw_tokens_accept(tokens, "struct") || fw_tokens_accept(tokens, "union") ||
        fw_tokens_accept(tokens, "exception")) {
        read_declaration(self, FW_WIRE_MESSAGE);
    } else if (fw_tokens_accept(tokens, "enum")) {
        read_declaration(self, FW_WIRE_ENUM);
    } else if (fw_tokens_accept(tokens, "typedef")) {
        name_type(self, read_type(self));
    } else if (fw_tokens_accept(tokens, "include")) {
        fw_text name = fw_tokens_value(tokens);
        fw_catalogue_import(self->catalogue, tokens->path, name.data ? name.data : "?");
    } else if (fw_tokens_accept(tokens, "namespace")) {
        bool is_java = fw_text_is(tokens->token, "java") ||
                       (fw_text_is(tokens->token, "*") && !*self->java_package);
        fw_tokens_skip(tokens);
        const char *name = fw_tokens_word(tokens);
        self->java_package = is_java ? name : self->java_package;
    } else if (fw_tokens_accept(tokens, "const")) {
        while (fw_tokens_before(tokens, "=")) {
            fw_tokens_skip(tokens);
        }
        fw_tokens_skip(tokens);
    } else if (fw_tokens_accept(tokens, "service")) {
        while (fw_tokens_remain(tokens) && !fw_text_is(tokens->token, "{")) {
            fw_tokens_skip(tokens);
        }
        fw_tokens_skip(tokens);
    } else if (fw_tokens_accept(tokens, "cpp_include")) {
        fw_tokens_skip(tokens);
    } else {
        fw_tokens_fail(tokens, "a struct, an enum, a typedef or a namespace");
    }
    end_item(tokens);
}

void fw_read_thrift_file(fw_catalogue *catalogue, const char *path, fw_text text)
{
    const char *name = basename(path);
    thrift_file self = {
        .tokens = fw_tokens_start(catalogue, path, text),
        .catalogue = catalogue,
        .package = fw_catalogue_printf(catalogue, "%.*s", (int)strcspn(name, "."), name),
        .java_package = "",
    };
    while (fw_tokens_remain(&self.tokens)) {
        read_statement(&self);
    }
}
