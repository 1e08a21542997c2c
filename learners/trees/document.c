#include "learners/trees/document.h"

#include "core/memory.h"
#include "core/wire.h"

#include <math.h>

enum { DEEPEST = 64 };

/* ---- UBJSON (ubjson.org, draft 12), which is big-endian ---- */

static char peek_marker(const fw_decoder *in) { return in->rest.size ? in->rest.data[0] : '\0'; }

static char get_marker(fw_decoder *in)
{
    const char *marker = fw_get_items(in, 1, 1);
    return marker ? *marker : '\0';
}

static bool skip_marker(fw_decoder *in, char marker)
{
    return peek_marker(in) == marker && get_marker(in);
}

static uint64_t get_bits(fw_decoder *in, size_t size)
{
    const unsigned char *bytes = fw_get_items(in, size, 1);
    uint64_t bits = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        bits = bits << 8 | bytes[i];
    }
    return bits;
}

static int64_t get_integer(fw_decoder *in, char marker)
{
    switch (marker) {
    case 'i':
        return (int8_t)get_bits(in, 1);
    case 'U':
        return (int64_t)get_bits(in, 1);
    case 'I':
        return (int16_t)get_bits(in, 2);
    case 'l':
        return (int32_t)get_bits(in, 4);
    case 'L':
        return (int64_t)get_bits(in, 8);
    default:
        in->failed = true;
        return 0;
    }
}

/* A count of things that take at least a byte each. */
static size_t get_count(fw_decoder *in)
{
    uint64_t count = (uint64_t)get_integer(in, get_marker(in));
    in->failed |= count > in->rest.size;
    return in->failed ? 0 : count;
}

static fw_text get_string(fw_decoder *in)
{
    size_t size = get_count(in);
    const char *data = fw_get_items(in, size, 1);
    return data ? (fw_text){data, size} : FW_TEXT_LITERAL("");
}

static json_t *get_real(fw_decoder *in, char marker)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } read = {get_bits(in, marker == 'd' ? 4 : 8)};
    double value = marker == 'd' ? read.narrow : read.wide;
    return isnan(value) ? json_null() : json_real(fmin(fmax(value, -1e300), 1e300));
}

static json_t *get_value(fw_decoder *in, char marker, int depth);

static json_t *get_container(fw_decoder *in, bool is_object, int depth)
{
    char type = skip_marker(in, '$') ? get_marker(in) : '\0';
    bool is_counted = skip_marker(in, '#');
    size_t count = is_counted ? get_count(in) : SIZE_MAX;
    json_t *container = is_object ? json_object() : json_array();
    in->failed |= !container || depth > DEEPEST || (type && !strchr("iUIlLdDS", type));
    for (size_t i = 0; i < count && !in->failed; i++) {
        if (!is_counted && skip_marker(in, is_object ? '}' : ']')) {
            break;
        }
        fw_text key = is_object ? get_string(in) : FW_TEXT_LITERAL("");
        json_t *item = get_value(in, type ? type : get_marker(in), depth + 1);
        in->failed |= is_object ? json_object_setn_new(container, key.data, key.size, item) != 0
                                : json_array_append_new(container, item) != 0;
    }
    return container;
}

static json_t *get_value(fw_decoder *in, char marker, int depth)
{
    switch (marker) {
    case '{':
    case '[':
        return get_container(in, marker == '{', depth);
    case 'S': {
        fw_text text = get_string(in);
        return json_stringn_nocheck(text.data, text.size);
    }
    case 'd':
    case 'D':
        return get_real(in, marker);
    case 'T':
    case 'F':
        return json_boolean(marker == 'T');
    case 'Z':
        return json_null();
    default:
        return json_integer(get_integer(in, marker));
    }
}

static json_t *parse_binary(fw_text bytes, fw_error *error)
{
    fw_decoder in = {.rest = bytes};
    json_t *document = get_value(&in, get_marker(&in), 0);
    if (in.failed) {
        json_decref(document);
        fw_error_set(error, FW_BAD_INPUT, "the UBJSON is cut short or damaged");
        return nullptr;
    }
    return document;
}

/* ---- JSON ---- */

/* XGBoost writes NaN and Infinity, which JSON does not have. */
static void replace_special_numbers(fw_text text, fw_buffer *out)
{
    size_t copied = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        in_string ^= c == '"';
        i += in_string && c == '\\';
        if (in_string || (c != 'N' && c != 'I')) {
            continue;
        }
        const char *word = c == 'N' ? "NaN" : "Infinity";
        if (fw_text_starts_with((fw_text){text.data + i, text.size - i}, word)) {
            fw_buffer_append(out, text.data + copied, i - copied);
            fw_buffer_append_string(out, c == 'N' ? "null" : "1e300");
            copied = i + strlen(word);
            i = copied - 1;
        }
    }
    fw_buffer_append(out, text.data + copied, text.size - copied);
}

static json_t *parse_text(fw_text bytes, fw_error *error)
{
    fw_buffer text = {};
    replace_special_numbers(bytes, &text);
    json_t *document = nullptr;
    if (fw_buffer_check(&text, error)) {
        json_error_t problem;
        document = json_loadb(text.data, text.size, 0, &problem);
        if (!document) {
            fw_error_set(error, FW_BAD_INPUT, "the JSON is cut short or damaged at line %d: %s",
                         problem.line, problem.text);
        }
    }
    fw_buffer_free(&text);
    return document;
}

json_t *fw_document_parse(fw_text bytes, fw_error *error)
{
    bool is_binary = bytes.size > 1 && bytes.data[0] == '{' && fw_is_letter(bytes.data[1]);
    return is_binary ? parse_binary(bytes, error) : parse_text(bytes, error);
}

const json_t *fw_document_find(const json_t *value, const char *path)
{
    fw_text rest = fw_text_of(path), key;
    while (fw_text_next_item(&rest, '/', &key)) {
        value = json_object_getn(value, key.data, key.size);
    }
    return value;
}

fw_text fw_document_text(const json_t *value, const char *path)
{
    const json_t *string = fw_document_find(value, path);
    return json_is_string(string) ? (fw_text){json_string_value(string), json_string_length(string)}
                                  : FW_TEXT_LITERAL("");
}
