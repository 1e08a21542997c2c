/* SCORE, farrow's operator for the 2D join. Its inputs are stored as Parquet in the scratch folder,
 * unless they are Parquet files as they stand; a step scores them, and a scan reads the result. */
#include "pig/parser.h"

#include "pairs/recipe.h"
#include "pig/sql.h"

struct fw_pair_scoring {
    const char *model;
    const char *second_model; /* or nullptr */
    const char *options;
};

static fw_fields short_fields(fw_script *script, const fw_relation *relation)
{
    return fw_schema_with_short_names(script, relation->row)->fields;
}

static fw_field parse_key(fw_reader *reader, const fw_relation *input)
{
    fw_script *script = reader->script;
    fw_mark(reader);
    if (fw_schema_is_open(input->row)) {
        fw_reject(script, "SCORE matches fields by name; give its inputs a schema with AS");
    }
    fw_field key = short_fields(script, input).items[fw_parse_field(reader, input->row)];
    fw_kind kind = key.type->kind;
    if (!key.name || (kind != FW_KIND_INT && kind != FW_KIND_LONG && kind != FW_KIND_CHARARRAY)) {
        fw_reject(script, "a key of SCORE must be a named int, long or chararray");
    }
    return key;
}

/* Adds to a string of options, in its quoting. */
static const char *with_option(fw_script *script, const char *options, const char *name,
                               const char *value)
{
    return fw_format_text(script, "%s %s=%s", options, name, fw_quote(script, value, "''"));
}

/* USING string [ string ] */
static struct fw_pair_scoring parse_using(fw_reader *reader, const char *on)
{
    fw_script *script = reader->script;
    fw_expect(reader, "USING");
    const char *model = fw_resolve_path(script, fw_take_string(reader, "a model's path in quotes"));
    fw_mark(reader);
    const char *options = reader->token.kind == FW_TOKEN_STRING ? fw_take_string(reader, "") : "";
    fw_pair_settings settings = {};
    if (!fw_options_parse((fw_option_group[]){{fw_pair_options, &settings}, {}},
                          fw_text_of(options), &script->arena, script->error)) {
        fw_reject_as_reported(script);
    }
    if (settings.on) {
        fw_reject(script, "SCORE takes its keys from BY, not from the option on");
    }
    const char *second = settings.times ? fw_resolve_path(script, settings.times) : nullptr;
    options = second ? with_option(script, options, "times", second) : options;
    if (settings.keep_cells) {
        options = with_option(script, options, "keep_cells",
                              fw_resolve_path(script, settings.keep_cells));
    }
    return (struct fw_pair_scoring){model, second, with_option(script, options, "on", on)};
}

fw_relation *fw_parse_score(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_place place = fw_mark(reader);
    fw_relations inputs = {};
    fw_fields fields = {};
    const size_t key_count = fw_key_count(FW_PAIRS);
    FW_ADD(script, inputs, fw_parse_input(reader).relation);
    fw_expect(reader, "BY");
    for (size_t i = 0; i < key_count; i++) {
        fw_expect(reader, i ? "," : "(");
        FW_ADD(script, fields, parse_key(reader, inputs.items[FW_PAIRS]));
    }
    fw_expect(reader, ")");
    fw_words on = {};
    for (size_t i = 0; i < key_count; i++) {
        fw_expect(reader, ",");
        fw_relation *input = fw_parse_input(reader).relation;
        FW_ADD(script, inputs, input);
        fw_expect(reader, "BY");
        FW_ADD(
            script, on,
            fw_format_text(script, "%s=%s", fields.items[i].name, parse_key(reader, input).name));
    }
    struct fw_pair_scoring scoring = parse_using(reader, fw_join(script, on, ","));
    script->place = place;
    FW_ADD(script, fields, {"score", fw_schema_of(FW_KIND_DOUBLE)});
    const fw_schema *row = fw_schema_tuple(script, fields);
    fw_schema_check_names(script, row);
    fw_plan_scan scan = {.place = fw_place_name(script, place),
                         .format = FW_SCAN_PARQUET,
                         .shape = fw_schema_row_shape(script, row)};
    return fw_relation_make(
        script, (fw_relation){.kind = FW_RELATION_SCAN,
                              .row = row,
                              .inputs = inputs,
                              .scan = FW_NEW(script, fw_plan_scan, scan),
                              .scoring = FW_NEW(script, struct fw_pair_scoring, scoring)});
}

/* The path of a Parquet LOAD that renames and converts nothing, or nullptr. Reading it in place
 * saves a copy, and keeps the cells that it may be stored in. */
static const char *path_in_place(fw_script *script, const fw_relation *input)
{
    const fw_plan_scan *scan = input->scan;
    if (!scan || scan->format != FW_SCAN_PARQUET || scan->paths.count != 1) {
        return nullptr;
    }
    const fw_schema *stored = fw_schema_from_shape(script, scan->shape, &(bool){true});
    bool is_same = strcmp(fw_schema_text(script, stored), fw_schema_text(script, input->row)) == 0;
    return is_same ? scan->paths.items[0] : nullptr;
}

static size_t store_input(fw_script *script, fw_relation *input, const char *path, fw_place place)
{
    const fw_schema *row = fw_schema_with_short_names(script, input->row);
    fw_query feed = {.script = script,
                     .step = {.kind = FW_STEP_STORE,
                              .path = path,
                              .in_scratch = true,
                              .shape = fw_schema_row_shape(script, row)}};
    fw_query_rows(&feed, input);
    return fw_plan_add(script, feed.step, place);
}

const char *fw_plan_score(fw_query *query, fw_relation *relation)
{
    fw_script *script = query->script;
    if (!relation->usage.scored) {
        const struct fw_pair_scoring *scoring = relation->scoring;
        fw_step step = {.kind = FW_STEP_PAIRS,
                        .path = fw_format_text(script, "scores%zu", ++script->serial),
                        .in_scratch = true,
                        .text = scoring->options};
        FW_ADD(script, step.models, scoring->model);
        if (scoring->second_model) {
            FW_ADD(script, step.models, scoring->second_model);
        }
        for (size_t table = 0; table < FW_PAIR_TABLES; table++) {
            fw_relation *input = relation->inputs.items[table];
            const char *path = path_in_place(script, input);
            FW_ADD(script, step.words, path ? path : "");
            if (!path) {
                path = fw_format_text(script, "%s-%s", step.path, fw_pair_table_names[table]);
                FW_ADD(script, step.needs, store_input(script, input, path, relation->place));
            }
        }
        relation->usage.scored = step.path;
        relation->usage.scored_by = fw_plan_add(script, step, relation->place);
    }
    FW_ADD(script, query->step.needs, relation->usage.scored_by);
    return relation->usage.scored;
}
