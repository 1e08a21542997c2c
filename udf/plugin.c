#include "udf/plugin.h"

#include "core/arrow.h"
#include "core/column_compare.h"
#include "core/memory.h"

#include <dlfcn.h>

/* The call comes first, so that `reserve` can find the room from it. */
typedef struct {
    farrow_call call;
    fw_buffer room;
} row_call;

static char *reserve(farrow_call *call, size_t size)
{
    fw_error ignored;
    return fw_buffer_scratch(&((row_call *)call)->room, size, &ignored);
}

static farrow_value value_at(const fw_column *column, size_t row)
{
    if (fw_column_is_null(column, row)) {
        return (farrow_value){.is_null = true};
    }
    if (fw_type_is_string(column->type)) {
        fw_text text = fw_column_text(column, row);
        return (farrow_value){.text = text.data, .size = text.size};
    }
    if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        return (farrow_value){.number = fw_column_number(column, row)};
    }
    return (farrow_value){.integer = fw_column_integer(column, row)};
}

static void append_value(fw_column *column, farrow_value value)
{
    if (value.is_null) {
        fw_column_append_null(column);
    } else if (fw_type_is_string(column->type)) {
        fw_column_append_text(column, (fw_text){value.text, value.size});
    } else if (column->type == FW_FLOAT || column->type == FW_DOUBLE) {
        fw_column_append_number(column, value.number);
    } else {
        fw_column_append_integer(column, value.integer);
    }
}

static bool pass_on_failure(const farrow_function *function, const farrow_error *failure,
                            fw_error *error)
{
    return fw_fail(error, FW_BAD_INPUT, "%s: %.*s", function->name, (int)sizeof failure->message,
                   *failure->message ? failure->message : "failed, and gave no reason");
}

static bool run_rows(const fw_call *call, fw_column *result, fw_error *error)
{
    const farrow_function *function = call->function->detail;
    farrow_value arguments[FW_MAX_ARGUMENTS];
    row_call each = {.call = {arguments, call->argument_count, .reserve = reserve}};
    farrow_error failure = {};
    bool ok = true;
    for (size_t row = 0; ok && row < call->rows; row++) {
        if (!function->takes_nulls && fw_call_has_null(call, row)) {
            fw_column_append_null(result);
            continue;
        }
        for (size_t i = 0; i < call->argument_count; i++) {
            arguments[i] = value_at(&call->arguments[i], row);
        }
        each.call.result = (farrow_value){};
        ok = function->row(&each.call, &failure) || pass_on_failure(function, &failure, error);
        if (ok) {
            append_value(result, each.call.result);
        }
    }
    fw_buffer_free(&each.room);
    return ok && fw_column_check(result, error);
}

static bool append_answer(const fw_call *call, const struct ArrowSchema *schema,
                          const struct ArrowArray *array, fw_column *result, fw_error *error)
{
    fw_column answer;
    bool ok = fw_arrow_import(schema, array, &answer, error);
    if (ok && (answer.length != call->rows || !fw_column_same_type(&answer, result))) {
        ok = fw_fail(error, FW_BAD_INPUT, "%s: its result is not %zu rows of type %s",
                     call->function->sql_name, call->rows, call->function->result);
    }
    if (ok) {
        fw_column_append_rows(result, &answer, 0, answer.length);
    }
    fw_column_free(&answer);
    return ok && fw_column_check(result, error);
}

static bool run_batch(const fw_call *call, fw_column *result, fw_error *error)
{
    const farrow_function *function = call->function->detail;
    const fw_column fields = {.type = FW_STRUCT,
                              .length = call->rows,
                              .child_count = call->argument_count,
                              .children = (fw_column *)call->arguments};
    enum { IN, OUT, BOTH };
    struct ArrowSchema schemas[BOTH] = {};
    struct ArrowArray arrays[BOTH] = {};
    farrow_error failure = {};
    bool ok = fw_arrow_export_schema(&fields, &schemas[IN], error) &&
              fw_arrow_lend(&fields, &arrays[IN], error) &&
              (function->batch(&schemas[IN], &arrays[IN], &schemas[OUT], &arrays[OUT], &failure) ||
               pass_on_failure(function, &failure, error)) &&
              append_answer(call, &schemas[OUT], &arrays[OUT], result, error);
    for (size_t i = 0; i < BOTH; i++) {
        fw_arrow_release(&schemas[i], &arrays[i]);
    }
    return ok;
}

static bool check_type(const farrow_function *function, const char *notation, fw_error *error)
{
    fw_column column;
    bool ok = fw_column_init_from(&column, notation, error);
    if (ok && function->row && fw_type_is_nested(column.type)) {
        ok = fw_fail(error, FW_BAD_INPUT, "%s is nested, so it needs a `batch` function", notation);
    }
    fw_column_free(&column);
    return ok;
}

static bool adopt(const farrow_function *function, fw_function *row, fw_error *error)
{
    static_assert(FW_COUNT(function->arguments) <= FW_MAX_ARGUMENTS, "every argument is copied");
    *row = (fw_function){
        .pig_name = function->name,
        .sql_name = function->name,
        .result = function->result,
        .help = function->help ? function->help : "",
        .kernel = function->row ? run_rows : run_batch,
        .detail = function,
    };
    if (!function->result || !function->row == !function->batch) {
        return fw_fail(error, FW_BAD_INPUT, "it needs a `result`, and one of `row` and `batch`");
    }
    bool ok = check_type(function, function->result, error);
    for (size_t i = 0; ok && i < FW_COUNT(function->arguments) && function->arguments[i]; i++) {
        row->arguments[i] = function->arguments[i];
        ok = check_type(function, function->arguments[i], error);
    }
    return ok;
}

const fw_function *fw_plugin_load(const char *path, fw_arena *arena, fw_error *error)
{
    /* Without a slash, the dynamic linker would search the system's folders. */
    const char *file = fw_arena_printf(arena, error, "%s%s", strchr(path, '/') ? "" : "./", path);
    if (!file) {
        return nullptr;
    }
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fw_fail(error, FW_BAD_INPUT, "cannot load the plug-in %s", dlerror());
        return nullptr;
    }
    const farrow_function *functions = dlsym(library, "farrow_functions_v1");
    if (!functions) {
        fw_fail(error, FW_BAD_INPUT,
                "%s: not a farrow plug-in; include <farrow.h> and define farrow_functions_v1",
                path);
        dlclose(library);
        return nullptr;
    }
    size_t count = 0;
    while (functions[count].name) {
        count++;
    }
    fw_function *table = fw_arena_allocate(arena, count + 1, sizeof *table, error);
    for (size_t i = 0; table && i < count; i++) {
        if (!adopt(&functions[i], &table[i], error)) {
            fw_error_prefix(error, "%s: function '%s'", path, functions[i].name);
            return nullptr;
        }
    }
    return table;
}
