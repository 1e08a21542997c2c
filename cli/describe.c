#include "cli/describe.h"

enum { NAME_WIDTH = 18, SUBJECT_WIDTH = 20, MOST_REPEATS = 100 };

/* Notes are printable when training writes them, but a file can hold anything. */
static void append_cell(fw_text text, size_t width, fw_buffer *out)
{
    for (size_t i = 0; i < text.size; i++) {
        fw_buffer_append_char(out, (char)((unsigned char)text.data[i] < ' ' ? ' ' : text.data[i]));
    }
    fw_buffer_printf(out, "%*s", width ? (int)(text.size < width ? width - text.size : 1) : 0, "");
}

void fw_describe_notes(const fw_model *model, fw_buffer *out)
{
    fw_text previous = FW_TEXT_LITERAL("");
    size_t repeats = 0;
    fw_text line;
    for (fw_text rest = fw_buffer_text(&model->notes);
         fw_text_next_item(&rest, '\n', &line) && line.size;) {
        fw_text name;
        fw_text_next_item(&line, '\t', &name);
        repeats = fw_text_equal(name, previous) ? repeats + 1 : 0;
        previous = name;
        if (repeats > MOST_REPEATS) {
            continue;
        }
        append_cell(name, NAME_WIDTH, out);
        line = repeats == MOST_REPEATS ? FW_TEXT_LITERAL("and more") : line;
        for (fw_text cell; fw_text_next_item(&line, '\t', &cell);) {
            append_cell(cell, line.data ? SUBJECT_WIDTH : 0, out);
        }
        fw_buffer_append_char(out, '\n');
    }
}
