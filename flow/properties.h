/* Properties: names and texts, held as a JSON object of strings, and their ${...} references. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

#include <jansson.h>

/* Sets the properties of a file in Java's syntax. */
[[nodiscard]] bool fw_properties_read(const char *path, json_t *properties, fw_error *error);

/* Appends one line of such a file. */
void fw_property_write(const char *name, const char *value, fw_buffer *out);

[[nodiscard]] bool fw_property_set(json_t *properties, const char *name, fw_text value,
                                   fw_error *error);
[[nodiscard]] bool fw_property_printf(json_t *properties, fw_error *error, const char *name,
                                      const char *format, ...) FW_PRINTF(4);

/* Sets all those of `other`, which may be nullptr. */
[[nodiscard]] bool fw_properties_add(json_t *properties, json_t *other, fw_error *error);

/* A member of an object as it is written, or nullptr. Also for rows of the history. */
static inline const char *fw_member(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

typedef struct {
    json_t *properties;
    fw_arena *arena;      /* for the results */
    const char *stand_in; /* the value of an undefined name; with nullptr, that is an error */
    bool stood_in;
    /* Those of the properties that are not from the project's files. Either may be nullptr. */
    json_t *parameters;
    json_t *data; /* paths, and outputs of jobs: nothing within them is filled in */
} fw_resolver;

/* Gives a property with ${name} and $(arithmetic) filled in. Each of these leaves *value as it is
 * where the property is not set. */
[[nodiscard]] bool fw_resolve(fw_resolver *resolver, const char *name, const char **value,
                              fw_error *error);

/* The same as a value for `farrow run -p`, which takes quotes off and runs what is in back quotes,
 * but only where the project's files wrote them. */
[[nodiscard]] bool fw_resolve_script_parameter(fw_resolver *resolver, const char *name,
                                               const char **value, fw_error *error);

/* Bytes that UTF-8 never has, in a line for fw_split_command. */
constexpr char FW_PLAIN_MARK = '\xff'; /* the next byte is plain text */
constexpr char FW_EMPTY_MARK = '\xfe'; /* an empty value, which is a word all the same */

/* Gives such a line, whose words and quotes no parameter and no data can alter. */
[[nodiscard]] bool fw_resolve_command(fw_resolver *resolver, const char *name, const char **line,
                                      fw_error *error);

/* A number that is 0 or more. It is also left as it is where it depends on the stand-in. */
[[nodiscard]] bool fw_resolve_number(fw_resolver *resolver, const char *name, double *value,
                                     fw_error *error);
[[nodiscard]] bool fw_resolve_flag(fw_resolver *resolver, const char *name, bool *value,
                                   fw_error *error);

/* Moves the next item of a list with commas to `item`, trimmed. Skips empty ones. */
bool fw_list_next(fw_text *rest, fw_text *item);

bool fw_list_has(const char *list, const char *item);

/* A list for fw_list_next, from a text that may be nullptr. */
static inline fw_text fw_list_of(const char *text) { return fw_text_of(text ? text : ""); }

/* `path` as seen from `folder`. */
[[nodiscard]] const char *fw_path_within(fw_arena *arena, const char *folder, fw_text path,
                                         fw_error *error);
