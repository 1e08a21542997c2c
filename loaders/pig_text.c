/* Pig's two text loaders. They give text or bytes: a script's other types are casts on top of that.
 */
#include "loaders/delimited.h"
#include "loaders/formats.h"

#include <stdio.h>

static bool wants_list(const fw_input_settings *settings)
{
    const fw_column *declared = settings->declared;
    return declared ? declared->child_count == 1 && fw_column_child(declared, "*")
                    : settings->fields == 0;
}

static bool add_list(fw_parser *parser, fw_error *error)
{
    bool declared = parser->settings.declared;
    fw_column *list =
        fw_column_add_child(&parser->schema, FW_LIST, declared ? "*" : "fields", error);
    return list && fw_column_add_child(list, declared ? FW_BYTES : FW_TEXT, nullptr, error);
}

static bool add_fields(fw_parser *parser, fw_error *error)
{
    const fw_column *declared = parser->settings.declared;
    size_t count = declared ? declared->child_count : (size_t)parser->settings.fields;
    for (size_t i = 0; i < count; i++) {
        char name[FW_NUMBER_SIZE];
        snprintf(name, sizeof name, "c%zu", i);
        bool is_text = !declared || declared->children[i].type == FW_TEXT;
        if (!fw_column_add_child(&parser->schema, is_text ? FW_TEXT : FW_BYTES, name, error)) {
            return false;
        }
    }
    return true;
}

static bool prepare_storage(fw_parser *parser, fw_text, fw_error *error)
{
    const fw_input_settings *settings = &parser->settings;
    fw_delimited_rules *rules = fw_arena_allocate(&parser->arena, 1, sizeof *rules, error);
    if (!rules || !fw_input_delimiter(settings, '\t', &rules->delimiter, error)) {
        return false;
    }
    parser->state = rules;
    rules->as_pig = true;
    rules->as_list = wants_list(settings);
    rules->tagged = settings->tag_file || settings->tag_path;
    return rules->as_list ? add_list(parser, error) : add_fields(parser, error);
}

static bool prepare_lines(fw_parser *parser, fw_text, fw_error *error)
{
    fw_delimited_rules *rules = fw_arena_allocate(&parser->arena, 1, sizeof *rules, error);
    if (!rules) {
        return false;
    }
    const fw_input_settings *settings = &parser->settings;
    parser->state = rules;
    *rules = (fw_delimited_rules){.delimiter = '\n',
                                  .as_pig = true,
                                  .keeps_empty = true,
                                  .as_list = settings->declared && wants_list(settings)};
    if (settings->declared) {
        return rules->as_list ? add_list(parser, error) : add_fields(parser, error);
    }
    return fw_column_add_child(&parser->schema, FW_TEXT, fw_text_column(settings), error);
}

const fw_loader fw_pig_loader = {
    .name = "pig",
    .pig_names = "PigStorage,LzoTokenizedLoader,LzoPigStorage",
    .pig_arguments = "delimiter",
    .sql_name = "read_pig",
    .options = "delimiter,fields,tag_file,tag_path,skip_lines,encoding",
    .help = "lines split at a delimiter, with no quoting and no header",
    .prepare = prepare_storage,
    .parse = fw_parse_delimited,
};

const fw_loader fw_text_loader = {
    .name = "text",
    .pig_names = "TextLoader,LzoTextLoader",
    .sql_name = "read_lines",
    .options = "skip_lines,encoding",
    .help = "each line as one text",
    .prepare = prepare_lines,
    .parse = fw_parse_delimited,
};
