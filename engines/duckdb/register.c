#include "engines/duckdb/register.h"

#include "engines/duckdb/binding.h"

static bool is_named(const fw_function *function, const char *name)
{
    return function->sql_name && (function->kernel || function->aggregate) &&
           strcmp(function->sql_name, name) == 0;
}

static bool refused(const char *name, fw_error *error)
{
    return fw_fail(error, FW_BAD_USAGE, "DuckDB refused the function %s; is its name taken?", name);
}

/* `first` and the later rows of its table that have its name. */
static bool register_scalars(duckdb_connection connection, fw_session *session,
                             const fw_function *first, fw_error *error)
{
    const char *name = first->sql_name;
    duckdb_scalar_function_set set = duckdb_create_scalar_function_set(name);
    bool ok = true;
    for (const fw_function *row = first; ok && row->help; row++) {
        if (is_named(row, name)) {
            fw_binding *binding = fw_binding_create(row, session, nullptr, name, error);
            duckdb_scalar_function scalar =
                binding ? fw_duckdb_scalar(binding, name, false, error) : nullptr;
            ok = scalar && (duckdb_add_scalar_function_to_set(set, scalar) == DuckDBSuccess ||
                            refused(name, error));
            duckdb_destroy_scalar_function(&scalar);
        }
    }
    ok = ok && (duckdb_register_scalar_function_set(connection, set) == DuckDBSuccess ||
                refused(name, error));
    duckdb_destroy_scalar_function_set(&set);
    return ok;
}

static bool register_aggregates(duckdb_connection connection, fw_session *session,
                                const fw_function *first, fw_error *error)
{
    const char *name = first->sql_name;
    duckdb_aggregate_function_set set = duckdb_create_aggregate_function_set(name);
    bool ok = true;
    for (const fw_function *row = first; ok && row->help; row++) {
        if (is_named(row, name)) {
            fw_binding *binding = fw_binding_create(row, session, nullptr, name, error);
            duckdb_aggregate_function aggregate =
                binding ? fw_duckdb_aggregate(binding, name, error) : nullptr;
            ok = aggregate &&
                 (duckdb_add_aggregate_function_to_set(set, aggregate) == DuckDBSuccess ||
                  refused(name, error));
            duckdb_destroy_aggregate_function(&aggregate);
        }
    }
    ok = ok && (duckdb_register_aggregate_function_set(connection, set) == DuckDBSuccess ||
                refused(name, error));
    duckdb_destroy_aggregate_function_set(&set);
    return ok;
}

static bool is_first_of_its_name(const fw_function *table, const fw_function *row)
{
    while (row->sql_name && table < row && !is_named(table, row->sql_name)) {
        table++;
    }
    return row->sql_name && table == row && is_named(row, row->sql_name);
}

bool fw_duckdb_register_table(duckdb_connection connection, fw_session *session,
                              const fw_function *table, fw_error *error)
{
    bool ok = true;
    for (const fw_function *row = table; ok && row->help; row++) {
        if (is_first_of_its_name(table, row)) {
            ok = (row->aggregate ? register_aggregates(connection, session, row, error)
                                 : register_scalars(connection, session, row, error)) &&
                 (!row->is_table || fw_duckdb_register_listing(connection, session, row, error));
        }
    }
    return ok;
}

bool fw_duckdb_register_all(duckdb_connection connection, fw_session *session, fw_error *error)
{
    for (const fw_function *const *group = fw_function_groups; *group; group++) {
        if (!fw_duckdb_register_table(connection, session, *group, error)) {
            return false;
        }
    }
    return fw_duckdb_register_loaders(connection, session, error);
}
