/* The types that some schema files declare, as the readers of those files collect them.
 *
 * Failure is sticky. After one, tokens run out and new types are a shared dummy, so a reader can go
 * on without checking each step. */
#pragma once

#include "core/dictionary.h"
#include "loaders/records/schema.h"

enum { FW_DEEPEST_RECORD = 64 };

typedef struct {
    fw_arena *arena;
    fw_error *error;
    bool failed;
    fw_dictionary files; /* that have been read */
    fw_buffer *paths;    /* if not nullptr, receives theirs as they were found */
    fw_dictionary names; /* with their packages */
    fw_buffer types;     /* fw_wire_type *, by name */
    size_t depth;        /* of what is being read */
    fw_wire_type dummy_type;
    fw_wire_field dummy_field;
} fw_catalogue;

/* Reads a file of any of the three kinds, unless it has been read. */
void fw_catalogue_read(fw_catalogue *catalogue, const char *path);

/* Reads the file that the file `from` imports, if it can be found beside it or above it. */
bool fw_catalogue_import(fw_catalogue *catalogue, const char *from, const char *name);

const char *fw_catalogue_printf(fw_catalogue *catalogue, const char *format, ...) FW_PRINTF(2);
fw_wire_type *fw_catalogue_new_type(fw_catalogue *catalogue, fw_wire_type type);
fw_wire_type *fw_catalogue_list_of(fw_catalogue *catalogue, const fw_wire_type *item);

/* Puts the field after *last, which starts as &type->fields. */
fw_wire_field *fw_catalogue_new_field(fw_catalogue *catalogue, fw_wire_field ***last,
                                      fw_wire_field field);

/* Makes the type known by its package and name. */
void fw_catalogue_declare(fw_catalogue *catalogue, fw_wire_type *type);

/* "outer.inner", or "inner" where `outer` is empty. */
const char *fw_catalogue_join(fw_catalogue *catalogue, const char *outer, const char *inner);

/* The text that C's escapes in `spelling` stand for. It ends in NUL. */
fw_text fw_catalogue_unescape(fw_catalogue *catalogue, fw_text spelling);

/* Goes one level deeper, or fails. Undo it with `depth--`, either way. */
bool fw_catalogue_descend(fw_catalogue *catalogue);

void fw_catalogue_free(fw_catalogue *catalogue);

/* The three readers. */
void fw_read_proto_file(fw_catalogue *catalogue, const char *path, fw_text text);
void fw_read_descriptor_set(fw_catalogue *catalogue, const char *path, fw_text bytes);
void fw_read_thrift_file(fw_catalogue *catalogue, const char *path, fw_text text);

/* The message `name` as a finite tree, or nullptr; see fw_wire_type_load. */
const fw_wire_type *fw_catalogue_expand(fw_catalogue *catalogue, fw_text name);
