#include "core/options.h"

#include "core/memory.h"
#include "core/number.h"

#include <math.h>

static bool names_match(fw_text given, const char *name)
{
    if (given.size != strlen(name)) {
        return false;
    }
    for (size_t i = 0; i < given.size; i++) {
        if ((given.data[i] == '-' ? '_' : given.data[i]) != name[i]) {
            return false;
        }
    }
    return true;
}

static bool can_be_negated(const fw_option *option)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        if (strcmp(*choice, "no") == 0) {
            return true;
        }
    }
    return option->kind == FW_OPTION_FLAG;
}

static bool is_negation(fw_text given, const fw_option *option)
{
    return given.size > 3 && names_match((fw_text){given.data, 3}, "no_") &&
           names_match((fw_text){given.data + 3, given.size - 3}, option->name) &&
           can_be_negated(option);
}

bool fw_option_needs_value(const fw_option *option, fw_text name)
{
    return option->kind != FW_OPTION_FLAG && !is_negation(name, option);
}

static const fw_option *find(const fw_option_group *groups, fw_text name, void **field)
{
    for (const fw_option_group *group = groups; group->table; group++) {
        for (const fw_option *option = group->table; option->name; option++) {
            if (names_match(name, option->name) || is_negation(name, option)) {
                *field = group->values ? (char *)group->values + option->offset : nullptr;
                return option;
            }
        }
    }
    return nullptr;
}

const fw_option *fw_options_find(const fw_option_group *groups, fw_text name)
{
    void *field;
    return find(groups, name, &field);
}

static bool fail_unknown(const fw_option_group *groups, fw_text name, fw_error *error)
{
    fw_buffer known = {};
    for (const fw_option_group *group = groups; group->table; group++) {
        for (const fw_option *option = group->table; option->name; option++) {
            fw_buffer_printf(&known, "%s%s", known.size ? ", " : "", option->name);
        }
    }
    fw_fail(error, FW_BAD_USAGE, "unknown option '%.*s'; the options are %s", FW_SHOW(name),
            fw_buffer_string(&known));
    fw_buffer_free(&known);
    return false;
}

static bool set_flag(const fw_option *option, bool *field, fw_text name, fw_text value,
                     fw_error *error)
{
    bool on = !value.data || fw_text_equal_folded(value, FW_TEXT_LITERAL("true")) ||
              fw_text_is(value, "1");
    if (!on && !fw_text_equal_folded(value, FW_TEXT_LITERAL("false")) && !fw_text_is(value, "0")) {
        return fw_fail(error, FW_BAD_USAGE, "option '%s' takes true or false, not '%.*s'",
                       option->name, FW_SHOW(value));
    }
    *field = on != is_negation(name, option);
    return true;
}

static bool parse_byte_count(fw_text text, double *bytes)
{
    static const char units[] = {'k', 'm', 'g', 't'};
    text.size -= text.size && fw_to_lower(text.data[text.size - 1]) == 'b';
    const char *unit =
        text.size ? memchr(units, fw_to_lower(text.data[text.size - 1]), sizeof units) : nullptr;
    text.size -= unit != nullptr;
    if (!fw_parse_double(fw_text_trim(text), bytes)) {
        return false;
    }
    *bytes = floor(ldexp(*bytes, unit ? 10 * (int)(unit - units + 1) : 0));
    return true;
}

static bool set_number(const fw_option *option, void *field, fw_text value, fw_error *error)
{
    bool whole = option->kind != FW_OPTION_NUMBER;
    double number;
    bool parsed = option->kind == FW_OPTION_BYTES ? parse_byte_count(value, &number)
                                                  : fw_parse_double(value, &number);
    if (!parsed || number < option->least || number > option->most ||
        (whole && number != floor(number))) {
        return fw_fail(error, FW_BAD_USAGE,
                       "option '%s' takes a %s from %.16g to %.16g, not '%.*s'", option->name,
                       whole ? "whole number" : "number", option->least, option->most,
                       FW_SHOW(value));
    }
    if (whole) {
        *(int64_t *)field = (int64_t)number;
    } else {
        *(double *)field = number;
    }
    return true;
}

static bool set_choice(const fw_option *option, int *field, fw_text value, fw_error *error)
{
    bool is_true = fw_text_equal_folded(value, FW_TEXT_LITERAL("true"));
    bool is_boolean = is_true || fw_text_equal_folded(value, FW_TEXT_LITERAL("false"));
    fw_text wanted = is_boolean ? fw_text_of(is_true ? "yes" : "no") : value;
    for (int i = 0; option->choices[i]; i++) {
        if (fw_text_equal_folded(wanted, fw_text_of(option->choices[i]))) {
            *field = i;
            return true;
        }
    }
    fw_buffer known = {};
    for (int i = 0; option->choices[i]; i++) {
        fw_buffer_printf(&known, "%s%s", i ? ", " : "", option->choices[i]);
    }
    fw_fail(error, FW_BAD_USAGE, "option '%s' takes one of %s, not '%.*s'", option->name,
            fw_buffer_string(&known), FW_SHOW(value));
    fw_buffer_free(&known);
    return false;
}

static bool set_text(const fw_option *option, const char **field, fw_text value, fw_arena *arena,
                     fw_error *error)
{
    *field = option->kind == FW_OPTION_LIST && *field
                 ? fw_arena_printf(arena, error, "%s,%.*s", *field, (int)value.size, value.data)
                 : fw_arena_copy(arena, value, error);
    return *field != nullptr;
}

/* The room doubles whenever the count reaches a power of two. */
static bool add_text(fw_option_texts *texts, fw_text value, fw_arena *arena, fw_error *error)
{
    if ((texts->count & (texts->count - 1)) == 0) {
        const char **items =
            fw_arena_allocate(arena, FW_MAX(2 * texts->count, 1), sizeof *items, error);
        if (!items) {
            return false;
        }
        for (size_t i = 0; i < texts->count; i++) {
            items[i] = texts->items[i];
        }
        texts->items = items;
    }
    texts->items[texts->count] = fw_arena_copy(arena, value, error);
    return texts->items[texts->count++] != nullptr;
}

bool fw_options_set(const fw_option_group *groups, fw_text name, fw_text value, fw_arena *arena,
                    fw_error *error)
{
    void *field = nullptr;
    const fw_option *option = find(groups, name, &field);
    if (!option || !field) {
        return fail_unknown(groups, name, error);
    }
    if (!value.data && fw_option_needs_value(option, name)) {
        return fw_fail(error, FW_BAD_USAGE, "option '%s' needs a value", option->name);
    }
    if (option->kind == FW_OPTION_CHOICE && is_negation(name, option)) {
        return value.data
                   ? fw_fail(error, FW_BAD_USAGE, "option 'no_%s' takes no value", option->name)
                   : set_choice(option, field, FW_TEXT_LITERAL("no"), error);
    }
    switch (option->kind) {
    case FW_OPTION_FLAG:
        return set_flag(option, field, name, value, error);
    case FW_OPTION_INTEGER:
    case FW_OPTION_NUMBER:
    case FW_OPTION_BYTES:
        return set_number(option, field, value, error);
    case FW_OPTION_CHOICE:
        return set_choice(option, field, value, error);
    case FW_OPTION_REPEATED:
        return add_text(field, value, arena, error);
    case FW_OPTION_TEXT:
    case FW_OPTION_LIST:
        break;
    }
    return set_text(option, (const char **)field, value, arena, error);
}

static size_t name_length(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && *at != '=' && *at != ',' && !fw_is_space(*at)) {
        at++;
    }
    return (size_t)(at - start);
}

/* A comma ends a value where "name=" follows it; otherwise it separates the items of a list. */
static bool ends_value(const char *at, const char *end, bool is_list)
{
    if (at == end || fw_is_space(*at)) {
        return true;
    }
    if (*at != ',') {
        return false;
    }
    size_t next = name_length(at + 1, end);
    return !is_list || next == 0 || (at + 1 + next < end && at[1 + next] == '=');
}

static bool take_value(const char **at, const char *end, bool is_list, fw_buffer *value,
                       fw_error *error)
{
    if (*at == end || (**at != '\'' && **at != '"')) {
        while (!ends_value(*at, end, is_list)) {
            fw_buffer_append_char(value, *(*at)++);
        }
        return fw_buffer_check(value, error);
    }
    char quote = *(*at)++;
    while (*at < end) {
        char c = *(*at)++;
        if (c == quote && (*at == end || **at != quote)) {
            return fw_buffer_check(value, error);
        }
        *at += c == quote;
        fw_buffer_append_char(value, c);
    }
    return fw_fail(error, FW_BAD_USAGE, "a quote in the options is never closed");
}

bool fw_options_parse(const fw_option_group *groups, fw_text text, fw_arena *arena, fw_error *error)
{
    fw_buffer value = {};
    bool ok = true;
    const char *end = text.size ? text.data + text.size : text.data;
    for (const char *at = text.data; ok && at < end;) {
        if (*at == ',' || fw_is_space(*at)) {
            at++;
            continue;
        }
        fw_text name = {at, name_length(at, end)};
        at += name.size;
        bool has_value = at < end && *at == '=';
        at += has_value;
        const fw_option *option = fw_options_find(groups, name);
        fw_buffer_clear(&value);
        ok = (!has_value ||
              take_value(&at, end, option && option->kind == FW_OPTION_LIST, &value, error)) &&
             fw_options_set(groups, name, has_value ? fw_buffer_text(&value) : (fw_text){}, arena,
                            error);
    }
    fw_buffer_free(&value);
    return ok;
}
