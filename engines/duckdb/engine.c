/* Opening an engine, and adding functions to it. */
#include "core/cpu.h"
#include "core/file.h"
#include "core/memory.h"
#include "engines/duckdb/binding.h"
#include "engines/duckdb/loan.h"
#include "engines/duckdb/register.h"
#include "engines/duckdb/statement.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

const fw_option fw_engine_options[] = {
    {"database", FW_OPTION_TEXT, offsetof(fw_engine_settings, database), "FILE",
     "a DuckDB database to work in; by default, one in memory", .letter = 0},
    {"memory_limit", FW_OPTION_BYTES, offsetof(fw_engine_settings, memory_limit), "SIZE",
     "what the engine may use before it spills to TMPDIR; by default, 80% of the machine's",
     .least = 16 << 20, .most = 0x1p50},
    {},
};

size_t fw_usable_memory(void)
{
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    fw_buffer content = {};
    fw_error no_container;
    int64_t limit;
    if (fw_file_read("/sys/fs/cgroup/memory.max", &content, &no_container) &&
        fw_parse_integer(fw_text_trim(fw_buffer_text(&content)), &limit)) {
        bytes = FW_MIN(bytes, (size_t)limit);
    }
    fw_buffer_free(&content);
    return bytes;
}

static bool configure(duckdb_config config, const fw_engine *engine,
                      const fw_engine_settings *settings, fw_error *error)
{
    char threads[FW_NUMBER_SIZE];
    char memory[FW_NUMBER_SIZE];
    snprintf(threads, sizeof threads, "%" PRId64,
             settings->threads ? settings->threads : (int64_t)fw_cpu_count());
    snprintf(memory, sizeof memory, "%" PRId64 "B", settings->memory_limit);
    const char *const options[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"temp_directory", engine->scratch.temporary},
        {"threads", threads},
        {"memory_limit", settings->memory_limit ? memory : nullptr},
    };
    for (size_t i = 0; i < FW_COUNT(options); i++) {
        if (options[i][1] &&
            duckdb_set_config(config, options[i][0], options[i][1]) != DuckDBSuccess) {
            return fw_fail(error, FW_BAD_USAGE, "DuckDB refused %s = %s", options[i][0],
                           options[i][1]);
        }
    }
    return true;
}

static bool connect_to_database(fw_engine *engine, const fw_engine_settings *settings,
                                fw_error *error)
{
    duckdb_config config = nullptr;
    char *problem = nullptr;
    bool ok = (duckdb_create_config(&config) == DuckDBSuccess || fw_fail_memory(error)) &&
              configure(config, engine, settings, error) &&
              (duckdb_open_ext(settings->database, &engine->database, config, &problem) ==
                   DuckDBSuccess ||
               fw_fail(error, FW_IO_ERROR, "cannot start DuckDB: %s", problem ? problem : "")) &&
              (duckdb_connect(engine->database, &engine->connection) == DuckDBSuccess ||
               fw_fail_memory(error));
    duckdb_free(problem);
    duckdb_destroy_config(&config);
    return ok;
}

static bool prepare_connection(fw_engine *engine, const fw_engine_settings *settings,
                               fw_error *error)
{
    fw_error ignored; /* a libduckdb without ICU has no such setting, and knows only UTC */
    (void)fw_engine_execute(engine, "SET TimeZone = 'UTC'", &ignored);
    return (!settings->monitor ||
            fw_engine_execute(
                engine, "SET enable_progress_bar_print = false; SET enable_progress_bar = true",
                error)) &&
           (settings->without_functions ||
            fw_duckdb_register_all(engine->connection, engine->session, error));
}

fw_engine *fw_engine_open(const fw_engine_settings *settings, fw_error *error)
{
    fw_engine *engine = fw_duckdb_load(error) ? fw_allocate(1, sizeof *engine, error) : nullptr;
    if (!engine) {
        return nullptr;
    }
    engine->session = fw_session_create(settings->monitor, error);
    if (engine->session) {
        fw_session_limit_threads(engine->session, (size_t)settings->threads);
    }
    if (!engine->session || !fw_folder_open_scratch(&engine->scratch, error) ||
        !connect_to_database(engine, settings, error) ||
        !prepare_connection(engine, settings, error)) {
        fw_engine_close(engine);
        return nullptr;
    }
    return engine;
}

void fw_engine_close(fw_engine *engine)
{
    if (engine) {
        duckdb_disconnect(&engine->connection);
        duckdb_close(&engine->database);
        fw_folder_close(&engine->scratch);
        fw_buffer_free(&engine->rehearsal);
        fw_session_release(engine->session);
        free(engine);
    }
}

fw_session *fw_engine_session(fw_engine *engine) { return engine->session; }

const char *fw_engine_scratch_folder(const fw_engine *engine) { return engine->scratch.temporary; }

bool fw_engine_register(fw_engine *engine, const fw_function *table, fw_error *error)
{
    return fw_duckdb_register_table(engine->connection, engine->session, table, error);
}

bool fw_engine_define_function(fw_engine *engine, const char *name, const fw_function *function,
                               const fw_column *result, const char *prefix, fw_error *error)
{
    fw_binding *binding = fw_binding_create(function, engine->session, result, prefix, error);
    if (!binding) {
        return false;
    }
    duckdb_state state;
    if (function->kernel) {
        duckdb_scalar_function scalar = fw_duckdb_scalar(binding, name, true, error);
        if (!scalar) {
            return false;
        }
        state = duckdb_register_scalar_function(engine->connection, scalar);
        duckdb_destroy_scalar_function(&scalar);
    } else {
        duckdb_aggregate_function aggregate = fw_duckdb_aggregate(binding, name, error);
        if (!aggregate) {
            return false;
        }
        state = duckdb_register_aggregate_function(engine->connection, aggregate);
        duckdb_destroy_aggregate_function(&aggregate);
    }
    return state == DuckDBSuccess ||
           fw_fail(error, FW_BAD_USAGE, "DuckDB refused the function %s", name);
}

static void bind_defined_scan(duckdb_bind_info info)
{
    fw_scan scan = *(const fw_scan *)duckdb_bind_get_extra_info(info);
    scan.destroy = nullptr;
    fw_scan_bind(info, &scan);
}

static void destroy_defined_scan(void *data)
{
    fw_scan *scan = data;
    if (scan->destroy) {
        scan->destroy(scan->context);
    }
    free(scan);
}

bool fw_engine_define_scan(fw_engine *engine, const char *name, const fw_scan *scan,
                           fw_error *error)
{
    fw_scan *copy = fw_allocate(1, sizeof *copy, error);
    if (!copy) {
        if (scan->destroy) {
            scan->destroy(scan->context);
        }
        return false;
    }
    *copy = *scan;
    copy->session = engine->session;
    copy->threads = scan->threads ? scan->threads : fw_session_threads(engine->session);
    duckdb_table_function function = fw_scan_function(name, bind_defined_scan);
    duckdb_table_function_set_extra_info(function, copy, destroy_defined_scan);
    return fw_scan_register(engine->connection, function, name, error);
}

bool fw_engine_attach_stream(fw_engine *engine, const char *name, fw_stream *stream,
                             fw_error *error)
{
    fw_loan *loan = fw_allocate(1, sizeof *loan, error);
    if (!loan) {
        return false;
    }
    fw_loan_init(loan, stream);
    fw_scan scan = fw_loan_scan(loan);
    scan.destroy = free;
    scan.threads = 1;
    return fw_engine_define_scan(engine, name, &scan, error);
}
