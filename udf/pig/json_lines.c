/* Lines of JSON as tuples: what JsonLoader and TweetLoader do with the lines that they load. A line
 * that is not a JSON object gives a tuple of nulls, and is counted. */
#include "core/column_truncate.h"
#include "core/memory.h"
#include "udf/pig/big_number.h"
#include "udf/pig/json_reader.h"
#include "udf/pig/kernel.h"
#include "udf/pig/parse.h"
#include "udf/pig/value.h"

typedef struct {
    fw_json json;
    fw_buffer room;
    size_t failed_values;
    bool knows_names; /* the columns have the script's */
    bool whole_items; /* an array's object is its tuple's one field, as in Elephant Bird */
} line_reader;

static void read_value(line_reader *in, fw_column *column);

/* The field that is called as the member is, or nullptr. It is most often the one in its place. */
static fw_column *field_named(fw_column *tuple, fw_text name, size_t place)
{
    for (size_t i = 0; i < tuple->child_count; i++) {
        fw_column *field = &tuple->children[(place + i) % tuple->child_count];
        if (field->name && fw_text_is(name, field->name)) {
            return field;
        }
    }
    return nullptr;
}

/* Pig matches members with fields by their order alone, which swaps the values of an object whose
 * keys come in another. So a member that is named as a field goes there, and only others by order.
 */
static void read_members(line_reader *in, fw_column *tuple)
{
    size_t place = 0;
    for (fw_text name; fw_json_next_member(&in->json, &name); place++) {
        fw_column *field =
            in->knows_names && tuple->type == FW_STRUCT ? field_named(tuple, name, place) : nullptr;
        if (tuple->type == FW_LIST) {
            field = tuple->children;
        } else if (field && field->length > tuple->length) {
            fw_column_truncate(field, tuple->length);
        } else if (!field && place < tuple->child_count &&
                   tuple->children[place].length == tuple->length) {
            field = &tuple->children[place];
        }
        if (field) {
            read_value(in, field);
        } else {
            fw_json_take(&in->json);
        }
    }
    for (size_t i = 0; tuple->type == FW_STRUCT && i < tuple->child_count; i++) {
        if (tuple->children[i].length == tuple->length) {
            fw_column_append_null(&tuple->children[i]);
        }
    }
    fw_column_end_row(tuple);
}

static void read_bag(line_reader *in, fw_column *bag)
{
    fw_column *tuples = &bag->children[0];
    while (fw_json_next_item(&in->json)) {
        if (!in->whole_items && fw_json_enter(&in->json, '{')) {
            read_members(in, tuples);
            continue;
        }
        read_value(in, &tuples->children[0]);
        for (size_t i = 1; i < tuples->child_count; i++) {
            fw_column_append_null(&tuples->children[i]);
        }
        fw_column_end_row(tuples);
    }
    fw_column_end_row(bag);
}

static void read_map(line_reader *in, fw_column *map)
{
    for (fw_text name; fw_json_next_member(&in->json, &name);) {
        fw_pig_parse(fw_json_unescape(name, &in->room), &map->children[0]);
        read_value(in, &map->children[1]);
    }
    fw_pig_end_map(map);
}

static void read_value(line_reader *in, fw_column *column)
{
    bool is_bag = fw_pig_is_bag(column);
    if (fw_pig_is_container(column) && fw_json_enter(&in->json, is_bag ? '[' : '{')) {
        (is_bag ? read_bag : column->type == FW_MAP ? read_map : read_members)(in, column);
        return;
    }
    char first = fw_json_peek(&in->json);
    fw_text text = fw_json_take(&in->json);
    if (first == 'n' || fw_pig_is_container(column)) {
        in->failed_values += first != 'n';
        fw_column_append_null(column);
    } else {
        in->failed_values +=
            fw_pig_parse(first == '"' ? fw_json_unescape(text, &in->room) : text, column);
    }
}

bool fw_pig_parse_json(fw_text text, fw_column *column, size_t *failures)
{
    line_reader in = {.json = {.at = text.data, .end = text.data + text.size}, .whole_items = true};
    size_t length = column->length;
    if (fw_json_peek(&in.json) != (column->type == FW_MAP ? '{' : '[')) {
        return false;
    }
    read_value(&in, column);
    column->offsets.failed |= in.room.failed;
    fw_buffer_free(&in.room);
    *failures = in.failed_values;
    if (in.json.failed || fw_json_peek(&in.json)) {
        fw_column_truncate(column, length);
        return false;
    }
    return true;
}

enum { TWEET_ID, TWEET_USER, TWEET_TEXT, TWEET_LANGUAGE };

/* The places of a tweet's fields in the line, which may name one field in several ways. */
typedef struct {
    const char *starts[TWEET_LANGUAGE + 1];
    bool has_full_text;
} tweet;

static void find_fields(fw_json *json, tweet *found, fw_text parent)
{
    for (fw_text name; fw_json_next_member(json, &name);) {
        bool is_top = parent.size == 0;
        if (is_top && (fw_text_is(name, "user") || fw_text_is(name, "extended_tweet")) &&
            fw_json_enter(json, '{')) {
            find_fields(json, found, name);
            continue;
        }
        if (fw_text_is(name, "id") && (is_top || fw_text_is(parent, "user"))) {
            found->starts[is_top ? TWEET_ID : TWEET_USER] = json->at;
        } else if (is_top && (fw_text_is(name, "uid") || fw_text_is(name, "user_id") ||
                              fw_text_is(name, "author_id"))) {
            found->starts[TWEET_USER] = json->at;
        } else if (fw_text_is(name, "full_text") ||
                   (is_top && fw_text_is(name, "text") && !found->has_full_text)) {
            found->starts[TWEET_TEXT] = json->at;
            found->has_full_text = fw_text_is(name, "full_text");
        } else if (is_top && fw_text_is(name, "lang")) {
            found->starts[TWEET_LANGUAGE] = json->at;
        }
        fw_json_take(json);
    }
}

static void read_tweet(line_reader *in, fw_column *tuple)
{
    tweet found = {};
    find_fields(&in->json, &found, FW_TEXT_LITERAL(""));
    fw_json at_end = in->json;
    for (size_t i = 0; i < tuple->child_count; i++) {
        if (i < FW_COUNT(found.starts) && found.starts[i]) {
            in->json.at = found.starts[i];
            read_value(in, &tuple->children[i]);
        } else {
            fw_column_append_null(&tuple->children[i]);
        }
    }
    in->json = at_end;
    fw_column_end_row(tuple);
}

static bool read_lines(const fw_call *call, void (*read)(line_reader *, fw_column *),
                       fw_column *result, fw_error *error)
{
    line_reader in = {.knows_names = true};
    size_t failed_lines = 0;
    for (size_t row = 0; row < call->rows; row++) {
        fw_text line =
            fw_call_has_null(call, row) ? FW_TEXT_LITERAL("") : fw_text_argument(call, 0, row);
        size_t failed_earlier = in.failed_values;
        in.json = (fw_json){.at = line.data, .end = line.data + line.size};
        bool is_object = fw_json_enter(&in.json, '{');
        if (is_object) {
            read(&in, result);
        }
        if (!is_object || in.json.failed || fw_json_peek(&in.json)) {
            fw_column_truncate(result, row);
            fw_column_append_null(result);
            in.failed_values = failed_earlier;
            failed_lines++;
        }
    }
    if (failed_lines) {
        fw_session_count(call->session, "lines were not JSON objects, and became nulls",
                         failed_lines);
    }
    if (in.failed_values) {
        fw_session_count(call->session,
                         "JSON values did not fit their field's type, and became null",
                         in.failed_values);
    }
    bool ok = fw_buffer_check(&in.room, error) && fw_column_check(result, error);
    fw_buffer_free(&in.room);
    return ok;
}

static bool give_names(fw_column *column, fw_text *names, fw_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < column->child_count; i++) {
        fw_column *child = &column->children[i];
        fw_text name;
        if (column->type == FW_STRUCT && fw_text_next_item(names, ',', &name)) {
            free(child->name);
            child->name = fw_copy_text(name, error);
            ok = child->name != nullptr;
        }
        ok = ok && give_names(child, names, error);
    }
    return ok;
}

/* The second argument has the names of all fields at any depth, with commas between. */
static bool json_lines(const fw_call *call, fw_column *result, fw_error *error)
{
    fw_text names = call->rows ? fw_text_argument(call, 1, 0) : (fw_text){};
    fw_column named;
    bool ok = fw_column_init_like(&named, result, error) && give_names(&named, &names, error) &&
              read_lines(call, read_members, &named, error);
    if (ok) {
        fw_column_append_rows(result, &named, 0, named.length);
    }
    fw_column_free(&named);
    return ok;
}

static bool tweet_lines(const fw_call *call, fw_column *result, fw_error *error)
{
    return read_lines(call, read_tweet, result, error);
}

static bool map_lines(const fw_call *call, fw_column *result, fw_error *error)
{
    return read_lines(call, read_map, result, error);
}

const fw_function fw_pig_json_functions[] = {
    {FW_PIG("JsonStringToMap", map_lines, "map<text,bytes>",
            "A JSON object's members. A nested one stays JSON, which casts to a map or a bag.",
            "text")},
    {FW_PIG("(json)", json_lines, "any", "", "text", "text")},
    {FW_PIG("(tweet)", tweet_lines, "struct<id:long,uid:long,text:text,lang:text>", "", "text")},
    {},
};
