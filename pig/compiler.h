/* The state of a compilation, its memory and its one way to fail.
 *
 * Everything that the compiler makes lives in the script's arena, so a failure has nothing to
 * release: fw_reject jumps straight back to the call in script.c that entered the compiler.
 * No function under pig/ may hold any other resource across a call that takes the script. */
#pragma once

#include "core/arena.h"
#include "core/dictionary.h"
#include "core/suggestion.h"
#include "pig/script.h"

#include <setjmp.h>

enum {
    FW_DEEPEST_NESTING = 200,     /* of parentheses, types, macros and imports */
    FW_DEEPEST_EXPRESSION = 1000, /* with nested aliases spelled out */
    FW_LARGEST_EXPRESSION = 200000,
    FW_LARGEST_TYPE = 200000, /* in fields at any depth */
    FW_LONGEST_CHAIN = 5000,  /* of operators */
    /* Macros and RUN can double the work with every level. */
    FW_MOST_PASSAGES = 20000,
    FW_MOST_COMPILER_BYTES = 128 << 20,
};

/* A growing array in the arena. Copies share their items, so only one of them may be added to. */
#define FW_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count;                                                                              \
    }

#define FW_ADD(script, array, ...)                                                                 \
    do {                                                                                           \
        typeof(*(array).items) new_item = __VA_ARGS__;                                             \
        (array).items = fw_grow(script, (array).items, (array).count, sizeof(typeof(new_item)));   \
        (array).items[(array).count++] = new_item;                                                 \
    } while (0)

#define FW_NEW(script, type, ...)                                                                  \
    ((type *)memcpy(fw_new(script, 1, sizeof(type)), (type[]){__VA_ARGS__}, sizeof(type)))

typedef struct fw_passage fw_passage;

typedef struct {
    const fw_passage *passage;
    size_t offset;
} fw_place;

/* The part of an expanded macro that was an argument, and so names the caller's aliases. */
typedef struct {
    size_t start, end;
    size_t scope;
} fw_splice;

/* A file, or one expansion of a macro, with its parameters filled in. Lines keep their numbers. */
struct fw_passage {
    const char *name;
    fw_text text;
    size_t lines_before;
    fw_place caller; /* of a macro */
    size_t scope;    /* of its aliases: 0 outside macros */
    FW_ARRAY(fw_splice) splices;
};

typedef struct {
    const char *name;
    const char *value;
    size_t scope; /* of a macro's argument */
} fw_parameter;
typedef FW_ARRAY(fw_parameter) fw_parameters;

typedef struct {
    const char *name;
    size_t scope;
    struct fw_relation *relation;
} fw_alias;

enum { FW_ALIAS_BUCKETS = 512 };

/* What RUN shares with its caller, and EXEC does not. */
typedef struct {
    fw_parameters parameters;
    FW_ARRAY(const fw_alias *) aliases; /* in the order of their assignment */
    const struct fw_assignment *buckets[FW_ALIAS_BUCKETS];
    FW_ARRAY(const struct fw_definition *) definitions;
    FW_ARRAY(const struct fw_macro *) macros;
    fw_words imported;
    const fw_alias *latest; /* what @ stands for */
} fw_names;

/* See properties.h. */
typedef struct {
    const char *import_path; /* or nullptr */
    int zone_offset;         /* minutes east of UTC */
    bool stores_short_names;
} fw_properties;

struct fw_script {
    fw_script_settings settings;
    fw_arena arena;
    fw_buffer scratch; /* see fw_keep_scratch */
    fw_column shape;   /* a host's or a loader's answer, until it has been copied */

    jmp_buf escape;
    fw_error *error;
    fw_place place; /* of what is being built: where a rejection points */
    size_t nesting;
    size_t passages, bytes; /* read and allocated by the call at hand */

    fw_names names;
    fw_properties properties;
    FW_ARRAY(const fw_function *) registered; /* tables */
    const char *unusable_code;                /* the last jar or script that was registered */
    const char *directory;                    /* after a cd, else nullptr */
    FW_ARRAY(struct fw_relation *) relations; /* each after its inputs */
    FW_ARRAY(struct fw_sink *) sinks;         /* of the open batch */
    FW_ARRAY(const struct fw_sink *) stored;  /* every STORE so far */
    fw_words tables;                          /* to drop when the batch ends */
    size_t serial;                            /* numbers variables, scopes and names in SQL */
    size_t draws;                             /* numbers the calls of RANDOM */
    size_t batch;
    bool has_quit;
    bool input_is_absent; /* one whose files might have had a schema beside them */
    bool wanted_schema;   /* the last rejection was for want of one */
    fw_plan plan;
};

/* Ends the compilation with a message, the script's line and a caret under script->place. */
[[noreturn]] void fw_reject(fw_script *script, const char *format, ...) FW_PRINTF(2);

/* The same where only a schema is lacking. */
#define fw_reject_schemaless(script, ...)                                                          \
    ((script)->wanted_schema = true, fw_reject(script, __VA_ARGS__))

/* The same with the message that a failed call left in script->error. */
[[noreturn]] void fw_reject_as_reported(fw_script *script);

/* "script.pig:3" */
const char *fw_place_name(fw_script *script, fw_place place);

/* A pair of these goes around anything that the text can make recurse. */
void fw_descend(fw_script *script);
static inline void fw_ascend(fw_script *script) { script->nesting--; }

[[gnu::returns_nonnull]] void *fw_new(fw_script *script, size_t count, size_t item_size);
[[gnu::returns_nonnull]] void *fw_grow(fw_script *script, void *items, size_t count,
                                       size_t item_size);
const char *fw_keep(fw_script *script, fw_text text);
const char *fw_format_text(fw_script *script, const char *format, ...) FW_PRINTF(2);
const char *fw_join(fw_script *script, fw_words words, const char *separator);

/* The text in single quotes, with `escaped` in the place of each that it has. */
const char *fw_quote(fw_script *script, const char *text, const char *escaped);

/* script->scratch is a stack: note its size, append, then move what was appended to the arena. */
fw_text fw_keep_scratch(fw_script *script, size_t start);

fw_text fw_read_text(fw_script *script, const char *path);

/* The path as it is reached after the script's cd commands, with no "file:" before it. */
const char *fw_resolve_path(fw_script *script, const char *path);

/* "; did you mean X?", or "". */
const char *fw_suggestion_text(fw_script *script, const fw_suggestion *suggestion);
