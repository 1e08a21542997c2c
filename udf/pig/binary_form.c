/* A record has its own types, which a script knows nothing of until it runs. So each value is read
 * as the type that the script declares, and where it declares none, as its text. */
#include "udf/pig/binary_form.h"

#include "udf/pig/big_number.h"
#include "udf/pig/calendar.h"
#include "udf/pig/cast.h"
#include "udf/pig/java_number.h"
#include "udf/pig/kernel.h"
#include "udf/pig/parse.h"
#include "udf/pig/text_form.h"

enum { MAX_DEPTH = 64 };

typedef union {
    double wide;
    float narrow;
    uint64_t wide_bits;
    uint32_t narrow_bits;
} real;

static void set_big(fw_big *number, int64_t value)
{
    char room[FW_NUMBER_SIZE];
    fw_big_parse(fw_format_integer(value, room), number);
}

/* ---- Writing ---- */

fw_datum_tag fw_pig_type_code(const fw_column *column)
{
    static const fw_datum_tag tags[] = {
        [FW_NULL] = FW_DATUM_BYTEARRAY, [FW_BOOL] = FW_DATUM_BOOLEAN,
        [FW_INT32] = FW_DATUM_INT,      [FW_INT64] = FW_DATUM_LONG,
        [FW_UINT64] = FW_DATUM_LONG,    [FW_FLOAT] = FW_DATUM_FLOAT,
        [FW_DOUBLE] = FW_DATUM_DOUBLE,  [FW_TIMESTAMP] = FW_DATUM_DATETIME,
        [FW_TEXT] = FW_DATUM_CHARARRAY, [FW_BYTES] = FW_DATUM_BYTEARRAY,
        [FW_LIST] = FW_DATUM_TUPLE,     [FW_MAP] = FW_DATUM_MAP,
        [FW_STRUCT] = FW_DATUM_TUPLE,
    };
    if (fw_column_is_big(column)) {
        return strcmp(column->children[0].name, "biginteger") == 0 ? FW_DATUM_BIGINTEGER
                                                                   : FW_DATUM_BIGDECIMAL;
    }
    return fw_pig_is_bag(column) ? FW_DATUM_BAG : tags[column->type];
}

static void put_sized(fw_buffer *out, fw_datum_tag tag, fw_text content)
{
    bool is_long = tag == FW_DATUM_CHARARRAY && content.size >= UINT16_MAX;
    fw_datum_put(out, is_long ? FW_DATUM_LONG_CHARARRAY : tag, content.size);
    fw_buffer_append_text(out, content);
}

static void put_big_integer(fw_buffer *out, fw_pig_value value)
{
    fw_big number;
    fw_big operand;
    fw_big_read(value, &number);
    char flip = number.negative ? ~0 : 0; /* the bits of -n are those of n - 1, flipped */
    set_big(&operand, number.negative);
    fw_big_add(&number, &operand);
    number.negative = false;
    set_big(&operand, 256);
    char bytes[FW_BIG_DIGITS];
    char *first = bytes + sizeof bytes;
    do {
        *--first = (char)(fw_big_to_long(&number) ^ flip);
        fw_big_divide(&number, &operand, 0, false);
    } while (number.count || ((*first ^ flip) & 0x80));
    put_sized(out, FW_DATUM_BIGINTEGER, (fw_text){first, (size_t)(bytes + sizeof bytes - first)});
}

static void put_value(fw_buffer *out, fw_pig_value value);

static void put_map(fw_buffer *out, fw_pig_value map)
{
    fw_buffer order = {};
    fw_pig_order_entries(map, &order);
    fw_datum_put(out, FW_DATUM_MAP, fw_pig_size(map));
    for (size_t i = 0; i < FW_ITEM_COUNT(uint64_t, order); i++) {
        put_sized(out, FW_DATUM_CHARARRAY, fw_pig_key(map, FW_ITEMS(uint64_t, order)[i]));
        put_value(out, fw_pig_item(map, FW_ITEMS(uint64_t, order)[i]));
    }
    out->failed |= order.failed;
    fw_buffer_free(&order);
}

static void put_value(fw_buffer *out, fw_pig_value value)
{
    const fw_column *column = value.column;
    fw_datum_tag tag = fw_pig_is_null(value) ? FW_DATUM_NULL : fw_pig_type_code(column);
    if (tag == FW_DATUM_MAP) {
        put_map(out, value);
    } else if (tag > FW_DATUM_MAP) {
        fw_datum_put(out, tag, fw_pig_size(value));
        for (size_t i = 0; i < fw_pig_size(value); i++) {

            put_value(out, fw_pig_item(value, i));
        }
    } else if (tag == FW_DATUM_BIGINTEGER) {
        put_big_integer(out, value);
    } else if (tag >= FW_DATUM_BYTEARRAY) {
        put_sized(out, tag,
                  tag == FW_DATUM_BIGDECIMAL ? fw_big_text(value)
                                             : fw_column_text(column, value.row));
    } else if (tag == FW_DATUM_DATETIME) {
        int64_t datetime = fw_column_integer(column, value.row);
        int offset = fw_moment_of(datetime).offset;
        fw_datum_put(out, tag, (uint64_t)fw_datetime_instant(datetime));
        fw_buffer_append(out, (char[]){(char)(offset >> 8), (char)offset}, 2);
    } else if (tag == FW_DATUM_FLOAT || tag == FW_DATUM_DOUBLE) {
        double number = fw_column_number(column, value.row);
        fw_datum_put(out, tag,
                     tag == FW_DATUM_FLOAT ? (real){.narrow = (float)number}.narrow_bits
                                           : (real){.wide = number}.wide_bits);
    } else {
        fw_datum_put(out, tag,
                     tag == FW_DATUM_NULL ? 0 : (uint64_t)fw_column_integer(column, value.row));
    }
}

void fw_pig_append_records(const fw_column *rows, fw_buffer *out)
{
    for (size_t row = 0; row < rows->length; row++) {
        fw_buffer_append_string(out, FW_DATUM_RECORD_MARKER);
        put_value(out, fw_pig_row(rows, row));
    }
}

/* ---- Reading. The loader has seen to it that each record is whole. ---- */

typedef struct {
    fw_text rest;
    fw_buffer text;
    size_t failures;
    bool too_large;
} record_reader;

static void spell_big_integer(record_reader *in, fw_text bytes)
{
    fw_big number = {};
    fw_big operand;
    for (size_t i = 0; i < bytes.size && !number.overflowed; i++) {
        set_big(&operand, 256);
        fw_big_multiply(&number, &operand);
        set_big(&operand, i ? (unsigned char)bytes.data[i] : (signed char)bytes.data[i]);
        fw_big_add(&number, &operand);
    }
    in->too_large |= number.overflowed;
    fw_big_spell(&number, &in->text);
}

static void spell_atom(record_reader *in, fw_datum datum)
{
    char room[FW_NUMBER_SIZE];
    int64_t integer = datum.tag == FW_DATUM_INT ? (int32_t)datum.number : (int64_t)datum.number;
    if (datum.tag == FW_DATUM_BOOLEAN) {
        fw_buffer_append_string(&in->text, integer ? "true" : "false");
    } else if (datum.tag == FW_DATUM_INT || datum.tag == FW_DATUM_LONG) {
        fw_buffer_append_text(&in->text, fw_format_integer(integer, room));
    } else if (datum.tag == FW_DATUM_FLOAT) {
        fw_java_append_number(&in->text, (real){.narrow_bits = (uint32_t)datum.number}.narrow,
                              true);
    } else if (datum.tag == FW_DATUM_DOUBLE) {
        fw_java_append_number(&in->text, (real){.wide_bits = datum.number}.wide, false);
    } else if (datum.tag == FW_DATUM_DATETIME) {
        int offset =
            (signed char)datum.content.data[0] * 256 + (unsigned char)datum.content.data[1];
        in->too_large |= !fw_datetime_at(integer, offset, &integer);
        fw_datetime_append(&in->text, integer);
    } else if (datum.tag == FW_DATUM_BIGINTEGER) {
        spell_big_integer(in, datum.content);
    } else {
        fw_buffer_append_text(&in->text, datum.content);
    }
}

static fw_datum take(record_reader *in)
{
    fw_datum datum;
    return fw_datum_take(&in->rest, &datum) ? datum : (fw_datum){.tag = FW_DATUM_NULL};
}

static void spell(record_reader *in, fw_datum datum, int depth)
{
    in->too_large |= depth > MAX_DEPTH;
    if (datum.tag < FW_DATUM_MAP) {
        spell_atom(in, datum);
        return;
    }
    const char *brackets = datum.tag == FW_DATUM_MAP   ? "[]"
                           : datum.tag == FW_DATUM_BAG ? "{}"
                                                       : "()";
    fw_buffer_append_char(&in->text, brackets[0]);
    for (uint64_t i = 0; i < datum.number && in->rest.size && !in->too_large; i++) {
        fw_buffer_append(&in->text, ",", i > 0);
        if (datum.tag == FW_DATUM_MAP) {
            spell(in, take(in), depth + 1);
            fw_buffer_append_char(&in->text, '#');
        }
        spell(in, take(in), depth + 1);
    }
    fw_buffer_append_char(&in->text, brackets[1]);
}

static void read_value(record_reader *in, fw_column *column);

static void read_items(record_reader *in, uint64_t count, fw_column *column)
{
    uint64_t i = 0;
    for (; i < count && in->rest.size; i++) {
        if (column->type == FW_MAP) {
            fw_pig_parse(take(in).content, &column->children[0]);
        }
        if (column->type != FW_STRUCT) {
            read_value(in, &column->children[column->child_count - 1]);
        } else if (i < column->child_count) {
            read_value(in, &column->children[i]);
        } else {
            fw_datum_skip(&in->rest);
        }
    }
    for (; column->type == FW_STRUCT && i < column->child_count; i++) {
        fw_column_append_null(&column->children[i]);
    }
    (column->type == FW_MAP ? fw_pig_end_map : fw_column_end_row)(column);
}

static void read_value(record_reader *in, fw_column *column)
{
    fw_datum datum = take(in);
    if (datum.tag == FW_DATUM_NULL) {
        fw_column_append_null(column);
    } else if (datum.tag >= FW_DATUM_MAP && datum.tag == fw_pig_type_code(column)) {
        read_items(in, datum.number, column);
    } else {
        in->text.size = 0;
        spell(in, datum, 0);
        in->failures += fw_pig_parse(fw_buffer_text(&in->text), column);
    }
}

static bool read_records(const fw_call *call, fw_column *result, fw_error *error)
{
    record_reader in = {};
    for (size_t row = 0; row < call->rows; row++) {
        in.rest = fw_text_argument(call, 0, row);
        read_value(&in, result);
    }
    fw_pig_count_failed_casts(call->session, result, in.failures);
    bool ok = fw_buffer_check(&in.text, error) && fw_column_check(result, error);
    fw_buffer_free(&in.text);
    return ok && (!in.too_large ||
                  fw_fail(error, FW_BAD_INPUT,
                          "a stored value is too large, or nested over %d deep", MAX_DEPTH));
}

const fw_function fw_pig_binary_functions[] = {
    {FW_PIG("(binary)", read_records, "any", "", "bytes")},
    {},
};
