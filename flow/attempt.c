#include "flow/attempt.h"

#include "core/file.h"
#include "core/json.h"
#include "core/memory.h"
#include "flow/publish.h"
#include "loaders/paths.h"
#include "storefuncs/folder.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOG_BYTES_KEPT = 1 << 20 };

typedef struct {
    char text[PATH_MAX + 32];
} file_path;

static file_path file_of(const fw_attempt *attempt, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", attempt->workspace, name);
    return path;
}

static bool find_workspace(fw_history *history, fw_arena *arena, fw_attempt *attempt,
                           fw_error *error)
{
    attempt->workspace = fw_arena_printf(arena, error, "%s/attempt-%" PRId64,
                                         fw_history_folder(history), attempt->id);
    return attempt->workspace;
}

/* NaN where there is no such file. */
static double modified_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9
               : NAN;
}

/* ---- Outputs of earlier attempts ---- */

/* One that has changed since is someone else's, and stays. */
static bool set_aside(const json_t *stored, const char *aside, fw_error *error)
{
    const char *path = fw_member(stored, "path");
    return modified_at(path) != fw_member_number(stored, "modified") || rename(path, aside) == 0 ||
           fw_fail_errno(error, "cannot move %s aside", path);
}

static bool discard(const json_t *, const char *aside, fw_error *error)
{
    return fw_remove_tree(aside, error);
}

/* Visits what the job's earlier attempts in this run stored, if this one has that result. */
static bool visit_stored(fw_history *history, const fw_attempt *attempt, const char *result,
                         bool (*visit)(const json_t *stored, const char *aside, fw_error *error),
                         fw_error *error)
{
    const char *sql = "SELECT path, modified, 'attempt-' || earlier.id AS suffix"
                      " FROM attempts this JOIN attempts earlier USING (run, job)"
                      " JOIN paths ON attempt = earlier.id WHERE this.id = ? AND this.result = ?"
                      " AND earlier.id < this.id AND kind = 'store'";
    json_t *stored = fw_history_rows(history, error, sql, "is", attempt->id, result);
    fw_arena arena = {};
    bool ok = stored;
    for (size_t i = 0; ok && i < json_array_size(stored); i++) {
        const json_t *one = json_array_get(stored, i);
        const char *aside =
            fw_hidden_sibling(&arena, fw_member(one, "path"), fw_member(one, "suffix"), error);
        ok = aside && visit(one, aside, error);
    }
    fw_arena_free(&arena);
    json_decref(stored);
    return ok;
}

/* ---- Starting ---- */

bool fw_attempt_begin(fw_history *history, int64_t run, const char *job, fw_arena *arena,
                      fw_attempt *attempt, fw_error *error)
{
    const char *sql =
        "INSERT INTO attempts(run, job, number, started, result) SELECT ?1, ?2, count(*), ?3,"
        " 'running' FROM attempts WHERE run = ?1 AND job = ?2 RETURNING id";
    attempt->started = fw_now();
    json_t *row = fw_history_row(history, error, sql, "isd", run, job, attempt->started);
    bool ok = row;
    attempt->id = fw_member_integer(row, "id");
    json_decref(row);
    return ok && find_workspace(history, arena, attempt, error) &&
           fw_remove_tree(attempt->workspace, error) &&
           (mkdir(attempt->workspace, 0700) == 0 ||
            fw_fail_errno(error, "cannot make %s", attempt->workspace)) &&
           visit_stored(history, attempt, "running", set_aside, error);
}

/* These files matter only while the attempt runs, so they need not wait for the disk. */
static bool write_file(const fw_attempt *attempt, const char *name, fw_text content,
                       fw_error *error)
{
    file_path path = file_of(attempt, name);
    int descriptor = open(path.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return fw_fail_errno(error, "cannot write %s", path.text);
    }
    bool ok = fw_write_all(descriptor, content, path.text, error);
    close(descriptor);
    return ok;
}

/* A shared property may refer to what only other jobs define; it is left out. */
static void list_properties(fw_resolver *resolver, fw_buffer *out)
{
    const char *name;
    json_t *written;
    json_object_foreach (resolver->properties, name, written) {
        const char *value = "";
        fw_error undefined;
        if (fw_resolve(resolver, name, &value, &undefined)) {
            fw_property_write(name, value, out);
        }
    }
}

/* A job that cannot report its paths may list them as `inputs` and `outputs`. */
static bool list_paths(fw_job_plan *plan, const char *key, const char *kind, fw_buffer *out,
                       fw_error *error)
{
    const char *list = nullptr;
    if (fw_member(plan->job->own, key) && !fw_resolve(&plan->resolver, key, &list, error)) {
        return false;
    }
    for (fw_text rest = fw_list_of(list), item; fw_list_next(&rest, &item);) {
        json_t *line =
            json_pack("{ss ss}", "kind", kind, "path",
                      fw_path_within(plan->resolver.arena, plan->work.folder, item, error));
        char *text = fw_json_text(line, 0);
        out->failed |= !text;
        fw_buffer_printf(out, "%s\n", text ? text : "");
        free(text);
        json_decref(line);
    }
    return true;
}

bool fw_attempt_launch(const fw_attempt *attempt, fw_job_plan *plan, pid_t *supervisor,
                       fw_error *error)
{
    fw_buffer properties = {}, paths = {};
    list_properties(&plan->resolver, &properties);
    bool ok = list_paths(plan, "inputs", "input", &paths, error) &&
              list_paths(plan, "outputs", "output", &paths, error) &&
              fw_buffer_check(&properties, error) && fw_buffer_check(&paths, error) &&
              write_file(attempt, FW_PROPERTIES_FILE, fw_buffer_text(&properties), error) &&
              write_file(attempt, FW_STATS_FILE, fw_buffer_text(&paths), error) &&
              write_file(attempt, FW_OUTPUT_FILE, FW_TEXT_LITERAL(""), error) &&
              fw_process_start(&plan->work, file_of(attempt, FW_LOG_FILE).text, supervisor, error);
    fw_buffer_free(&properties);
    fw_buffer_free(&paths);
    return ok;
}

bool fw_attempt_log(const fw_attempt *attempt, const char *message, fw_error *error)
{
    return write_file(attempt, FW_LOG_FILE, fw_text_of(message), error);
}

/* ---- Ending ---- */

json_t *fw_attempt_output(const fw_attempt *attempt, bool *malformed)
{
    json_error_t problem;
    json_t *output = json_load_file(file_of(attempt, FW_OUTPUT_FILE).text, 0, &problem);
    *malformed = output ? !json_is_object(output) : problem.position > 0;
    if (!json_is_object(output)) {
        json_decref(output);
        return nullptr;
    }
    for (void *at = json_object_iter(output); at; at = json_object_iter_next(output, at)) {
        if (!json_is_string(json_object_iter_value(at))) {
            char *text = fw_json_text(json_object_iter_value(at),
                                      JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
            *malformed |= json_object_iter_set_new(output, at, json_string(text)) != 0;
            free(text);
        }
    }
    return output;
}

static bool record_path(fw_history *history, const fw_attempt *attempt, const json_t *event,
                        fw_error *error)
{
    const char *path = fw_member(event, "path");
    fw_buffer files = {};
    fw_arena arena = {};
    fw_error absent;
    bool found = *path && fw_expand_path(path, &files, &arena, &absent);
    double bytes = found ? 0 : NAN;
    size_t count = FW_ITEM_COUNT(char *, files);
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        bytes += stat(FW_ITEMS(char *, files)[i], &status) == 0 ? (double)status.st_size : 0;
    }
    fw_buffer_free(&files);
    fw_arena_free(&arena);
    /* After a crash this runs late, and by then the path may hold someone else's work. */
    bool is_as_reported = modified_at(path) <= modified_at(file_of(attempt, FW_STATS_FILE).text);
    return fw_history_write(history, error, "INSERT INTO paths VALUES (?, ?, ?, ?, ?, ?, ?)",
                            "issdddd", attempt->id, fw_member(event, "kind"), path,
                            fw_member_number(event, "rows"), bytes, found ? (double)count : NAN,
                            is_as_reported ? modified_at(path) : NAN);
}

/* Lines that a killed process cut short, or that are of no known kind, are passed over. */
static bool record_event(fw_history *history, const fw_attempt *attempt, fw_text line,
                         fw_error *error)
{
    json_t *event = json_loadb(line.data, line.size, 0, nullptr);
    fw_text kind = fw_list_of(fw_member(event, "kind"));
    double seconds = fw_member_number(event, "seconds");
    bool ok = true;
    if (fw_text_is(kind, "task") && fw_member(event, "name") && !isnan(seconds)) {
        ok = fw_history_write(history, error, "INSERT INTO tasks VALUES (?, ?, ?)", "isd",
                              attempt->id, fw_member(event, "name"), seconds);
    } else if (fw_member(event, "path") &&
               (fw_text_is(kind, "input") || fw_text_is(kind, "output") ||
                fw_text_is(kind, "store"))) {
        ok = record_path(history, attempt, event, error);
    }
    json_decref(event);
    return ok;
}

static bool record_events(fw_history *history, const fw_attempt *attempt, fw_error *error)
{
    fw_buffer content = {};
    fw_error absent;
    bool found = fw_file_read(file_of(attempt, FW_STATS_FILE).text, &content, &absent);
    bool ok = true;
    for (fw_text rest = fw_buffer_text(&content), line;
         found && ok && fw_text_next_item(&rest, '\n', &line);) {
        ok = record_event(history, attempt, line, error);
    }
    fw_buffer_free(&content);
    return ok;
}

/* The history holds a long log's end, and the whole stays beside the workspace. */
static bool read_log(const fw_attempt *attempt, fw_buffer *log, fw_error *error)
{
    file_path path = file_of(attempt, FW_LOG_FILE), whole;
    int descriptor = open(path.text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return true;
    }
    off_t size = FW_MAX(lseek(descriptor, 0, SEEK_END), 0);
    size_t kept = (size_t)FW_MIN(size, LOG_BYTES_KEPT);
    snprintf(whole.text, sizeof whole.text, "%s.log", attempt->workspace);
    if (size > LOG_BYTES_KEPT && rename(path.text, whole.text) == 0) {
        fw_buffer_printf(log, "(this is the end of %s)\n", whole.text);
    }
    char *room = fw_buffer_extend(log, kept);
    bool ok = fw_buffer_check(log, error) &&
              fw_read_at(descriptor, room, kept, (uint64_t)size - kept, path.text, error);
    close(descriptor);
    return ok;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

bool fw_attempt_record(fw_history *history, const fw_attempt *attempt, const char *result,
                       const fw_process_event *ending, fw_error *error)
{
    const char *sql =
        "UPDATE attempts SET result = ?2, seconds = ?3, exit_status = ?4, cpu_seconds = ?5,"
        " peak_bytes = ?6, log = ?7, (rows_in, bytes_in) = (SELECT sum(rows), sum(bytes)"
        " FROM paths WHERE attempt = ?1 AND kind = 'input'), (rows_out, bytes_out,"
        " output_files) = (SELECT sum(rows), sum(bytes), sum(files)"
        " FROM paths WHERE attempt = ?1 AND kind != 'input'), tasks = (SELECT nullif(count(*), 0)"
        " FROM tasks WHERE attempt = ?1) WHERE id = ?1";
    double ended = ending ? fw_now() : modified_at(file_of(attempt, FW_LOG_FILE).text);
    fw_buffer log = {};
    bool ok =
        record_events(history, attempt, error) && read_log(attempt, &log, error) &&
        fw_history_write(
            history, error, sql, "isddddb", attempt->id, result, fmax(ended - attempt->started, 0),
            ending ? (double)ending->status : NAN,
            ending ? seconds_of(ending->usage.ru_utime) + seconds_of(ending->usage.ru_stime) : NAN,
            ending ? 1024 * (double)ending->usage.ru_maxrss : NAN, fw_buffer_text(&log));
    fw_buffer_free(&log);
    return ok;
}

bool fw_attempt_clean(fw_history *history, const fw_attempt *attempt, fw_error *error)
{
    return fw_remove_tree(attempt->workspace, error) &&
           visit_stored(history, attempt, "succeeded", discard, error);
}

bool fw_attempts_recover(fw_history *history, fw_error *error)
{
    json_t *left = fw_history_rows(history, error,
                                   "SELECT id, started FROM attempts WHERE result = 'running'", "");
    fw_arena arena = {};
    bool ok = left;
    for (size_t i = 0; ok && i < json_array_size(left); i++) {
        const json_t *row = json_array_get(left, i);
        fw_attempt attempt = {.id = fw_member_integer(row, "id"),
                              .started = fw_member_number(row, "started")};
        ok = find_workspace(history, &arena, &attempt, error) &&
             fw_history_execute(history, "BEGIN", error) &&
             fw_attempt_record(history, &attempt, "killed", nullptr, error) &&
             fw_history_execute(history, "COMMIT", error) &&
             fw_attempt_clean(history, &attempt, error);
    }
    fw_arena_free(&arena);
    json_decref(left);
    return ok && fw_history_execute(history,
                                    "UPDATE jobs SET result = 'killed' WHERE result = 'running' "
                                    "AND run IN (SELECT id FROM runs WHERE result = 'running');"
                                    "UPDATE runs SET result = 'killed' WHERE result = 'running'",
                                    error);
}
