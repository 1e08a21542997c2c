#include "pig/parser.h"

#include "pig/parameters.h"

/* The kind that the token names, or FW_KIND_NULL. */
static fw_kind kind_named(fw_token token)
{
    for (fw_kind kind = FW_KIND_BYTEARRAY; kind < FW_KIND_COUNT; kind++) {
        if (fw_token_is(token, fw_kind_names[kind])) {
            return kind;
        }
    }
    return FW_KIND_NULL;
}

static const char *opening_of(fw_kind kind)
{
    return kind == FW_KIND_TUPLE ? "(" : kind == FW_KIND_BAG ? "{" : "[";
}

bool fw_at_cast(const fw_reader *reader)
{
    if (!fw_at(reader, "(")) {
        return false;
    }
    fw_kind kind = kind_named(fw_peek(reader, 1));
    fw_token next = fw_peek(reader, 2);
    if (fw_token_is(fw_peek(reader, 1), "[")) { /* ([int])x, and ([])x but not the constant ([]) */
        fw_token operand = fw_peek(reader, 4);
        return kind_named(next) ||
               (fw_token_is(next, "]") && fw_token_is(fw_peek(reader, 3), ")") &&
                (operand.kind == FW_TOKEN_POSITION ||
                 (operand.kind == FW_TOKEN_WORD && !fw_token_is(operand, "AS"))));
    }
    return kind && fw_token_is(next, kind >= FW_KIND_TUPLE ? opening_of(kind) : ")");
}

/* field : name [ ':' type ] | type */
static fw_field field(fw_reader *reader)
{
    fw_kind kind = kind_named(reader->token);
    fw_token next = fw_peek(reader, 1);
    bool is_type = kind >= FW_KIND_TUPLE ? fw_token_is(next, opening_of(kind))
                                         : kind && !fw_token_is(next, ":");
    if (is_type || fw_at(reader, "( { [")) {
        return (fw_field){.type = fw_parse_type(reader)};
    }
    const char *name = fw_take_word(reader, "the name of a field");
    return (fw_field){
        fw_text_equal_folded(fw_text_of(name), FW_TEXT_LITERAL("null")) ? nullptr : name,
        fw_accept(reader, ":") ? fw_parse_type(reader) : fw_schema_of(FW_KIND_BYTEARRAY)};
}

/* fields : field { ',' field } */
static const fw_schema *fields(fw_reader *reader)
{
    fw_place start = fw_mark(reader);
    fw_fields all = {};
    do {
        FW_ADD(reader->script, all, field(reader));
    } while (fw_accept(reader, ","));
    const fw_schema *tuple = fw_schema_tuple(reader->script, all);
    reader->script->place = start;
    fw_schema_check_names(reader->script, tuple);
    return tuple;
}

/* tuple : '(' [ fields ] ')'     bag : '{' [ [ name ':' ] tuple ] '}'     map : '[' [ field ] ']'
 */
static const fw_schema *nested_type(fw_reader *reader, fw_kind kind)
{
    fw_script *script = reader->script;
    const char *closing = kind == FW_KIND_TUPLE ? ")" : kind == FW_KIND_BAG ? "}" : "]";
    const fw_schema *type = fw_schema_of(kind);
    fw_expect(reader, opening_of(kind));
    fw_place start = fw_mark(reader);
    if (kind == FW_KIND_TUPLE && !fw_at(reader, closing)) {
        type = fields(reader);
    } else if (!fw_at(reader, closing)) {
        fw_field item = field(reader);
        if (kind == FW_KIND_BAG && item.type->kind != FW_KIND_TUPLE) {
            script->place = start;
            fw_reject(script, "a bag holds tuples, as in {(x:int)}");
        }
        type = FW_NEW(script, fw_schema, {.kind = kind, .item = item.type, .item_name = item.name});
    }
    fw_expect(reader, closing);
    return type;
}

/* type : simple | [ TUPLE ] tuple | [ BAG ] bag | [ MAP ] map */
const fw_schema *fw_parse_type(fw_reader *reader)
{
    fw_kind kind = kind_named(reader->token);
    if (kind) {
        fw_take(reader);
    } else if (fw_at(reader, "( { [")) {
        kind = fw_at(reader, "(") ? FW_KIND_TUPLE : fw_at(reader, "{") ? FW_KIND_BAG : FW_KIND_MAP;
    } else {
        fw_reject_token(reader, "a type such as int, long, double or chararray");
    }
    if (kind < FW_KIND_TUPLE) {
        return fw_schema_of(kind);
    }
    fw_mark(reader);
    fw_descend(reader->script);
    const fw_schema *type = nested_type(reader, kind);
    fw_ascend(reader->script);
    return type;
}

/* as_clause : AS ( tuple | field ) */
fw_fields fw_parse_as_clause(fw_reader *reader)
{
    fw_fields declared = {};
    if (!fw_accept(reader, "AS")) {
        return declared;
    }
    if (fw_at(reader, "(")) {
        return nested_type(reader, FW_KIND_TUPLE)->fields;
    }
    FW_ADD(reader->script, declared, field(reader));
    return declared;
}

const fw_schema *fw_parse_schema_text(fw_script *script, const char *text)
{
    fw_place place = script->place;
    const char *name = fw_format_text(script, "%s: the schema", fw_place_name(script, place));
    fw_reader reader = fw_reader_at_start(script, fw_passage_of(script, name, fw_text_of(text)));
    const fw_schema *tuple = fields(&reader);
    if (reader.token.kind != FW_TOKEN_END) {
        fw_reject_token(&reader, "','");
    }
    script->place = place;
    return tuple;
}
