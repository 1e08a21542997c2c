/* Macros and IMPORT. A macro's body is filled in as text and parsed where it is called. Its aliases
 * live in a scope of their own, but for those that it is given or returns. */
#include "pig/parser.h"

#include "pig/parameters.h"

#include <unistd.h>

typedef struct fw_macro {
    const char *name;
    fw_words inputs, outputs;
    fw_passage body;
} fw_macro;

static const fw_macro *find_macro(const fw_script *script, const char *name)
{
    for (size_t i = 0; i < script->names.macros.count; i++) {
        if (strcmp(script->names.macros.items[i]->name, name) == 0) {
            return script->names.macros.items[i];
        }
    }
    return nullptr;
}

bool fw_at_macro(const fw_reader *reader)
{
    return find_macro(reader->script, fw_keep(reader->script, reader->token.text)) != nullptr;
}

static fw_words names(fw_reader *reader)
{
    fw_words words = {};
    do {
        FW_ADD(reader->script, words, fw_take_word(reader, "a name"));
    } while (fw_accept(reader, ","));
    return words;
}

static fw_passage body(fw_reader *reader)
{
    fw_place start = fw_mark(reader);
    fw_expect(reader, "{");
    for (size_t depth = 0; depth || !fw_at(reader, "}"); fw_take(reader)) {
        if (reader->token.kind == FW_TOKEN_END) {
            fw_reject(reader->script, "this brace is never closed");
        }
        depth += fw_at(reader, "{");
        depth -= fw_at(reader, "}");
    }
    const fw_passage *whole = reader->passage;
    fw_text text = {whole->text.data + start.offset + 1, fw_mark(reader).offset - start.offset - 1};
    fw_passage passage = {whole->name,
                          {fw_keep(reader->script, text), text.size},
                          .lines_before = whole->lines_before};
    for (size_t i = 0; i < start.offset; i++) {
        passage.lines_before += whole->text.data[i] == '\n';
    }
    fw_take(reader);
    return passage;
}

/* macro : '(' [ names ] ')' RETURNS ( VOID | names ) '{' body '}' */
void fw_parse_macro(fw_reader *reader, const char *name)
{
    fw_script *script = reader->script;
    if (find_macro(script, name)) {
        fw_reject(script, "there is already a macro called %s", name);
    }
    fw_macro *macro = FW_NEW(script, fw_macro, {.name = name});
    fw_expect(reader, "(");
    macro->inputs = fw_at(reader, ")") ? (fw_words){} : names(reader);
    fw_expect(reader, ")");
    fw_expect(reader, "RETURNS");
    macro->outputs = fw_accept(reader, "VOID") ? (fw_words){} : names(reader);
    macro->body = body(reader);
    FW_ADD(script, script->names.macros, macro);
}

/* macro_argument : name | position | [ '-' ] number | string */
static fw_parameter macro_argument(fw_reader *reader)
{
    fw_script *script = reader->script;
    const char *sign = fw_accept(reader, "-") ? "-" : "";
    size_t scope = fw_token_scope(reader);
    fw_token token = reader->token;
    if (token.kind == FW_TOKEN_STRING) {
        token.text = (fw_text){token.text.data + 1, token.text.size - 2};
    } else if (token.kind == FW_TOKEN_END || token.kind > FW_TOKEN_NUMBER) {
        fw_reject_token(reader, "a name, a number or text in quotes");
    }
    fw_take(reader);
    size_t start = script->scratch.size;
    fw_buffer_append_string(&script->scratch, sign);
    for (size_t i = 0; i < token.text.size; i++) { /* \' becomes a quote; other escapes stay */
        bool escape = token.text.data[i] == '\\';
        fw_buffer_append(&script->scratch, "\\", escape && token.text.data[i + 1] != '\'');
        i += escape;
        fw_buffer_append_char(&script->scratch, token.text.data[i]);
    }
    return (fw_parameter){.value = fw_keep_scratch(script, start).data, .scope = scope};
}

static void bind(fw_script *script, const fw_macro *macro, fw_words declared, fw_parameters given,
                 fw_parameters *bound)
{
    if (declared.count != given.count) {
        fw_reject(script, "%s takes (%s) and returns %s", macro->name,
                  fw_join(script, macro->inputs, ", "),
                  macro->outputs.count ? fw_join(script, macro->outputs, ", ") : "nothing");
    }
    for (size_t i = 0; i < given.count; i++) {
        FW_ADD(script, *bound, {declared.items[i], given.items[i].value, given.items[i].scope});
    }
}

static const fw_alias *meaning_of(const fw_script *script, fw_parameter output)
{
    return fw_alias_in_scope(script, fw_text_of(output.value), output.scope);
}

/* macro_call : name '(' [ macro_argument { ',' macro_argument } ] ')' */
void fw_parse_macro_call(fw_reader *reader, fw_parameters outputs)
{
    fw_script *script = reader->script;
    fw_place place = fw_mark(reader);
    const char *name = fw_take_word(reader, "the name of a macro");
    const fw_macro *macro = find_macro(script, name);
    if (!macro) {
        fw_reject(script, "there is no operator or macro called %s", name);
    }
    fw_parameters inputs = {};
    fw_expect(reader, "(");
    while (inputs.count ? fw_accept(reader, ",") : !fw_at(reader, ")")) {
        FW_ADD(script, inputs, macro_argument(reader));
    }
    fw_expect(reader, ")");
    script->place = place;
    fw_parameters bound = {};
    bind(script, macro, macro->inputs, inputs, &bound);
    bind(script, macro, macro->outputs, outputs, &bound);
    fw_passage *expansion = FW_NEW(script, fw_passage, macro->body);
    expansion->caller = place;
    expansion->scope = ++script->serial;
    FW_ARRAY(const fw_alias *) before = {};
    for (size_t i = 0; i < outputs.count; i++) {
        FW_ADD(script, before, meaning_of(script, outputs.items[i]));
    }
    fw_parse_statements(script, fw_parameters_apply(script, expansion, bound));
    script->place = place;
    for (size_t i = 0; i < outputs.count && !script->has_quit; i++) {
        if (meaning_of(script, outputs.items[i]) == before.items[i]) {
            fw_reject(script, "%s returns %s, but never assigns $%s", name, macro->outputs.items[i],
                      macro->outputs.items[i]);
        }
    }
}

/* As given, or else beside the importing script, or else along pig.import.search.path. */
static const char *find_import(fw_reader *reader, const char *path)
{
    fw_script *script = reader->script;
    const char *slash = strrchr(reader->passage->name, '/');
    fw_words candidates = {};
    FW_ADD(script, candidates, fw_resolve_path(script, path));
    if (slash) {
        FW_ADD(script, candidates,
               fw_format_text(script, "%.*s/%s", (int)(slash - reader->passage->name),
                              reader->passage->name, path));
    }
    const char *search = script->properties.import_path;
    fw_text folders = search ? fw_text_of(search) : (fw_text){};
    for (fw_text folder; fw_text_next_item(&folders, ',', &folder);) {
        FW_ADD(script, candidates, fw_format_text(script, "%s/%s", fw_keep(script, folder), path));
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (access(candidates.items[i], F_OK) == 0) {
            return candidates.items[i];
        }
    }
    return candidates.items[0];
}

/* import : IMPORT string */
void fw_parse_import(fw_reader *reader)
{
    fw_script *script = reader->script;
    const char *path = find_import(reader, fw_take_string(reader, "a path in quotes"));
    fw_text text = fw_read_text(script, path);
    for (size_t i = 0; i < script->names.imported.count; i++) {
        if (fw_text_is(text, script->names.imported.items[i])) {
            return;
        }
    }
    FW_ADD(script, script->names.imported, text.data);
    fw_parse_statements(
        script, fw_parameters_apply(script, fw_passage_of(script, path, text), (fw_parameters){}));
}
