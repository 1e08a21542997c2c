/* Pig's types. They never change once made, so they are shared freely. */
#pragma once

#include "pig/compiler.h"

/* Numbers are in the order in which they widen. */
typedef enum {
    FW_KIND_NULL, /* of the constant; held as a bytearray */
    FW_KIND_BYTEARRAY,
    FW_KIND_BOOLEAN,
    FW_KIND_INT,
    FW_KIND_LONG,
    FW_KIND_FLOAT,
    FW_KIND_DOUBLE,
    FW_KIND_BIGINTEGER,
    FW_KIND_BIGDECIMAL,
    FW_KIND_CHARARRAY,
    FW_KIND_DATETIME,
    FW_KIND_TUPLE,
    FW_KIND_BAG,
    FW_KIND_MAP,
    FW_KIND_COUNT,
} fw_kind;

typedef struct fw_schema fw_schema;

typedef struct {
    const char *name; /* or nullptr */
    const fw_schema *type;
} fw_field;
typedef FW_ARRAY(fw_field) fw_fields;

struct fw_schema {
    fw_kind kind;
    fw_fields fields;      /* of a tuple; with none it is open: any number of bytearrays */
    const fw_schema *item; /* a bag's tuple, or a map's value */
    const char *item_name;
    size_t size, depth; /* of a tuple: its fields at any depth, and how deep they lie */
    bool integer_keys;  /* a map of hashed or libsvm features, whose keys stay numbers */
};

/* A predicted label: a bytearray, beside which a text is first spelled as its class is. */
extern const fw_schema fw_label_schema;

extern const char *const fw_kind_names[FW_KIND_COUNT];

/* A simple type, or a tuple, bag or map about whose content nothing is known. */
const fw_schema *fw_schema_of(fw_kind kind);
const fw_schema *fw_schema_tuple(fw_script *script, fw_fields fields);
const fw_schema *fw_schema_bag(fw_script *script, const fw_schema *tuple);
const fw_schema *fw_schema_map(fw_script *script, const fw_schema *value);

static inline bool fw_schema_is_open(const fw_schema *type)
{
    return type->kind == FW_KIND_TUPLE && type->fields.count == 0;
}
static inline bool fw_schema_is_untyped(const fw_schema *type)
{
    return type->kind <= FW_KIND_BYTEARRAY;
}
static inline bool fw_schema_is_number(const fw_schema *type)
{
    return type->kind >= FW_KIND_INT && type->kind <= FW_KIND_BIGDECIMAL;
}
static inline bool fw_schema_is_nested(const fw_schema *type)
{
    return type->kind >= FW_KIND_TUPLE;
}

/* Whether values of the two are held in the same way, whatever the names. */
bool fw_schema_same(const fw_schema *a, const fw_schema *b);

/* The type that holds values of both, with the names of `a`; or nullptr. */
const fw_schema *fw_schema_unify(fw_script *script, const fw_schema *a, const fw_schema *b);

/* What an AS clause makes of a value: the declared type, but where that says nothing. */
const fw_schema *fw_schema_declare(fw_script *script, const fw_schema *declared,
                                   const fw_schema *actual);

/* The position of the field called `name` or `prefix::name`, or FW_NOT_FOUND. */
size_t fw_schema_find(fw_script *script, const fw_schema *tuple, const char *name);

/* The tuple with each field's prefixes left off, where that leaves its name unique. */
const fw_schema *fw_schema_with_short_names(fw_script *script, const fw_schema *tuple);

void fw_schema_check_names(fw_script *script, const fw_schema *tuple);

/* As DESCRIBE prints it. */
const char *fw_schema_text(fw_script *script, const fw_schema *type);
const char *fw_schema_fields_text(fw_script *script, const fw_schema *tuple);

/* ---- Between Pig's types and columns (shape.c, notation.c) ---- */

typedef enum { FW_NAMES_OF_SQL, FW_NAMES_OF_PIG } fw_naming;

const fw_column *fw_schema_shape(fw_script *script, const fw_schema *type, fw_naming naming);

/* The same for the rows of a relation, which are a struct even where the tuple is open. */
const fw_column *fw_schema_row_shape(fw_script *script, const fw_schema *tuple);

/* The nearest type. *exact is cleared if the column is not held as that type is. */
const fw_schema *fw_schema_from_shape(fw_script *script, const fw_column *shape, bool *exact);

/* The parts of that: the type that a struct, a list or a map of these is. */
const fw_schema *fw_schema_of_struct(fw_script *script, fw_fields fields);
const fw_schema *fw_schema_of_list(fw_script *script, const fw_schema *item, bool *exact);
const fw_schema *fw_schema_of_map(fw_script *script, bool integer_keys, const fw_schema *value);

/* Moves script->shape into the arena. */
const fw_column *fw_keep_shape(fw_script *script);

/* From the function table's notation, in which $N is `arguments[N - 1]`. nullptr for "any". */
const fw_schema *fw_schema_from_notation(fw_script *script, const char *notation,
                                         const fw_schema *const *arguments);
