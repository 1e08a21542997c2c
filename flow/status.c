#include "flow/status.h"

#include "core/file.h"
#include "flow/graph.h"

#include <inttypes.h>
#include <math.h>

/* What a dead runner left running is not. ?2 says whether a runner lives. */
#define RESULT "iif(result = 'running' AND NOT ?2, 'killed', result) AS result"
#define RUN_COLUMNS "id, flow, period, started, ended - started AS seconds, " RESULT
#define OF_CHOSEN_FLOWS "(?3 IS NULL OR instr(',' || ?3 || ',', ',' || flow || ','))"

/* The latest is the last to do something, which after a resumption need not be the newest. */
static json_t *chosen_run(fw_history *history, const fw_status_request *request, fw_error *error)
{
    const char *sql = "SELECT " RUN_COLUMNS " FROM runs WHERE ?1 IN (0, id) AND " OF_CHOSEN_FLOWS
                      " ORDER BY result = 'waiting',"
                      " (SELECT max(id) FROM attempts WHERE run = runs.id) DESC, id DESC LIMIT 1";
    json_t *run = fw_history_row(history, error, sql, "iis", request->run,
                                 (int64_t)fw_history_is_live(history), request->flows);
    if (run && request->run && !json_object_size(run)) {
        fw_error_set(error, FW_BAD_USAGE, "there is no run %" PRId64, request->run);
        json_decref(run);
        return nullptr;
    }
    return run;
}

static bool add_member(json_t *status, const char *name, json_t *value, fw_error *error)
{
    return value && (json_object_set_new(status, name, value) == 0 || fw_fail_memory(error));
}

static bool add_details(fw_history *history, json_t *status, fw_error *error)
{
    static const char *const queries[][2] = {
        {"jobs", "SELECT job, type, parents, " RESULT ", note FROM jobs"
                 " WHERE run = ?1 ORDER BY position"},
        {"attempts", "SELECT id, job, number, started, seconds, " RESULT ", exit_status,"
                     " cpu_seconds, peak_bytes, rows_in, bytes_in, rows_out, bytes_out,"
                     " output_files, tasks FROM attempts WHERE run = ?1 ORDER BY id"},
        {"paths", "SELECT attempt, job, kind, path, rows, bytes, files FROM attempts"
                  " JOIN paths ON attempt = id WHERE run = ?1 ORDER BY paths.rowid"},
        {"tasks", "SELECT attempt, job, name, tasks.seconds FROM attempts"
                  " JOIN tasks ON attempt = id WHERE run = ?1 ORDER BY tasks.rowid"},
    };
    int64_t run = fw_member_integer(json_object_get(status, "run"), "id");
    int64_t live = fw_history_is_live(history);
    bool ok = true;
    for (size_t i = 0; ok && i < FW_COUNT(queries); i++) {
        json_t *rows = fw_history_rows(history, error, queries[i][1], "ii", run, live);
        ok = add_member(status, queries[i][0], rows, error);
    }
    const json_t *jobs = json_object_get(status, "jobs");
    for (size_t i = 0; ok && i < json_array_size(jobs); i++) {
        json_t *job = json_array_get(jobs, i);
        ok = json_object_set_new(job, "parents",
                                 json_loads(fw_member(job, "parents"), 0, nullptr)) == 0 ||
             fw_fail_memory(error);
    }
    return ok && add_member(status, "waste", fw_find_waste(history, run, error), error);
}

json_t *fw_status_read(fw_history *history, const fw_status_request *request, fw_error *error)
{
    const char *sql =
        "SELECT " RUN_COLUMNS " FROM runs WHERE " OF_CHOSEN_FLOWS " ORDER BY id DESC LIMIT ?1";
    int64_t live = fw_history_is_live(history);
    json_t *status = json_object();
    bool ok = fw_history_execute(history, "BEGIN", error); /* one view of a run that goes on */
    json_t *runs =
        ok ? fw_history_rows(history, error, sql, "iis", request->count, live, request->flows)
           : nullptr;
    ok = add_member(status, "runs", runs, error) &&
         add_member(status, "run", chosen_run(history, request, error), error) &&
         add_details(history, status, error) && fw_history_execute(history, "COMMIT", error);
    if (!ok) {
        json_decref(status);
    }
    return ok ? status : nullptr;
}

/* An attempt that has not been recorded yet has its log in its workspace. */
static bool add_live_log(fw_history *history, json_t *attempt, fw_error *error)
{
    fw_buffer path = {}, log = {};
    fw_error absent;
    fw_buffer_printf(&path, "%s/attempt-%" PRId64 "/" FW_LOG_FILE, fw_history_folder(history),
                     fw_member_integer(attempt, "id"));
    bool ok = !fw_file_read(fw_buffer_string(&path), &log, &absent) ||
              json_object_set_new(attempt, "log",
                                  json_stringn_nocheck(fw_buffer_text(&log).data, log.size)) == 0 ||
              fw_fail_memory(error);
    fw_buffer_free(&path);
    fw_buffer_free(&log);
    return ok;
}

json_t *fw_status_logs(fw_history *history, const fw_status_request *request, const char *job,
                       fw_error *error)
{
    const char *sql = "SELECT id, job, number, " RESULT ", log FROM attempts"
                      " WHERE run = ?1 AND coalesce(job = ?3, true) ORDER BY id";
    json_t *run = chosen_run(history, request, error);
    int64_t id = fw_member_integer(run, "id"), live = fw_history_is_live(history);
    json_t *logs = run ? fw_history_rows(history, error, sql, "iis", id, live, job) : nullptr;
    json_decref(run);
    for (size_t i = 0; i < json_array_size(logs); i++) {
        if (!fw_member(json_array_get(logs, i), "log") &&
            !add_live_log(history, json_array_get(logs, i), error)) {
            json_decref(logs);
            return nullptr;
        }
    }
    return logs;
}
