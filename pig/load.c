/* LOAD: a scan of what the reader yields, then a projection to the types that the script sees. */
#include "pig/load.h"

#include "loaders/paths.h"
#include "pig/lexer.h"

#include <sys/stat.h>

/* Commas separate paths, but for those within the braces of a glob. */
static fw_words split_paths(fw_script *script, const char *text)
{
    fw_words paths = {};
    size_t depth = 0;
    for (const char *at = text; text; at++) {
        depth += *at == '{';
        depth -= depth && *at == '}';
        if (*at == '\0' || (*at == ',' && depth == 0)) {
            FW_ADD(script, paths,
                   fw_resolve_path(script, fw_keep(script, (fw_text){text, at - text})));
            text = *at ? at + 1 : nullptr;
        }
    }
    return paths;
}

static void measure_file(fw_plan_scan *scan, const char *path)
{
    enum { COMPRESSION = 5 };
    struct stat status = {};
    if (strcmp(path, "-") == 0 ||
        (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))) {
        scan->pipe = path;
    }
    const char *dot = strrchr(path, '.');
    bool packed = dot && fw_word_is(dot, ".gz .bz2 .xz .zst .lzo .parquet");
    scan->bytes += (uint64_t)status.st_size * (packed ? COMPRESSION : 1);
}

/* What is not there yet, or is a pipe, may be of any size. */
static void measure(fw_script *script, fw_plan_scan *scan)
{
    bool known = scan->paths.count > 0;
    for (size_t i = 0; i < scan->paths.count; i++) {
        fw_buffer files = {};
        known &= fw_expand_path(scan->paths.items[i], &files, &script->arena, &(fw_error){});
        for (size_t j = 0; j < FW_ITEM_COUNT(const char *, files); j++) {
            measure_file(scan, FW_ITEMS(const char *, files)[j]);
        }
        fw_buffer_free(&files);
    }
    scan->bytes = known && !scan->pipe ? scan->bytes : script->settings.memory;
}

void fw_load_set_option(fw_loading *load, fw_text name, const char *value)
{
    fw_script *script = load->script;
    if (!fw_loader_set(load->scan->loader, &load->scan->settings, name, fw_text_of(value),
                       &script->arena, script->error)) {
        fw_reject_as_reported(script);
    }
    FW_ADD(script, load->scan->options, fw_keep(script, name));
    FW_ADD(script, load->scan->options, value);
}

void fw_load_ask_shape(fw_loading *load)
{
    fw_script *script = load->script;
    fw_plan_scan *scan = load->scan;
    fw_parser *parser =
        fw_parser_create(scan->loader, &scan->settings, FW_TEXT_LITERAL(""), script->error);
    bool ok = parser && fw_column_init_like(&script->shape, &parser->schema, script->error);
    fw_parser_destroy(parser);
    if (!ok) {
        fw_reject_as_reported(script);
    }
    scan->shape = fw_keep_shape(script);
}

fw_relation *fw_load_scan(fw_loading *load, const fw_expr **row)
{
    fw_script *script = load->script;
    const fw_column *shape = load->scan->shape;
    bool exact = load->scan->format != FW_SCAN_PARQUET;
    const fw_schema *type = fw_schema_from_shape(script, shape, &exact);
    bool open = strcmp(fw_column_name(shape->children), FW_PLAN_ALL_FIELDS) == 0;
    fw_relation *scan =
        fw_relation_make(script, (fw_relation){.kind = FW_RELATION_SCAN,
                                               .row = open ? fw_schema_of(FW_KIND_TUPLE) : type,
                                               .scan = load->scan});
    *row = fw_relation_row(script, scan);
    if (!exact && !open) {
        fw_exprs fields = fw_expr_fields(script, *row);
        for (size_t i = 0; i < fields.count; i++) {
            fields.items[i] = fw_expr_from_engine(script, fields.items[i], fields.items[i]->type);
        }
        *row = fw_expr_tuple(script, fields);
    }
    return scan;
}

fw_relation *fw_load_declare(fw_loading *load, fw_relation *scan, const fw_expr *row)
{
    fw_script *script = load->script;
    fw_exprs fields = {};
    for (size_t i = 0; load->declared && i < load->declared->fields.count; i++) {
        fw_field field = load->declared->fields.items[i];
        const fw_expr *value = fw_schema_is_open(row->type) || i < row->type->fields.count
                                   ? fw_expr_field(script, row, i)
                                   : fw_expr_null(script, field.type);
        FW_ADD(script, fields,
               fw_expr_named(script, fw_expr_cast(script, value, field.type), field.name));
    }
    fw_relation *typed =
        fw_relation_of_tuple(script, scan, load->declared ? fw_expr_tuple(script, fields) : row);
    typed->scan = load->scan;
    return typed;
}

fw_relation *fw_load_by_table(fw_loading *load)
{
    const fw_loader *loader = load->scan->loader;
    fw_text names = loader->pig_arguments ? fw_text_of(loader->pig_arguments) : (fw_text){};
    for (size_t i = 0; i < load->arguments.count; i++) {
        fw_text name;
        if (!fw_text_next_item(&names, ',', &name)) {
            fw_reject(load->script, "this loader takes %s%s", i ? "only " : "no arguments",
                      i ? loader->pig_arguments : "");
        }
        fw_load_set_option(load, name, load->arguments.items[i]);
    }
    load->scan->settings.declared = fw_schema_row_shape(
        load->script, load->declared ? load->declared : fw_schema_of(FW_KIND_TUPLE));
    fw_load_ask_shape(load);
    const fw_expr *row;
    fw_relation *scan = fw_load_scan(load, &row);
    return fw_load_declare(load, scan, row);
}

fw_relation *fw_relation_load(fw_script *script, const char *path, fw_callee loader,
                              const fw_schema *declared)
{
    fw_plan_scan *scan = FW_NEW(script, fw_plan_scan,
                                {.place = fw_place_name(script, script->place),
                                 .loader = fw_loader_find(fw_text_of(loader.name)),
                                 .paths = split_paths(script, path)});
    if (script->settings.memory) {
        measure(script, scan);
    }
    fw_loading load = {script, scan, loader.arguments, declared};
    fw_suggestion suggestion = {.wanted = loader.name};
    fw_relation *composed = fw_load_composed(&load, &suggestion);
    if (composed) {
        return composed;
    }
    if (!scan->loader || !scan->loader->pig_names) {
        for (const fw_loader *const *row = fw_loaders; *row; row++) {
            fw_suggest(&suggestion, (*row)->pig_names);
        }
        fw_reject_unknown(script, "loader", loader.name, &suggestion);
    }
    return fw_load_by_table(&load);
}
