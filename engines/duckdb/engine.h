/* An embedded DuckDB with farrow's functions and loaders. It downloads nothing, keeps time in UTC
 * and spills into a private folder. libduckdb is loaded by the first fw_engine_open.
 *
 * An engine runs one statement at a time: destroy a query's stream before starting the next. */
#pragma once

#include "core/options.h"
#include "engines/duckdb/scan.h"
#include "udf/function.h"

typedef struct fw_engine fw_engine;

typedef struct {
    const char *database;      /* a file; nullptr for one in memory */
    int64_t memory_limit;      /* in bytes; 0 for DuckDB's default */
    int64_t threads;           /* 0 for every core */
    bool without_functions;    /* for plain SQL, which then starts sooner */
    const fw_monitor *monitor; /* hears of progress, and can interrupt; may be nullptr */
} fw_engine_settings;

/* --database and --memory-limit, as fields of fw_engine_settings. */
extern const fw_option fw_engine_options[];

/* In bytes: the machine's, or its container's limit where that is less. */
size_t fw_usable_memory(void);

[[nodiscard]] fw_engine *fw_engine_open(const fw_engine_settings *settings, fw_error *error);

/* Accepts nullptr. */
void fw_engine_close(fw_engine *engine);

fw_session *fw_engine_session(fw_engine *engine);

/* A private folder for intermediate files, which is removed with the engine. */
const char *fw_engine_scratch_folder(const fw_engine *engine);

/* Registers a further table of functions, such as a plug-in's. It must outlive the engine. */
[[nodiscard]] bool fw_engine_register(fw_engine *engine, const fw_function *table, fw_error *error);

/* Registers one row under `name`, with `result` as its type (nullptr for the declared one). A
 * kernel takes any arguments. Its messages begin with `prefix`, which may be nullptr. */
[[nodiscard]] bool fw_engine_define_function(fw_engine *engine, const char *name,
                                             const fw_function *function, const fw_column *result,
                                             const char *prefix, fw_error *error);

/* Makes `FROM name()` read the scan, whose context and position must last as long as the engine. */
[[nodiscard]] bool fw_engine_define_scan(fw_engine *engine, const char *name, const fw_scan *scan,
                                         fw_error *error);

/* Makes `FROM name()` read a stream, once. It is borrowed until that statement ends. */
[[nodiscard]] bool fw_engine_attach_stream(fw_engine *engine, const char *name, fw_stream *stream,
                                           fw_error *error);

/* Runs statements and discards their rows. Messages leave out DuckDB's echo of the SQL. */
[[nodiscard]] bool fw_engine_execute(fw_engine *engine, const char *sql, fw_error *error);

/* The rows of one statement as they are produced, in bounded memory. Positions count rows from 0.
 * engines/duckdb/vector.h says which column type each SQL type becomes. */
[[nodiscard]] fw_stream *fw_engine_query(fw_engine *engine, const char *sql, fw_error *error);

/* All rows of one statement, as a struct. Either way, release `rows` with fw_column_free. */
[[nodiscard]] bool fw_engine_fetch(fw_engine *engine, const char *sql, fw_column *rows,
                                   fw_error *error);

/* The same three for SQL that was built in a buffer, which they check and free. */
[[nodiscard]] bool fw_engine_execute_built(fw_engine *engine, fw_buffer *sql, fw_error *error);
[[nodiscard]] fw_stream *fw_engine_query_built(fw_engine *engine, fw_buffer *sql, fw_error *error);
[[nodiscard]] bool fw_engine_fetch_built(fw_engine *engine, fw_buffer *sql, fw_column *rows,
                                         fw_error *error);

/* Fails where a script's syntax is wrong, and runs none of it. */
[[nodiscard]] bool fw_engine_check_script(fw_engine *engine, const char *name, fw_text script,
                                          fw_error *error);

/* Runs a script that a user wrote, and writes each query's rows to `output`, as TSV under a header.
 * Messages begin with `name` and the statement's line. */
[[nodiscard]] bool fw_engine_run_script(fw_engine *engine, const char *name, fw_text script,
                                        int output, fw_error *error);
