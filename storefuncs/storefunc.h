/* Store functions: rows in, files in a folder out. A classifier builder's file is a model. */
#pragma once

#include "core/options.h"
#include "udf/session.h"

typedef enum {
    FW_ORDER_REPEATABLE, /* the same on every run, but with no meaning: as loaded, or at random */
    FW_ORDER_ARBITRARY,  /* it may change between runs, as after a join */
    FW_ORDER_SORTED,     /* the script asked for it, so a builder trains in it */
} fw_row_order;

typedef struct {
    const char *path;             /* the folder, as the script names it */
    const char *const *arguments; /* of the store function */
    size_t argument_count;

    fw_stream *stream;       /* the rows; the caller destroys it */
    const fw_source *source; /* for a builder, instead of a stream, where they are a file's rows */
    fw_row_order order;

    size_t parallel; /* the PARALLEL of the step before, or 0: a builder trains that many members */
    size_t part;     /* the number in the file's name, where several tasks fill one folder */
    int64_t seed;
    size_t threads; /* 0 for every core */
    fw_session *session;
    const fw_monitor *monitor; /* may be nullptr */
} fw_store_job;

typedef struct {
    uint64_t rows;
    fw_buffer notes; /* a builder's "name\tvalue\n" lines; the caller frees it */
} fw_store_outcome;

/* A table of these ends with a row whose `pig_name` is nullptr. */
typedef struct fw_storefunc fw_storefunc;
struct fw_storefunc {
    const char *pig_name;
    const char *usage; /* its arguments, as the reference shows them */
    const char *help;
    const fw_option *options; /* where its arguments are options; else nullptr */
    bool builds_model;
    const void *detail; /* for callbacks that several rows share */

    /* Checks the arguments and the rows' shape before any work starts. May be nullptr. */
    bool (*check)(const fw_storefunc *function, const fw_store_job *job, const fw_column *schema,
                  fw_error *error);
    /* Whether the arguments ask to replace an existing folder. May be nullptr. */
    bool (*overwrites)(const fw_store_job *job);
    /* Writes its files into `folder`, which exists and is not yet at job->path. */
    bool (*write)(const fw_storefunc *function, const fw_store_job *job, const char *folder,
                  fw_store_outcome *outcome, fw_error *error);
};

/* The rows of all groups in turn, then nullptr. */
const fw_storefunc *fw_storefunc_at(size_t index);

/* The row with this name, or nullptr. */
const fw_storefunc *fw_storefunc_find(fw_text pig_name);

/* Writes the folder job->path, which appears whole or not at all. An existing one is refused. */
[[nodiscard]] bool fw_store(const fw_storefunc *function, const fw_store_job *job,
                            fw_store_outcome *outcome, fw_error *error);
