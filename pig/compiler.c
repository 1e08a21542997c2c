#include "pig/compiler.h"

#include "core/file.h"
#include "core/memory.h"

#include <stdio.h>

/* How much of a long line is shown on each side of the caret. */
enum { CONTEXT = 100 };

static size_t line_number(fw_place place)
{
    size_t line = place.passage->lines_before + 1;
    for (size_t i = 0; i < place.offset; i++) {
        line += place.passage->text.data[i] == '\n';
    }
    return line;
}

static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

static void point_at(fw_error *error, fw_place place, const char *cause)
{
    const char *text = place.passage->text.data;
    size_t start = place.offset;
    size_t end = place.offset;
    size_t column = 1;
    for (; start > 0 && text[start - 1] != '\n'; start--) {
        column += !continues_character(text[start - 1]);
    }
    start = place.offset - FW_MIN(place.offset - start, CONTEXT);
    while (end < place.passage->text.size && text[end] != '\n' && text[end] != '\r' &&
           (end < place.offset + CONTEXT || continues_character(text[end]))) {
        end++;
    }
    char indent[CONTEXT + 1] = "";
    for (size_t i = start, size = 0; i < place.offset; i++) {
        if (!continues_character(text[i])) {
            indent[size++] = text[i] == '\t' ? '\t' : ' ';
        }
    }
    char caller[200] = "";
    if (place.passage->caller.passage) {
        snprintf(caller, sizeof caller, "\n  in the macro called at %s:%zu",
                 place.passage->caller.passage->name, line_number(place.passage->caller));
    }
    fw_error_set(error, FW_BAD_INPUT, "%s:%zu:%zu: %s\n    %.*s\n    %s^%s", place.passage->name,
                 line_number(place), column, cause, (int)FW_MIN(end - start, 3 * CONTEXT),
                 text + start, indent, caller);
}

void fw_reject(fw_script *script, const char *format, ...)
{
    char cause[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (script->place.passage) {
        point_at(script->error, script->place, cause);
    } else {
        fw_error_set(script->error, FW_BAD_INPUT, "%s", cause);
    }
    longjmp(script->escape, 1);
}

void fw_reject_as_reported(fw_script *script)
{
    if (script->error->status == FW_NO_MEMORY || script->error->status == FW_CANCELLED) {
        longjmp(script->escape, 1);
    }
    fw_reject(script, "%s", script->error->message);
}

const char *fw_place_name(fw_script *script, fw_place place)
{
    return fw_format_text(script, "%s:%zu", place.passage->name, line_number(place));
}

void fw_descend(fw_script *script)
{
    if (++script->nesting > FW_DEEPEST_NESTING) {
        fw_reject(script, "this is nested more than %d deep", FW_DEEPEST_NESTING);
    }
}

void *fw_new(fw_script *script, size_t count, size_t item_size)
{
    script->bytes += count * item_size;
    if (script->bytes > FW_MOST_COMPILER_BYTES) {
        fw_reject(script, "the script grows too large to compile, past %d MB",
                  FW_MOST_COMPILER_BYTES >> 20);
    }
    void *items = fw_arena_allocate(&script->arena, FW_MAX(count, 1), item_size, script->error);
    if (!items) {
        longjmp(script->escape, 1);
    }
    return items;
}

/* An array's capacity is the power of two at or above its count. */
void *fw_grow(fw_script *script, void *items, size_t count, size_t item_size)
{
    if (count & (count - 1)) {
        return items;
    }
    void *larger = fw_new(script, 2 * count, item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

const char *fw_keep(fw_script *script, fw_text text)
{
    char *copy = fw_new(script, text.size + 1, 1);
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

fw_text fw_keep_scratch(fw_script *script, size_t start)
{
    if (!fw_buffer_check(&script->scratch, script->error)) {
        fw_reject_as_reported(script);
    }
    fw_text text = {fw_buffer_text(&script->scratch).data + start, script->scratch.size - start};
    script->scratch.size = start;
    return (fw_text){fw_keep(script, text), text.size};
}

const char *fw_format_text(fw_script *script, const char *format, ...)
{
    size_t start = script->scratch.size;
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(&script->scratch, format, arguments);
    va_end(arguments);
    return fw_keep_scratch(script, start).data;
}

const char *fw_join(fw_script *script, fw_words words, const char *separator)
{
    size_t start = script->scratch.size;
    for (size_t i = 0; i < words.count; i++) {
        fw_buffer_append_string(&script->scratch, i ? separator : "");
        fw_buffer_append_string(&script->scratch, words.items[i]);
    }
    return fw_keep_scratch(script, start).data;
}

const char *fw_quote(fw_script *script, const char *text, const char *escaped)
{
    fw_words pieces = {};
    fw_text rest = fw_text_of(text);
    for (fw_text piece; fw_text_next_item(&rest, '\'', &piece);) {
        FW_ADD(script, pieces, fw_keep(script, piece));
    }
    return fw_format_text(script, "'%s'", fw_join(script, pieces, escaped));
}

fw_text fw_read_text(fw_script *script, const char *path)
{
    size_t start = script->scratch.size;
    if (!fw_file_read_start(path, FW_LARGEST_SCRIPT + 1, &script->scratch, script->error)) {
        fw_reject_as_reported(script);
    }
    return fw_keep_scratch(script, start);
}

const char *fw_resolve_path(fw_script *script, const char *path)
{
    if (fw_text_starts_with(fw_text_of(path), "file:")) {
        path += strlen(fw_text_starts_with(fw_text_of(path), "file:///") ? "file://" : "file:");
    }
    bool relative = path[0] != '/' && !strstr(path, "://") && strcmp(path, "-") != 0;
    return script->directory && relative ? fw_format_text(script, "%s/%s", script->directory, path)
                                         : path;
}

const char *fw_suggestion_text(fw_script *script, const fw_suggestion *suggestion)
{
    return suggestion->best ? fw_format_text(script, "; did you mean %s?", suggestion->best) : "";
}
