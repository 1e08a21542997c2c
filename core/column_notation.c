/* Column types as text, such as "struct<label:text,features:map<ulong,float>>". */
#include "core/column.h"
#include "core/memory.h"

enum { MAX_DEPTH = 64 };

static const char *const type_names[] = {
    [FW_NULL] = "null",     [FW_BOOL] = "bool",           [FW_INT32] = "int",
    [FW_INT64] = "long",    [FW_UINT64] = "ulong",        [FW_FLOAT] = "float",
    [FW_DOUBLE] = "double", [FW_TIMESTAMP] = "timestamp", [FW_TEXT] = "text",
    [FW_BYTES] = "bytes",   [FW_LIST] = "list",           [FW_MAP] = "map",
    [FW_STRUCT] = "struct",
};

static fw_text take_word(const char **at)
{
    fw_text word = {*at, strcspn(*at, "<>,:")};
    *at += word.size;
    return word;
}

static bool take(const char **at, char expected)
{
    bool found = **at == expected;
    *at += found;
    return found;
}

static bool malformed(const char *at, fw_error *error)
{
    return fw_fail(error, FW_BAD_USAGE, "malformed type before \"%s\"", at);
}

/* type := word [ "<" [name ":"] type { "," [name ":"] type } ">" ] */
static bool parse_type(fw_column *column, const char **at, int depth, fw_error *error)
{
    fw_text word = take_word(at);
    size_t type = 0;
    while (type < FW_COUNT(type_names) && !fw_text_is(word, type_names[type])) {
        type++;
    }
    if (type == FW_COUNT(type_names) || depth > MAX_DEPTH) {
        return malformed(word.data, error);
    }
    column->type = (fw_type)type;
    fw_column_clear(column);
    if (!fw_type_is_nested(column->type)) {
        return true;
    }
    for (char separator = '<'; take(at, separator); separator = ',') {
        fw_column *child = fw_column_add_child(column, FW_NULL, nullptr, error);
        if (!child) {
            return false;
        }
        if (type == FW_STRUCT) {
            child->name = fw_copy_text(take_word(at), error);
            if (!child->name || !(take(at, ':') || malformed(*at, error))) {
                return false;
            }
        }
        if (!parse_type(child, at, depth + 1, error)) {
            return false;
        }
    }
    bool complete = type == FW_STRUCT || column->child_count == (type == FW_MAP ? 2 : 1);
    return (complete && take(at, '>')) || malformed(*at, error);
}

bool fw_column_init_from(fw_column *column, const char *notation, fw_error *error)
{
    *column = (fw_column){};
    return parse_type(column, &notation, 0, error) && (!*notation || malformed(notation, error));
}

void fw_column_describe_type(const fw_column *column, fw_buffer *out)
{
    fw_buffer_append_string(out, type_names[column->type]);
    for (size_t i = 0; i < column->child_count; i++) {
        fw_buffer_append_char(out, i ? ',' : '<');
        if (column->type == FW_STRUCT) {
            fw_buffer_printf(out, "%s:", fw_column_name(&column->children[i]));
        }
        fw_column_describe_type(&column->children[i], out);
    }
    if (column->child_count) {
        fw_buffer_append_char(out, '>');
    }
}
