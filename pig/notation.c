/* Pig's types from the notation of the function table, such as "list<struct<token:text>>". */
#include "pig/schema.h"

typedef struct {
    fw_script *script;
    const char *at;
    const fw_schema *const *arguments;
} notation_reader;

static bool skip(notation_reader *reader, const char *word)
{
    bool found = strncmp(reader->at, word, strlen(word)) == 0;
    reader->at += found ? strlen(word) : 0;
    return found;
}

static const fw_schema *read_type(notation_reader *reader);

static const fw_schema *read_struct(notation_reader *reader)
{
    fw_fields fields = {};
    do {
        fw_text name = {reader->at, strcspn(reader->at, ":")};
        reader->at += name.size + 1;
        FW_ADD(
            reader->script, fields,
            {fw_text_is(name, "_") ? nullptr : fw_keep(reader->script, name), read_type(reader)});
    } while (skip(reader, ","));
    return fw_schema_of_struct(reader->script, fields);
}

static const fw_schema *read_nested(notation_reader *reader)
{
    if (skip(reader, "struct<")) {
        return read_struct(reader);
    }
    if (skip(reader, "list<")) {
        return fw_schema_of_list(reader->script, read_type(reader), &(bool){true});
    }
    bool integer_keys = skip(reader, "map<ulong,");
    if (integer_keys || skip(reader, "map<text,")) {
        return fw_schema_of_map(reader->script, integer_keys, read_type(reader));
    }
    return nullptr;
}

static const fw_schema *read_type(notation_reader *reader)
{
    static const char *const names[FW_KIND_COUNT] = {
        "null",       "bytes",      "bool", "int",       "long",  "float", "double",
        "biginteger", "bigdecimal", "text", "timestamp", "tuple", "bag",   "map",
    };
    if (skip(reader, "$")) {
        const fw_schema *type = reader->arguments[*reader->at++ - '1'];
        return skip(reader, ".value") ? type->item : type;
    }
    const fw_schema *nested = read_nested(reader);
    if (nested) {
        skip(reader, ">");
        return nested;
    }
    for (fw_kind kind = 0; kind < FW_KIND_COUNT; kind++) {
        if (skip(reader, names[kind])) {
            return fw_schema_of(kind);
        }
    }
    fw_reject(reader->script, "this function has the type %s, which Pig cannot hold", reader->at);
}

const fw_schema *fw_schema_from_notation(fw_script *script, const char *notation,
                                         const fw_schema *const *arguments)
{
    return strcmp(notation, "any") == 0
               ? nullptr
               : read_type(&(notation_reader){script, notation, arguments});
}
