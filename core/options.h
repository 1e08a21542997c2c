/* Options, declared once in a table and set by name from a flag, a Pig argument, a SQL string or
 * a Python keyword. In a name, "-" and "_" are the same. */
#pragma once

#include "core/arena.h"
#include "core/buffer.h"

typedef enum {
    FW_OPTION_FLAG,     /* bool; "name", "no_name" or "name=false" */
    FW_OPTION_INTEGER,  /* int64_t within [least, most] */
    FW_OPTION_NUMBER,   /* double within [least, most] */
    FW_OPTION_BYTES,    /* int64_t within [least, most]; "512MB", "2G" */
    FW_OPTION_TEXT,     /* const char * */
    FW_OPTION_LIST,     /* const char *, with commas between items; a repeat adds to it */
    FW_OPTION_REPEATED, /* fw_option_texts: each use adds one */
    FW_OPTION_CHOICE,   /* an int or an enum: the index within `choices`; true is "yes" */
} fw_option_kind;

typedef struct {
    const char **items;
    size_t count;
} fw_option_texts;

/* A table of these ends with a row whose name is nullptr. */
typedef struct {
    const char *name;
    fw_option_kind kind;
    size_t offset;           /* of the field in the struct of values */
    const char *placeholder; /* how help shows the value: "N", "COL" */
    const char *help;
    double least, most;
    const char *const *choices; /* ends with nullptr */
    char letter;                /* a short flag on the command line, or 0 */
} fw_option;

/* A table, and the struct that it describes. A list of these ends with a nullptr table. */
typedef struct {
    const fw_option *table;
    void *values;
} fw_option_group;

/* The option of this name, or nullptr. "no_" may stand before a flag, or a choice that has "no". */
const fw_option *fw_options_find(const fw_option_group *groups, fw_text name);

/* `name` is the one that found the option. */
bool fw_option_needs_value(const fw_option *option, fw_text name);

/* Sets one option. `value.data` is nullptr where none was given. Texts are copied into `arena`. */
[[nodiscard]] bool fw_options_set(const fw_option_group *groups, fw_text name, fw_text value,
                                  fw_arena *arena, fw_error *error);

/* Sets the options of a string such as "passes=3, ignore=id,zip label='is spam' no_shuffle".
 * Within quotes, a doubled quote stands for itself. */
[[nodiscard]] bool fw_options_parse(const fw_option_group *groups, fw_text text, fw_arena *arena,
                                    fw_error *error);
