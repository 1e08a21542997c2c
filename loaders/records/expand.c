/* From declarations that name one another to one finite tree, which is all that codecs need. */
#include "loaders/lines.h"
#include "loaders/loader.h"
#include "loaders/records/catalogue.h"
#include "loaders/records/tokens.h"

#include <math.h>

typedef struct {
    fw_catalogue *catalogue;
    size_t size; /* of the tree so far */
    size_t open_count;
    const fw_wire_type *open[FW_DEEPEST_RECORD + 1]; /* the messages that are being expanded */
} expansion;

static const fw_wire_type *type_at(const fw_catalogue *catalogue, size_t index)
{
    return FW_ITEMS(const fw_wire_type *, catalogue->types)[index];
}

/* Looks in the scope, then in each that encloses it. */
static const fw_wire_type *look_up(fw_catalogue *catalogue, const fw_wire_type *named)
{
    bool is_absolute = named->reference[0] == '.';
    fw_text scope = fw_text_of(is_absolute ? "" : named->scope);
    fw_buffer name = {};
    size_t index = FW_NOT_FOUND;
    for (bool more = true; more && index == FW_NOT_FOUND;) {
        fw_buffer_clear(&name);
        fw_buffer_printf(&name, "%.*s%s%s", (int)scope.size, scope.data, scope.size ? "." : "",
                         named->reference + is_absolute);
        index = fw_dictionary_find(&catalogue->names, fw_buffer_text(&name));
        const char *dot = memrchr(scope.data, '.', scope.size);
        more = scope.size > 0;
        scope.size = dot ? (size_t)(dot - scope.data) : 0;
    }
    catalogue->failed = !fw_buffer_check(&name, catalogue->error) ||
                        (index == FW_NOT_FOUND &&
                         !fw_fail(catalogue->error, FW_BAD_INPUT,
                                  "the type %s, which %s uses, is in none of the schema's files; "
                                  "put its file beside them, or give a descriptor set made with "
                                  "--include_imports",
                                  named->reference, named->scope));
    fw_buffer_free(&name);
    return catalogue->failed ? nullptr : type_at(catalogue, index);
}

static void settle_enum_default(fw_wire_field *field, bool is_thrift)
{
    const fw_wire_type *type = field->type;
    const fw_wire_field *value = is_thrift || !type->field_count ? nullptr : type->fields;
    const char *dot = field->fallback.data ? strrchr(field->fallback.data, '.') : nullptr;
    for (size_t i = 0; field->fallback.data && i < type->field_count; i++) {
        int64_t number;
        if (strcmp(dot ? dot + 1 : field->fallback.data, type->fields[i].name) == 0 ||
            (fw_parse_schema_integer(field->fallback, &number) &&
             number == type->fields[i].number)) {
            value = &type->fields[i];
        }
    }
    field->fallback = value ? fw_text_of(value->name) : (fw_text){};
    field->integer = value ? value->number : 0;
}

static void read_numeric_default(fw_wire_field *field)
{
    fw_wire_kind kind = field->type->kind;
    fw_text spelling = field->fallback;
    if (fw_text_is(spelling, "true") || fw_text_is(spelling, "false")) {
        field->integer = fw_text_is(spelling, "true");
    } else if (fw_text_ends_with(spelling, "inf") || fw_text_is(spelling, "nan")) {
        field->real = spelling.data[0] == 'n'   ? NAN
                      : spelling.data[0] == '-' ? -INFINITY
                                                : INFINITY;
    } else if (kind >= FW_WIRE_FLOAT ? !fw_parse_double(spelling, &field->real)
                                     : !fw_parse_schema_integer(spelling, &field->integer)) {
        field->fallback = (fw_text){};
    }
}

/* Every scalar of Protocol Buffers has a default. One of Thrift has it only if it is spelt out. */
static void settle_default(fw_wire_field *field, bool is_thrift)
{
    fw_wire_kind kind = field->type->kind;
    fw_text spelling = field->fallback;
    if (kind == FW_WIRE_ENUM) {
        settle_enum_default(field, is_thrift);
    } else if (kind > FW_WIRE_BYTES) {
        field->fallback = (fw_text){};
    } else if (!spelling.data) {
        field->fallback = is_thrift ? spelling : FW_TEXT_LITERAL("");
    } else if (kind < FW_WIRE_STRING) {
        read_numeric_default(field);
    }
}

static const fw_wire_type *expand(expansion *self, const fw_wire_type *type);

static void expand_fields(expansion *self, const fw_wire_type *declared, fw_wire_type *made)
{
    fw_catalogue *catalogue = self->catalogue;
    for (const fw_wire_field *field = declared->fields; field; field = field->next) {
        made->field_count++;
    }
    self->size += made->kind == FW_WIRE_ENUM ? made->field_count / 16 : 0;
    made->fields = fw_arena_allocate(catalogue->arena, made->field_count + 1, sizeof *made->fields,
                                     catalogue->error);
    made->by_number = fw_arena_allocate(catalogue->arena, FW_LOW_NUMBERS,
                                        sizeof(const fw_wire_field *), catalogue->error);
    catalogue->failed |= !made->fields || !made->by_number;
    fw_wire_field *copy = made->fields;
    for (const fw_wire_field *field = declared->fields; field && !catalogue->failed;
         field = field->next, copy++) {
        *copy = *field;
        copy->type = field->type ? expand(self, field->type) : nullptr;
        made->required_count += field->required;
        if (copy->type && !catalogue->failed) {
            settle_default(copy, made->is_thrift);
        }
        if (field->number >= 0 && field->number < FW_LOW_NUMBERS &&
            !made->by_number[field->number]) {
            made->by_number[field->number] = copy;
        }
    }
}

static bool is_open(const expansion *self, const fw_wire_type *type)
{
    for (size_t i = 0; i < self->open_count; i++) {
        if (self->open[i] == type) {
            return true;
        }
    }
    return false;
}

static const fw_wire_type *expand_declared(expansion *self, const fw_wire_type *type)
{
    fw_catalogue *catalogue = self->catalogue;
    fw_wire_type *made = fw_catalogue_new_type(catalogue, *type);
    made->fields = nullptr;
    if (type->kind == FW_WIRE_MESSAGE && (!type->fields || is_open(self, type))) {
        made->kind = FW_WIRE_OPAQUE;
    } else if (type->kind == FW_WIRE_MESSAGE || type->kind == FW_WIRE_ENUM) {
        self->open[self->open_count++] = type;
        expand_fields(self, type, made);
        self->open_count--;
    } else if (type->item) {
        made->key = type->key ? expand(self, type->key) : nullptr;
        made->item = expand(self, type->item);
    }
    if (!catalogue->failed && made->key && made->key->kind > FW_WIRE_BYTES) {
        catalogue->failed = true;
        fw_error_set(
            catalogue->error, FW_BAD_INPUT,
            "a map in %s has keys that are not scalars; leave that field out of the schema",
            self->open[self->open_count - 1]->name);
    }
    return made;
}

/* The result means nothing after a failure. */
static const fw_wire_type *expand(expansion *self, const fw_wire_type *type)
{
    fw_catalogue *catalogue = self->catalogue;
    for (size_t steps = 0; !catalogue->failed && type->kind == FW_WIRE_NAMED; steps++) {
        type = look_up(catalogue, type);
        catalogue->failed |= steps > FW_DEEPEST_RECORD &&
                             !fw_fail(catalogue->error, FW_BAD_INPUT, "a typedef names itself");
    }
    if (!catalogue->failed && ++self->size > FW_MOST_COLUMNS) {
        catalogue->failed = true;
        fw_error_set(catalogue->error, FW_BAD_INPUT,
                     "the record has more than the limit of %d fields, counting nested ones",
                     FW_MOST_COLUMNS);
    }
    type = fw_catalogue_descend(catalogue) ? expand_declared(self, type) : nullptr;
    catalogue->depth--;
    return type;
}

/* Moves past `part` and a dot, if `name` starts with them. An empty part is always there. */
static bool take_part(fw_text *name, const char *part)
{
    size_t size = strlen(part);
    bool found = name->size > size && fw_text_starts_with(*name, part) && name->data[size] == '.';
    *name = fw_text_after(*name, found ? size + 1 : 0);
    return found || size == 0;
}

/* 2 for its full name in the schema or in Java, which may add an outer class; 1 for a bare name. */
static int closeness(const fw_wire_type *type, fw_text name)
{
    fw_text in_package = name, in_java = name;
    if ((take_part(&in_package, type->package) && fw_text_is(in_package, type->name))) {
        return 2;
    }
    if (take_part(&in_java, type->java_package)) {
        const char *dot = memchr(in_java.data, '.', in_java.size);
        if (fw_text_is(in_java, type->name) ||
            (dot &&
             fw_text_is(fw_text_after(in_java, (size_t)(dot + 1 - in_java.data)), type->name))) {
            return 2;
        }
    }
    return name.size ? fw_text_is(name, type->name) : !strchr(type->name, '.');
}

static const fw_wire_type *find_message(fw_catalogue *catalogue, fw_text name)
{
    const fw_wire_type *best = nullptr;
    int best_closeness = 0;
    size_t ties = 0;
    fw_buffer choices = {};
    for (size_t i = 0; i < catalogue->names.count; i++) {
        const fw_wire_type *type = type_at(catalogue, i);
        if (type->kind != FW_WIRE_MESSAGE || !type->fields) {
            continue;
        }
        int found = closeness(type, name);
        ties = found > best_closeness ? 1 : ties + (found && found == best_closeness);
        best = found > best_closeness ? type : best;
        best_closeness = found > best_closeness ? found : best_closeness;
        fw_buffer_printf(&choices, "%s%s", choices.size ? ", " : "",
                         fw_dictionary_text(&catalogue->names, i).data);
    }
    if (ties != 1) {
        fw_error_set(catalogue->error, FW_BAD_USAGE,
                     "the schema has %s%s%.*s; name one of these as `message`: %s",
                     ties ? "several types" : "no type", name.size ? " called " : "", FW_SHOW(name),
                     fw_buffer_string(&choices));
    }
    fw_buffer_free(&choices);
    return ties == 1 ? best : nullptr;
}

const fw_wire_type *fw_catalogue_expand(fw_catalogue *catalogue, fw_text name)
{
    char *dotted = fw_arena_copy(catalogue->arena, name, catalogue->error);
    for (char *at = dotted; at && (at = strchr(at, '$'));) {
        *at = '.';
    }
    const fw_wire_type *message = dotted ? find_message(catalogue, fw_text_of(dotted)) : nullptr;
    const fw_wire_type *tree =
        message ? expand(&(expansion){.catalogue = catalogue}, message) : nullptr;
    return catalogue->failed ? nullptr : tree;
}
