/* The tables of a status, which the terminal and the page share. */
#include "flow/graph.h"
#include "flow/status.h"

#include <inttypes.h>
#include <math.h>

void fw_append_duration(fw_buffer *out, double seconds)
{
    int64_t whole = (int64_t)fmin(seconds + 0.5, 1e15);
    if (seconds < 60) {
        fw_buffer_printf(out, "%.2f s", seconds);
    } else if (seconds < 3600) {
        fw_buffer_printf(out, "%" PRId64 " min %" PRId64 " s", whole / 60, whole % 60);
    } else {
        fw_buffer_printf(out, "%" PRId64 " h %" PRId64 " min", whole / 3600, whole / 60 % 60);
    }
}

static void append_bytes(fw_buffer *out, double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < FW_COUNT(units); unit++) {
        bytes /= 1000;
    }
    fw_buffer_printf(out, "%.3g %s", bytes, units[unit]);
}

static void append_count(fw_buffer *out, double count) { fw_buffer_printf(out, "%.0f", count); }
static void append_moment(fw_buffer *out, double seconds)
{
    fw_append_time(out, "%F %T", (int64_t)seconds);
}

/* A column of a table: the member that it shows, and how, if that is a number. */
typedef struct {
    const char *name;
    void (*spell)(fw_buffer *out, double value);
} column;

static void add_cells(fw_grid *grid, const json_t *row, const column *columns)
{
    fw_buffer text = {};
    for (; columns->name; columns++) {
        fw_buffer_clear(&text);
        if (!columns->spell) {
            fw_buffer_append_text(&text, fw_list_of(fw_member(row, columns->name)));
        } else if (!isnan(fw_member_number(row, columns->name))) {
            columns->spell(&text, fw_member_number(row, columns->name));
        }
        fw_grid_text(grid, fw_buffer_text(&text));
        grid->cells.failed |= text.failed;
    }
    fw_buffer_free(&text);
}

static fw_grid table_of(const json_t *rows, const char *titles, uint64_t left,
                        const column *columns)
{
    fw_grid grid = {.left = left};
    fw_grid_header(&grid, titles);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_cells(&grid, json_array_get(rows, i), columns);
    }
    return grid;
}

fw_grid fw_status_runs(const json_t *status)
{
    static const column columns[] = {{"id", append_count},
                                     {"flow", nullptr},
                                     {"period", nullptr},
                                     {"result", nullptr},
                                     {"started", append_moment},
                                     {"seconds", fw_append_duration},
                                     {}};
    return table_of(json_object_get(status, "runs"), "run,flow,period,result,started (UTC),time",
                    0x1f, columns);
}

fw_grid fw_status_paths(const json_t *status)
{
    static const column columns[] = {{"job", nullptr},
                                     {"kind", nullptr},
                                     {"rows", append_count},
                                     {"bytes", append_bytes},
                                     {"files", append_count},
                                     {"path", nullptr},
                                     {}};
    return table_of(json_object_get(status, "paths"), "job,kind,rows,size,files,path", 0x23,
                    columns);
}

/* A new object with an array for each job that has had an attempt, or nullptr. */
static json_t *attempts_by_job(const json_t *attempts)
{
    json_t *tried = json_object();
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        json_t *attempt = json_array_get(attempts, i);
        const char *job = fw_member(attempt, "job");
        if (!json_object_get(tried, job)) {
            json_object_set_new(tried, job, json_array());
        }
        if (json_array_append(json_object_get(tried, job), attempt) != 0) {
            json_decref(tried);
            return nullptr;
        }
    }
    return tried;
}

/* A row for each attempt, and for each job that has had none. */
fw_grid fw_status_jobs(const json_t *status)
{
    static const column columns[] = {{"job", nullptr},
                                     {"result", nullptr},
                                     {"seconds", fw_append_duration},
                                     {"cpu_seconds", fw_append_duration},
                                     {"peak_bytes", append_bytes},
                                     {"rows_in", append_count},
                                     {"bytes_in", append_bytes},
                                     {"rows_out", append_count},
                                     {"bytes_out", append_bytes},
                                     {"output_files", append_count},
                                     {"tasks", append_count},
                                     {}};
    const json_t *jobs = json_object_get(status, "jobs");
    fw_grid grid = table_of(
        nullptr, "job,result,time,CPU,memory,rows in,size in,rows out,size out,files,tasks", 0x3,
        columns);
    json_t *tried = attempts_by_job(json_object_get(status, "attempts"));
    grid.cells.failed |= !tried;
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        const json_t *attempts = json_object_get(tried, fw_member(job, "job"));
        if (!attempts) {
            add_cells(&grid, job, columns);
        }
        for (size_t k = 0; k < json_array_size(attempts); k++) {
            add_cells(&grid, json_array_get(attempts, k), columns);
        }
    }
    json_decref(tried);
    return grid;
}

void fw_status_heading(const json_t *run, fw_buffer *out)
{
    const char *period = fw_member(run, "period");
    if (!json_object_size(run)) {
        fw_buffer_append_string(out, "Nothing has run yet.");
        return;
    }
    fw_buffer_printf(out, "Run %" PRId64 " of %s%s%s: %s", fw_member_integer(run, "id"),
                     fw_member(run, "flow"), period ? " for " : "", period ? period : "",
                     fw_member(run, "result"));
}

void fw_status_text(const json_t *status, fw_buffer *out)
{
    const json_t *run = json_object_get(status, "run"), *waste = json_object_get(status, "waste");
    if (!json_object_size(run)) {
        fw_status_heading(run, out);
        fw_buffer_append_char(out, '\n');
        return;
    }
    fw_grid grid = fw_status_runs(status);
    fw_grid_finish_text(&grid, out);
    fw_buffer_append_char(out, '\n');
    fw_status_heading(run, out);
    fw_buffer_append_string(out, "\n\n");
    grid = fw_status_jobs(status);
    fw_grid_finish_text(&grid, out);
    for (size_t i = 0; i < json_array_size(waste); i++) {
        const json_t *one = json_array_get(waste, i);
        fw_buffer_printf(out, "%s  %s: %s\n", i ? "" : "\nWaste:\n", fw_member(one, "job"),
                         fw_member(one, "finding"));
    }
}
