#include "core/grid.h"

#include "core/html.h"
#include "core/memory.h"

#include <utf8proc.h>

static void end_cell(fw_grid *grid, size_t start)
{
    for (size_t i = start; i < grid->cells.size; i++) {
        unsigned char *at = (unsigned char *)grid->cells.data + i;
        bool is_c1 = i > start && at[-1] == 0xc2 && *at < 0xa0;
        if (*at < ' ' || *at == 0x7f || is_c1) { /* controls, which would steer a terminal */
            memset(at - is_c1, ' ', 1 + is_c1);
        }
    }
    fw_buffer_append_char(&grid->cells, '\0');
    grid->cell_count++;
}

void fw_grid_text(fw_grid *grid, fw_text text)
{
    size_t start = grid->cells.size;
    fw_buffer_append_text(&grid->cells, text);
    end_cell(grid, start);
}

void fw_grid_printf(fw_grid *grid, const char *format, ...)
{
    size_t start = grid->cells.size;
    va_list arguments;
    va_start(arguments, format);
    fw_buffer_vprintf(&grid->cells, format, arguments);
    va_end(arguments);
    end_cell(grid, start);
}

void fw_grid_header(fw_grid *grid, const char *titles)
{
    for (fw_text rest = fw_text_of(titles), title; fw_text_next_item(&rest, ',', &title);) {
        fw_grid_text(grid, title);
    }
    fw_grid_end_header(grid);
}

void fw_grid_end_header(fw_grid *grid) { grid->column_count = grid->cell_count; }

static bool is_left(const fw_grid *grid, size_t column)
{
    return column == 0 || (column < 64 && (grid->left >> column & 1));
}

static fw_text next_cell(const char **cursor)
{
    fw_text cell = fw_text_of(*cursor);
    *cursor += cell.size + 1;
    return cell;
}

/* In a terminal's cells, of which a Chinese character takes two. */
static int width_of(fw_text text)
{
    int width = 0;
    for (size_t at = 0; at < text.size;) {
        int32_t point;
        ssize_t size =
            utf8proc_iterate((const uint8_t *)text.data + at, (ssize_t)(text.size - at), &point);
        width += size > 0 ? utf8proc_charwidth(point) : 1;
        at += (size_t)FW_MAX(size, 1);
    }
    return width;
}

static void write_text(const fw_grid *grid, int *widths, fw_buffer *out)
{
    const char *cursor = grid->cells.data;
    for (size_t i = 0; i < grid->cell_count; i++) {
        int width = width_of(next_cell(&cursor));
        widths[i % grid->column_count] = FW_MAX(widths[i % grid->column_count], width);
    }
    cursor = grid->cells.data;
    int owed = 0; /* spaces are written only before more text, so that no line ends in one */
    for (size_t i = 0; i < grid->cell_count; i++) {
        size_t column = i % grid->column_count;
        fw_text cell = next_cell(&cursor);
        int padding = widths[column] - width_of(cell);
        owed += is_left(grid, column) ? 0 : padding;
        if (cell.size) {
            fw_buffer_printf(out, "%*s%s", owed, "", cell.data);
            owed = 0;
        }
        owed += 2 + (is_left(grid, column) ? padding : 0);
        if (column + 1 == grid->column_count) {
            fw_buffer_append_char(out, '\n');
            owed = 0;
        }
    }
}

void fw_grid_finish_text(fw_grid *grid, fw_buffer *out)
{
    int *widths = calloc(grid->column_count, sizeof *widths);
    if (widths && !grid->cells.failed) {
        write_text(grid, widths, out);
    } else {
        out->failed = true;
    }
    free(widths);
    fw_buffer_free(&grid->cells);
}

void fw_grid_finish_html(fw_grid *grid, fw_buffer *page)
{
    const char *cursor = grid->cells.data;
    page->failed |= grid->cells.failed;
    fw_buffer_append_string(page, "<div class=\"wide\"><table>");
    for (size_t i = 0; i < grid->cell_count && !page->failed; i++) {
        size_t column = i % grid->column_count;
        const char *tag = i < grid->column_count ? "th" : "td";
        fw_buffer_printf(page, "%s<%s%s>", column ? "" : "\n<tr>", tag,
                         column && is_left(grid, column) ? " class=\"left\"" : "");
        fw_html_append(page, next_cell(&cursor));
        fw_buffer_printf(page, "</%s>", tag);
    }
    fw_buffer_append_string(page, "\n</table></div>\n");
    fw_buffer_free(&grid->cells);
}
