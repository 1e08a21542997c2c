/* Decodes Thrift's binary protocol straight into columns. */
#include "core/dictionary.h"
#include "loaders/formats.h"
#include "loaders/lines.h"
#include "loaders/records/catalogue.h"
#include "loaders/records/columns.h"
#include "loaders/records/thrift_wire.h"

/* Failure is sticky: nothing is left after one, so that every loop ends. */
typedef struct {
    const fw_parser *parser;
    const char *at, *end;
    bool failed;
} reader;

static inline void check(reader *self, bool condition)
{
    if (!condition) {
        self->failed = true;
        self->at = self->end;
    }
}

static inline fw_text take(reader *self, size_t size)
{
    const char *at = self->at;
    if (__builtin_expect(size > (size_t)(self->end - at), false)) {
        check(self, false);
        return (fw_text){self->end, 0};
    }
    self->at = at + size;
    return (fw_text){at, size};
}

/* A signed integer of 1 to 8 bytes. Records are followed by padding, so 8 can always be loaded. */
static inline int64_t take_integer(reader *self, size_t width)
{
    uint64_t bits;
    fw_text bytes = take(self, width);
    memcpy(&bits, bytes.data, sizeof bits);
    return bytes.size ? (int64_t)__builtin_bswap64(bits) >> (64 - 8 * width) : 0;
}

static inline size_t take_code(reader *self) { return (uint8_t)take_integer(self, 1); }
static inline size_t take_count(reader *self) { return (uint32_t)take_integer(self, 4); }

static void skip(reader *self, size_t code, size_t depth)
{
    check(self, depth < FW_DEEPEST_RECORD * 4);
    if (fw_thrift_width(code)) {
        take(self, fw_thrift_width(code));
    } else if (code == FW_THRIFT_STRING) {
        take(self, take_count(self));
    } else if (code == FW_THRIFT_STRUCT) {
        for (size_t field; (field = take_code(self)) != FW_THRIFT_STOP;) {
            take(self, sizeof(int16_t));
            skip(self, field, depth + 1);
        }
    } else {
        check(self, code >= FW_THRIFT_MAP && code <= FW_THRIFT_LIST);
        size_t key = code == FW_THRIFT_MAP ? take_code(self) : FW_THRIFT_STOP;
        size_t item = take_code(self);
        for (size_t left = take_count(self); left && !self->failed; left--) {
            if (code == FW_THRIFT_MAP) {
                skip(self, key, depth + 1);
            }
            skip(self, item, depth + 1);
        }
    }
}

static void read_compound(reader *self, const fw_wire_type *type, fw_column *column);

/* Appends one value, even after a failure. Each caller has a copy, with branches of its own. */
[[gnu::always_inline]] static inline void read_value(reader *self, const fw_wire_type *type,
                                                     fw_column *column)
{
    if (type->kind == FW_WIRE_STRING || type->kind == FW_WIRE_BYTES) {
        fw_parser_append_padded(self->parser, column, take(self, take_count(self)));
    } else if (type->kind < FW_WIRE_ENUM) {
        int64_t bits = take_integer(self, fw_thrift_width(fw_thrift_code_of(type)));
        fw_wire_append_bits(column, (uint64_t)(type->kind == FW_WIRE_BOOL ? bits != 0 : bits));
    } else {
        read_compound(self, type, column);
    }
}

static void read_fields(reader *self, const fw_wire_type *message, fw_column *column)
{
    size_t required = 0, filled = 0, index = SIZE_MAX;
    for (size_t code; (code = take_code(self)) != FW_THRIFT_STOP;) {
        /* Fields mostly come in order, and a guess does not have to wait for the bytes. */
        int64_t number = take_integer(self, 2);
        const fw_wire_field *field = message->fields + ++index;
        if (__builtin_expect(index >= message->field_count || field->number != number, false)) {
            field = fw_wire_field_find(message, number);
            index = field ? (size_t)(field - message->fields) : SIZE_MAX;
        }
        required += field && field->required;
        if (!field || column->children[index].type == FW_NULL) {
            skip(self, code, 0);
            continue;
        }
        fw_column *child = &column->children[index];
        check(self, code == fw_thrift_code_of(field->type));
        if (child->length > column->length) {
            fw_column_truncate(child, column->length);
        } else {
            filled++;
        }
        read_value(self, field->type, child);
    }
    check(self, required >= message->required_count);
    for (size_t i = 0; filled < message->field_count && i < message->field_count; i++) {
        fw_column *child = &column->children[i];
        if (child->length == column->length && child->type != FW_NULL) {
            fw_wire_append_default(self->parser, &message->fields[i], child);
        }
    }
}

/* A map's keys are texts, whatever the schema makes them. */
static void read_key(reader *self, const fw_wire_type *type, fw_column *keys)
{
    if (type->kind >= FW_WIRE_ENUM) {
        read_value(self, type, keys);
        return;
    }
    char room[FW_NUMBER_SIZE];
    int64_t bits = take_integer(self, fw_thrift_width(fw_thrift_code_of(type)));
    double real;
    memcpy(&real, &bits, sizeof real);
    fw_column_append_text(keys, type->kind == FW_WIRE_DOUBLE ? fw_format_double(real, room)
                                                             : fw_format_integer(bits, room));
}

static bool are_distinct(fw_column *keys, size_t first)
{
    enum { FEW = 16 };
    if (keys->length - first < 2) {
        return true;
    }
    fw_error error; /* running out of memory is left for fw_column_check to report */
    fw_dictionary seen = {};
    bool distinct = true;
    for (size_t i = first;
         distinct && !keys->offsets.failed && !keys->values.failed && i < keys->length; i++) {
        fw_text key = fw_column_text(keys, i);
        if (keys->length - first > FEW) {
            keys->values.failed = !fw_dictionary_add(&seen, key, nullptr, &error);
            distinct = keys->values.failed || seen.count == i + 1 - first;
            continue;
        }
        for (size_t j = first; j < i; j++) {
            distinct &= !fw_text_equal(key, fw_column_text(keys, j));
        }
    }
    fw_dictionary_free(&seen);
    return distinct;
}

static void read_collection(reader *self, const fw_wire_type *type, fw_column *column)
{
    bool matches = !type->key || take_code(self) == fw_thrift_code_of(type->key);
    matches &= take_code(self) == fw_thrift_code_of(type->item);
    size_t count = take_count(self);
    check(self, matches || count == 0);
    fw_column *items = type->key ? &column->children[1] : fw_wire_item_column(type, column);
    size_t first = items->length;
    for (; count && !self->failed; count--) {
        if (type->key) {
            read_key(self, type->key, column->children);
        }
        read_value(self, type->item, items);
    }
    if (type->key) {
        check(self, are_distinct(column->children, first));
        fw_column_end_row(column);
    } else {
        fw_wire_end_list(type, column);
    }
}

static void read_compound(reader *self, const fw_wire_type *type, fw_column *column)
{
    if (type->kind == FW_WIRE_ENUM) {
        fw_wire_append_enum(type, (int32_t)take_integer(self, sizeof(int32_t)), column);
    } else if (type->kind == FW_WIRE_OPAQUE) {
        const char *start = self->at;
        skip(self, FW_THRIFT_STRUCT, 0);
        fw_column_append_text(column, fw_text_between(start, self->at));
    } else if (type->kind == FW_WIRE_MESSAGE) {
        read_fields(self, type, column);
        column->length++;
    } else {
        read_collection(self, type, column);
    }
}

bool fw_thrift_decode(const fw_parser *parser, const fw_wire_type *message, fw_text record,
                      fw_column *rows)
{
    reader self = {parser, record.data, record.data + record.size, false};
    read_fields(&self, message, rows);
    return !self.failed && self.at == self.end;
}
