#include "engines/duckdb/binding.h"

#include "core/memory.h"
#include "core/utf8.h"

fw_binding *fw_binding_create(const fw_function *function, fw_session *session,
                              const fw_column *result, const char *prefix, fw_error *error)
{
    fw_binding *binding = fw_allocate(1, sizeof *binding, error);
    if (!binding) {
        return nullptr;
    }
    binding->function = function;
    binding->session = fw_session_retain(session);
    pthread_mutex_init(&binding->lock, nullptr);
    bool ok = result ? fw_column_init_like(&binding->result, result, error)
                     : fw_column_init_from(&binding->result, function->result, error);
    free(binding->result.name);
    binding->result.name = ok && prefix ? fw_copy_text(fw_text_of(prefix), error) : nullptr;
    if (!ok || (prefix && !binding->result.name)) {
        fw_binding_destroy(binding);
        return nullptr;
    }
    return binding;
}

static void destroy_workspace(fw_workspace *workspace)
{
    if (workspace->scratch && workspace->call.function->free_scratch) {
        workspace->call.function->free_scratch(workspace->scratch);
    }
    fw_column_free(&workspace->arguments);
    fw_column_free(&workspace->result);
    fw_buffer_free(&workspace->views);
    free(workspace);
}

void fw_binding_destroy(void *binding)
{
    fw_binding *self = binding;
    while (self->idle) {
        fw_workspace *workspace = self->idle;
        self->idle = workspace->next;
        destroy_workspace(workspace);
    }
    pthread_mutex_destroy(&self->lock);
    fw_column_free(&self->result);
    fw_session_release(self->session);
    free(self);
}

static fw_workspace *create_workspace(fw_binding *binding, fw_error *error)
{
    fw_workspace *workspace = fw_allocate(1, sizeof *workspace, error);
    if (!workspace) {
        return nullptr;
    }
    workspace->arguments.type = FW_STRUCT;
    workspace->call = (fw_call){
        .session = binding->session,
        .function = binding->function,
        .scratch = &workspace->scratch,
    };
    if (!fw_column_init_like(&workspace->result, &binding->result, error)) {
        destroy_workspace(workspace);
        return nullptr;
    }
    return workspace;
}

fw_workspace *fw_binding_enter(fw_binding *binding, fw_error *error)
{
    enum { CALLS_TO_BE_ALONE = 4 };
    pthread_mutex_lock(&binding->lock);
    fw_workspace *workspace = binding->idle ? binding->idle : create_workspace(binding, error);
    if (workspace) {
        binding->idle = workspace->next;
        binding->lone_calls = binding->threads_inside++ ? 0 : binding->lone_calls + 1;
        workspace->is_alone = binding->lone_calls > CALLS_TO_BE_ALONE;
    }
    pthread_mutex_unlock(&binding->lock);
    return workspace;
}

void fw_binding_leave(fw_binding *binding, fw_workspace *workspace)
{
    if (workspace) {
        fw_column_clear(&workspace->arguments);
        fw_column_clear(&workspace->result);
        pthread_mutex_lock(&binding->lock);
        workspace->next = binding->idle;
        binding->idle = workspace;
        binding->threads_inside--;
        pthread_mutex_unlock(&binding->lock);
    }
}

/* Rows that share a model's bytes must not each get a copy of them. */
static bool view_strings(fw_workspace *workspace, duckdb_vector vector, fw_error *error)
{
    size_t count = workspace->call.rows;
    fw_text *views = fw_buffer_scratch(&workspace->views, count * sizeof *views, error);
    if (!views) {
        return false;
    }
    const duckdb_string_t *strings = duckdb_vector_get_data(vector);
    const uint64_t *validity = duckdb_vector_get_validity(vector);
    fw_column *column = &workspace->arguments.children[0];
    for (size_t row = 0; row < count; row++) {
        if (fw_duckdb_is_valid(validity, row)) {
            views[row] = fw_duckdb_text(&strings[row]);
        } else {
            views[row] = FW_TEXT_LITERAL("");
            fw_column_set_null(column, row);
        }
    }
    column->length = count;
    workspace->call.first_views = views;
    return fw_column_check(column, error);
}

static bool read_argument(fw_workspace *workspace, size_t index, duckdb_vector vector,
                          fw_error *error)
{
    fw_column *column = &workspace->arguments.children[index];
    duckdb_logical_type type = duckdb_vector_get_column_type(vector);
    duckdb_type id = duckdb_get_type_id(type);
    bool ok = fw_duckdb_shape(column, type, error);
    duckdb_destroy_logical_type(&type);
    if (ok && index == 0 && workspace->call.function->views_first &&
        (id == DUCKDB_TYPE_BLOB || id == DUCKDB_TYPE_VARCHAR)) {
        return view_strings(workspace, vector, error);
    }
    return ok && fw_duckdb_read(column, vector, workspace->call.rows, true, error);
}

bool fw_workspace_read(fw_workspace *workspace, duckdb_data_chunk chunk, fw_error *error)
{
    fw_call *call = &workspace->call;
    call->argument_count = duckdb_data_chunk_get_column_count(chunk);
    call->rows = duckdb_data_chunk_get_size(chunk);
    call->first_views = nullptr;
    for (size_t i = 0; i < call->argument_count; i++) {
        if ((i == workspace->arguments.child_count &&
             !fw_column_add_child(&workspace->arguments, FW_NULL, nullptr, error)) ||
            !read_argument(workspace, i, duckdb_data_chunk_get_vector(chunk, i), error)) {
            return false;
        }
    }
    call->arguments = workspace->arguments.children;
    return true;
}

const char *fw_binding_message(const fw_binding *binding, fw_error *error)
{
    if (binding->result.name) {
        fw_error_prefix(error, "%s", binding->result.name);
    }
    fw_session_keep_failure(binding->session, error);
    return fw_duckdb_message(error);
}

duckdb_logical_type fw_duckdb_argument_type(const char *notation, fw_error *error)
{
    if (strcmp(notation, "any") == 0) {
        return duckdb_create_logical_type(DUCKDB_TYPE_ANY);
    }
    fw_column shape;
    duckdb_logical_type type =
        fw_column_init_from(&shape, notation, error) ? fw_duckdb_type(&shape, error) : nullptr;
    fw_column_free(&shape);
    return type;
}

const char *fw_duckdb_message(fw_error *error)
{
    bool is_valid = fw_utf8_is_valid(fw_text_of(error->message));
    for (char *at = error->message; !is_valid && *at; at++) {
        *at = (char)(*at & 0x80 ? '?' : *at);
    }
    return error->message;
}
