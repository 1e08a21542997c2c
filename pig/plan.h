/* What a script compiles to: steps that an engine runs in order. The steps' SQL reads the plan's
 * scans as views and calls its kernels by name, so a runner defines those first.
 *
 * In SQL a relation's columns are c0, c1, ... and a tuple's fields f0, f1, ..., since Pig's names
 * are case-sensitive and may be absent. docs/pig-internals.md says how values are held.
 * The columns here are shapes: they have types and names but no rows. */
#pragma once

#include "loaders/loader.h"
#include "pig/program.h"
#include "storefuncs/storefunc.h"

/* The only column of a relation with no schema: each row's fields, as a list of bytes. */
#define FW_PLAN_ALL_FIELDS "*"

/* A scan's extra column, a long that tells its rows apart and is the same at every reading. */
#define FW_PLAN_IDENTITY "id"

typedef struct {
    const char **items;
    size_t count;
} fw_words;

/* A biginteger or bigdecimal is a struct of one text, whose name is the type's even in SQL. */
bool fw_shape_is_big_number(const fw_column *shape);

/* A function of the table, with the types of one call. */
typedef struct {
    const char *name;
    const char *place; /* "script.pig:3", for its errors */
    const fw_function *function;
    const fw_column *arguments; /* a struct */
    const fw_column *result;
} fw_plan_kernel;

typedef enum {
    FW_SCAN_LOADER,
    FW_SCAN_CSV, /* by the engine: every field as text, short rows padded and long ones cut */
    FW_SCAN_PARQUET,
} fw_scan_format;

/* One reading of a LOAD: a view with the wanted columns of `shape`, by position. Where
 * fw_script_settings.direct allows it, the view has the program's outputs in their place. */
typedef struct {
    const char *name;
    const char *place;
    fw_scan_format format;
    const fw_loader *loader;
    fw_input_settings settings; /* for CSV: `delimiter` and `header` */
    fw_words options;           /* the names and values, in turn, that made `settings` */
    fw_words paths;             /* files, folders or globs */
    bool in_scratch;            /* they are within the runner's scratch folder */
    const char *pipe;           /* the path of one among them, which can be read only once */
    uint64_t bytes;             /* a guess at its size */
    const fw_column *shape;     /* what the reader yields */
    const bool *wanted;
    const fw_program *program; /* for a loader */
    bool with_identity;
    size_t most_fields; /* of CSV with no schema, whose longer rows are refused; else 0 */
} fw_plan_scan;

typedef enum {
    FW_STEP_SQL,     /* run `sql`, which makes or drops a table or sets a variable */
    FW_STEP_STORE,   /* hand the rows of `sql` to `store`, with `words` as its arguments */
    FW_STEP_DUMP,    /* print the rows of `sql` */
    FW_STEP_PRINT,   /* print `text` */
    FW_STEP_SHELL,   /* run the bash program `text`, with the scratch folder as $1 */
    FW_STEP_COMMAND, /* `words`: one of cat cp getmerge ls mkdir mv rm rmf touch, and paths */
    FW_STEP_SET,     /* a property: `words` are its name and value */
    /* Score pairs with models[0] and the options `text`, into Parquet at `path` in the scratch
     * folder. `words` are the Parquet paths of the pairs, viewers and entities; an empty one stands
     * for `path` followed by -pairs, -viewers or -entities. */
    FW_STEP_PAIRS,
} fw_step_kind;

typedef struct {
    fw_step_kind kind;
    const char *place;
    size_t batch; /* the STOREs of one batch are all checked before any of its steps runs */
    struct {
        size_t *items;
        size_t count;
    } needs; /* the earlier steps whose failure makes this one pointless */

    struct {
        const fw_plan_scan **items;
        size_t count;
    } scans; /* that `sql` reads */

    const char *sql; /* nullptr in a STORE or DUMP of the one scan as it is */
    bool any_order;  /* of the rows of `sql`, so that the engine need not keep one */
    fw_words models; /* the paths that its kernels read */
    const char *text;
    fw_words words;
    const fw_column *shape; /* of the rows of `sql`, with Pig's names */

    /* Where `sql` makes a table of bags or of sorted rows, and runs out of memory: `spill_sql`
     * stores its input and makes the table empty. The input falls into as many slices as the
     * variable `slices` says, and `partition_sql` adds those from `first_slice` to `last_slice`. */
    const char *spill_sql;
    const char *partition_sql;

    const fw_storefunc *store; /* nullptr for Parquet, which engines write */
    const char *path;
    bool in_scratch;
    fw_row_order order;
    size_t parallel;
} fw_step;

/* What a STORE step says of its job. The runner adds the rows and its own settings. */
static inline fw_store_job fw_step_job(const fw_step *step)
{
    return (fw_store_job){.path = step->path,
                          .arguments = step->words.items,
                          .argument_count = step->words.count,
                          .order = step->order,
                          .parallel = step->parallel};
}

/* It only grows, as a shell adds statements. */
typedef struct {
    struct {
        fw_step *items;
        size_t count;
    } steps;
    struct {
        const fw_plan_kernel **items;
        size_t count;
    } kernels;
} fw_plan;
