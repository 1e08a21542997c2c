/* The function table, for Spark's workers. */
#include "api/internal.h"
#include "core/arrow.h"
#include "core/json.h"
#include "core/memory.h"
#include "engines/spark/bridge.h"
#include "udf/plugin.h"

typedef struct {
    const fw_function *function;
    void *scratch;
} entry;

struct farrow_spark_session {
    fw_session *shared;
    fw_arena plugins;
    fw_buffer entries;
};

farrow_spark_session *farrow_spark_open(farrow_error *error)
{
    fw_error failure;
    farrow_spark_session *session = fw_allocate(1, sizeof *session, &failure);
    if (session) {
        fw_function_cursor cursor = {};
        for (const fw_function *function; (function = fw_function_next(&cursor));) {
            FW_PUSH(entry, &session->entries, {function, nullptr});
        }
        session->shared = fw_session_create(nullptr, &failure);
        if (!session->shared || !fw_buffer_check(&session->entries, &failure)) {
            farrow_spark_close(session);
            session = nullptr;
        }
    }
    return fw_api_deliver(session, &failure, error);
}

void farrow_spark_close(farrow_spark_session *session)
{
    for (size_t i = 0; i < FW_ITEM_COUNT(entry, session->entries); i++) {
        const entry *each = &FW_ITEMS(const entry, session->entries)[i];
        if (each->scratch) {
            each->function->free_scratch(each->scratch);
        }
    }
    fw_session_release(session->shared);
    fw_buffer_free(&session->entries);
    fw_arena_free(&session->plugins);
    free(session);
}

bool farrow_spark_add_plugin(farrow_spark_session *session, const char *path, farrow_error *error)
{
    fw_error failure;
    const fw_function *table = fw_plugin_load(path, &session->plugins, &failure);
    for (const fw_function *function = table; function && function->help; function++) {
        FW_PUSH(entry, &session->entries, {function, nullptr});
    }
    return fw_api_report(table && fw_buffer_check(&session->entries, &failure), &failure, error);
}

static json_t *describe(const fw_function *function)
{
    json_t *arguments = json_array();
    for (size_t i = 0; i < fw_function_arity(function); i++) {
        if (json_array_append_new(arguments, json_string(function->arguments[i])) != 0) {
            json_decref(arguments);
            return nullptr;
        }
    }
    const char *name = function->kernel || function->aggregate ? function->sql_name : nullptr;
    return json_pack("{ss? so sb ss? sb ss?}", "name", name, "arguments", arguments, "variadic",
                     function->variadic, "result", function->result, "aggregate",
                     function->aggregate != nullptr, "usage", function->usage);
}

char *farrow_spark_functions(const farrow_spark_session *session, farrow_error *error)
{
    fw_error failure;
    json_t *list = json_array();
    bool ok = list != nullptr;
    for (size_t i = 0; ok && i < FW_ITEM_COUNT(entry, session->entries); i++) {
        const fw_function *function = FW_ITEMS(const entry, session->entries)[i].function;
        ok = json_array_append_new(list, describe(function)) == 0;
    }
    char *text = ok ? fw_json_text(list, 0) : nullptr;
    json_decref(list);
    if (!text) {
        fw_fail_memory(&failure);
    }
    return fw_api_deliver(text, &failure, error);
}

bool farrow_spark_type(const char *notation, struct ArrowSchema *schema, farrow_error *error)
{
    fw_error failure;
    fw_column column;
    bool ok = fw_column_init_from(&column, notation, &failure) &&
              fw_arrow_export_schema(&column, schema, &failure);
    fw_column_free(&column);
    return fw_api_report(ok, &failure, error);
}

static bool apply(const fw_call *call, fw_column *result, fw_error *error)
{
    const fw_aggregate *aggregate = call->function->aggregate;
    if (!aggregate) {
        return call->function->kernel(call, result, error);
    }
    void *state = nullptr;
    bool ok = aggregate->add(&state, call, 0, call->rows, error) &&
              aggregate->finish(state, result, error);
    if (state) {
        aggregate->destroy(state);
    }
    return ok;
}

bool farrow_spark_call(farrow_spark_session *session, size_t index,
                       const struct ArrowSchema *schema, const struct ArrowArray *arguments,
                       struct ArrowSchema *result_schema, struct ArrowArray *result,
                       farrow_error *error)
{
    fw_error failure;
    entry *callee = &FW_ITEMS(entry, session->entries)[index];
    fw_column fields;
    fw_column answer = {};
    bool ok = fw_arrow_import(schema, arguments, &fields, &failure) &&
              fw_column_init_like(&answer, &fields.children[0], &failure) &&
              apply(&(fw_call){.session = session->shared,
                               .function = callee->function,
                               .arguments = fields.children + 1,
                               .argument_count = fields.child_count - 1,
                               .rows = fields.length,
                               .scratch = &callee->scratch},
                    &answer, &failure) &&
              fw_arrow_export(&answer, result_schema, result, &failure);
    fw_column_free(&answer);
    fw_column_free(&fields);
    if (!ok) {
        failure.row = 0; /* a place within one of Spark's batches means nothing to the user */
    }
    return fw_api_report(ok, &failure, error);
}

char *farrow_spark_warnings(farrow_spark_session *session, farrow_error *error)
{
    fw_error failure;
    fw_buffer lines = {};
    fw_session_take_warnings(session->shared, &lines);
    char *text = fw_buffer_check(&lines, &failure) ? fw_copy_text(fw_buffer_text(&lines), &failure)
                                                   : nullptr;
    fw_buffer_free(&lines);
    return fw_api_deliver(text, &failure, error);
}
