/* The loaders that are more than a row of the loaders' table: they have a schema to find, or a
 * kernel or the engine to read through. */
#include "pig/load.h"

#include "pig/parser.h"
#include "pig/schedule.h"
#include "storefuncs/pig_schema.h"

#include <unistd.h>

/* CSV with no schema is read as at most this many fields. */
enum { CSV_FIELDS = 256 };

static const char *argument(const fw_loading *load, size_t index, const char *otherwise)
{
    return index < load->arguments.count ? load->arguments.items[index] : otherwise;
}

/* The schema that a STORE left beside the data, or will have by the time of this LOAD. */
static const fw_schema *saved_schema(fw_loading *load)
{
    fw_script *script = load->script;
    if (load->scan->paths.count == 0) {
        return nullptr;
    }
    const char *path = load->scan->paths.items[0];
    if (fw_is_stored(script, path)) {
        return fw_stored_schema(script, path);
    }
    script->input_is_absent |= !load->declared && access(path, F_OK) != 0;
    bool found = false;
    if (!fw_pig_schema_read(path, &script->shape, &found, script->error)) {
        fw_reject_as_reported(script);
    }
    const fw_column *shape = fw_keep_shape(script);
    return found ? fw_schema_from_shape(script, shape, &(bool){true}) : nullptr;
}

/* PigStorage([delimiter [, options]]) */
static fw_relation *load_pig_storage(fw_loading *load)
{
    fw_script *script = load->script;
    fw_words options = fw_split_line(script, fw_text_of(argument(load, 1, "")));
    bool with_schema = true;
    fw_fields fields = {};
    for (size_t i = 0; i < options.count; i++) {
        const char *option = options.items[i];
        if (fw_word_is(option, "-tagFile -tagsource -tagPath")) {
            bool path = fw_word_is(option, "-tagPath");
            fw_load_set_option(load, fw_text_of(path ? "tag_path" : "tag_file"), "true");
            FW_ADD(script, fields,
                   {path ? "INPUT_FILE_PATH" : "INPUT_FILE_NAME", fw_schema_of(FW_KIND_BYTEARRAY)});
        } else if (!fw_word_is(option, "-schema -noschema -raw -overwrite true false")) {
            fw_reject(script, "PigStorage has no option %s", option);
        }
        with_schema &= !fw_word_is(option, "-noschema");
    }
    const fw_schema *saved = with_schema ? saved_schema(load) : nullptr;
    for (size_t i = 0; saved && i < saved->fields.count; i++) {
        FW_ADD(script, fields, saved->fields.items[i]);
    }
    saved = saved ? fw_schema_tuple(script, fields) : nullptr;
    if (saved && (!load->declared || load->declared->fields.count == fields.count)) {
        load->declared = load->declared ? fw_schema_declare(script, load->declared, saved) : saved;
    }
    load->arguments.count = load->arguments.count > 0;
    return fw_load_by_table(load);
}

static fw_relation *scan_records(fw_loading *load, const char *loader, const fw_expr **record)
{
    load->scan->loader = fw_loader_find(fw_text_of(loader));
    fw_load_ask_shape(load);
    const fw_expr *row;
    fw_relation *records = fw_load_scan(load, &row);
    *record = fw_expr_field(load->script, row, 0);
    return records;
}

/* The rows of `record`, a tuple or null that is made of each of the input's. */
static fw_relation *spread_records(fw_loading *load, fw_relation *input, const fw_expr *record)
{
    fw_script *script = load->script;
    fw_relation *records = fw_relation_project(script, input, FW_EXPRS(script, record));
    return fw_load_declare(load, records, fw_relation_columns(script, records).items[0]);
}

/* A stream of tweets has empty lines, which keep its connection alive. */
static fw_relation *load_tweets(fw_loading *load)
{
    fw_script *script = load->script;
    const fw_expr *line;
    fw_relation *lines = scan_records(load, "TextLoader", &line);
    const fw_expr *empty = fw_expr_constant(script, FW_KIND_CHARARRAY, "");
    lines =
        fw_relation_where(script, lines, fw_expr_compare(script, FW_FORM_NOT_EQUAL, line, empty));
    return spread_records(load, lines, FW_CALL(script, "(tweet)", line));
}

/* Elephant Bird's LzoJsonLoader(['-nestedLoad']): each line as one map. */
static fw_relation *load_json_maps(fw_loading *load)
{
    fw_script *script = load->script;
    const char *options = argument(load, 0, "");
    if (*options && !fw_text_starts_with(fw_text_of(options), "-nestedLoad")) {
        fw_reject(script, "this loader takes only -nestedLoad, not %s", options);
    }
    const fw_expr *line;
    fw_relation *lines = scan_records(load, "TextLoader", &line);
    const fw_expr *map = fw_expr_named(script, FW_CALL(script, "JsonStringToMap", line), "json");
    return fw_load_declare(load, lines, fw_expr_tuple(script, FW_EXPRS(script, map)));
}

static void list_names(fw_script *script, const fw_column *shape, fw_words *names)
{
    for (size_t i = 0; i < shape->child_count; i++) {
        if (shape->type == FW_STRUCT) {
            FW_ADD(script, *names, fw_column_name(&shape->children[i]));
        }
        list_names(script, &shape->children[i], names);
    }
}

/* JsonLoader([schema]) */
static fw_relation *load_json(fw_loading *load)
{
    const fw_schema *type = load->arguments.count
                                ? fw_parse_schema_text(load->script, load->arguments.items[0])
                                : saved_schema(load);
    type = type ? type : load->declared;
    if (!type) {
        fw_reject_schemaless(
            load->script, "JsonLoader needs a schema, as in JsonLoader('id:int, name:chararray')");
    }
    fw_script *script = load->script;
    fw_words names = {};
    list_names(script, fw_schema_shape(script, type, FW_NAMES_OF_PIG), &names);
    const fw_expr *line;
    fw_relation *lines = scan_records(load, "TextLoader", &line);
    const fw_expr *listed =
        fw_expr_constant(script, FW_KIND_CHARARRAY, fw_join(script, names, ","));
    return spread_records(
        load, lines, fw_expr_call_exactly(script, "(json)", FW_EXPRS(script, line, listed), type));
}

/* CSVExcelStorage([delimiter [, multiline [, line_ends [, header]]]]) */
static fw_relation *load_csv(fw_loading *load)
{
    fw_script *script = load->script;
    fw_plan_scan *scan = load->scan;
    char delimiter;
    scan->format = FW_SCAN_CSV;
    scan->settings.delimiter = argument(load, 0, ",");
    if (!fw_input_delimiter(&scan->settings, ',', &delimiter, script->error)) {
        fw_reject_as_reported(script);
    }
    scan->settings.delimiter = fw_keep(script, (fw_text){&delimiter, 1});
    bool has_header = fw_word_is(argument(load, 3, ""), "SKIP_INPUT_HEADER");
    scan->settings.header = has_header ? FW_HEADER_YES : FW_HEADER_NO;
    scan->most_fields = load->declared ? 0 : CSV_FIELDS;
    fw_fields texts = {};
    while (texts.count < (load->declared ? load->declared->fields.count : CSV_FIELDS)) {
        FW_ADD(script, texts, {nullptr, fw_schema_of(FW_KIND_CHARARRAY)});
    }
    scan->shape = fw_schema_shape(script, fw_schema_tuple(script, texts), FW_NAMES_OF_SQL);
    const fw_expr *row;
    fw_relation *read = fw_load_scan(load, &row);
    fw_exprs fields = fw_expr_fields(script, row);
    const fw_schema *bytes = fw_schema_of(FW_KIND_BYTEARRAY);
    for (size_t i = 0; i < fields.count; i++) {
        if (!load->declared || load->declared->fields.items[i].type->kind != FW_KIND_CHARARRAY) {
            fields.items[i] = fw_expr_convert(script, fields.items[i], bytes);
        }
    }
    const fw_schema *open = fw_schema_of(FW_KIND_TUPLE);
    row = load->declared ? fw_expr_tuple(script, fields)
                         : FW_FORM(script, FW_FORM_TRIM, open,
                                   fw_expr_form(script, FW_FORM_LIST, open, fields));
    return fw_load_declare(load, read, row);
}

/* ParquetLoader([schema]), whose schema picks columns by name. */
static fw_relation *load_parquet(fw_loading *load)
{
    fw_script *script = load->script;
    const fw_script_host *host = &script->settings.host;
    const fw_schema *stored = fw_stored_schema(script, load->scan->paths.items[0]);
    load->scan->format = FW_SCAN_PARQUET;
    if (stored) {
        load->scan->shape = fw_schema_row_shape(script, stored);
    } else if (!host->describe_parquet) {
        fw_reject(script, "Parquet cannot be read here");
    } else if (host->describe_parquet(host->context, load->scan, &script->shape, script->error)) {
        load->scan->shape = fw_keep_shape(script);
    } else {
        script->input_is_absent = script->wanted_schema =
            access(load->scan->paths.items[0], F_OK) != 0;
        fw_reject_as_reported(script);
    }
    const fw_expr *row;
    fw_relation *scan = fw_load_scan(load, &row);
    if (load->arguments.count) {
        fw_fields wanted = fw_parse_schema_text(script, load->arguments.items[0])->fields;
        fw_exprs fields = {};
        for (size_t i = 0; i < wanted.count; i++) {
            const char *name = wanted.items[i].name;
            size_t index = name ? fw_schema_find(script, row->type, name) : i;
            if (index == FW_NOT_FOUND) {
                fw_reject(script, "there is no column %s in %s", name,
                          fw_schema_text(script, row->type));
            }
            FW_ADD(script, fields,
                   fw_expr_cast(script, fw_expr_field(script, row, index), wanted.items[i].type));
        }
        row = fw_expr_tuple(script, fields);
    }
    return fw_load_declare(load, scan, row);
}

/* BinStorage([caster]). Values keep their types where this script stored them, or declares them. */
static fw_relation *load_binary(fw_loading *load)
{
    fw_script *script = load->script;
    const fw_schema *stored = fw_stored_schema(script, load->scan->paths.items[0]);
    const fw_schema *type = stored ? fw_schema_with_short_names(script, stored) : load->declared;
    const fw_expr *bytes;
    fw_relation *records = scan_records(load, "BinStorage", &bytes);
    return spread_records(load, records,
                          fw_expr_call_exactly(script, "(binary)", FW_EXPRS(script, bytes),
                                               type ? type : fw_schema_of(FW_KIND_TUPLE)));
}

static const struct {
    const char *name;
    fw_relation *(*build)(fw_loading *load);
} composed[] = {
    {"PigStorage", load_pig_storage},  {"JsonLoader", load_json},   {"TweetLoader", load_tweets},
    {"CSVExcelStorage", load_csv},     {"CSVLoader", load_csv},     {"ParquetLoader", load_parquet},
    {"LzoJsonLoader", load_json_maps}, {"BinStorage", load_binary},
};

fw_relation *fw_load_composed(fw_loading *load, fw_suggestion *name)
{
    for (size_t i = 0; i < FW_COUNT(composed); i++) {
        if (strcmp(name->wanted, composed[i].name) == 0) {
            return composed[i].build(load);
        }
        fw_suggest(name, composed[i].name);
    }
    return nullptr;
}
