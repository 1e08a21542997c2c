/* An evaluation as one page, with its plots in SVG. */
#include "cli/eval.h"
#include "core/html.h"

#include <math.h>

enum {
    PLOT_SIZE = 290, /* of the square that holds the curves */
    PLOT_LEFT = 50,
    PLOT_TOP = 10,
    MOST_CURVES = 8,
    MOST_CLASSES_IN_MATRIX = 30,
};

static const char style[] =
    ".row{display:flex;flex-wrap:wrap;gap:0 2rem}.row>*{min-width:0}\n"
    "figure{margin:0;width:22.5rem;max-width:100%}figure svg{width:100%}\n"
    ".curve{fill:none;stroke-width:2;stroke-linejoin:round}\n"
    ".chance{stroke:var(--faint);stroke-dasharray:4 4}\n"
    ".key{margin-right:1rem}.key b{display:inline-block;width:1rem;height:.25rem;"
    "margin-right:.4rem;vertical-align:middle}\n"
    ".matrix td{background:color-mix(in srgb,var(--series0) calc(var(--share)*60%),transparent)}\n";

/* The classes that get a curve: the positive one, or the commonest few. */
typedef struct {
    size_t count;
    size_t classes[MOST_CURVES + 1];
} series;

static series choose_series(const fw_evaluation *evaluation)
{
    const fw_class_figures *figures = evaluation->by_class;
    series chosen = {};
    for (size_t i = 0; i < evaluation->model_class_count; i++) {
        if (evaluation->rankings[i].curve.size && !isnan(evaluation->rankings[i].auc)) {
            size_t at = chosen.count;
            for (; at > 0 && figures[chosen.classes[at - 1]].actual < figures[i].actual; at--) {
                chosen.classes[at] = chosen.classes[at - 1];
            }
            chosen.classes[at] = i;
            chosen.count += chosen.count < MOST_CURVES;
        }
    }
    return chosen;
}

/* ---- Plots over the unit square ---- */

typedef struct {
    double x, y;
} point;

static point place(double x, double y)
{
    return (point){PLOT_LEFT + x * PLOT_SIZE, PLOT_TOP + (1 - y) * PLOT_SIZE};
}

static void draw_line(fw_buffer *page, const char *kind, point from, point to)
{
    fw_buffer_printf(page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", kind, from.x, from.y,
                     to.x, to.y);
}

static void draw_label(fw_buffer *page, point at, int rotation, const char *text)
{
    fw_buffer_printf(page,
                     "<text transform=\"translate(%.1f %.1f)rotate(%d)\" text-anchor=\"middle\""
                     " dy=\"4\">%s</text>",
                     at.x, at.y, rotation, text);
}

static void begin_plot(fw_buffer *page, const char *title, const char *across, const char *up)
{
    static const char *const ticks[] = {"0", "0.2", "0.4", "0.6", "0.8", "1"};
    fw_buffer_printf(page,
                     "\n<figure><h2>%s</h2><svg viewBox=\"0 0 %d %d\" role=\"img\""
                     " aria-label=\"%s against %s\">",
                     title, PLOT_LEFT + PLOT_SIZE + 10, PLOT_TOP + PLOT_SIZE + 46, up, across);
    for (size_t i = 0; i < FW_COUNT(ticks); i++) {
        double at = (double)i / 5;
        draw_line(page, "grid", place(at, 0), place(at, 1));
        draw_line(page, "grid", place(0, at), place(1, at));
        draw_label(page, place(at, -0.045), 0, ticks[i]);
        draw_label(page, place(-0.06, at), 0, ticks[i]);
    }
    draw_label(page, place(0.5, -0.115), 0, across);
    draw_label(page, place(-0.145, 0.5), -90, up);
}

static void end_plot(fw_buffer *page, const char *caption)
{
    fw_buffer_printf(page, "</svg><p>%s</p></figure>", caption);
}

static void begin_curve(fw_buffer *page, size_t colour)
{
    fw_buffer_printf(page, "\n<polyline class=\"curve\" stroke=\"var(--series%zu)\" points=\"",
                     colour);
}

static point roc_point(fw_cut cut, fw_cut all)
{
    return place(cut.negative / all.negative, cut.positive / all.positive);
}

static point precision_point(fw_cut cut, fw_cut all)
{
    return place(cut.positive / all.positive, cut.positive / (cut.positive + cut.negative));
}

static fw_cut last_cut(const fw_buffer *curve)
{
    return FW_ITEMS(fw_cut, *curve)[FW_ITEM_COUNT(fw_cut, *curve) - 1];
}

/* Leaves out points within a pixel of the last one drawn. */
static void draw_curve(fw_buffer *page, const fw_buffer *curve, size_t colour,
                       point (*locate)(fw_cut cut, fw_cut all))
{
    const fw_cut *cuts = FW_ITEMS(fw_cut, *curve);
    size_t count = FW_ITEM_COUNT(fw_cut, *curve);
    fw_cut all = last_cut(curve);
    point drawn = {PLOT_LEFT, locate(locate == roc_point ? (fw_cut){} : cuts[0], all).y};
    begin_curve(page, colour);
    fw_buffer_printf(page, "%.1f,%.1f", drawn.x, drawn.y);
    for (size_t i = 0; i < count; i++) {
        point next = locate(cuts[i], all);
        if (i + 1 == count || hypot(next.x - drawn.x, next.y - drawn.y) >= 1) {
            fw_buffer_printf(page, " %.1f,%.1f", next.x, next.y);
            drawn = next;
        }
    }
    fw_buffer_append_string(page, "\"/>");
}

static void plot_rankings(const fw_evaluation *evaluation, const series *chosen, fw_buffer *page)
{
    begin_plot(page, "ROC", "false positive rate", "true positive rate");
    draw_line(page, "chance", place(0, 0), place(1, 1));
    for (size_t i = 0; i < chosen->count; i++) {
        draw_curve(page, &evaluation->rankings[chosen->classes[i]].curve, i, roc_point);
    }
    end_plot(page, "The dashed line is chance.");

    begin_plot(page, "Precision and recall", "recall", "precision");
    for (size_t i = 0; i < chosen->count; i++) {
        const fw_buffer *curve = &evaluation->rankings[chosen->classes[i]].curve;
        point end = precision_point(last_cut(curve), last_cut(curve));
        draw_line(page, "chance", (point){PLOT_LEFT, end.y}, end);
        draw_curve(page, curve, i, precision_point);
    }
    end_plot(page, "A dashed line is a class's share of the rows.");
}

static void plot_calibration(const fw_evaluation *evaluation, fw_buffer *page)
{
    const fw_calibration *bins = &evaluation->calibration;
    bool binary = evaluation->model_class_count == 2;
    size_t colour = binary ? 0 : MOST_CURVES - 1;
    fw_buffer dots = {};
    begin_plot(page, "Calibration", binary ? "score" : "confidence",
               binary ? "share that is positive" : "share that is right");
    draw_line(page, "chance", place(0, 0), place(1, 1));
    begin_curve(page, colour);
    for (size_t i = 0; i < FW_CALIBRATION_BINS; i++) {
        double stated = fw_mean_value(&bins->stated[i]);
        double observed = fw_mean_value(&bins->observed[i]);
        double weight = bins->stated[i].weight;
        point at = place(stated, observed);
        if (weight > 0) {
            fw_buffer_printf(page, "%.1f,%.1f ", at.x, at.y);
            fw_buffer_printf(&dots,
                             "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"var(--series%zu)\">"
                             "<title>%.10g rows: stated %.3f, observed %.3f</title></circle>",
                             at.x, at.y, 2 + 9 * sqrt(weight / evaluation->weight), colour, weight,
                             stated, observed);
        }
    }
    fw_buffer_printf(page, "\"/>%s", fw_buffer_string(&dots));
    page->failed |= dots.failed;
    fw_buffer_free(&dots);
    end_plot(page, "True probabilities lie on the dashed line. A larger dot has more rows.");
}

static bool has_probabilities(const fw_evaluation *evaluation)
{
    return !isnan(fw_calibration_error(&evaluation->calibration));
}

static void write_plots(const fw_evaluation *evaluation, fw_buffer *page)
{
    series chosen = choose_series(evaluation);
    fw_buffer_append_string(page, "<div class=\"row\">");
    if (chosen.count) {
        plot_rankings(evaluation, &chosen, page);
    }
    if (has_probabilities(evaluation)) {
        plot_calibration(evaluation, page);
    }
    fw_buffer_append_string(page, "</div>\n<p>");
    for (size_t i = 0; i < chosen.count; i++) {
        fw_buffer_printf(page, "<span class=\"key\"><b style=\"background:var(--series%zu)\"></b>",
                         i);
        fw_html_append(page, fw_dictionary_text(&evaluation->confusion.classes, chosen.classes[i]));
        fw_buffer_append_string(page, "</span> ");
    }
    if (evaluation->model_class_count > 2) {
        fw_buffer_printf(page, "Each curve is one class against the rest%s.",
                         chosen.count == MOST_CURVES ? "; only the commonest are drawn" : "");
    }
    fw_buffer_append_string(page, "</p>\n");
}

/* ---- Tables ---- */

static void write_table(fw_buffer *page, const char *title, fw_grid grid)
{
    fw_buffer_printf(page, "<section><h2>%s</h2>", title);
    fw_grid_finish_html(&grid, page);
    fw_buffer_append_string(page, "</section>");
}

static void write_matrix(const fw_evaluation *evaluation, fw_buffer *page)
{
    const fw_confusion *confusion = &evaluation->confusion;
    fw_buffer_append_string(page, "<section><h2>Confusion matrix</h2><div class=\"wide\">"
                                  "<table class=\"matrix\">\n<tr><th>true \\ predicted</th>");
    for (size_t i = 0; i < evaluation->model_class_count; i++) {
        fw_html_element(page, "th", fw_dictionary_text(&confusion->classes, i));
    }
    for (size_t actual = 0; actual < confusion->classes.count; actual++) {
        fw_buffer_append_string(page, "\n<tr>");
        fw_html_element(page, "th", fw_dictionary_text(&confusion->classes, actual));
        for (size_t predicted = 0; predicted < evaluation->model_class_count; predicted++) {
            double weight = fw_confusion_weight(confusion, actual, predicted);
            fw_buffer_printf(page, "<td style=\"--share:%.3f\">%.10g</td>",
                             weight > 0 ? weight / evaluation->by_class[actual].actual : 0, weight);
        }
    }
    fw_buffer_append_string(page,
                            "\n</table></div><p>Shaded by share of the true class.</p></section>");
}

void fw_evaluation_page(const fw_evaluation *evaluation, fw_text title, fw_buffer *page)
{
    fw_buffer preface = {};
    fw_evaluation_preface(evaluation, &preface);
    fw_html_begin(page, title, style);
    fw_html_element(page, "p", fw_buffer_text(&preface));
    page->failed |= preface.failed;
    fw_buffer_free(&preface);

    fw_buffer_append_string(page, "\n<div class=\"row\">");
    write_table(page, "Measures", fw_evaluation_measures(evaluation));
    if (evaluation->confusion.classes.count > MOST_CLASSES_IN_MATRIX) {
        write_table(page, "Commonest mistakes", fw_evaluation_mistakes(evaluation));
    } else if (evaluation->model_class_count) {
        write_matrix(evaluation, page);
    }
    fw_buffer_append_string(page, "</div>\n");
    if (evaluation->model_class_count) {
        write_plots(evaluation, page);
        write_table(page, "Classes", fw_evaluation_classes(evaluation));
    }
    fw_html_end(page);
}
