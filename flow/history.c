/* Two locks guard a project. The runner alone holds one, so a second run is refused at once. It
 * shares the other with its supervisors, so the run after a kill -9 waits until they have stopped
 * their jobs. The kernel releases both, so neither can go stale. */
#include "flow/history.h"

#include "core/file.h"
#include "core/library.h"
#include "core/memory.h"
#include "core/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VERSION = 1, APPLICATION = 0x66617277, BUSY_MILLISECONDS = 30000 };

/* Times are seconds since 1970. A result is waiting, running, succeeded, failed, killed, skipped or
 * cancelled. docs/workflow-history.md describes the columns; a change needs a new VERSION. */
static const char tables[] =
    "CREATE TABLE runs(id INTEGER PRIMARY KEY, flow TEXT NOT NULL, period TEXT,"
    " period_start INTEGER NOT NULL, period_end INTEGER NOT NULL, parameters TEXT NOT NULL,"
    " uuid TEXT NOT NULL, started REAL NOT NULL, ended REAL, result TEXT NOT NULL);"
    "CREATE INDEX runs_by_period ON runs(flow, period_start);"
    "CREATE TABLE jobs(run INTEGER NOT NULL REFERENCES runs, job TEXT NOT NULL, position INTEGER,"
    " type TEXT NOT NULL, parents TEXT NOT NULL, result TEXT NOT NULL, note TEXT, output TEXT,"
    " attempt INTEGER REFERENCES attempts, fingerprint INTEGER, PRIMARY KEY(run, job));"
    "CREATE TABLE attempts(id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,"
    " job TEXT NOT NULL, number INTEGER NOT NULL, started REAL NOT NULL, seconds REAL,"
    " result TEXT NOT NULL, exit_status INTEGER, cpu_seconds REAL, peak_bytes INTEGER,"
    " rows_in INTEGER, bytes_in INTEGER, rows_out INTEGER, bytes_out INTEGER,"
    " output_files INTEGER, tasks INTEGER, log BLOB);"
    "CREATE INDEX attempts_by_job ON attempts(run, job);"
    "CREATE INDEX attempts_running ON attempts(id) WHERE result = 'running';"
    "CREATE TABLE paths(attempt INTEGER NOT NULL REFERENCES attempts, kind TEXT NOT NULL,"
    " path TEXT NOT NULL, rows INTEGER, bytes INTEGER, files INTEGER, modified REAL);"
    "CREATE INDEX paths_by_attempt ON paths(attempt);"
    "CREATE TABLE tasks(attempt INTEGER NOT NULL REFERENCES attempts, name TEXT NOT NULL,"
    " seconds REAL NOT NULL);"
    "CREATE INDEX tasks_by_attempt ON tasks(attempt);";

// clang-format off
#define SQLITE_FUNCTIONS(X)                                                                        \
    X(open_v2) X(close) X(busy_timeout) X(errmsg) X(exec) X(prepare_v2) X(step) X(finalize)        \
    X(bind_int64) X(bind_double) X(bind_text) X(bind_blob64) X(column_count) X(column_name)        \
    X(column_type) X(column_int64) X(column_double) X(column_blob) X(column_bytes)                 \
    X(bind_parameter_count)
// clang-format on

typedef struct {
#define FIELD(name) typeof(sqlite3_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    SQLITE_FUNCTIONS(FIELD)
} sqlite_functions;

#define SYMBOL(name) {"sqlite3_" #name, offsetof(sqlite_functions, name)},
static const fw_library sqlite_library = {
    .files = {"libsqlite3.so.0", "libsqlite3.so"},
    .variable = "FARROW_SQLITE",
    .remedy = "install SQLite 3.35 or later",
    .symbols = (const fw_symbol[]){SQLITE_FUNCTIONS(SYMBOL){}},
};

struct fw_history {
    sqlite_functions sqlite;
    sqlite3 *database;
    const char *folder;
    const char *path;
    int runner_lock;
    int supervisors_lock;
    fw_arena arena;
};

static bool fail_in_database(const fw_history *history, fw_error *error)
{
    return fw_fail(error, FW_IO_ERROR, "%s: %s", history->path,
                   history->sqlite.errmsg(history->database));
}

/* ---- Statements ---- */

static bool bind_arguments(const sqlite_functions *sqlite, sqlite3_stmt *statement,
                           const char *types, va_list arguments)
{
    int status = SQLITE_OK;
    int count = sqlite->bind_parameter_count(statement);
    for (int i = 0; i < count && types[i] && status == SQLITE_OK; i++) {
        if (types[i] == 'i') {
            status = sqlite->bind_int64(statement, i + 1, va_arg(arguments, int64_t));
        } else if (types[i] == 'd') {
            status = sqlite->bind_double(statement, i + 1, va_arg(arguments, double));
        } else if (types[i] == 's') {
            status = sqlite->bind_text(statement, i + 1, va_arg(arguments, const char *), -1,
                                       SQLITE_STATIC);
        } else {
            fw_text bytes = va_arg(arguments, fw_text);
            status = sqlite->bind_blob64(statement, i + 1, bytes.data, bytes.size, SQLITE_STATIC);
        }
    }
    return status == SQLITE_OK;
}

/* A note may have been cut short within a character, and a log may hold anything. */
static json_t *read_bytes(const sqlite_functions *sqlite, sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite->column_blob(statement, column);
    fw_buffer text = {};
    fw_utf8_append_repaired(
        &text, (fw_text){bytes ? bytes : "", (size_t)sqlite->column_bytes(statement, column)});
    json_t *value = text.failed ? nullptr : json_stringn(fw_buffer_text(&text).data, text.size);
    fw_buffer_free(&text);
    return value;
}

static json_t *read_cell(const sqlite_functions *sqlite, sqlite3_stmt *statement, int column)
{
    switch (sqlite->column_type(statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        return json_integer(sqlite->column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite->column_double(statement, column));
    default:
        return read_bytes(sqlite, statement, column);
    }
}

static bool read_rows(fw_history *history, sqlite3_stmt *statement, json_t *rows, fw_error *error)
{
    const sqlite_functions *sqlite = &history->sqlite;
    int status;
    while ((status = sqlite->step(statement)) == SQLITE_ROW) {
        json_t *row = json_object();
        int failed = json_array_append_new(rows, row);
        for (int i = 0; !failed && i < sqlite->column_count(statement); i++) {
            failed = json_object_set_new(row, sqlite->column_name(statement, i),
                                         read_cell(sqlite, statement, i));
        }
        if (failed) {
            return fw_fail_memory(error);
        }
    }
    return status == SQLITE_DONE || fail_in_database(history, error);
}

static json_t *run_statement(fw_history *history, const char *sql, const char *types,
                             va_list arguments, fw_error *error)
{
    const sqlite_functions *sqlite = &history->sqlite;
    sqlite3_stmt *statement = nullptr;
    json_t *rows = json_array();
    bool ready = sqlite->prepare_v2(history->database, sql, -1, &statement, nullptr) == SQLITE_OK &&
                 bind_arguments(sqlite, statement, types, arguments);
    bool ok = (ready || fail_in_database(history, error)) && (rows || fw_fail_memory(error)) &&
              read_rows(history, statement, rows, error);
    sqlite->finalize(statement);
    if (!ok) {
        json_decref(rows);
    }
    return ok ? rows : nullptr;
}

json_t *fw_history_rows(fw_history *history, fw_error *error, const char *sql, const char *types,
                        ...)
{
    va_list arguments;
    va_start(arguments, types);
    json_t *rows = run_statement(history, sql, types, arguments, error);
    va_end(arguments);
    return rows;
}

json_t *fw_history_row(fw_history *history, fw_error *error, const char *sql, const char *types,
                       ...)
{
    va_list arguments;
    va_start(arguments, types);
    json_t *rows = run_statement(history, sql, types, arguments, error);
    va_end(arguments);
    if (!rows) {
        return nullptr;
    }
    json_t *first = json_array_size(rows) ? json_incref(json_array_get(rows, 0)) : json_object();
    json_decref(rows);
    return first || fw_fail_memory(error) ? first : nullptr;
}

bool fw_history_write(fw_history *history, fw_error *error, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    json_t *rows = run_statement(history, sql, types, arguments, error);
    va_end(arguments);
    bool ok = rows;
    json_decref(rows);
    return ok;
}

double fw_member_number(const json_t *row, const char *name)
{
    const json_t *value = json_object_get(row, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* ---- Opening ---- */

bool fw_history_execute(fw_history *history, const char *sql, fw_error *error)
{
    return sql &&
           (history->sqlite.exec(history->database, sql, nullptr, nullptr, nullptr) == SQLITE_OK ||
            fail_in_database(history, error));
}

/* Sets *is_new where the file has no tables yet. */
static bool open_database(fw_history *history, const char *path, int flags, bool *is_new,
                          fw_error *error)
{
    history->sqlite.close(history->database);
    if (history->sqlite.open_v2(path, &history->database, flags, nullptr) != SQLITE_OK) {
        return fail_in_database(history, error);
    }
    history->sqlite.busy_timeout(history->database, BUSY_MILLISECONDS);
    json_t *header = fw_history_row(history, error,
                                    "SELECT * FROM pragma_user_version, pragma_application_id", "");
    if (!header) {
        return fw_fail_within(error,
                              "cannot read the history, which can be moved away to start afresh");
    }
    int64_t version = fw_member_integer(header, "user_version");
    bool is_ours = fw_member_integer(header, "application_id") == APPLICATION;
    json_decref(header);
    *is_new = version == 0;
    return *is_new || (is_ours && version == VERSION) ||
           fw_fail(error, FW_BAD_INPUT,
                   "%s has format version %lld, and this farrow reads %d; use a newer farrow", path,
                   (long long)version, VERSION);
}

static bool create_tables(fw_history *history, fw_error *error)
{
    return fw_history_execute(
        history,
        fw_arena_printf(&history->arena, error,
                        "PRAGMA journal_mode = WAL; BEGIN; %s PRAGMA application_id = %d; PRAGMA "
                        "user_version = %d; COMMIT",
                        tables, APPLICATION, VERSION),
        error);
}

static const char *path_of(fw_history *history, const char *name, fw_error *error)
{
    return fw_arena_printf(&history->arena, error, "%s/%s", history->folder, name);
}

static fw_history *kept_if(bool ok, fw_history *history)
{
    if (!ok) {
        fw_history_close(history);
    }
    return ok ? history : nullptr;
}

static fw_history *create(const char *project_folder, fw_error *error)
{
    fw_history *history = fw_allocate(1, sizeof *history, error);
    if (!history) {
        return nullptr;
    }
    history->runner_lock = history->supervisors_lock = -1;
    history->folder = fw_arena_printf(&history->arena, error, "%s/.farrow", project_folder);
    history->path = history->folder ? path_of(history, "history.sqlite", error) : nullptr;
    return kept_if(history->path && fw_library_load(&sqlite_library, &history->sqlite, error),
                   history);
}

static bool open_lock(fw_history *history, const char *name, int flags, int *descriptor,
                      fw_error *error)
{
    const char *path = path_of(history, name, error);
    *descriptor = path ? open(path, flags | O_CLOEXEC, 0666) : -1;
    return *descriptor >= 0 || (path && fw_fail_errno(error, "cannot open %s", path));
}

fw_history *fw_history_open(const char *project_folder, fw_error *error)
{
    fw_history *history = create(project_folder, error);
    if (!history) {
        return nullptr;
    }
    bool is_new = access(history->path, F_OK) != 0 && errno == ENOENT;
    bool ok =
        is_new || open_database(history, history->path, SQLITE_OPEN_READWRITE, &is_new, error);
    if (ok && is_new) {
        ok = open_database(history, ":memory:", SQLITE_OPEN_READWRITE, &is_new, error) &&
             create_tables(history, error);
    }
    fw_error no_lock_yet;
    (void)open_lock(history, "runner.lock", O_RDONLY, &history->runner_lock, &no_lock_yet);
    return kept_if(ok, history);
}

/* Logs may show rows of data and parameters, so the folder is private and hidden from git. */
static bool make_folder(fw_history *history, fw_error *error)
{
    if (mkdir(history->folder, 0700) != 0) {
        return errno == EEXIST || fw_fail_errno(error, "cannot make %s", history->folder);
    }
    const char *path = path_of(history, ".gitignore", error);
    return path && fw_file_write(path, FW_TEXT_LITERAL("*\n"), error);
}

static pid_t lock_holder(const fw_history *history)
{
    struct flock lock = {.l_type = F_WRLCK};
    bool held = fcntl(history->runner_lock, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    return held ? lock.l_pid : -1;
}

static bool take_locks(fw_history *history, bool *busy, fw_error *error)
{
    if (!open_lock(history, "runner.lock", O_RDWR | O_CREAT, &history->runner_lock, error) ||
        !open_lock(history, "supervisors.lock", O_RDWR | O_CREAT, &history->supervisors_lock,
                   error)) {
        return false;
    }
    bool locked = fcntl(history->runner_lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    *busy = !locked && (errno == EAGAIN || errno == EACCES);
    if (*busy) {
        return fw_fail(error, FW_IO_ERROR,
                       "the project is already running, as process %d; wait for that to end",
                       lock_holder(history));
    }
    return (locked && flock(history->supervisors_lock, LOCK_EX) == 0) ||
           fw_fail_errno(error, "cannot lock %s", history->folder);
}

fw_history *fw_history_claim(const char *project_folder, bool *busy, fw_error *error)
{
    fw_history *history = create(project_folder, error);
    bool is_new;
    *busy = false;
    return kept_if(history && make_folder(history, error) && take_locks(history, busy, error) &&
                       open_database(history, history->path,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &is_new, error) &&
                       (!is_new || create_tables(history, error)) &&
                       fw_history_execute(history, "PRAGMA synchronous = NORMAL", error),
                   history);
}

void fw_history_close(fw_history *history)
{
    if (!history) {
        return;
    }
    if (history->database) {
        history->sqlite.close(history->database);
    }
    if (history->runner_lock >= 0) {
        close(history->runner_lock);
    }
    if (history->supervisors_lock >= 0) {
        close(history->supervisors_lock);
    }
    fw_arena_free(&history->arena);
    free(history);
}

const char *fw_history_folder(const fw_history *history) { return history->folder; }

bool fw_history_is_live(const fw_history *history) { return lock_holder(history) >= 0; }
