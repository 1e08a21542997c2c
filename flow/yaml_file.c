#include "flow/yaml_file.h"

#include "core/file.h"

#include <yaml.h>

/* Aliases multiply both the depth and the size. */
enum { DEEPEST_NESTING = 100, MOST_ANCHORS = 500, LARGEST_SIZE = 64 << 20, SIZE_OF_A_VALUE = 64 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    size_t line;
    json_t *anchors; /* by name: the node, and its size */
    size_t anchor_count;
    size_t size; /* of the values so far, with aliases spelled out */
    fw_error *error;
} reader;

static json_t *read_node(reader *in, size_t depth);

static bool advance(reader *in)
{
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->parser, &in->event)) {
        in->line = in->event.start_mark.line + 1;
        return true;
    }
    bool is_encoding = in->parser.error == YAML_READER_ERROR;
    in->line = is_encoding ? in->line : in->parser.problem_mark.line + 1;
    return fw_fail(in->error, FW_BAD_INPUT, "%s; %s",
                   in->parser.problem ? in->parser.problem : "bad YAML",
                   is_encoding ? "save the file as UTF-8"
                               : "indent with spaces, and quote a value that holds ': '");
}

static bool read_items(reader *in, json_t *array, size_t depth)
{
    while (advance(in)) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        json_t *item = read_node(in, depth);
        if (!item || (json_array_append_new(array, item) != 0 && !fw_fail_memory(in->error))) {
            return false;
        }
    }
    return false;
}

/* `merged` is a mapping or a list of them. What is already set wins. */
static bool merge(json_t *object, json_t *merged)
{
    bool ok = json_is_array(merged) || json_object_update_missing(object, merged) == 0;
    for (size_t i = 0; ok && i < json_array_size(merged); i++) {
        ok = json_object_update_missing(object, json_array_get(merged, i)) == 0;
    }
    return ok;
}

static bool read_member(reader *in, json_t *object, size_t depth)
{
    json_t *key = read_node(in, depth);
    const char *name = json_string_value(key);
    bool ok = key &&
              ((name && *name) || fw_fail(in->error, FW_BAD_INPUT, "a key must be a word")) &&
              (!json_object_get(object, name) ||
               fw_fail(in->error, FW_BAD_INPUT, "'%.80s' is given twice; remove one", name));
    json_t *value = ok && advance(in) ? read_node(in, depth) : nullptr;
    ok = value && (json_object_set_new(object, name, value) == 0 || fw_fail_memory(in->error));
    json_decref(key);
    return ok;
}

static bool read_members(reader *in, json_t *object, size_t depth)
{
    bool ok = json_object_set_new(object, FW_YAML_LINE, json_integer((json_int_t)in->line)) == 0 ||
              fw_fail_memory(in->error);
    while (ok && (ok = advance(in)) && in->event.type != YAML_MAPPING_END_EVENT) {
        ok = read_member(in, object, depth);
    }
    json_t *merged = json_incref(json_object_get(object, "<<"));
    json_object_del(object, "<<");
    ok = ok && (!merged || merge(object, merged) ||
                fw_fail(in->error, FW_BAD_INPUT, "<< needs a mapping"));
    json_decref(merged);
    return ok;
}

static bool count_size(reader *in, size_t size)
{
    in->size += size;
    return in->size <= LARGEST_SIZE ||
           fw_fail(in->error, FW_BAD_INPUT,
                   "with its aliases spelled out, the file is over %d MB or a million values",
                   LARGEST_SIZE >> 20);
}

static json_t *follow_alias(reader *in, const char *name)
{
    const json_t *anchor = json_object_get(in->anchors, name);
    bool ok =
        (anchor || fw_fail(in->error, FW_BAD_INPUT, "*%.80s has no anchor before it", name)) &&
        count_size(in, (size_t)json_integer_value(json_array_get(anchor, 1)));
    return ok ? json_incref(json_array_get(anchor, 0)) : nullptr;
}

/* An anchor counts only once its node is complete, so no value can hold itself. */
static json_t *finish_node(reader *in, json_t *node, const yaml_char_t *anchor, size_t depth)
{
    json_t *name = anchor ? json_string((const char *)anchor) : nullptr;
    size_t size_before = in->size;
    bool ok = (node || fw_fail_memory(in->error)) &&
              count_size(in, SIZE_OF_A_VALUE + json_string_length(node));
    ok = ok && (!anchor || json_is_string(node) || ++in->anchor_count <= MOST_ANCHORS ||
                fw_fail(in->error, FW_BAD_INPUT, "more than %d lists and mappings have anchors",
                        MOST_ANCHORS));
    ok = ok && (!json_is_array(node) || read_items(in, node, depth + 1));
    ok = ok && (!json_is_object(node) || read_members(in, node, depth + 1));
    ok = ok &&
         (!anchor ||
          json_object_set_new(in->anchors, json_string_value(name),
                              json_pack("[OI]", node, (json_int_t)(in->size - size_before))) == 0 ||
          fw_fail_memory(in->error));
    json_decref(name);
    if (!ok) {
        json_decref(node);
    }
    return ok ? node : nullptr;
}

static json_t *read_node(reader *in, size_t depth)
{
    const yaml_event_t *event = &in->event;
    if (depth > DEEPEST_NESTING) {
        fw_error_set(in->error, FW_BAD_INPUT, "nested more than %d deep", DEEPEST_NESTING);
        return nullptr;
    }
    if (event->type == YAML_ALIAS_EVENT) {
        return follow_alias(in, (const char *)event->data.alias.anchor);
    }
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        return finish_node(in, json_array(), event->data.sequence_start.anchor, depth);
    }
    if (event->type == YAML_MAPPING_START_EVENT) {
        return finish_node(in, json_object(), event->data.mapping_start.anchor, depth);
    }
    return finish_node(in, json_string((const char *)event->data.scalar.value),
                       event->data.scalar.anchor, depth);
}

static json_t *read_documents(reader *in)
{
    json_t *root = json_string("");
    while (root && advance(in)) {
        if (in->event.type == YAML_STREAM_END_EVENT) {
            return root;
        }
        if (in->event.type == YAML_DOCUMENT_START_EVENT) {
            bool is_first =
                json_is_string(root) ||
                fw_fail(in->error, FW_BAD_INPUT, "a second document starts here; keep one");
            json_decref(root);
            root = is_first && advance(in) ? read_node(in, 0) : nullptr;
        }
    }
    json_decref(root);
    return nullptr;
}

json_t *fw_yaml_read(const char *path, fw_error *error)
{
    fw_buffer content = {};
    reader in = {.anchors = json_object(), .line = 1, .error = error};
    json_t *root = nullptr;
    if (fw_file_read(path, &content, error) &&
        (yaml_parser_initialize(&in.parser) || fw_fail_memory(error))) {
        yaml_parser_set_input_string(&in.parser, (const yaml_char_t *)fw_buffer_string(&content),
                                     content.size);
        root = read_documents(&in);
        if (!root) {
            fw_error_prefix(error, "%s:%zu", path, in.line);
        }
        yaml_event_delete(&in.event);
        yaml_parser_delete(&in.parser);
    }
    json_decref(in.anchors);
    fw_buffer_free(&content);
    return root;
}
