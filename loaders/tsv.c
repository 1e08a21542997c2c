/* Tables with one row a line and no quoting, which may have a header. Every column is text. */
#include "loaders/delimited.h"
#include "loaders/formats.h"
#include "loaders/layout.h"
#include "loaders/lines.h"

typedef struct {
    fw_delimited_rules rules;
    char delimiter; /* the rules have none for a single column */
    bool has_header;
} table;

static bool prepare(fw_parser *parser, fw_text sample, fw_error *error)
{
    const fw_input_settings *settings = &parser->settings;
    table *self = parser->state = fw_arena_allocate(&parser->arena, 1, sizeof *self, error);
    if (!self || !fw_input_delimiter(settings, '\t', &self->delimiter, error)) {
        return false;
    }
    fw_layout layout = fw_layout_judge(sample, self->delimiter, false, settings);
    if (!fw_layout_add_columns(&layout, false, settings, &parser->schema, error)) {
        return false;
    }
    const fw_column *columns = parser->schema.children;
    size_t width = parser->schema.child_count;
    settings->report->found_decimal_commas = layout.has_decimal_commas && !settings->decimal_comma;
    parser->settings.decimal_comma |= layout.has_decimal_commas;
    self->has_header = settings->report->has_header = layout.has_header;
    self->rules = (fw_delimited_rules){
        .delimiter = (char)(width == 1 ? '\n' : self->delimiter),
        .keeps_empty = width == 1,
        .last_takes_rest = width == 2 && settings->format != FW_FORMAT_CSV &&
                           strcmp(columns[1].name, fw_label_column(settings)) != 0,
    };
    if (!layout.has_header) {
        return true;
    }
    self->rules.header =
        (fw_text){fw_arena_copy(&parser->arena, layout.header, error), layout.header.size};
    return self->rules.header.data;
}

static bool same_names(fw_text a, fw_text b, char delimiter)
{
    fw_text from_a, from_b;
    while (fw_text_next_item(&a, delimiter, &from_a)) {
        if (!fw_text_next_item(&b, delimiter, &from_b) ||
            !fw_text_equal_folded(fw_text_trim(from_a), fw_text_trim(from_b))) {
            return false;
        }
    }
    return !b.data;
}

/* Each file may repeat the header, or have none, as the pieces of a split file do. */
static bool preamble(const fw_parser *parser, fw_text head, size_t *size, fw_error *error)
{
    const table *self = parser->state;
    fw_text rest = head;
    fw_text line;
    if (parser->settings.header == FW_HEADER_NO || !fw_next_line(&rest, &line)) {
        return true;
    }
    if (!self->has_header || !fw_text_equal(line, self->rules.header)) {
        fw_layout layout = fw_layout_judge(head, self->delimiter, false, &parser->settings);
        bool matches = self->has_header && layout.has_header &&
                       same_names(layout.header, self->rules.header, self->delimiter);
        if (!matches) {
            bool is_other_header = layout.header_is_known ||
                                   parser->settings.header == FW_HEADER_YES ||
                                   (self->has_header && layout.has_header && layout.width == 2);
            return !layout.has_header || !is_other_header ||
                   fw_fail(error, FW_BAD_INPUT,
                           "the header, '%.*s', is not the first file's; give every file the "
                           "same columns, in the same order",
                           FW_SHOW(layout.header));
        }
        parser->settings.report->title_lines += layout.title_lines;
        rest = fw_skip_top(head, layout.title_lines + 1);
    }
    *size = head.size - rest.size;
    return true;
}

const fw_loader fw_tsv_loader = {
    .name = "tsv",
    .sql_name = "read_tsv",
    .options = "delimiter,header,columns,decimal_comma,skip_bad_rows,skip_lines,encoding",
    .help = "a table with no quoting, as text columns named by its header",
    .prepare = prepare,
    .preamble = preamble,
    .parse = fw_parse_delimited,
    .needs_sample = true,
    .needs_rows = true,
};
