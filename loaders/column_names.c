/* Naming the columns of a table whose layout has been judged. */
#include "core/memory.h"
#include "core/spelling.h"
#include "core/utf8.h"
#include "loaders/formats.h"
#include "loaders/layout.h"

const char *fw_known_name(fw_text name, const fw_input_settings *settings)
{
    if (fw_read_alike(name, fw_text_of(fw_label_column(settings)))) {
        return fw_label_column(settings);
    }
    const fw_dictionary *inputs = settings->inputs;
    size_t exact = inputs && name.size ? fw_dictionary_find(inputs, name) : FW_NOT_FOUND;
    if (exact != FW_NOT_FOUND) {
        return fw_dictionary_text(inputs, exact).data;
    }
    for (size_t i = 0; inputs && name.size && i < FW_MIN(inputs->count, 1000); i++) {
        if (fw_read_alike(name, fw_dictionary_text(inputs, i))) {
            return fw_dictionary_text(inputs, i).data;
        }
    }
    return nullptr;
}

bool fw_add_table_column(fw_text name, const fw_input_settings *settings, fw_dictionary *taken,
                         fw_column *schema, fw_error *error)
{
    fw_buffer spelling = {};
    name = fw_text_trim(name);
    const char *known = fw_known_name(name, settings);
    if (name.size == 0) {
        fw_buffer_printf(&spelling, "c%zu", schema->child_count);
    } else {
        fw_utf8_append_repaired(&spelling, known ? fw_text_of(known) : name);
    }
    const char *string = fw_buffer_string(&spelling);
    size_t number = 0;
    bool ok = fw_buffer_check(&spelling, error) &&
              fw_dictionary_add(taken, fw_text_of(string), &number, error) &&
              (number == schema->child_count ||
               fw_fail(error, FW_BAD_INPUT,
                       "two columns are named '%.80s'; rename one, or name them all with "
                       "--columns (and --header yes, if the first row is a header)",
                       string)) &&
              fw_column_add_child(schema, FW_TEXT, string, error);
    fw_buffer_free(&spelling);
    return ok;
}

static bool add_named(fw_text names, char delimiter, bool quoting,
                      const fw_input_settings *settings, fw_column *schema, fw_error *error)
{
    fw_dictionary taken = {};
    bool ok = true;
    for (fw_text name; ok && fw_next_field(&names, delimiter, quoting, &name);) {
        ok = (schema->child_count < FW_MOST_COLUMNS ||
              fw_fail(error, FW_BAD_INPUT, "the table has more than the limit of %d columns",
                      FW_MOST_COLUMNS)) &&
             fw_add_table_column(name, settings, &taken, schema, error);
    }
    fw_dictionary_free(&taken);
    return ok;
}

static bool add_unnamed(const fw_layout *layout, const fw_input_settings *settings,
                        fw_column *schema, fw_error *error)
{
    const char *label = fw_label_column(settings);
    const char *text = fw_text_column(settings);
    if (layout->width == 1 && !settings->labels_required) {
        return fw_column_add_child(schema, FW_TEXT, text, error);
    }
    if (layout->width == 1) {
        return fw_fail(error, FW_BAD_INPUT,
                       "no labels found: the lines have one field; put a tab between the label "
                       "and the text, or give --delimiter or --format");
    }
    if (layout->starts_with_title && settings->header == FW_HEADER_AUTO) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the first line seems to be a title; pass over it with --skip-lines, or if "
                       "it is a row, give --header no");
    }
    if (layout->width == 2 && strcmp(label, text) != 0) {
        return fw_column_add_child(schema, FW_TEXT, layout->label_is_second ? text : label,
                                   error) &&
               fw_column_add_child(schema, FW_TEXT, layout->label_is_second ? label : text, error);
    }
    if (settings->header != FW_HEADER_NO || layout->width > FW_MOST_COLUMNS) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the table has %zu columns and no header; name them with --columns, or "
                       "have them named c0, c1, ... with --header no",
                       layout->width);
    }
    fw_buffer blanks = {};
    for (size_t i = 1; i < layout->width; i++) {
        fw_buffer_append_char(&blanks, ',');
    }
    bool ok = fw_buffer_check(&blanks, error) &&
              add_named(fw_buffer_text(&blanks), ',', false, settings, schema, error);
    fw_buffer_free(&blanks);
    return ok;
}

bool fw_layout_add_columns(const fw_layout *layout, bool quoting, const fw_input_settings *settings,
                           fw_column *schema, fw_error *error)
{
    if (settings->columns) {
        return add_named(fw_text_of(settings->columns), ',', true, settings, schema, error);
    }
    if (layout->has_header && !layout->header_is_known && layout->width == 2 &&
        settings->labels_required && settings->header == FW_HEADER_AUTO) {
        return fw_fail(error, FW_BAD_INPUT,
                       "the first row, '%.*s', seems to be a header with no column '%s'; name the "
                       "label's column with --label, or if it is a row, give --header no",
                       FW_SHOW(layout->header), fw_label_column(settings));
    }
    return layout->has_header
               ? add_named(layout->header, layout->delimiter, quoting, settings, schema, error)
               : add_unnamed(layout, settings, schema, error);
}
