#include "loaders/detect.h"

#include "loaders/formats.h"
#include "loaders/frames.h"
#include "loaders/layout.h"
#include "loaders/lines.h"
#include "loaders/paths.h"

enum { MOST_LINES = 100 };

static bool seems_json(fw_text head)
{
    fw_text rest = fw_text_trim(head);
    if (fw_text_starts_with(rest, "[")) {
        rest = fw_text_trim(fw_text_after(rest, 1));
    }
    return fw_text_starts_with(rest, "{") &&
           fw_text_starts_with(fw_text_trim(fw_text_after(rest, 1)), "\"");
}

/* The words of the first lines, by kind. Those that could be libsvm's labels are left out. */
typedef struct {
    size_t lines, labelled_lines;
    size_t entries, numbers, others;
} tally;

static void count_words(fw_text line, tally *counts)
{
    bool in_comment = false;
    bool is_labelled = false;
    size_t place = 0;
    for (fw_text word; (word = fw_text_next_word(&line)).size; place++) {
        size_t digits = fw_count_digits(word);
        is_labelled |= fw_text_starts_with(word, "__label__");
        in_comment |= word.data[0] == '#';
        if (in_comment) {
            continue;
        }
        if ((digits && fw_text_starts_with(fw_text_after(word, digits), ":")) ||
            fw_text_starts_with(word, "qid:")) {
            counts->entries++;
        } else if (place) {
            *(digits == word.size ? &counts->numbers : &counts->others) += 1;
        }
    }
    counts->lines += place > 0;
    counts->labelled_lines += is_labelled;
}

static bool seems_libsvm(const tally *counts, const fw_input_settings *settings)
{
    const char *input = fw_only_input(settings);
    bool is_expected = settings->label_weights || settings->bare_indices || settings->nan_missing ||
                       (input && strcmp(input, "features") == 0);
    return is_expected ? counts->entries >= counts->others
                       : counts->entries > counts->others && counts->entries * 3 >= counts->numbers;
}

/* How well a delimiter explains the head: 0 for not at all. */
static double merit(const fw_layout *layout)
{
    if (layout->width < 2 || layout->lines == 0) {
        return 0;
    }
    double regularity = (double)layout->regular_lines / (double)layout->lines;
    return layout->header_is_known ? 2 + regularity : regularity;
}

static void detect_table(fw_text head, const char *name, fw_input_settings *settings)
{
    static const char *const separators[] = {";", ",", "|"};
    bool named_csv = settings->format == FW_FORMAT_CSV || fw_has_extension(name, ".csv");
    fw_layout tabs = fw_layout_judge(head, '\t', false, settings);
    const char *best = ",";
    double best_merit = 0;
    for (size_t i = 0; i < FW_COUNT(separators); i++) {
        fw_layout layout = fw_layout_judge(head, separators[i][0], true, settings);
        if (merit(&layout) > best_merit) {
            best = separators[i];
            best_merit = merit(&layout);
        }
    }
    /* Lines of prose to score have commas too, so only a header or the name makes them a table. */
    bool may_be_prose = !settings->labels_required && !settings->columns &&
                        settings->header != FW_HEADER_YES &&
                        !(settings->inputs && settings->inputs->count > 1);
    bool has_tabs = merit(&tabs) >= 2 || (merit(&tabs) > 0 && best_merit < 2 &&
                                          (!named_csv || merit(&tabs) >= best_merit));
    bool is_separated = named_csv || best_merit >= 2 || (best_merit > 0.5 && !may_be_prose);
    settings->delimiter = has_tabs || !is_separated ? "\t" : best;
    if (settings->format == FW_FORMAT_AUTO) {
        bool is_quoted = has_tabs ? tabs.is_quoted : is_separated;
        settings->format = is_quoted || named_csv ? FW_FORMAT_CSV : FW_FORMAT_TSV;
    }
}

static fw_format detect_other_than_table(fw_text head, const char *name,
                                         const fw_input_settings *settings)
{
    if (settings->schema) {
        return fw_has_extension(settings->schema, ".thrift") ? FW_FORMAT_THRIFT
                                                             : FW_FORMAT_PROTOBUF;
    }
    if (fw_text_starts_with(head, "PAR1\x15")) {
        return FW_FORMAT_PARQUET;
    }
    if (settings->delimiter || settings->columns || settings->header != FW_HEADER_AUTO) {
        return FW_FORMAT_AUTO;
    }
    if (seems_json(head) || fw_has_extension(name, ".jsonl") || fw_has_extension(name, ".ndjson")) {
        return FW_FORMAT_JSON;
    }
    tally counts = {};
    for (fw_text line; counts.lines < MOST_LINES && fw_next_line(&head, &line);) {
        count_words(line, &counts);
    }
    if (counts.labelled_lines * 2 >= counts.lines && counts.labelled_lines) {
        return FW_FORMAT_FASTTEXT;
    }
    if (fw_has_extension(name, ".svm") || fw_has_extension(name, ".libsvm") ||
        (seems_libsvm(&counts, settings) && !fw_has_extension(name, ".tsv") &&
         !fw_has_extension(name, ".csv"))) {
        return FW_FORMAT_LIBSVM;
    }
    return FW_FORMAT_AUTO;
}

bool fw_detect_format(fw_text head, const char *name, fw_input_settings *settings, fw_error *error)
{
    if (fw_starts_with_frame(head) && !settings->schema) {
        return fw_fail(error, FW_BAD_INPUT,
                       "%s holds Elephant Bird's blocks of records; describe them with --schema",
                       name);
    }
    head = fw_skip_top(head, (size_t)settings->skip_lines);
    if (settings->format == FW_FORMAT_AUTO) {
        settings->format = detect_other_than_table(head, name, settings);
    }
    if (settings->format != FW_FORMAT_AUTO && settings->format != FW_FORMAT_CSV) {
        return true;
    }
    if (!settings->delimiter) {
        detect_table(head, name, settings);
        return true;
    }
    char delimiter;
    if (!fw_input_delimiter(settings, ',', &delimiter, error)) {
        return false;
    }
    if (settings->format == FW_FORMAT_AUTO) {
        settings->format = strchr(",;|", delimiter) ? FW_FORMAT_CSV : FW_FORMAT_TSV;
    }
    return true;
}
