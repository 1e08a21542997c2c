#include "pig/parameters.h"

#include "pig/lexer.h"

typedef struct {
    fw_script *script;
    const fw_passage *raw;
    fw_parameters arguments;
    fw_passage *result; /* nullptr while only a value is wanted */
    size_t start;       /* of the result, in the script's scratch */
    bool lenient;       /* what is no parameter stays as it is */
} substitution;

const fw_passage *fw_passage_of(fw_script *script, const char *name, fw_text text)
{
    if (text.size > FW_LARGEST_SCRIPT) {
        fw_reject(script, "%s is larger than a script may be, %d MB", name,
                  FW_LARGEST_SCRIPT >> 20);
    }
    size_t mark = fw_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text = fw_text_after(text, mark);
    if (text.size && memchr(text.data, '\0', text.size)) {
        fw_reject(script, "%s is not UTF-8 text: it holds a zero byte; save it as UTF-8", name);
    }
    char *kept = (char *)fw_keep(script, text);
    for (char *at = kept; (at = strchr(at, '\r')); at++) {
        *at = at[1] == '\n' ? '\r' : '\n'; /* or a comment would run on to the end */
    }
    return FW_NEW(script, fw_passage,
                  {.name = fw_keep(script, fw_text_of(name)), .text = {kept, text.size}});
}

static const fw_parameter *find_in(fw_parameters parameters, fw_text name)
{
    for (size_t i = parameters.count; i-- > 0;) {
        if (fw_text_is(name, parameters.items[i].name)) {
            return &parameters.items[i];
        }
    }
    return nullptr;
}

/* The name at the start of `text`, which may be empty. */
static fw_text name_at(const char *text, const char *end)
{
    const char *at = text;
    while (at < end && *at == '_') {
        at++;
    }
    if (at == end || !fw_is_letter(*at)) {
        return (fw_text){text, 0};
    }
    while (at < end && (fw_is_letter(*at) || fw_is_digit(*at) || *at == '_')) {
        at++;
    }
    return (fw_text){text, at - text};
}

static void point_at(const substitution *work, const char *text)
{
    work->script->place = (fw_place){work->raw, text - work->raw->text.data};
}

static void append_value(substitution *work, fw_text name, const char *dollar)
{
    fw_script *script = work->script;
    const fw_parameter *argument = find_in(work->arguments, name);
    const fw_parameter *parameter = argument ? argument : find_in(script->names.parameters, name);
    point_at(work, dollar);
    if (!parameter) {
        fw_reject(script, "the parameter %.*s has no value; give it one with -p %.*s=VALUE",
                  FW_SHOW(name), FW_SHOW(name));
    }
    size_t start = script->scratch.size - work->start;
    fw_buffer_append_string(&script->scratch, parameter->value);
    if (script->scratch.size > FW_LARGEST_SCRIPT) { /* each line can double it */
        fw_reject(script, "the parameters make the script larger than %d MB",
                  FW_LARGEST_SCRIPT >> 20);
    }
    if (argument && work->result) {
        FW_ADD(script, work->result->splices,
               {start, script->scratch.size - work->start, argument->scope});
    }
}

static void append_filled(substitution *work, fw_text text)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data; at < end;) {
        bool braced = at + 1 < end && at[1] == '{';
        fw_text name = *at == '$' ? name_at(at + 1 + braced, end) : (fw_text){};
        const char *next = name.size ? name.data + name.size : at;
        bool wanted =
            name.size && (!work->lenient || find_in(work->script->names.parameters, name));
        if (wanted && (!braced || (next < end && *next == '}'))) {
            append_value(work, name, at);
            at = next + braced;
        } else {
            at += !work->lenient && *at == '\\' && at + 1 < end && at[1] == '$';
            fw_buffer_append_char(&work->script->scratch, *at++);
        }
    }
}

fw_text fw_parameters_fill(fw_script *script, const fw_passage *raw)
{
    substitution work = {script, raw, .start = script->scratch.size, .lenient = true};
    append_filled(&work, raw->text);
    return fw_keep_scratch(script, work.start);
}

static const char *capture(fw_script *script, const char *command)
{
    const fw_script_host *host = &script->settings.host;
    size_t start = script->scratch.size;
    if (!host->capture) {
        fw_reject(script, "a parameter cannot run a command here");
    }
    if (!host->capture(host->context, command, &script->scratch, script->error)) {
        fw_reject_as_reported(script);
    }
    return fw_keep(script, fw_text_trim(fw_keep_scratch(script, start)));
}

/* A value as a script or a parameter file writes it: plain, quoted, or a back-quoted command. */
static const char *evaluate(const substitution *outer, fw_text value)
{
    fw_script *script = outer->script;
    substitution work = {script, outer->raw, outer->arguments, .start = script->scratch.size};
    char quote = value.size > 1 ? value.data[0] : '\0';
    bool quoted = quote && strchr("'\"`", quote) && value.data[value.size - 1] == quote;
    append_filled(&work, quoted ? (fw_text){value.data + 1, value.size - 2} : value);
    const char *text = fw_keep_scratch(script, work.start).data;
    point_at(outer, value.data);
    return quoted && quote == '`' ? capture(script, text) : text;
}

/* The value at the start of `text`: to its closing quote, or else to a comment or the line's end.
 */
static fw_text value_at(const char *text, const char *end, const char *comment)
{
    while (text < end && (*text == ' ' || *text == '\t')) {
        text++;
    }
    const char *at = text;
    if (at < end && strchr("'\"`", *text)) {
        for (at++; at < end && *at != *text; at++) {
            at += *at == '\\' && at + 1 < end;
        }
        return (fw_text){text, at - text + (at < end)};
    }
    while (at < end && *at != '\n' && *at != ';' &&
           !(fw_is_space(at[-1]) && fw_text_starts_with((fw_text){at, end - at}, comment))) {
        at++;
    }
    return fw_text_trim((fw_text){text, at - text});
}

static void set(const substitution *work, fw_text name, fw_text value)
{
    fw_script *script = work->script;
    FW_ADD(script, script->names.parameters, {fw_keep(script, name), evaluate(work, value), 0});
}

void fw_parameter_assign(fw_script *script, const char *assignment)
{
    const fw_passage *raw = fw_passage_of(script, "-param", fw_text_of(assignment));
    substitution work = {.script = script, .raw = raw};
    fw_text value = raw->text;
    fw_text name = {};
    fw_text_next_item(&value, '=', &name);
    name = fw_text_trim(name);
    if (!value.data || !name.size || name_at(name.data, name.data + name.size).size != name.size) {
        point_at(&work, raw->text.data);
        fw_reject(script, "a parameter is given as name=value");
    }
    set(&work, name, fw_text_trim(value));
}

void fw_parameters_read(fw_script *script, const fw_passage *file)
{
    substitution work = {.script = script, .raw = file};
    fw_text rest = file->text;
    for (fw_text line; fw_text_next_item(&rest, '\n', &line);) {
        line = fw_text_trim(line);
        if (line.size == 0 || line.data[0] == '#') {
            continue;
        }
        const char *end = line.data + line.size;
        fw_text name = name_at(line.data, end);
        fw_text equals = fw_text_trim(fw_text_after(line, name.size));
        if (name.size == 0 || !fw_text_starts_with(equals, "=")) {
            point_at(&work, line.data);
            fw_reject(script, "a parameter is given as name = value");
        }
        set(&work, name, value_at(equals.data + 1, end, "#"));
    }
}

/* Obeys the directive whose keyword is `word`, and returns where it ends. */
static const char *obey(substitution *work, fw_token word)
{
    fw_text text = work->raw->text;
    const char *end = text.data + text.size;
    fw_text name = name_at(fw_next_token(text, word).text.data, end);
    if (name.size == 0) {
        point_at(work, name.data);
        fw_reject(work->script, "expected the name of a parameter");
    }
    fw_text value = value_at(name.data + name.size, end, "--");
    if (fw_token_is(word, "declare") || !find_in(work->script->names.parameters, name)) {
        set(work, name, value);
    }
    for (const char *at = word.text.data; at < value.data + value.size; at++) {
        fw_buffer_append(&work->script->scratch, at, *at == '\n');
    }
    return value.data + value.size;
}

/* If `token` starts the definition of a macro, where that ends; otherwise nullptr. */
static const char *end_of_macro(fw_text text, fw_token token)
{
    if (!fw_token_is(token, "DEFINE") ||
        !fw_token_is(fw_next_token(text, fw_next_token(text, token)), "(")) {
        return nullptr;
    }
    size_t depth = 0;
    do {
        token = fw_next_token(text, token);
        depth += fw_token_is(token, "{");
    } while (token.kind != FW_TOKEN_END && !(fw_token_is(token, "}") && depth-- <= 1));
    return token.text.data + token.text.size;
}

/* The end of the stretch that starts with `token` and has its parameters filled in. It takes in
 * whatever touches the token, since a path that ends in a star opens no comment. */
static const char *end_of_stretch(fw_token token)
{
    const char *end = token.text.data + token.text.size;
    if (token.kind == FW_TOKEN_UNCLOSED) {
        return token.text.data + 1;
    }
    if (token.kind != FW_TOKEN_STRING && token.kind != FW_TOKEN_COMMAND) {
        end += strcspn(end, " \t\r\n;'`%");
    }
    return end;
}

const fw_passage *fw_parameters_apply(fw_script *script, const fw_passage *raw,
                                      fw_parameters arguments)
{
    fw_passage *result = FW_NEW(script, fw_passage, *raw);
    substitution work = {script, raw, arguments, result, .start = script->scratch.size};
    const char *end = raw->text.data + raw->text.size;
    for (const char *at = raw->text.data; at < end;) {
        fw_token token = fw_first_token((fw_text){at, end - at});
        fw_buffer_append(&script->scratch, at, token.text.data - at);
        fw_token next = fw_next_token(raw->text, token);
        const char *macro_end = end_of_macro(raw->text, token);
        if (fw_token_is(token, "%") && next.text.data == token.text.data + 1 &&
            fw_token_is(next, "declare default")) {
            at = obey(&work, next);
        } else if (macro_end) {
            at = macro_end;
            fw_buffer_append(&script->scratch, token.text.data, at - token.text.data);
        } else {
            at = end_of_stretch(token);
            append_filled(&work, (fw_text){token.text.data, at - token.text.data});
        }
    }
    result->text = fw_keep_scratch(script, work.start);
    return result;
}
