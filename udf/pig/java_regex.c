#include "udf/pig/java_regex.h"

#include "core/memory.h"
#include "udf/pig/java_text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { FIRST_STACK = 32 << 10, LARGEST_STACK = 64 << 20, LONGEST_NAME = 64 };

struct fw_regex {
    fw_buffer pattern;
    bool whole;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    bool is_machine_code;
    uint32_t group_count;

    fw_text subject;
    size_t next; /* where the next search starts */
    int status;
};

/* ---- From Java's dialect to PCRE2's ---- */

static const char *const ascii_classes[][2] = {
    {"Lower", "lower"}, {"Upper", "upper"}, {"ASCII", "ascii"},   {"Alpha", "alpha"},
    {"Digit", "digit"}, {"Alnum", "alnum"}, {"Punct", "punct"},   {"Graph", "graph"},
    {"Print", "print"}, {"Blank", "blank"}, {"XDigit", "xdigit"}, {"Cntrl", "cntrl"},
    {"Space", "space"},
};

static void translate_property(fw_text name, bool negated, bool in_class, fw_buffer *out)
{
    for (size_t i = 0; i < FW_COUNT(ascii_classes); i++) {
        if (fw_text_is(name, ascii_classes[i][0])) {
            fw_buffer_printf(out, in_class ? "[:%s%s:]" : "[[:%s%s:]]", negated ? "^" : "",
                             ascii_classes[i][1]);
            return;
        }
    }
    size_t prefix = fw_text_starts_with(name, "Is") ? 2 : 0;
    name = fw_text_after(name, prefix);
    name = fw_text_is(name, "Letter") ? FW_TEXT_LITERAL("L") : name;
    fw_buffer_printf(out, "\\%c{%.*s}", negated ? 'P' : 'p', FW_SHOW(name));
}

/* Translates the escape that `rest` starts with, and returns its size. */
static size_t translate_escape(fw_text rest, bool in_class, fw_buffer *out)
{
    enum { UNICODE_ESCAPE_SIZE = 6 };
    const char *brace = memchr(rest.data, '}', rest.size);
    if (brace && (fw_text_starts_with(rest, "\\p{") || fw_text_starts_with(rest, "\\P{"))) {
        fw_text name = {rest.data + 3, (size_t)(brace - rest.data) - 3};
        translate_property(name, rest.data[1] == 'P', in_class, out);
        return name.size + 4;
    }
    if (fw_text_starts_with(rest, "\\u") && rest.size >= UNICODE_ESCAPE_SIZE) {
        fw_buffer_printf(out, "\\x{%.4s}", rest.data + 2);
        return UNICODE_ESCAPE_SIZE;
    }
    size_t size = FW_MIN(rest.size, 2);
    if (fw_text_starts_with(rest, "\\Q")) {
        const char *end = memmem(rest.data, rest.size, "\\E", 2);
        size = end ? (size_t)(end - rest.data) + 2 : rest.size;
    }
    fw_buffer_append(out, rest.data, size);
    return size;
}

/* Returns the options that the pattern needs. */
static uint32_t translate(fw_text pattern, fw_buffer *out)
{
    uint32_t options = PCRE2_UTF;
    size_t depth = 0; /* of character classes, which nest in Java */
    for (size_t at = 0; at < pattern.size;) {
        fw_text rest = fw_text_after(pattern, at);
        char c = rest.data[0];
        if (c == '\\') {
            at += translate_escape(rest, depth > 0, out);
            continue;
        }
#ifdef PCRE2_ALT_EXTENDED_CLASS
        if (depth && (c == '[' || fw_text_starts_with(rest, "&&"))) {
            options |= PCRE2_ALT_EXTENDED_CLASS;
        }
#endif
        depth += c == '[';
        depth -= c == ']' && depth;
        fw_buffer_append_char(out, c);
        at++;
    }
    return options;
}

/* ---- Compiling ---- */

static bool compile(fw_regex *regex, fw_text pattern, bool whole, fw_error *error)
{
    fw_buffer source = {};
    fw_buffer_append_string(&source, "(*ANY)"); /* "." stops at any line end */
    uint32_t options = translate(pattern, &source);
    options |= whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
    int cause = 0;
    PCRE2_SIZE offset = 0;
    bool ok = fw_buffer_check(&source, error);
    if (ok) {
        regex->code =
            pcre2_compile((PCRE2_SPTR)source.data, source.size, options, &cause, &offset, nullptr);
    }
    fw_buffer_free(&source);
    if (ok && !regex->code) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(cause, message, sizeof message);
        return fw_fail(error, FW_BAD_INPUT, "'%.*s' is not a regular expression: %s",
                       FW_SHOW(pattern), message);
    }
    return ok;
}

static fw_regex *create(fw_error *error)
{
    fw_regex *regex = fw_allocate(1, sizeof *regex, error);
    if (regex) {
        /* PCRE2 has defaults for either one that cannot be made. */
        regex->context = pcre2_match_context_create(nullptr);
        regex->stack = pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, nullptr);
        pcre2_jit_stack_assign(regex->context, nullptr, regex->stack);
    }
    return regex;
}

static void forget_pattern(fw_regex *regex)
{
    pcre2_code_free(regex->code);
    pcre2_match_data_free(regex->match);
    fw_buffer_clear(&regex->pattern);
    regex->code = nullptr;
    regex->match = nullptr;
}

bool fw_regex_use(fw_regex **place, fw_text pattern, bool whole, fw_error *error)
{
    fw_regex *regex = *place = *place ? *place : create(error);
    if (!regex) {
        return false;
    }
    if (regex->match && regex->whole == whole &&
        fw_text_equal(fw_buffer_text(&regex->pattern), pattern)) {
        return true;
    }
    forget_pattern(regex);
    fw_buffer_append_text(&regex->pattern, pattern);
    regex->whole = whole;
    if (!fw_buffer_check(&regex->pattern, error) || !compile(regex, pattern, whole, error)) {
        return false;
    }
    regex->is_machine_code = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &regex->group_count);
    regex->match = pcre2_match_data_create_from_pattern(regex->code, nullptr);
    return regex->match || fw_fail_memory(error);
}

void fw_regex_destroy(void *untyped)
{
    fw_regex *regex = untyped;
    if (regex) {
        forget_pattern(regex);
        fw_buffer_free(&regex->pattern);
        pcre2_match_context_free(regex->context);
        pcre2_jit_stack_free(regex->stack);
        free(regex);
    }
}

/* ---- Matching ---- */

void fw_regex_start(fw_regex *regex, fw_text subject)
{
    regex->subject = subject;
    regex->next = 0;
    regex->status = 0;
}

bool fw_regex_find(fw_regex *regex)
{
    fw_text subject = regex->subject;
    if (regex->next > subject.size) {
        return false;
    }
    regex->status = (regex->is_machine_code ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)subject.data, subject.size, regex->next, PCRE2_NO_UTF_CHECK,
        regex->match, regex->context);
    if (regex->status < 0) {
        return false;
    }
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(regex->match);
    regex->next = span[1];
    if (span[0] == span[1]) { /* after an empty match, the search moves on by a character */
        fw_text rest = fw_text_after(subject, span[1]);
        regex->next += rest.size ? fw_java_offset(rest, 1) : 1;
    }
    return true;
}

bool fw_regex_check(const fw_regex *regex, fw_error *error)
{
    return regex->status >= PCRE2_ERROR_NOMATCH ||
           fw_fail(error, FW_BAD_INPUT,
                   "matching '%.*s' against \"%.*s\" takes too many steps; avoid repeats within "
                   "repeats",
                   FW_SHOW(fw_buffer_text(&regex->pattern)), FW_SHOW(regex->subject));
}

size_t fw_regex_group_count(const fw_regex *regex) { return regex->group_count; }

fw_text fw_regex_group(const fw_regex *regex, size_t number)
{
    const PCRE2_SIZE *spans = pcre2_get_ovector_pointer(regex->match);
    if (number >= (size_t)regex->status || spans[2 * number] == PCRE2_UNSET) {
        return (fw_text){};
    }
    return (fw_text){regex->subject.data + spans[2 * number],
                     spans[2 * number + 1] - spans[2 * number]};
}

/* Reads what follows a "$": a name in braces, or as many digits as still make a group's number. */
static bool read_group(const fw_regex *regex, fw_text text, size_t *at, size_t *number)
{
    if (text.data[*at] == '{') {
        const char *name = text.data + *at + 1;
        const char *end = memchr(name, '}', FW_MIN(text.size - *at - 1, LONGEST_NAME));
        PCRE2_UCHAR copy[LONGEST_NAME] = {};
        if (!end) {
            return false;
        }
        memcpy(copy, name, (size_t)(end - name));
        *at = (size_t)(end - text.data);
        *number = (size_t)pcre2_substring_number_from_name(regex->code, copy);
    } else {
        *number = fw_is_digit(text.data[*at]) ? (size_t)(text.data[*at] - '0') : SIZE_MAX / 16;
        while (*at + 1 < text.size && fw_is_digit(text.data[*at + 1]) &&
               *number * 10 + (size_t)(text.data[*at + 1] - '0') <= regex->group_count) {
            *number = *number * 10 + (size_t)(text.data[++*at] - '0');
        }
    }
    return *number <= regex->group_count;
}

bool fw_regex_expand(const fw_regex *regex, fw_text replacement, fw_buffer *out)
{
    for (size_t at = 0, number = 0; at < replacement.size; at++) {
        char c = replacement.data[at];
        if ((c == '\\' || c == '$') && ++at == replacement.size) {
            return false;
        }
        if (c != '$') {
            fw_buffer_append_char(out, replacement.data[at]);
        } else if (read_group(regex, replacement, &at, &number)) {
            fw_buffer_append_text(out, fw_regex_group(regex, number));
        } else {
            return false;
        }
    }
    return true;
}
