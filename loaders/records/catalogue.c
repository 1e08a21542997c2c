#include "loaders/records/catalogue.h"

#include "core/file.h"
#include "loaders/lines.h"
#include "loaders/paths.h"

#include <stdlib.h>
#include <unistd.h>

static void *allocate(fw_catalogue *catalogue, size_t size)
{
    void *room = catalogue->failed ? nullptr
                                   : fw_arena_allocate(catalogue->arena, 1, size, catalogue->error);
    catalogue->failed = !room;
    return room;
}

static fw_text keep(fw_catalogue *catalogue, fw_buffer *text)
{
    catalogue->failed = catalogue->failed || !fw_buffer_check(text, catalogue->error);
    char *copy = allocate(catalogue, text->size + 1);
    fw_text kept = {copy ? memcpy(copy, fw_buffer_text(text).data, text->size) : "",
                    copy ? text->size : 0};
    fw_buffer_free(text);
    return kept;
}

const char *fw_catalogue_printf(fw_catalogue *catalogue, const char *format, ...)
{
    fw_buffer text = {};
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return keep(catalogue, &text).data;
}

const char *fw_catalogue_join(fw_catalogue *catalogue, const char *outer, const char *inner)
{
    return *outer ? fw_catalogue_printf(catalogue, "%s.%s", outer, inner) : inner;
}

/* Reads up to `most` digits in this base. */
static char read_code(fw_text *rest, size_t most, unsigned base)
{
    static const char digits[] = "0123456789abcdef";
    unsigned code = 0;
    for (const char *digit;
         most-- && rest->size && (digit = memchr(digits, fw_to_lower(rest->data[0]), base));) {
        code = code * base + (unsigned)(digit - digits);
        *rest = fw_text_after(*rest, 1);
    }
    return (char)code;
}

fw_text fw_catalogue_unescape(fw_catalogue *catalogue, fw_text spelling)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    fw_buffer text = {};
    while (spelling.size) {
        bool is_escape = spelling.data[0] == '\\' && spelling.size > 1;
        char c = spelling.data[is_escape];
        const char *letter = is_escape ? memchr(letters, c, sizeof letters - 1) : nullptr;
        bool is_octal = is_escape && c >= '0' && c <= '7';
        spelling = fw_text_after(spelling, is_octal ? 1 : 1 + (size_t)is_escape);
        if (is_octal || (is_escape && c == 'x')) {
            c = read_code(&spelling, is_octal ? 3 : 2, is_octal ? 8 : 16);
        }
        fw_buffer_append(&text, letter ? &controls[letter - letters] : &c, 1);
    }
    return keep(catalogue, &text);
}

fw_wire_type *fw_catalogue_new_type(fw_catalogue *catalogue, fw_wire_type type)
{
    fw_wire_type *made = allocate(catalogue, sizeof *made);
    made = made ? made : &catalogue->dummy_type;
    *made = type;
    return made;
}

fw_wire_type *fw_catalogue_list_of(fw_catalogue *catalogue, const fw_wire_type *item)
{
    return fw_catalogue_new_type(catalogue, (fw_wire_type){.kind = FW_WIRE_LIST, .item = item});
}

fw_wire_field *fw_catalogue_new_field(fw_catalogue *catalogue, fw_wire_field ***last,
                                      fw_wire_field field)
{
    fw_wire_field *made = allocate(catalogue, sizeof *made);
    made = made ? made : &catalogue->dummy_field;
    *made = field;
    **last = made;
    *last = &made->next;
    return made;
}

void fw_catalogue_declare(fw_catalogue *catalogue, fw_wire_type *type)
{
    fw_text name = fw_text_of(fw_catalogue_join(catalogue, type->package, type->name));
    /* A schema and its descriptor set may lie side by side; the first to be read stands. */
    if (!catalogue->failed && fw_dictionary_find(&catalogue->names, name) == FW_NOT_FOUND) {
        FW_PUSH(fw_wire_type *, &catalogue->types, type);
        catalogue->failed = !fw_buffer_check(&catalogue->types, catalogue->error) ||
                            !fw_dictionary_add(&catalogue->names, name, nullptr, catalogue->error);
    }
}

bool fw_catalogue_descend(fw_catalogue *catalogue)
{
    if (++catalogue->depth > FW_DEEPEST_RECORD && !catalogue->failed) {
        catalogue->failed = true;
        fw_error_set(catalogue->error, FW_BAD_INPUT,
                     "the schema's types or imports are nested deeper than the limit of %d",
                     FW_DEEPEST_RECORD);
    }
    return !catalogue->failed;
}

void fw_catalogue_read(fw_catalogue *catalogue, const char *path)
{
    char *resolved = realpath(path, nullptr);
    size_t known = catalogue->files.count;
    fw_buffer content = {};
    catalogue->failed =
        !fw_catalogue_descend(catalogue) ||
        !fw_dictionary_add(&catalogue->files, fw_text_of(resolved ? resolved : path), nullptr,
                           catalogue->error) ||
        !fw_file_read(path, &content, catalogue->error);
    free(resolved);
    if (!catalogue->failed && catalogue->files.count > known) {
        if (catalogue->paths) {
            fw_buffer_append(catalogue->paths, path, strlen(path) + 1);
        }
        (fw_has_extension(path, ".proto") ? fw_read_proto_file
         : fw_has_extension(path, ".thrift")
             ? fw_read_thrift_file
             : fw_read_descriptor_set)(catalogue, path, fw_buffer_text(&content));
    }
    fw_buffer_free(&content);
    catalogue->depth--;
}

bool fw_catalogue_import(fw_catalogue *catalogue, const char *from, const char *name)
{
    for (size_t length = strlen(from); !catalogue->failed; length--) {
        if (length == 0 || from[length - 1] == '/') {
            const char *path = fw_catalogue_printf(catalogue, "%.*s%s", (int)length, from, name);
            if (access(path, F_OK) == 0) {
                fw_catalogue_read(catalogue, path);
                return true;
            }
        }
        if (length == 0) {
            break;
        }
    }
    return false;
}

void fw_catalogue_free(fw_catalogue *catalogue)
{
    fw_dictionary_free(&catalogue->files);
    fw_dictionary_free(&catalogue->names);
    fw_buffer_free(&catalogue->types);
}

static bool read_all(fw_catalogue *catalogue, const char *path)
{
    fw_error *error = catalogue->error;
    fw_buffer files = {};
    catalogue->failed =
        !fw_expand_path(path ? path : "*.{desc,proto,thrift}", &files, catalogue->arena, error);
    if (catalogue->failed && !path && error->status == FW_IO_ERROR) {
        fw_error_set(error, FW_BAD_USAGE,
                     "records need a .proto file, a descriptor set or a .thrift file, and the "
                     "working folder has none; name it as `schema`, Pig's second argument");
    }
    for (size_t i = 0; !catalogue->failed && i < FW_ITEM_COUNT(const char *, files); i++) {
        fw_catalogue_read(catalogue, FW_ITEMS(const char *, files)[i]);
    }
    fw_buffer_free(&files);
    return !catalogue->failed;
}

const fw_wire_type *fw_wire_type_load(const char *path, fw_text name, fw_arena *arena,
                                      fw_error *error)
{
    fw_catalogue catalogue = {.arena = arena, .error = error};
    const fw_wire_type *type =
        read_all(&catalogue, path) ? fw_catalogue_expand(&catalogue, name) : nullptr;
    fw_catalogue_free(&catalogue);
    return type;
}

bool fw_wire_schema_files(const char *path, fw_buffer *paths, fw_error *error)
{
    fw_arena arena = {};
    fw_catalogue catalogue = {.arena = &arena, .error = error, .paths = paths};
    bool ok = read_all(&catalogue, path) && fw_buffer_check(paths, error);
    fw_catalogue_free(&catalogue);
    fw_arena_free(&arena);
    return ok;
}
