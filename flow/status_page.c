/* A status as one page: the graph of jobs, the timeline of attempts, and the tables. */
#include "core/dictionary.h"
#include "core/html.h"
#include "core/memory.h"
#include "flow/graph.h"
#include "flow/status.h"

#include <inttypes.h>
#include <math.h>

enum {
    BOX_WIDTH = 150,
    BOX_HEIGHT = 40,
    COLUMN_STEP = 190,
    ROW_STEP = 56,
    LABEL_LETTERS = 20,
    NAMES_WIDTH = 170,
    TIMELINE_WIDTH = 900,
    LANE_STEP = 24,
    TICKS = 5,
    LONGEST_PAUSE = 60, /* seconds; a longer one, as before a resumption, is cut out */
    LOG_BYTES_SHOWN = 8000,
};

static const char style[] =
    ".succeeded{--tone:var(--good)}.failed,.killed{--tone:var(--bad)}.running{--tone:var(--series0)"
    "}\n"
    ".waiting,.skipped,.cancelled{--tone:var(--faint)}\n"
    ".box rect{fill:var(--panel);stroke:var(--tone);stroke-width:1.5}.box "
    "text{text-anchor:middle}\n"
    ".box.skipped rect,.box.cancelled rect{stroke-dasharray:4 3}.box .result{fill:var(--tone)}\n"
    "svg "
    ".name{fill:var(--ink);font-size:13px}.edge{fill:none;stroke:var(--faint)}.bar{fill:var(--tone)"
    "}\n"
    "summary b{color:var(--tone)}td{max-width:48rem}\n"
    "pre{background:var(--panel);padding:.75rem;overflow-x:auto;font-size:13px}\n";

typedef struct {
    size_t column, row;
} spot;

typedef struct {
    const json_t *jobs;
    fw_dictionary names; /* numbered as the jobs are */
    spot *spots;
} layout;

static size_t job_number(const layout *drawing, const json_t *name)
{
    return fw_dictionary_find(&drawing->names, fw_list_of(json_string_value(name)));
}

/* The end of a long name, which is what tells the jobs of an embedded flow apart. */
static void write_label(fw_buffer *page, const char *name)
{
    const char *start = name + strlen(name);
    for (int letters = 0; start > name && letters < LABEL_LETTERS;) {
        letters += (*--start & 0xc0) != 0x80;
    }
    fw_buffer_append_string(page, start > name ? "&hellip;" : "");
    fw_html_append(page, fw_text_of(start));
}

/* ---- The graph. Jobs come after their parents, so one pass places them. ---- */

/* A job goes right of all its parents, level with the highest or below what is there already. */
static spot place_jobs(layout *drawing, size_t *heights)
{
    spot extent = {};
    for (size_t i = 0; i < drawing->names.count; i++) {
        const json_t *parents = json_object_get(json_array_get(drawing->jobs, i), "parents");
        spot at = {};
        for (size_t k = 0; k < json_array_size(parents); k++) {
            size_t parent = job_number(drawing, json_array_get(parents, k));
            if (parent < i) {
                at.row =
                    k ? FW_MIN(at.row, drawing->spots[parent].row) : drawing->spots[parent].row;
                at.column = FW_MAX(at.column, drawing->spots[parent].column + 1);
            }
        }
        at.row = FW_MAX(at.row, heights[at.column]);
        heights[at.column] = at.row + 1;
        drawing->spots[i] = at;
        extent = (spot){FW_MAX(extent.column, at.column + 1), FW_MAX(extent.row, at.row + 1)};
    }
    return extent;
}

/* An edge that passes columns runs in the gap between two rows, so that no box hides it. */
static void draw_edge(fw_buffer *page, spot from, spot to)
{
    enum { GAP = COLUMN_STEP - BOX_WIDTH };
    size_t x = from.column * COLUMN_STEP + BOX_WIDTH, y = from.row * ROW_STEP + BOX_HEIGHT / 2;
    size_t end_x = to.column * COLUMN_STEP, end_y = to.row * ROW_STEP + BOX_HEIGHT / 2;
    fw_buffer_printf(page, "\n<path class=\"edge\" d=\"M%zu %zu", x, y);
    if (to.column > from.column + 1) {
        size_t lane = y + ROW_STEP / 2;
        fw_buffer_printf(page, "C%zu %zu %zu %zu %zu %zuH%zu", x + GAP / 2, y, x + GAP / 2, lane,
                         x + GAP, lane, end_x - GAP);
        y = lane;
    }
    fw_buffer_printf(page, "C%zu %zu %zu %zu %zu %zum-6 -4l6 4l-6 4\"/>", end_x - GAP / 2, y,
                     end_x - GAP / 2 - 6, end_y, end_x, end_y);
}

static void draw_job(fw_buffer *page, const json_t *job, spot at)
{
    const char *result = fw_member(job, "result"), *note = fw_member(job, "note");
    fw_buffer_append_string(page, "\n<g class=\"box ");
    fw_html_append(page, fw_text_of(result));
    fw_buffer_printf(page, "\" transform=\"translate(%zu %zu)\"><title>", at.column * COLUMN_STEP,
                     at.row * ROW_STEP);
    fw_html_append(page, fw_text_of(fw_member(job, "job")));
    fw_buffer_append_string(page, note ? ": " : "");
    fw_html_append(page, fw_list_of(note));
    fw_buffer_printf(page,
                     "</title><rect width=\"%d\" height=\"%d\" rx=\"6\"/><text class=\"name\" "
                     "x=\"%d\" y=\"17\">",
                     BOX_WIDTH, BOX_HEIGHT, BOX_WIDTH / 2);
    write_label(page, fw_member(job, "job"));
    fw_buffer_printf(page, "</text><text class=\"result\" x=\"%d\" y=\"33\">", BOX_WIDTH / 2);
    fw_html_append(page, fw_text_of(fw_member(job, "type")));
    fw_buffer_append_string(page, ", ");
    fw_html_append(page, fw_text_of(result));
    fw_buffer_append_string(page, "</text></g>");
}

static void begin_drawing(fw_buffer *page, const char *title, size_t width, size_t height)
{
    fw_buffer_printf(page,
                     "<h2>%s</h2><div class=\"wide\"><svg role=\"img\" aria-label=\"%s\" "
                     "width=\"%zu\" height=\"%zu\" viewBox=\"-2 -2 %zu %zu\">",
                     title, title, width, height, width, height);
}

static void draw_graph(fw_buffer *page, layout *drawing, size_t *heights)
{
    spot extent = place_jobs(drawing, heights);
    begin_drawing(page, "Graph", extent.column * COLUMN_STEP - (COLUMN_STEP - BOX_WIDTH) + 4,
                  extent.row * ROW_STEP);
    for (size_t i = 0; i < drawing->names.count; i++) {
        const json_t *job = json_array_get(drawing->jobs, i),
                     *parents = json_object_get(job, "parents");
        for (size_t k = 0; k < json_array_size(parents); k++) {
            size_t parent = job_number(drawing, json_array_get(parents, k));
            if (parent < i) {
                draw_edge(page, drawing->spots[parent], drawing->spots[i]);
            }
        }
        draw_job(page, job, drawing->spots[i]);
    }
    fw_buffer_append_string(page, "</svg></div>\n");
}

/* ---- The timeline ---- */

static double duration_of(const json_t *attempt)
{
    bool is_running = strcmp(fw_member(attempt, "result"), "running") == 0;
    return fmax(is_running ? fw_now() - fw_member_number(attempt, "started")
                           : fw_member_number(attempt, "seconds"),
                0);
}

/* Sets each attempt's start on the drawing's clock, and gives the length of the whole. */
static double lay_out_attempts(const json_t *attempts, double *starts, bool *was_cut)
{
    double origin = fw_member_number(json_array_get(attempts, 0), "started"), end = 0;
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *attempt = json_array_get(attempts, i);
        double pause = fw_member_number(attempt, "started") - origin - end;
        if (pause > LONGEST_PAUSE) {
            origin += pause - end / 50;
            *was_cut = true;
        }
        starts[i] = fmax(fw_member_number(attempt, "started") - origin, 0);
        end = fmax(end, starts[i] + duration_of(attempt));
    }
    return fmax(end, 0.01);
}

static void draw_axis(fw_buffer *page, double length, size_t height)
{
    for (int tick = 0; tick <= TICKS; tick++) {
        int x = NAMES_WIDTH + tick * TIMELINE_WIDTH / TICKS;
        fw_buffer_printf(page,
                         "\n<path class=\"grid\" d=\"M%d 0V%zu\"/><text x=\"%d\" y=\"%zu\" "
                         "text-anchor=\"middle\">",
                         x, height, x, height + 16);
        fw_append_duration(page, length * tick / TICKS);
        fw_buffer_append_string(page, "</text>");
    }
}

static void draw_attempt(fw_buffer *page, const json_t *attempt, size_t lane, double start,
                         double length)
{
    fw_buffer_append_string(page, "\n<rect class=\"bar ");
    fw_html_append(page, fw_text_of(fw_member(attempt, "result")));
    fw_buffer_printf(
        page,
        "\" x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"16\" rx=\"2\"><title>attempt %" PRId64
        ": ",
        NAMES_WIDTH + start / length * TIMELINE_WIDTH, lane * LANE_STEP + 4,
        fmax(duration_of(attempt) / length * TIMELINE_WIDTH, 2),
        fw_member_integer(attempt, "number") + 1);
    fw_append_duration(page, duration_of(attempt));
    fw_buffer_append_string(page, "</title></rect>");
}

static void draw_timeline(fw_buffer *page, const json_t *attempts)
{
    size_t count = json_array_size(attempts);
    double *starts = calloc(count, sizeof *starts);
    fw_dictionary lanes = {};
    fw_buffer bars = {};
    fw_error error;
    bool was_cut = false;
    double length = starts ? lay_out_attempts(attempts, starts, &was_cut) : 0;
    bars.failed = !starts;
    for (size_t i = 0, lane = 0; starts && i < count; i++) {
        const json_t *attempt = json_array_get(attempts, i);
        size_t known = lanes.count;
        bars.failed |=
            !fw_dictionary_add(&lanes, fw_text_of(fw_member(attempt, "job")), &lane, &error);
        if (lane == known) {
            fw_buffer_printf(&bars, "\n<text class=\"name\" y=\"%zu\">", lane * LANE_STEP + 16);
            write_label(&bars, fw_member(attempt, "job"));
            fw_buffer_append_string(&bars, "</text>");
        }
        draw_attempt(&bars, attempt, lane, starts[i], length);
    }
    begin_drawing(page, "Timeline", NAMES_WIDTH + TIMELINE_WIDTH + 50,
                  lanes.count * LANE_STEP + 24);
    draw_axis(page, length, lanes.count * LANE_STEP);
    fw_buffer_printf(page, "%s</svg></div>%s\n", fw_buffer_string(&bars),
                     was_cut ? "<p>Pauses of over a minute are left out.</p>" : "");
    page->failed |= bars.failed;
    fw_buffer_free(&bars);
    fw_dictionary_free(&lanes);
    free(starts);
}

/* ---- The rest ---- */

static void write_table(fw_buffer *page, const char *title, fw_grid grid)
{
    fw_html_element(page, "h2", fw_text_of(title));
    fw_grid_finish_html(&grid, page);
}

static void write_waste(fw_buffer *page, const json_t *waste)
{
    fw_buffer_append_string(page, json_array_size(waste) ? "<h2>Waste</h2>" : "");
    for (size_t i = 0; i < json_array_size(waste); i++) {
        fw_buffer_append_string(page, "\n<div>");
        fw_html_element(page, "b", fw_text_of(fw_member(json_array_get(waste, i), "job")));
        fw_buffer_append_string(page, ": ");
        fw_html_append(page, fw_text_of(fw_member(json_array_get(waste, i), "finding")));
        fw_buffer_append_string(page, "</div>");
    }
}

/* A page gets passed around, and logs may hold rows of data, so it has only those of failures. */
static void write_failures(fw_buffer *page, const json_t *logs)
{
    const char *heading = "<h2>Logs of failures</h2>";
    for (size_t i = 0; i < json_array_size(logs); i++) {
        const json_t *attempt = json_array_get(logs, i);
        fw_text log = fw_list_of(fw_member(attempt, "log"));
        size_t skipped = log.size - FW_MIN(log.size, LOG_BYTES_SHOWN);
        if (log.size && strcmp(fw_member(attempt, "result"), "failed") == 0) {
            fw_buffer_printf(page, "%s\n<details class=\"failed\" open><summary>", heading);
            fw_html_element(page, "b", fw_text_of(fw_member(attempt, "job")));
            fw_buffer_printf(page, ", attempt %" PRId64 "</summary>",
                             fw_member_integer(attempt, "number") + 1);
            fw_html_element(page, "pre", (fw_text){log.data + skipped, log.size - skipped});
            fw_buffer_append_string(page, "</details>");
            heading = "";
        }
    }
}

static void draw_jobs(fw_buffer *page, const json_t *jobs)
{
    size_t count = json_array_size(jobs);
    layout drawing = {.jobs = jobs, .spots = calloc(count, sizeof(spot))};
    size_t *heights = calloc(count, sizeof *heights);
    fw_error error;
    page->failed |= !drawing.spots || !heights;
    for (size_t i = 0; i < count; i++) {
        page->failed |= !fw_dictionary_add(
            &drawing.names, fw_text_of(fw_member(json_array_get(jobs, i), "job")), nullptr, &error);
    }
    if (drawing.spots && heights) {
        draw_graph(page, &drawing, heights);
    }
    fw_dictionary_free(&drawing.names);
    free(drawing.spots);
    free(heights);
}

void fw_status_page(const json_t *status, const json_t *logs, fw_text title, fw_buffer *page)
{
    const json_t *run = json_object_get(status, "run"), *jobs = json_object_get(status, "jobs");
    const json_t *attempts = json_object_get(status, "attempts");
    fw_buffer heading = {};
    fw_status_heading(run, &heading);
    fw_html_begin(page, title, style);
    fw_html_element(page, "p", fw_buffer_text(&heading));
    fw_buffer_free(&heading);
    if (json_array_size(jobs)) {
        draw_jobs(page, jobs);
    }
    if (json_array_size(attempts)) {
        draw_timeline(page, attempts);
    }
    write_waste(page, json_object_get(status, "waste"));
    write_failures(page, logs);
    if (json_array_size(jobs)) {
        write_table(page, "Attempts", fw_status_jobs(status));
    }
    if (json_array_size(json_object_get(status, "paths"))) {
        write_table(page, "Inputs and outputs", fw_status_paths(status));
    }
    write_table(page, "Recent runs", fw_status_runs(status));
    fw_html_end(page);
}
