#include "core/json.h"
#include "flow/execution.h"

#include <stdlib.h>

enum { LINES_OF_SUCCESS = 20, LINES_OF_FAILURE = 100 };

void fw_runner_say(const fw_runner *runner, const char *format, ...)
{
    fw_buffer lines = {};
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(&lines, format, arguments);
    va_end(arguments);
    runner->say(fw_buffer_string(&lines));
    fw_buffer_free(&lines);
}

/* The jobs that a drawing shows before this one: an embedded flow stands after its last jobs. */
static void list_predecessors(const fw_node *node, bool as_flow, json_t *paths)
{
    for (size_t i = 1; as_flow && i <= node->inner_count; i++) {
        if (node[i].outer == node && node[i].is_last) {
            json_array_append_new(paths, json_string(node[i].path));
        }
    }
    for (size_t i = 0; !as_flow && i < node->job->parent_count; i++) {
        json_array_append_new(paths, json_string(node->parents[i]->path));
    }
    if (!as_flow && !node->job->parent_count && node->outer) {
        list_predecessors(node->outer, false, paths);
    }
}

/* An embedded flow comes after the jobs within it. */
static int64_t position_of(const fw_graph *graph, const fw_node *node)
{
    int64_t position = node - graph->nodes + (int64_t)node->inner_count;
    for (const fw_node *outer = node->outer; outer; outer = outer->outer) {
        position--;
    }
    return position;
}

static bool list_node(const fw_execution *execution, const fw_node *node, fw_error *error)
{
    const char *sql =
        "INSERT INTO jobs(run, job, position, type, parents, result)"
        " VALUES (?1, ?2, ?3, ?4, ?5, 'waiting') ON CONFLICT DO UPDATE SET position = ?3,"
        " type = ?4, parents = ?5, note = iif(result = 'succeeded', note, NULL),"
        " result = iif(result = 'succeeded', result, 'waiting')";
    json_t *paths = json_array();
    list_predecessors(node, node->job->inner, paths);
    char *parents = fw_json_text(paths, JSON_COMPACT);
    bool ok = (parents || fw_fail_memory(error)) &&
              fw_history_write(execution->runner->history, error, sql, "isiss", execution->run->id,
                               node->path, position_of(&execution->graph, node), node->job->type,
                               parents);
    free(parents);
    json_decref(paths);
    return ok;
}

bool fw_record_start(fw_execution *execution, fw_error *error)
{
    const char *sql =
        "UPDATE runs SET result = 'running', ended = NULL, parameters = ? WHERE id = ?";
    fw_history *history = execution->runner->history;
    int64_t id = execution->run->id;
    char *parameters = fw_json_text(execution->run->parameters, JSON_COMPACT);
    bool ok =
        (parameters || fw_fail_memory(error)) && fw_history_execute(history, "BEGIN", error) &&
        fw_history_write(history, error, sql, "si", parameters, id) &&
        fw_history_write(history, error, "UPDATE jobs SET position = NULL WHERE run = ?", "i", id);
    free(parameters);
    for (size_t i = 0; ok && i < execution->graph.count; i++) {
        ok = list_node(execution, &execution->graph.nodes[i], error);
    }
    return ok &&
           fw_history_write(history, error, "DELETE FROM jobs WHERE run = ? AND position IS NULL",
                            "i", id) &&
           fw_history_execute(history, "COMMIT", error);
}

bool fw_record_end(const fw_execution *execution, fw_result result, fw_error *error)
{
    return fw_history_write(execution->runner->history, error,
                            "UPDATE runs SET result = ?, ended = ? WHERE id = ?", "sdi",
                            fw_result_names[result], fw_now(), execution->run->id);
}

static void say_node(const fw_execution *execution, const fw_node *node, const char *note)
{
    fw_runner_say(execution->runner, "  %-10s %s%s%s%s\n", fw_result_names[node->result],
                  node->path, note ? " (" : "", note ? note : "", note ? ")" : "");
}

/* A job that is cancelled keeps an earlier success, for the next resumption to judge. */
bool fw_record_node(const fw_execution *execution, const fw_node *node, const char *note,
                    fw_error *error)
{
    const char *sql =
        "UPDATE jobs SET result = ?3, note = ?4, output = ?5, attempt = nullif(?6, 0),"
        " fingerprint = ?7 WHERE run = ?1 AND job = ?2 AND NOT (?3 = 'cancelled'"
        " AND result = 'succeeded')";
    char *output = fw_json_text(node->output, JSON_COMPACT);
    bool ok = (output || !node->output || fw_fail_memory(error)) &&
              fw_history_write(execution->runner->history, error, sql, "issssii",
                               execution->run->id, node->path, fw_result_names[node->result], note,
                               output, node->attempt.id, (int64_t)node->fingerprint);
    free(output);
    say_node(execution, node, note);
    return ok;
}

bool fw_say_log(const fw_execution *execution, const fw_node *node, bool at_length, fw_error *error)
{
    json_t *row = fw_history_row(execution->runner->history, error,
                                 "SELECT log FROM attempts WHERE id = ?", "i", node->attempt.id);
    if (!row) {
        return false;
    }
    fw_text log = fw_list_of(fw_member(row, "log")), line;
    log.size -= fw_text_ends_with(log, "\n");
    size_t start = log.size;
    for (int lines = at_length ? LINES_OF_FAILURE : LINES_OF_SUCCESS; start > 0; start--) {
        if (log.data[start - 1] == '\n' && --lines == 0) {
            fw_runner_say(execution->runner,
                          "    | (`farrow flow log` has the lines before these)\n");
            break;
        }
    }
    for (fw_text rest = {log.data + start, log.size - start};
         log.size && fw_text_next_item(&rest, '\n', &line);) {
        fw_runner_say(execution->runner, "    | %.*s\n", (int)line.size, line.data);
    }
    json_decref(row);
    return true;
}

bool fw_recall_node(const fw_execution *execution, fw_node *node, fw_error *error)
{
    const char *sql =
        "SELECT result = 'succeeded' AND attempt > ?3 AND fingerprint = ?4 AS holds, attempt,"
        " output, (SELECT count(*) FROM attempts WHERE run = ?1 AND job = ?2) AS attempts"
        " FROM jobs WHERE run = ?1 AND job = ?2";
    json_t *row = fw_history_row(execution->runner->history, error, sql, "isii", execution->run->id,
                                 node->path, node->stamp, (int64_t)node->fingerprint);
    if (!row) {
        return false;
    }
    node->attempt_count = fw_member_integer(row, "attempts");
    const char *output = fw_member(row, "output");
    bool ok = true;
    if (fw_member_integer(row, "holds")) {
        node->result = FW_SUCCEEDED;
        node->stamp = fw_member_integer(row, "attempt");
        ok = !output || (node->output = json_loads(output, 0, nullptr)) || fw_fail_memory(error);
        say_node(execution, node, "earlier");
    }
    json_decref(row);
    return ok;
}

bool fw_recall_rows(const fw_execution *execution, const fw_node *node, double *rows,
                    fw_error *error)
{
    const char *sql = "SELECT rows_in FROM runs JOIN attempts ON run = runs.id"
                      " WHERE flow = ? AND job = ? AND runs.id != ? AND period_start <= ?"
                      " AND attempts.result = 'succeeded' ORDER BY period_start DESC, runs.id DESC,"
                      " attempts.id DESC LIMIT 1";
    json_t *row =
        fw_history_row(execution->runner->history, error, sql, "ssii", execution->graph.flow->name,
                       node->path, execution->run->id, execution->run->period_start);
    bool ok = row;
    *rows = fw_member_number(row, "rows_in");
    json_decref(row);
    return ok;
}
