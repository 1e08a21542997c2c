/* Each loader as a table function: `read_libsvm(path or [paths], option := value, ...)`. */
#include "core/memory.h"
#include "engines/duckdb/binding.h"
#include "engines/duckdb/register.h"
#include "engines/duckdb/scan.h"
#include "loaders/reader.h"

typedef struct {
    const fw_loader *loader;
    fw_session *session;
} registered_loader;

typedef struct {
    registered_loader registered;
    const char **paths;
    size_t path_count;
    fw_input_settings settings;
    fw_input_report report;
    fw_arena arena; /* holds the request too */
} load_request;

static fw_stream *open_files(void *context, fw_error *error)
{
    load_request *request = context;
    return fw_session_check_files(request->registered.session, error)
               ? fw_load_stream(request->registered.loader, request->paths, request->path_count,
                                &request->settings, error)
               : NULL;
}

static void count_warnings(void *context)
{
    load_request *request = context;
    fw_session *session = request->registered.session;
    fw_input_report *report = &request->report;
    fw_session_count(session, "bad rows were skipped", atomic_exchange(&report->skipped_rows, 0));
    fw_session_count(session, "values were NaN, and were read as absent",
                     atomic_exchange(&report->missing_values, 0));
    fw_session_count(session, "inputs had bytes that are not UTF-8, which were read as U+FFFD",
                     atomic_exchange(&report->replaced_bytes, false));
}

static void destroy_request(void *context)
{
    load_request *request = context;
    fw_session_release(request->registered.session);
    fw_arena arena = request->arena;
    fw_arena_free(&arena);
}

static bool is_list(duckdb_value value)
{
    return !duckdb_is_null_value(value) &&
           duckdb_get_type_id(duckdb_get_value_type(value)) == DUCKDB_TYPE_LIST;
}

static size_t item_count(duckdb_value value)
{
    return is_list(value) ? duckdb_get_list_size(value) : 1;
}

/* A list's item as text. Any other value is its own only item. */
static char *item_text(duckdb_value value, size_t index, fw_arena *arena, fw_error *error)
{
    duckdb_value child = is_list(value) ? duckdb_get_list_child(value, index) : NULL;
    duckdb_value item = child ? child : value;
    char *text = duckdb_is_null_value(item) ? NULL : duckdb_get_varchar(item);
    char *copy = text ? fw_arena_copy(arena, fw_text_of(text), error) : NULL;
    if (!text) {
        fw_error_set(error, FW_BAD_USAGE, "a path or an option is NULL");
    }
    duckdb_free(text);
    duckdb_destroy_value(&child);
    return copy;
}

static bool read_paths(duckdb_bind_info info, load_request *request, fw_error *error)
{
    duckdb_value value = duckdb_bind_get_parameter(info, 0);
    request->path_count = item_count(value);
    request->paths = fw_arena_allocate(&request->arena, request->path_count, sizeof(char *), error);
    bool ok = request->paths &&
              (request->path_count || fw_fail(error, FW_BAD_USAGE, "the list of paths is empty"));
    for (size_t i = 0; ok && i < request->path_count; i++) {
        request->paths[i] = item_text(value, i, &request->arena, error);
        ok = request->paths[i] != NULL;
    }
    duckdb_destroy_value(&value);
    return ok;
}

/* Moves the next of a loader's option names into `name`. */
static bool next_option(fw_text *rest, char name[static 64])
{
    fw_text item;
    if (!rest->size || !fw_text_next_item(rest, ',', &item)) {
        return false;
    }
    item = fw_text_trim(item);
    size_t size = FW_MIN(item.size, 63);
    memcpy(name, item.data, size);
    name[size] = '\0';
    return true;
}

/* A list sets its option once for each item, which is how one such as `columns` adds them up. */
static bool read_options(duckdb_bind_info info, load_request *request, fw_error *error)
{
    const fw_loader *loader = request->registered.loader;
    char name[64];
    bool ok = true;
    for (fw_text rest = fw_text_of(loader->options); ok && next_option(&rest, name);) {
        duckdb_value value = duckdb_bind_get_named_parameter(info, name);
        for (size_t i = 0; ok && value && i < item_count(value); i++) {
            const char *text = item_text(value, i, &request->arena, error);
            ok = text && fw_loader_set(loader, &request->settings, fw_text_of(name),
                                       fw_text_of(text), &request->arena, error);
        }
        duckdb_destroy_value(&value);
    }
    return ok;
}

static bool wants_position(duckdb_bind_info info)
{
    duckdb_value value = duckdb_bind_get_named_parameter(info, "positions");
    bool wanted = value && !duckdb_is_null_value(value) && duckdb_get_bool(value);
    duckdb_destroy_value(&value);
    return wanted;
}

static void bind_loader(duckdb_bind_info info)
{
    fw_error error;
    fw_arena arena = {0};
    load_request *request = fw_arena_allocate(&arena, 1, sizeof *request, &error);
    if (!request) {
        duckdb_bind_set_error(info, error.message);
        return;
    }
    request->arena = arena;
    request->registered = *(const registered_loader *)duckdb_bind_get_extra_info(info);
    request->settings.report = &request->report;
    request->settings.threads = fw_session_threads(request->registered.session);
    fw_session_retain(request->registered.session);
    if (!read_paths(info, request, &error) || !read_options(info, request, &error)) {
        duckdb_bind_set_error(info, fw_duckdb_message(&error));
        destroy_request(request);
        return;
    }
    fw_scan_bind(info, &(fw_scan){
                           .context = request,
                           .open = open_files,
                           .project = fw_load_project,
                           .closed = count_warnings,
                           .destroy = destroy_request,
.threads = request->settings.threads,
                           .position = wants_position(info) ? "position" : NULL,
                       });
}

static void destroy_registered(void *data)
{
    fw_session_release(((registered_loader *)data)->session);
    free(data);
}

static bool register_loader(duckdb_connection connection, fw_session *session,
                            const fw_loader *loader, fw_error *error)
{
    registered_loader *registered = fw_allocate(1, sizeof *registered, error);
    if (!registered) {
        return false;
    }
    *registered = (registered_loader){loader, fw_session_retain(session)};
    duckdb_table_function function = fw_scan_function(loader->sql_name, bind_loader);
    duckdb_table_function_set_extra_info(function, registered, destroy_registered);
    duckdb_logical_type any = duckdb_create_logical_type(DUCKDB_TYPE_ANY);
    duckdb_logical_type flag = duckdb_create_logical_type(DUCKDB_TYPE_BOOLEAN);
    duckdb_table_function_add_parameter(function, any);
    duckdb_table_function_add_named_parameter(function, "positions", flag);
    char name[64];
    for (fw_text rest = fw_text_of(loader->options); next_option(&rest, name);) {
        duckdb_table_function_add_named_parameter(function, name, any);
    }
    duckdb_destroy_logical_type(&any);
    duckdb_destroy_logical_type(&flag);
    return fw_scan_register(connection, function, loader->sql_name, error);
}

bool fw_duckdb_register_loaders(duckdb_connection connection, fw_session *session, fw_error *error)
{
    for (const fw_loader *const *loader = fw_loaders; *loader; loader++) {
        if ((*loader)->sql_name && !register_loader(connection, session, *loader, error)) {
            return false;
        }
    }
    return true;
}
