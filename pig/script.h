/* The Pig Latin compiler: text in, a plan out. It runs nothing and calls no engine.
 *
 *   parameters.c -> lexer.c -> parse_*.c, macros.c -> typed expressions and relations
 *                -> schedule.c -> sql.c, through a dialect -> plan.h */
#pragma once

#include "pig/plan.h"

/* Of a script or a parameter file, also with its parameters filled in. */
enum { FW_LARGEST_SCRIPT = 16 << 20 };

typedef struct fw_script fw_script;
typedef struct fw_sql_dialect fw_sql_dialect;

extern const fw_sql_dialect fw_duckdb_dialect;

/* What the compiler must ask of whoever will run the plan. Any of the calls may be nullptr. */
typedef struct {
    void *context;
    /* Sets `shape` to the columns of the Parquet files that a scan names. */
    bool (*describe_parquet)(void *context, const fw_plan_scan *scan, fw_column *shape,
                             fw_error *error);
    /* Takes in the file of a REGISTER, and sets *table to its functions if they have fixed types.
     */
    bool (*register_file)(void *context, const char *path, const fw_function **table,
                          fw_error *error);
    /* Sets `result` to the type of a call to a registered SQL macro, or *found to false. */
    bool (*describe_macro)(void *context, const char *call, bool *found, fw_column *result,
                           fw_error *error);
    /* Appends what the shell command of a back-quoted parameter prints. */
    bool (*capture)(void *context, const char *command, fw_buffer *output, fw_error *error);
} fw_script_host;

typedef struct {
    const fw_sql_dialect *dialect;
    fw_script_host host;
    int64_t seed;
    uint64_t memory;    /* that the engine may use; 0 if it needs no help to stay within it */
    bool direct;        /* the runner can run a program (program.h) within a scan */
    bool no_multiquery; /* each STORE is a batch of its own */
} fw_script_settings;

[[nodiscard]] fw_script *fw_script_create(const fw_script_settings *settings, fw_error *error);

/* Accepts nullptr. The plan goes with it. */
void fw_script_destroy(fw_script *script);

/* Sets parameters from lines of "name = value", as in a parameter file. The last setting wins. */
[[nodiscard]] bool fw_script_set_parameters(fw_script *script, const char *name, fw_text lines,
                                            fw_error *error);

/* The same for one "name=value" of the command line, whose value may hold anything. */
[[nodiscard]] bool fw_script_set_parameter(fw_script *script, const char *assignment,
                                           fw_error *error);

/* What SET does, for one "name=value" of the command line. */
[[nodiscard]] bool fw_script_set_property(fw_script *script, const char *assignment,
                                          fw_error *error);

/* Gives the text with its parameters filled in, which lasts as long as the script. */
[[nodiscard]] bool fw_script_substitute(fw_script *script, const char *name, fw_text text,
                                        fw_text *substituted, fw_error *error);

/* The same for a text that is not Pig Latin: only the names of parameters are filled in. */
[[nodiscard]] bool fw_script_fill(fw_script *script, const char *name, fw_text text,
                                  fw_text *filled, fw_error *error);

/* Adds the steps of these statements to the plan, or none if one is wrong. Aliases carry over to
 * the next call. A fault in a parameter is FW_BAD_USAGE, and any other FW_BAD_INPUT. */
[[nodiscard]] bool fw_script_compile(fw_script *script, const char *name, fw_text text,
                                     fw_error *error);

/* Whether the compilation failed for want of a schema that an absent input might have had. */
bool fw_script_awaits_input(const fw_script *script);

const fw_plan *fw_script_plan(const fw_script *script);

/* Whether a statement was `quit`, after which no more are read. */
bool fw_script_has_quit(const fw_script *script);

/* Whether `text` ends where a statement does, so that a shell need not wait for more. */
bool fw_script_is_complete(fw_text text);
