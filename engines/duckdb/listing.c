/* `FROM f(constant)`, for a function whose result is a list of structs: each struct is a row. */
#include "core/memory.h"
#include "engines/duckdb/binding.h"
#include "engines/duckdb/register.h"
#include "engines/duckdb/scan.h"

typedef struct {
    fw_binding *binding;
    fw_column argument;
} listing_call;

typedef struct {
    fw_stream stream;
    fw_column list;
    bool taken;
} listing;

static bool take_all(fw_stream *stream, fw_batch *, bool *finished, fw_error *)
{
    listing *self = (listing *)stream;
    *finished = self->taken;
    self->taken = true;
    return true;
}

static bool decode_all(fw_stream *stream, fw_batch *batch, fw_error *error)
{
    const fw_column *rows = &((listing *)stream)->list.children[0];
    fw_column_clear(&batch->rows);
    fw_column_append_rows(&batch->rows, rows, 0, rows->length);
    return fw_column_check(&batch->rows, error);
}

static void destroy_listing(fw_stream *stream)
{
    fw_column_free(&((listing *)stream)->list);
    fw_column_free(&stream->schema);
    free(stream);
}

static fw_stream *open_listing(void *context, fw_error *error)
{
    listing_call *request = context;
    fw_binding *binding = request->binding;
    listing *self = fw_allocate(1, sizeof *self, error);
    if (!self) {
        return nullptr;
    }
    self->stream = (fw_stream){.take = take_all, .decode = decode_all, .destroy = destroy_listing};
    fw_workspace *workspace = fw_binding_enter(binding, error);
    bool ok = workspace && fw_column_init_like(&self->list, &binding->result, error) &&
              fw_column_init_like(&self->stream.schema, &binding->result.children[0], error);
    if (ok) {
        fw_call call = workspace->call;
        call.arguments = &request->argument;
        call.argument_count = call.rows = 1;
        ok = binding->function->kernel(&call, &self->list, error) &&
             fw_column_check(&self->list, error);
    }
    fw_binding_leave(binding, workspace);
    if (!ok) {
        fw_binding_message(binding, error);
        destroy_listing(&self->stream);
    }
    return ok ? &self->stream : nullptr;
}

static void destroy_call(void *context)
{
    fw_column_free(&((listing_call *)context)->argument);
    free(context);
}

static bool read_constant(fw_column *column, duckdb_value value, fw_error *error)
{
    if (duckdb_is_null_value(value)) {
        fw_column_append_null(column);
    } else if (!fw_duckdb_shape(column, duckdb_get_value_type(value), error)) {
        return false;
    } else if (fw_type_is_integer(column->type)) {
        fw_column_append_integer(column, duckdb_get_int64(value));
    } else if (column->type == FW_BYTES) {
        duckdb_blob blob = duckdb_get_blob(value);
        fw_column_append_text(column, (fw_text){blob.data, blob.size});
        duckdb_free(blob.data);
    } else if (column->type == FW_TEXT) {
        char *text = duckdb_get_varchar(value);
        fw_column_append_text(column, fw_text_of(text));
        duckdb_free(text);
    } else {
        return fw_fail(error, FW_BAD_USAGE, "the argument must be text, a BLOB or an integer");
    }
    return fw_column_check(column, error);
}

static void bind_listing(duckdb_bind_info info)
{
    fw_error error;
    listing_call *request = fw_allocate(1, sizeof *request, &error);
    duckdb_value value = duckdb_bind_get_parameter(info, 0);
    if (request && read_constant(&request->argument, value, &error)) {
        request->binding = duckdb_bind_get_extra_info(info);
        fw_scan_bind(info, &(fw_scan){.context = request,
                                      .open = open_listing,
                                      .destroy = destroy_call,
                                      .session = request->binding->session});
    } else {
        duckdb_bind_set_error(info, error.message);
        if (request) {
            destroy_call(request);
        }
    }
    duckdb_destroy_value(&value);
}

bool fw_duckdb_register_listing(duckdb_connection connection, fw_session *session,
                                const fw_function *function, fw_error *error)
{
    fw_binding *binding = fw_binding_create(function, session, nullptr, function->sql_name, error);
    if (!binding) {
        return false;
    }
    duckdb_table_function table = fw_scan_function(function->sql_name, bind_listing);
    duckdb_table_function_set_extra_info(table, binding, fw_binding_destroy);
    duckdb_logical_type any = duckdb_create_logical_type(DUCKDB_TYPE_ANY);
    duckdb_table_function_add_parameter(table, any);
    duckdb_destroy_logical_type(&any);
    return fw_scan_register(connection, table, function->sql_name, error);
}
