/* What `farrow run` says of each step: lines for the user, and JSON for a flow's history. */
#include "cli/run.h"
#include "core/json.h"
#include "core/printable.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Takes the event. One write a line, so that the lines of several processes do not mix. */
static void record(int file, json_t *event)
{
    char *line = event ? fw_json_text(event, JSON_COMPACT) : nullptr;
    if (line) {
        size_t size = strlen(line);
        line[size] = '\n';
        (void)!write(file, line, size + 1);
    }
    free(line);
    json_decref(event);
}

static void record_rows(int file, const char *kind, const char *path, uint64_t rows)
{
    char *here = path[0] == '/' ? nullptr : getcwd(nullptr, 0);
    json_t *absolute = json_sprintf("%s%s%s", here ? here : "", here ? "/" : "", path);
    record(file, json_pack("{ss so so*}", "kind", kind, "path", absolute, "rows",
                           rows == UINT64_MAX ? nullptr : json_integer((json_int_t)rows)));
    free(here);
}

static void record_step(int file, const fw_step_report *report)
{
    const fw_step *step = report->step;
    for (size_t i = 0; i < step->scans.count; i++) {
        const fw_plan_scan *scan = step->scans.items[i];
        for (size_t j = 0; !scan->in_scratch && j < scan->paths.count; j++) {
            record_rows(file, "input", scan->paths.items[j], j ? UINT64_MAX : report->rows_read[i]);
        }
    }
    if (step->kind == FW_STEP_STORE && !step->in_scratch) {
        record_rows(file, "store", step->path, report->rows);
    }
    record(file, json_pack("{ss ss sf}", "kind", "task", "name", step->place, "seconds",
                           report->seconds));
}

/* The lines of a builder's notes that say what it learned from; `farrow inspect` has the rest. */
static void print_notes(fw_text lines)
{
    for (fw_text line, name; fw_text_next_item(&lines, '\n', &line);) {
        fw_text_next_item(&line, '\t', &name);
        if (!fw_text_is(name, "column") && !fw_text_is(name, "class") &&
            !fw_text_is(name, "ensemble") && !fw_text_is(name, "plan")) {
            continue;
        }
        fprintf(stderr, "  %-9.*s", (int)name.size, name.data);
        for (fw_text field; fw_text_next_item(&line, '\t', &field);) {
            fprintf(stderr, " %.*s%s", (int)field.size, field.data, line.data ? ":" : "");
        }
        fputc('\n', stderr);
    }
}

void fw_print_warnings(fw_text lines)
{
    for (fw_text line, count; fw_text_next_item(&lines, '\n', &line);) {
        if (fw_text_next_item(&line, '\t', &count) && line.data) {
            fprintf(stderr, "warning: %.*s %.*s\n", FW_SHOW(count), (int)line.size, line.data);
        }
    }
}

void fw_run_report(void *context, const fw_step_report *report)
{
    const fw_run_options *options = context;
    const fw_step *step = report->step;
    bool stores = step->kind == FW_STEP_STORE && !step->in_scratch;
    fw_terminal_clear();
    if (report->failure) {
        if (report->survived) {
            fprintf(stderr, "farrow: %s\n", report->failure->message);
        }
        return;
    }
    if (stores && !options->quiet) {
        fw_buffer path = {};
        fw_append_printable(&path, fw_text_of(step->path));
        fprintf(stderr, "%s %" PRIu64 " row%s into %s in %.2f s\n",
                step->store && step->store->builds_model ? "Trained on" : "Stored", report->rows,
                report->rows == 1 ? "" : "s", fw_buffer_string(&path), report->seconds);
        fw_buffer_free(&path);
        print_notes(report->notes);
    }
    if (step->kind == FW_STEP_PAIRS && !options->quiet) {
        fprintf(stderr, "Scored %" PRIu64 " pairs in %.2f s\n", report->rows, report->seconds);
        print_notes(report->notes);
    }
    fw_print_warnings(report->warnings);
    const char *path = getenv("FARROW_STATS");
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file >= 0) {
        record_step(file, report);
        close(file);
    }
}
