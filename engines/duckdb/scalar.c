/* A kernel as a DuckDB scalar function. */
#include "engines/duckdb/binding.h"

#include "core/clock.h"
#include "core/memory.h"

/* DuckDB keeps a loader's rows in order only on one thread. A kernel is then offered the others, as
 * far as each will have more to do than it costs to start. On a busy machine they start late and
 * lose time, so they are withheld until twenty times the loss has passed. */
static bool call_kernel(fw_workspace *workspace, fw_error *error)
{
    enum { CALLS_BETWEEN_TIMINGS = 16, PATIENCE = 20 };
    constexpr double least_seconds_a_thread = 150e-6;
    fw_call *call = &workspace->call;
    double expected = workspace->seconds_a_row * (double)call->rows;
    size_t threads =
        FW_MIN((size_t)(expected / least_seconds_a_thread), fw_session_threads(call->session));
    bool is_helped = workspace->is_alone && threads > 1 && workspace->seconds_lost == 0 &&
                     ++workspace->calls % CALLS_BETWEEN_TIMINGS != 0;
    call->spare_threads = is_helped ? threads - 1 : 0;
    double start = fw_seconds();
    bool ok = call->function->kernel(call, &workspace->result, error);
    double seconds = fw_seconds() - start;
    if (is_helped) {
        workspace->seconds_lost = FW_MAX(seconds - expected, 0);
    } else {
        workspace->seconds_lost = FW_MAX(workspace->seconds_lost - seconds / PATIENCE, 0);
        workspace->seconds_a_row = seconds / (double)FW_MAX(call->rows, 1);
    }
    return ok;
}

static void run_kernel(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output)
{
    fw_binding *binding = duckdb_scalar_function_get_extra_info(info);
    fw_error error;
    fw_workspace *workspace = fw_binding_enter(binding, &error);
    bool ok = workspace && fw_workspace_read(workspace, input, &error) &&
              call_kernel(workspace, &error) && fw_column_check(&workspace->result, &error) &&
              (workspace->result.length == workspace->call.rows ||
               fw_fail(&error, FW_BAD_USAGE, "the function gave %zu rows for %zu",
                       workspace->result.length, workspace->call.rows)) &&
              fw_duckdb_write(output, 0, &workspace->result, 0, workspace->call.rows, &error);
    fw_binding_leave(binding, workspace);
    if (!ok) {
        duckdb_scalar_function_set_error(info, fw_binding_message(binding, &error));
    }
}

static bool declare_arguments(duckdb_scalar_function scalar, const fw_function *function,
                              fw_error *error)
{
    size_t arity = fw_function_arity(function);
    for (size_t i = 0; i < arity; i++) {
        duckdb_logical_type type = fw_duckdb_argument_type(function->arguments[i], error);
        if (!type) {
            return false;
        }
        if (function->variadic && i + 1 == arity) {
            duckdb_scalar_function_set_varargs(scalar, type);
        } else {
            duckdb_scalar_function_add_parameter(scalar, type);
        }
        duckdb_destroy_logical_type(&type);
    }
    return true;
}

duckdb_scalar_function fw_duckdb_scalar(fw_binding *binding, const char *name, bool any_arguments,
                                        fw_error *error)
{
    static const fw_function untyped = {.arguments = {"any"}, .variadic = true};
    duckdb_scalar_function scalar = duckdb_create_scalar_function();
    duckdb_scalar_function_set_extra_info(scalar, binding, fw_binding_destroy);
    duckdb_scalar_function_set_name(scalar, name);
    duckdb_scalar_function_set_function(scalar, run_kernel);
    duckdb_scalar_function_set_special_handling(scalar);
    if (binding->function->is_volatile) {
        duckdb_scalar_function_set_volatile(scalar);
    }
    duckdb_logical_type result = fw_duckdb_type(&binding->result, error);
    if (result && declare_arguments(scalar, any_arguments ? &untyped : binding->function, error)) {
        duckdb_scalar_function_set_return_type(scalar, result);
    } else {
        duckdb_destroy_scalar_function(&scalar);
    }
    duckdb_destroy_logical_type(&result);
    return scalar;
}
