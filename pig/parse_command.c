/* The commands of Pig's shell, which a script may use too. */
#include "pig/parser.h"

#include "pig/parameters.h"
#include "pig/properties.h"
#include "pig/schedule.h"

/* The alias after a command, or else the latest. */
static fw_alias subject(fw_reader *reader)
{
    fw_script *script = reader->script;
    bool absent = fw_at(reader, ";") || reader->token.kind == FW_TOKEN_END;
    return absent && script->names.latest ? *script->names.latest : fw_parse_input(reader);
}

static void schedule_dump(fw_script *script, fw_relation *relation)
{
    fw_schedule(
        script,
        (fw_step){.kind = FW_STEP_DUMP, .shape = fw_schema_row_shape(script, relation->row)},
        relation);
}

static void dump(fw_reader *reader)
{
    fw_take(reader);
    schedule_dump(reader->script, subject(reader).relation);
}

static const char *description(fw_script *script, const char *name, const fw_schema *row)
{
    return fw_schema_is_open(row)
               ? fw_format_text(script, "Schema for %s unknown.\n", name)
               : fw_format_text(script, "%s: {%s}\n", name, fw_schema_fields_text(script, row));
}

/* The bag that `outer::inner` names within a FOREACH block, or nullptr. */
static const fw_expr *nested_alias(fw_reader reader)
{
    fw_text name = reader.token.text;
    const char *colons = memmem(name.data, name.size, "::", 2);
    reader.token.text.size = colons ? (size_t)(colons - name.data) : 0;
    const fw_alias *outer = fw_find_alias(&reader);
    for (size_t i = colons && outer ? outer->relation->nested.count : 0; i-- > 0;) {
        fw_nested_alias inner = outer->relation->nested.items[i];
        if (inner.value->type->kind == FW_KIND_BAG &&
            fw_text_is((fw_text){colons + 2, name.size - reader.token.text.size - 2}, inner.name)) {
            return inner.value;
        }
    }
    return nullptr;
}

static void describe(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_take(reader);
    const fw_expr *bag = nested_alias(*reader);
    if (bag) {
        fw_schedule_print(
            script, description(script, fw_keep(script, fw_take(reader).text), bag->type->item));
        return;
    }
    fw_alias alias = subject(reader);
    fw_schedule_print(script, description(script, alias.name, alias.relation->row));
}

static void explain(fw_reader *reader)
{
    fw_take(reader);
    while (fw_accept(reader, "-")) {
        if (!fw_accept(reader, "brief")) {
            fw_reject_token(reader, "an alias, as EXPLAIN here only prints SQL");
        }
    }
    fw_schedule_print(reader->script,
                      fw_relation_explain(reader->script, subject(reader).relation));
}

static void illustrate(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_take(reader);
    fw_alias alias = subject(reader);
    fw_schedule_print(script, description(script, alias.name, alias.relation->row));
    schedule_dump(script, fw_relation_limit(script, alias.relation, fw_expr_long(script, 5)));
}

static void aliases(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_take(reader);
    for (size_t i = 0; i < script->names.aliases.count; i++) {
        const fw_alias *alias = script->names.aliases.items[i];
        if (alias == fw_alias_in_scope(script, fw_text_of(alias->name), 0)) {
            fw_schedule_print(script, description(script, alias->name, alias->relation->row));
        }
    }
}

static void set(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_words words = fw_take_words(reader);
    if (words.count != 2) {
        fw_reject(script, "SET takes a name and a value");
    }
    fw_apply_property(script, words.items[0], words.items[1]);
    fw_schedule(script, (fw_step){.kind = FW_STEP_SET, .words = words}, nullptr);
}

/* A jar is no fault in itself, as farrow may have every function that the script takes from it. */
static void register_file(fw_reader *reader)
{
    fw_script *script = reader->script;
    const fw_script_host *host = &script->settings.host;
    fw_words words = fw_take_words(reader);
    if (words.count == 0) {
        fw_reject(script, "REGISTER takes a path");
    }
    fw_text path = fw_text_of(fw_resolve_path(script, words.items[0]));
    if (!fw_text_ends_with(path, ".so") && !fw_text_ends_with(path, ".sql")) {
        script->unusable_code = path.data;
        return;
    }
    const fw_function *table = nullptr;
    if (!host->register_file) {
        fw_reject(script, "%s cannot be registered here", path.data);
    }
    if (!host->register_file(host->context, path.data, &table, script->error)) {
        fw_reject_as_reported(script);
    }
    if (table) {
        FW_ADD(script, script->registered, table);
    }
}

/* ( RUN | EXEC ) { -param name=value | -param_file path } [ path ] */
static void run(fw_reader *reader)
{
    fw_script *script = reader->script;
    fw_place place = script->place;
    bool apart = fw_at(reader, "EXEC");
    fw_words words = fw_take_words(reader);
    fw_names outer = script->names;
    if (apart) {
        fw_schedule_close_batch(script);
        script->names = (fw_names){.parameters = outer.parameters};
    }
    size_t at = 0;
    for (; at + 1 < words.count; at += 2) {
        const char *value = words.items[at + 1];
        if (strcmp(words.items[at], "-param") == 0) {
            fw_parameter_assign(script, value);
        } else if (strcmp(words.items[at], "-param_file") == 0) {
            fw_text file = fw_read_text(script, fw_resolve_path(script, value));
            fw_parameters_read(script, fw_passage_of(script, value, file));
        } else {
            fw_reject(script, "expected -param, -param_file or one script, but found %s",
                      words.items[at]);
        }
        script->place = place;
    }
    if (at < words.count) {
        const char *path = fw_resolve_path(script, words.items[at]);
        const fw_passage *raw = fw_passage_of(script, path, fw_read_text(script, path));
        fw_parse_statements(script, fw_parameters_apply(script, raw, (fw_parameters){}));
    }
    if (apart) {
        fw_schedule_close_batch(script);
        script->names = outer;
    }
    script->names.parameters = outer.parameters;
}

static void quit(fw_reader *reader)
{
    fw_take(reader);
    reader->script->has_quit = true;
}

static void help(fw_reader *reader)
{
    fw_take(reader);
    fw_schedule_print(reader->script,
                      "alias = LOAD | FOREACH | FILTER | GROUP | JOIN | ORDER | ... ;\n"
                      "DUMP, DESCRIBE, EXPLAIN or ILLUSTRATE alias;   STORE alias INTO 'path';\n"
                      "aliases  run  exec  set  register  sh  cd  pwd  ls  cat  cp  mv  mkdir  rm  "
                      "rmf  quit\n");
}

static const struct {
    const char *keywords;
    void (*parse)(fw_reader *reader);
} commands[] = {
    {"DUMP", dump},
    {"DESCRIBE", describe},
    {"EXPLAIN", explain},
    {"ILLUSTRATE", illustrate},
    {"aliases", aliases},
    {"SET", set},
    {"REGISTER", register_file},
    {"RUN EXEC", run},
    {"sh", fw_parse_shell},
    {"cd", fw_parse_cd},
    {"pwd", fw_parse_pwd},
    {"fs cat cp copyFromLocal copyToLocal ls mkdir mv rm rmf", fw_parse_file_command},
    {"quit", quit},
    {"help", help},
};

static size_t command_named(fw_token token)
{
    size_t index = 0;
    while (index < FW_COUNT(commands) && !fw_token_is(token, commands[index].keywords)) {
        index++;
    }
    return index;
}

bool fw_is_command(fw_token token, fw_token next)
{
    return command_named(token) < FW_COUNT(commands) && !fw_token_is(next, "= ,");
}

void fw_parse_command(fw_reader *reader) { commands[command_named(reader->token)].parse(reader); }
