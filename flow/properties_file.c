/* The syntax of java.util.Properties, in UTF-8. */
#include "core/file.h"
#include "flow/properties.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct {
    const char *at, *end;
    size_t line;
} cursor;

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f'; }
static bool at_line_end(const cursor *in)
{
    return in->at == in->end || *in->at == '\n' || *in->at == '\r';
}

static void skip_blanks(cursor *in)
{
    while (in->at < in->end && is_blank(*in->at)) {
        in->at++;
    }
}

static void next_line(cursor *in)
{
    while (!at_line_end(in)) {
        in->at++;
    }
    in->at += in->at < in->end && *in->at == '\r';
    in->at += in->at < in->end && *in->at == '\n';
    in->line++;
    skip_blanks(in);
}

/* Joins lines that end in a backslash. Other escapes are kept. */
static void read_logical_line(cursor *in, fw_buffer *line)
{
    fw_buffer_clear(line);
    while (!at_line_end(in)) {
        const char *start = in->at++;
        if (*start == '\\' && at_line_end(in)) {
            next_line(in);
        } else {
            in->at += *start == '\\';
            fw_buffer_append(line, start, (size_t)(in->at - start));
        }
    }
}

/* The value of a \uXXXX at the cursor, which then moves past it; or -1. */
static int32_t read_code_unit(cursor *in)
{
    char digits[5] = {};
    if (in->end - in->at < 6 || memcmp(in->at, "\\u", 2) != 0 ||
        strspn(memcpy(digits, in->at + 2, 4), "0123456789abcdefABCDEF") < 4) {
        return -1;
    }
    in->at += 6;
    return (int32_t)strtol(digits, nullptr, 16);
}

static bool read_escape(cursor *in, fw_buffer *out, fw_error *error)
{
    static const char letters[] = "tnrf", meanings[] = "\t\n\r\f";
    if (in->at[1] != 'u') {
        const char *known = memchr(letters, in->at[1], sizeof letters - 1);
        fw_buffer_append(out, known ? &meanings[known - letters] : in->at + 1, 1);
        in->at += 2;
        return true;
    }
    int32_t point = read_code_unit(in);
    if (point >= 0xd800 && point < 0xdc00) {
        int32_t low = read_code_unit(in);
        point =
            low >= 0xdc00 && low < 0xe000 ? 0x10000 + ((point - 0xd800) << 10) + low - 0xdc00 : -1;
    }
    if (point <= 0) {
        return fw_fail(error, FW_BAD_INPUT,
                       "\\u needs four hexadecimal digits; write a backslash as \\\\");
    }
    uint8_t bytes[4];
    fw_buffer_append(out, bytes, (size_t)utf8proc_encode_char(point, bytes));
    return true;
}

static bool read_until(cursor *in, const char *stops, fw_buffer *out, fw_error *error)
{
    fw_buffer_clear(out);
    while (in->at < in->end && !strchr(stops, *in->at)) {
        if (*in->at != '\\') {
            fw_buffer_append_char(out, *in->at++);
        } else if (!read_escape(in, out, error)) {
            return false;
        }
    }
    return fw_buffer_check(out, error);
}

static bool set_from_line(fw_text line, json_t *properties, fw_error *error)
{
    cursor in = {.at = line.data, .end = line.data + line.size};
    fw_buffer name = {}, value = {};
    bool ok = read_until(&in, "=: \t\f", &name, error);
    skip_blanks(&in);
    in.at += in.at < in.end && (*in.at == '=' || *in.at == ':');
    skip_blanks(&in);
    ok = ok && read_until(&in, "", &value, error) &&
         fw_property_set(properties, fw_buffer_string(&name), fw_text_trim(fw_buffer_text(&value)),
                         error);
    fw_buffer_free(&name);
    fw_buffer_free(&value);
    return ok;
}

bool fw_properties_read(const char *path, json_t *properties, fw_error *error)
{
    fw_buffer content = {}, line = {};
    bool ok = fw_file_read(path, &content, error);
    fw_text text = fw_buffer_text(&content);
    if (ok && memchr(text.data, '\0', text.size)) {
        ok = fw_fail(error, FW_BAD_INPUT, "%s is not UTF-8 text; save it as UTF-8", path);
    }
    cursor in = {text.data + (fw_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0),
                 text.data + text.size, 1};
    for (skip_blanks(&in); ok && in.at < in.end; next_line(&in)) {
        size_t number = in.line;
        if (!at_line_end(&in) && *in.at != '#' && *in.at != '!') {
            read_logical_line(&in, &line);
            ok = (fw_buffer_check(&line, error) &&
                  set_from_line(fw_buffer_text(&line), properties, error)) ||
                 fw_fail_within(error, "%s:%zu", path, number);
        }
    }
    fw_buffer_free(&content);
    fw_buffer_free(&line);
    return ok;
}

static void write_escaped(const char *text, const char *special, fw_buffer *out)
{
    for (const char *c = text; *c; c++) {
        if (*c == '\n' || *c == '\r') {
            fw_buffer_append_string(out, *c == '\n' ? "\\n" : "\\r");
        } else {
            fw_buffer_append(out, "\\", strchr(special, *c) != nullptr);
            fw_buffer_append_char(out, *c);
        }
    }
}

void fw_property_write(const char *name, const char *value, fw_buffer *out)
{
    write_escaped(name, "\\=: \t#!", out);
    fw_buffer_append_char(out, '=');
    write_escaped(value, "\\", out);
    fw_buffer_append_char(out, '\n');
}
