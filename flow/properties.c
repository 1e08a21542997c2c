#include "flow/properties.h"

#include "core/number.h"
#include "flow/expression.h"

enum { DEEPEST_REFERENCE = 100, MOST_REFERENCES = 100000, LONGEST_VALUE = 16 << 20 };

bool fw_property_set(json_t *properties, const char *name, fw_text value, fw_error *error)
{
    return json_object_set_new(properties, name, json_stringn(value.data, value.size)) == 0 ||
           fw_fail(error, FW_BAD_INPUT, "the value of '%s' is not UTF-8; save it as UTF-8", name);
}

bool fw_property_printf(json_t *properties, fw_error *error, const char *name, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *value = json_vsprintf(format, arguments);
    va_end(arguments);
    return json_object_set_new(properties, name, value) == 0 || fw_fail_memory(error);
}

bool fw_properties_add(json_t *properties, json_t *other, fw_error *error)
{
    return (properties && (!other || json_object_update(properties, other) == 0)) ||
           fw_fail_memory(error);
}

/* ---- References ---- */

#define SPACES_AND_QUOTES " \t\n\v\f\r'\"`"

typedef struct {
    fw_resolver *resolver;
    fw_buffer out;
    const json_t *open[DEEPEST_REFERENCE]; /* the values that are being expanded */
    size_t depth;
    size_t references;
} expansion;

static bool expand_value(expansion *state, const json_t *value, bool is_plain, fw_error *error);

static bool comes_from(const json_t *origin, fw_text name, const json_t *value)
{
    return json_object_getn(origin, name.data, name.size) == value;
}

static void append_byte(expansion *state, char byte, const char *plain_bytes)
{
    if (strchr(plain_bytes, byte)) {
        fw_buffer_append_char(&state->out, FW_PLAIN_MARK);
    }
    fw_buffer_append_char(&state->out, byte);
}

static void append_data(expansion *state, const json_t *value)
{
    for (const char *at = json_string_value(value); at && *at; at++) {
        append_byte(state, *at, SPACES_AND_QUOTES "$(");
    }
}

/* The name in a ${name} at `text`, or an empty one. */
static fw_text reference_at(const char *text)
{
    size_t size = 0;
    if (text[0] != '$' || text[1] != '{') {
        return (fw_text){};
    }
    for (const char *c = text + 2; fw_is_letter(*c) || fw_is_digit(*c) || *c == '_' || *c == '.';
         c++) {
        size++;
    }
    return (fw_text){text + 2, text[size + 2] == '}' ? size : 0};
}

static bool expand_reference(expansion *state, fw_text name, fw_error *error)
{
    fw_resolver *resolver = state->resolver;
    const json_t *value = json_object_getn(resolver->properties, name.data, name.size);
    if (!value && resolver->stand_in) {
        resolver->stood_in = true;
        fw_buffer_append_string(&state->out, resolver->stand_in);
        return true;
    }
    if (!value) {
        return fw_fail(error, FW_BAD_INPUT, "${%.*s} is not defined; set it, or pass -p %.*s=VALUE",
                       FW_SHOW(name), FW_SHOW(name));
    }
    for (size_t i = 0; i < state->depth; i++) {
        if (state->open[i] == value) {
            return fw_fail(error, FW_BAD_INPUT, "${%.*s} is defined in terms of itself",
                           FW_SHOW(name));
        }
    }
    if (state->depth == DEEPEST_REFERENCE || ++state->references > MOST_REFERENCES ||
        state->out.size > LONGEST_VALUE) {
        return fw_fail(error, FW_BAD_INPUT,
                       "references go past the limit of %d deep, %d in all or %d MB",
                       DEEPEST_REFERENCE, MOST_REFERENCES, LONGEST_VALUE >> 20);
    }
    bool is_data = comes_from(resolver->data, name, value);
    bool is_parameter = comes_from(resolver->parameters, name, value);
    if ((is_data || is_parameter) && !json_string_length(value)) {
        fw_buffer_append_char(&state->out, FW_EMPTY_MARK);
    } else if (is_data) {
        append_data(state, value);
    }
    return is_data || expand_value(state, value, is_parameter, error);
}

static bool expand_value(expansion *state, const json_t *value, bool is_plain, fw_error *error)
{
    state->open[state->depth++] = value;
    for (const char *at = json_string_value(value); at && *at;) {
        fw_text name = reference_at(at);
        if (!name.size) {
            append_byte(state, *at++, is_plain ? SPACES_AND_QUOTES : "");
        } else if (expand_reference(state, name, error)) {
            at = name.data + name.size + 1;
        } else {
            return false;
        }
    }
    state->depth--;
    return true;
}

/* Leaves *value as it is where the property is not set. */
static bool resolve_with_marks(fw_resolver *resolver, const char *name, char **value,
                               fw_error *error)
{
    const json_t *written = json_object_get(resolver->properties, name);
    if (!written) {
        return true;
    }
    expansion state = {.resolver = resolver};
    fw_buffer result = {};
    bool is_data = comes_from(resolver->data, fw_text_of(name), written);
    if (is_data) {
        append_data(&state, written);
    }
    bool ok = (is_data || expand_value(&state, written, false, error)) &&
              fw_fill_in_arithmetic(fw_buffer_string(&state.out), &result, error) &&
              fw_buffer_check(&state.out, error) && fw_buffer_check(&result, error);
    *value = ok ? fw_arena_copy(resolver->arena, fw_buffer_text(&result), error) : nullptr;
    fw_buffer_free(&state.out);
    fw_buffer_free(&result);
    return *value || fw_fail_within(error, "%s", name);
}

bool fw_resolve_command(fw_resolver *resolver, const char *name, const char **line, fw_error *error)
{
    char *marked = nullptr;
    bool ok = resolve_with_marks(resolver, name, &marked, error);
    *line = marked ? marked : *line;
    return ok;
}

static bool is_mark(char byte) { return byte == FW_PLAIN_MARK || byte == FW_EMPTY_MARK; }

bool fw_resolve_script_parameter(fw_resolver *resolver, const char *name, const char **value,
                                 fw_error *error)
{
    char *marked = nullptr;
    bool ok = resolve_with_marks(resolver, name, &marked, error);
    if (!marked) {
        return ok;
    }
    const char *first = marked;
    while (fw_is_space(*first) || *first == FW_EMPTY_MARK) {
        first++;
    }
    const char *quote = *first == FW_PLAIN_MARK ? "'" : "";
    fw_buffer text = {};
    fw_buffer_append_string(&text, quote);
    for (const char *at = marked; *at; at++) {
        if (!is_mark(*at)) {
            fw_buffer_append_char(&text, *at);
        } else if (*at == FW_PLAIN_MARK && at[1] == '$') {
            fw_buffer_append_char(&text, '\\');
        }
    }
    fw_buffer_append_string(&text, quote);
    *value = fw_buffer_check(&text, error)
                 ? fw_arena_copy(resolver->arena, fw_buffer_text(&text), error)
                 : nullptr;
    fw_buffer_free(&text);
    return *value;
}

bool fw_resolve(fw_resolver *resolver, const char *name, const char **value, fw_error *error)
{
    char *text = nullptr;
    bool ok = resolve_with_marks(resolver, name, &text, error);
    if (text) {
        char *end = text;
        for (const char *at = text; *at; at++) {
            *end = *at;
            end += !is_mark(*at);
        }
        *end = '\0';
        *value = text;
    }
    return ok;
}

/* Gives nullptr where the value is not known yet. */
static bool resolve_known(fw_resolver *resolver, const char *name, const char **text,
                          fw_error *error)
{
    fw_resolver probe = *resolver;
    probe.stood_in = false;
    *text = nullptr;
    bool ok = fw_resolve(&probe, name, text, error);
    *text = probe.stood_in ? nullptr : *text;
    return ok;
}

bool fw_resolve_number(fw_resolver *resolver, const char *name, double *value, fw_error *error)
{
    const char *text;
    return resolve_known(resolver, name, &text, error) &&
           (!text || (fw_parse_double(fw_text_trim(fw_text_of(text)), value) && *value >= 0) ||
            fw_fail(error, FW_BAD_INPUT, "%s is '%.80s', but must be a number, 0 or more", name,
                    text));
}

bool fw_resolve_flag(fw_resolver *resolver, const char *name, bool *value, fw_error *error)
{
    const char *text;
    if (!resolve_known(resolver, name, &text, error)) {
        return false;
    }
    if (!text) {
        return true;
    }
    *value = fw_text_equal_folded(fw_text_of(text), FW_TEXT_LITERAL("true"));
    return *value || fw_text_equal_folded(fw_text_of(text), FW_TEXT_LITERAL("false")) ||
           fw_fail(error, FW_BAD_INPUT, "%s is '%.80s', but must be true or false", name, text);
}

bool fw_list_next(fw_text *rest, fw_text *item)
{
    while (fw_text_next_item(rest, ',', item)) {
        *item = fw_text_trim(*item);
        if (item->size) {
            return true;
        }
    }
    return false;
}

bool fw_list_has(const char *list, const char *item)
{
    for (fw_text rest = fw_list_of(list), one; fw_list_next(&rest, &one);) {
        if (fw_text_is(one, item)) {
            return true;
        }
    }
    return false;
}

const char *fw_path_within(fw_arena *arena, const char *folder, fw_text path, fw_error *error)
{
    return fw_text_starts_with(path, "/")
               ? fw_arena_copy(arena, path, error)
               : fw_arena_printf(arena, error, "%s/%.*s", folder, (int)path.size, path.data);
}
