/* Each loader as a table function: `read_libsvm(path or [paths], option := value, ...)`. */
#include "core/memory.h"
#include "engines/duckdb/binding.h"
#include "engines/duckdb/loan.h"
#include "engines/duckdb/register.h"
#include "engines/duckdb/scan.h"
#include "loaders/reader.h"

#include <sys/stat.h>

typedef struct {
    const fw_loader *loader;
    fw_session *session;
    atomic_size_t owners;
    const char **paths;
    size_t path_count;
    fw_input_settings settings;
    fw_input_report report;
    fw_buffer spelling; /* of the paths and options */
    fw_loan pipe;       /* has a lender only where the input cannot be opened twice */
    fw_arena arena;     /* holds the request too */
} load_request;

typedef struct {
    const fw_loader *loader;
    fw_session *session;
    pthread_mutex_t lock;
    load_request *last_piped;
} registered_loader;

static fw_stream *open_files(void *context, fw_error *error)
{
    load_request *request = context;
    if (!fw_session_check_files(request->session, error)) {
        return nullptr;
    }
    return request->pipe.lender ? &request->pipe.stream
                                : fw_load_stream(request->loader, request->paths,
                                                 request->path_count, &request->settings, error);
}

static void project_pipe(fw_stream *stream, const bool *wanted)
{
    if (fw_loan_start(stream)) {
        fw_load_project(((fw_loan *)stream)->lender, wanted);
    }
}

static void count_warnings(void *context)
{
    load_request *request = context;
    fw_session *session = request->session;
    fw_input_report *report = &request->report;
    fw_session_count(session, "bad rows were skipped", atomic_exchange(&report->skipped_rows, 0));
    fw_session_count(session, "lines above a header were passed over",
                     atomic_exchange(&report->title_lines, 0));
    fw_session_count(session, "values were NaN, and were read as absent",
                     atomic_exchange(&report->missing_values, 0));
    fw_session_count(session, "inputs had bytes that are not UTF-8, which were read as U+FFFD",
                     atomic_exchange(&report->replaced_bytes, false));
}

static void release_request(void *context)
{
    load_request *request = context;
    if (request && atomic_fetch_sub(&request->owners, 1) == 1) {
        fw_stream_destroy(request->pipe.lender);
        fw_session_release(request->session);
        fw_buffer_free(&request->spelling);
        fw_arena arena = request->arena;
        fw_arena_free(&arena);
    }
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
    duckdb_value child = is_list(value) ? duckdb_get_list_child(value, index) : nullptr;
    duckdb_value item = child ? child : value;
    char *text = duckdb_is_null_value(item) ? nullptr : duckdb_get_varchar(item);
    char *copy = text ? fw_arena_copy(arena, fw_text_of(text), error) : nullptr;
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
        ok = request->paths[i] != nullptr;
        fw_buffer_printf(&request->spelling, "%s%c", ok ? request->paths[i] : "", 0);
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
    const fw_loader *loader = request->loader;
    char name[64];
    bool ok = true;
    for (fw_text rest = fw_text_of(loader->options); ok && next_option(&rest, name);) {
        duckdb_value value = duckdb_bind_get_named_parameter(info, name);
        for (size_t i = 0; ok && value && i < item_count(value); i++) {
            const char *text = item_text(value, i, &request->arena, error);
            ok = text && fw_loader_set(loader, &request->settings, fw_text_of(name),
                                       fw_text_of(text), &request->arena, error);
            fw_buffer_printf(&request->spelling, "%s=%s%c", name, ok ? text : "", 0);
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

static load_request *read_request(duckdb_bind_info info, const registered_loader *registered,
                                  fw_error *error)
{
    fw_arena arena = {};
    load_request *request = fw_arena_allocate(&arena, 1, sizeof *request, error);
    if (!request) {
        return nullptr;
    }
    *request = (load_request){
        .loader = registered->loader,
        .session = fw_session_retain(registered->session),
        .owners = 1,
        .settings = {.report = &request->report,
                     .threads = fw_session_threads(registered->session)},
        .arena = arena,
    };
    if (!fw_session_check_files(request->session, error) || !read_paths(info, request, error) ||
        !read_options(info, request, error) || !fw_buffer_check(&request->spelling, error)) {
        release_request(request);
        return nullptr;
    }
    return request;
}

/* Adds each pipe's identity to the spelling, since a path such as /dev/fd/5 is used again. */
static bool find_pipes(load_request *request)
{
    bool found = false;
    for (size_t i = 0; i < request->path_count; i++) {
        struct stat status;
        found |= strcmp(request->paths[i], "-") == 0;
        if (stat(request->paths[i], &status) == 0 && !S_ISREG(status.st_mode) &&
            !S_ISDIR(status.st_mode)) {
            FW_PUSH(ino_t, &request->spelling, status.st_ino);
            found = true;
        }
    }
    return found;
}

/* DuckDB and its clients may bind a statement several times before they run it, and opening a pipe
 * takes its first rows. So a request that has not run serves again. Takes over `request`. */
static load_request *share_pipe(registered_loader *registered, load_request *request,
                                fw_error *error)
{
    load_request *last = registered->last_piped;
    if (last && last->pipe.runs == 0 &&
        fw_text_equal(fw_buffer_text(&last->spelling), fw_buffer_text(&request->spelling))) {
        release_request(request);
    } else {
        release_request(last);
        fw_stream *stream = open_files(request, error);
        registered->last_piped = stream ? request : nullptr;
        if (!stream) {
            release_request(request);
            return nullptr;
        }
        fw_loan_init(&request->pipe, stream);
    }
    registered->last_piped->owners++;
    return registered->last_piped;
}

static void bind_loader(duckdb_bind_info info)
{
    fw_error error;
    registered_loader *registered = duckdb_bind_get_extra_info(info);
    load_request *request = read_request(info, registered, &error);
    if (request && find_pipes(request)) {
        pthread_mutex_lock(&registered->lock);
        request = share_pipe(registered, request, &error);
        pthread_mutex_unlock(&registered->lock);
    }
    if (!request) {
        fw_session_keep_failure(registered->session, &error);
        duckdb_bind_set_error(info, fw_duckdb_message(&error));
        return;
    }
    fw_scan scan = {
        .context = request,
        .open = open_files,
        .project = request->pipe.lender ? project_pipe : fw_load_project,
        .closed = count_warnings,
        .destroy = release_request,
        .position = wants_position(info) ? "position" : nullptr,
        .threads = request->settings.threads,
        .session = request->session,
    };
    fw_scan_bind(info, &scan);
}

static void destroy_registered(void *data)
{
    registered_loader *registered = data;
    release_request(registered->last_piped);
    pthread_mutex_destroy(&registered->lock);
    fw_session_release(registered->session);
    free(registered);
}

static bool register_loader(duckdb_connection connection, fw_session *session,
                            const fw_loader *loader, fw_error *error)
{
    registered_loader *registered = fw_allocate(1, sizeof *registered, error);
    if (!registered) {
        return false;
    }
    *registered =
        (registered_loader){loader, fw_session_retain(session), PTHREAD_MUTEX_INITIALIZER, nullptr};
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
