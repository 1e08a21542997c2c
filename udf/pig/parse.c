/* Pig's reader is lenient in ways that scripts rely on: it skips whatever precedes an opening
 * bracket, and the last field of a tuple runs to the closing one, commas and all. */
#include "udf/pig/parse.h"

#include "core/column_truncate.h"
#include "core/utf8.h"
#include "udf/pig/big_number.h"
#include "udf/pig/calendar.h"
#include "udf/pig/java_number.h"
#include "udf/pig/value.h"

#include <math.h>

typedef struct {
    const char *at;
    const char *end;
    bool is_utf8; /* and so is each part, since parts end at ASCII characters */
    size_t failures;
} reader;

static bool parse_integer(fw_text text, fw_column *column)
{
    bool is_long = column->type != FW_INT32;
    int64_t value = 0;
    if (!fw_parse_integer(text, &value)) {
        text = fw_java_trim(text);
        text.size -= is_long && text.size && fw_to_lower(text.data[text.size - 1]) == 'l';
        if (!fw_parse_integer(text, &value)) {
            double number = 0;
            if (!fw_java_parse_double(text, &number) || isnan(number) || fabs(number) > 0x1p63) {
                return false;
            }
            value = fw_java_to_long(number);
        }
    }
    bool fits = is_long || value == (int32_t)value;
    if (fits) {
        fw_column_append_integer(column, value);
    }
    return fits;
}

static bool parse_big(fw_text text, fw_column *column)
{
    fw_big number;
    bool ok = fw_big_parse(text, &number);
    if (ok) {
        fw_big_append(column, &number);
    }
    return ok;
}

static bool parse_atom(fw_text text, fw_column *column)
{
    int64_t integer = 0;
    double number = 0;
    switch (column->type) {
    case FW_INT32:
    case FW_INT64:
    case FW_UINT64:
        return parse_integer(text, column);
    case FW_FLOAT:
    case FW_DOUBLE:
        if (!fw_java_parse_double(text, &number)) {
            return false;
        }
        fw_column_append_number(column, number);
        return true;
    case FW_TEXT:
        fw_utf8_append_repaired(&column->values, text);
        fw_column_end_row(column);
        return true;
    case FW_BYTES:
        fw_column_append_text(column, text);
        return true;
    case FW_BOOL:
        integer = fw_text_equal_folded(text, FW_TEXT_LITERAL("true"));
        if (!integer && !fw_text_equal_folded(text, FW_TEXT_LITERAL("false"))) {
            return false;
        }
        break;
    case FW_TIMESTAMP:
        if (!fw_datetime_parse(text, &integer)) {
            return false;
        }
        break;
    case FW_STRUCT:
        return parse_big(text, column);
    case FW_NULL:
    case FW_LIST:
    case FW_MAP:
        return false;
    }
    fw_column_append_integer(column, integer);
    return true;
}

/* Moves past the next `stop` or `other_stop`, and gives what lay before it. */
static bool read_until(reader *in, char stop, char other_stop, fw_text *text)
{
    const char *start = in->at;
    while (in->at < in->end && *in->at != stop && *in->at != other_stop) {
        in->at++;
    }
    *text = (fw_text){start, (size_t)(in->at - start)};
    bool found = in->at < in->end;
    in->at += found;
    return found;
}

static bool skip_past(reader *in, char stop, char other_stop)
{
    fw_text skipped;
    return read_until(in, stop, other_stop, &skipped);
}

/* Moves past the next comma or `closer` that is outside all brackets. */
static bool read_item(reader *in, char closer, fw_text *text)
{
    enum { PLAIN, OPENS, CLOSES, SEPARATES };
    static const unsigned char roles[256] = {
        ['('] = OPENS,  ['['] = OPENS,  ['{'] = OPENS,     [')'] = CLOSES,
        [']'] = CLOSES, ['}'] = CLOSES, [','] = SEPARATES,
    };
    size_t depth = 0;
    for (const char *at = in->at; at < in->end; at++) {
        int role = roles[(unsigned char)*at];
        if (role == PLAIN) {
            continue;
        }
        if (depth == 0 && role != OPENS) {
            *text = (fw_text){in->at, (size_t)(at - in->at)};
            in->at = at + 1;
            return role == SEPARATES || *at == closer;
        }
        depth += role == OPENS;
        depth -= role == CLOSES;
    }
    return false;
}

static void append_part(reader *in, fw_text part, fw_column *column)
{
    if (in->is_utf8 && fw_type_is_string(column->type)) {
        fw_column_append_text(column, part);
    } else {
        in->failures += fw_pig_parse(part, column);
    }
}

static bool read_nested(reader *in, fw_column *column);

static bool read_fields(reader *in, fw_column *tuple)
{
    fw_text text;
    for (size_t i = 0; tuple->type == FW_STRUCT && i < tuple->child_count; i++) {
        fw_column *field = &tuple->children[i];
        char stop = i + 1 < tuple->child_count ? ',' : ')';
        bool nested = fw_pig_is_container(field);
        if ((nested && !read_nested(in, field)) || !read_until(in, stop, stop, &text)) {
            return false;
        }
        if (!nested) {
            append_part(in, text, field);
        }
    }
    while (tuple->type == FW_LIST && in->at[-1] != ')') {
        if (!read_item(in, ')', &text)) {
            return false;
        }
        append_part(in, text, &tuple->children[0]);
    }
    fw_column_end_row(tuple);
    return true;
}

static bool read_bag(reader *in, fw_column *bag)
{
    do {
        if (!skip_past(in, '(', '}') ||
            (in->at[-1] == '(' &&
             !(read_fields(in, &bag->children[0]) && skip_past(in, ',', '}')))) {
            return false;
        }
    } while (in->at[-1] != '}');
    fw_column_end_row(bag);
    return true;
}

static bool read_map(reader *in, fw_column *map)
{
    bool done = in->at < in->end && *in->at == ']';
    in->at += done;
    while (!done) {
        fw_text key;
        fw_text value;
        if (!read_until(in, '#', '#', &key) || key.size == 0 || !read_item(in, ']', &value)) {
            return false;
        }
        append_part(in, key, &map->children[0]);
        if (value.size) {
            append_part(in, value, &map->children[1]);
        } else {
            fw_column_append_null(&map->children[1]);
        }
        done = in->at[-1] == ']';
    }
    fw_pig_end_map(map);
    return true;
}

static bool read_nested(reader *in, fw_column *column)
{
    if (column->type == FW_MAP) {
        return skip_past(in, '[', '[') && read_map(in, column);
    }
    if (fw_pig_is_bag(column)) {
        return skip_past(in, '{', '{') && read_bag(in, column);
    }
    return skip_past(in, '(', '(') && read_fields(in, column);
}

size_t fw_pig_parse(fw_text text, fw_column *column)
{
    if (fw_pig_is_container(column)) {
        size_t length = column->length;
        reader in = {text.data, text.data + text.size, fw_utf8_is_valid(text), 0};
        if ((column->type == FW_MAP || fw_pig_is_bag(column)) &&
            fw_pig_parse_json(text, column, &in.failures)) {
            return in.failures;
        }
        in.failures = 0;
        if (read_nested(&in, column)) {
            return in.failures;
        }
        fw_column_truncate(column, length);
    } else if (parse_atom(text, column)) {
        return 0;
    }
    fw_column_append_null(column);
    return text.size && column->type != FW_NULL;
}
