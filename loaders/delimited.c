/* A window of lines takes three steps: find the delimiters and line ends; group them into rows;
 * then copy one column at a time, so that each inner loop has one destination and few branches. */
#include "loaders/delimited.h"

#include "core/memory.h"
#include "core/utf8.h"
#include "loaders/decimal_comma.h"
#include "loaders/formats.h"
#include "loaders/lines.h"

enum { COPY_STEP = 32, MOST_ROWS = 1024 };

/* Offsets in the window. Field i ends at marks[i], but the last ends at `end`. */
typedef struct {
    const uint32_t *marks;
    uint32_t field_count;
    uint32_t start;
    uint32_t end;
} line;

typedef struct {
    const fw_parser *parser;
    const fw_delimited_rules *rules;
    fw_text window;
    bool is_utf8;
    fw_text tag;
    const uint32_t *next_mark;
    uint32_t next_start;
    size_t row_count;
    line rows[MOST_ROWS];
} splitter;

static inline fw_text field_of(const char *text, line row, size_t field)
{
    if (field >= row.field_count) {
        return (fw_text){text, 0};
    }
    size_t start = field ? row.marks[field - 1] + 1 : row.start;
    size_t end = field + 1 < row.field_count ? row.marks[field] : row.end;
    return (fw_text){text + start, end - start};
}

static inline line next_line(splitter *self)
{
    const char *text = self->window.data;
    const char delimiter = self->rules->delimiter;
    const uint32_t *last = self->next_mark;
    while (text[*last] == delimiter && delimiter != '\n') {
        last++;
    }
    line row = {self->next_mark, (uint32_t)(last - self->next_mark) + 1, self->next_start, *last};
    last += text[row.end] == '\r' && text[row.end + 1] == '\n';
    self->next_mark = last + 1;
    self->next_start = *last + 1;
    while (row.end > row.start && text[row.end - 1] == '\r') {
        row.end--;
    }
    if (text[row.start] == FW_BYTE_ORDER_MARK[0]) {
        fw_text rest = fw_without_byte_order_mark((fw_text){text + row.start, row.end - row.start});
        row.start = (uint32_t)(rest.data - text);
    }
    return row;
}

static inline bool holds_nothing(const char *start, const char *end, char delimiter)
{
    while (start < end && (*start == delimiter || *start == ' ' || *start == '\t')) {
        start++;
    }
    return start == end;
}

/* Makes a row with the wrong number of fields fit a table, if that loses nothing. */
static bool fit(const splitter *self, line *row, size_t width, fw_error *error)
{
    const char *text = self->window.data;
    if (row->field_count > width) {
        uint32_t cut = row->marks[width - 1];
        bool rest_is_empty = holds_nothing(text + cut, text + row->end, self->rules->delimiter);
        if (rest_is_empty || self->rules->last_takes_rest) {
            row->end = rest_is_empty ? cut : row->end;
            row->field_count = (uint32_t)width;
            return true;
        }
    }
    return fw_fail(error, FW_BAD_INPUT,
                   "the row has %u field%s, not %zu; mend it, or use --skip-bad-rows%s",
                   row->field_count, row->field_count == 1 ? "" : "s", width,
                   self->parser->settings.format == FW_FORMAT_CSV
                       ? " (a field that holds the delimiter needs quotes)"
                       : " (for quoted fields, use --format csv)");
}

static bool gather_rows(splitter *self, fw_block *block, fw_batch *batch, fw_error *error)
{
    const fw_delimited_rules *rules = self->rules;
    const char *text = self->window.data;
    size_t width = batch->rows.child_count;
    bool is_table = !rules->as_pig && rules->delimiter != '\n';
    for (self->row_count = 0;
         self->row_count < MOST_ROWS && self->next_start < self->window.size;) {
        const char *start = text + self->next_start;
        line row = next_line(self);
        fw_text whole = {text + row.start, row.end - row.start};
        if (is_table && (holds_nothing(whole.data, text + row.end, rules->delimiter) ||
                         fw_text_equal(whole, rules->header))) {
            continue;
        }
        if (!is_table || row.field_count == width || fit(self, &row, width, error)) {
            self->rows[self->row_count++] = row;
            fw_parser_end_row(block, start, batch);
        } else if (!fw_parser_reject(self->parser, block, start, error)) {
            return false;
        }
    }
    return true;
}

static void append_field(const splitter *self, fw_column *column, fw_text field)
{
    if (field.size == 0 && !self->rules->keeps_empty) {
        fw_column_append_null(column);
    } else if (self->is_utf8) {
        fw_column_append_text(column, field);
    } else {
        fw_parser_append_text(self->parser, column, field);
    }
}

static void copy_lists(const splitter *self, fw_column *lists)
{
    for (const line *row = self->rows; row < self->rows + self->row_count; row++) {
        if (self->rules->tagged) {
            fw_parser_append_text(self->parser, lists->children, self->tag);
        }
        for (size_t field = 0; field < row->field_count; field++) {
            append_field(self, lists->children, field_of(self->window.data, *row, field));
        }
        fw_column_end_row(lists);
    }
}

/* Marks the last `count` rows null where they are empty. */
static void mark_nulls(fw_column *column, size_t count)
{
    size_t last = column->length - 1;
    while (fw_column_text(column, last).size) {
        last--;
    }
    fw_column_set_null(column, last); /* which extends the bitmap to cover the others */
    unsigned char *bits = FW_ITEMS(unsigned char, column->validity);
    const int32_t *offsets = FW_ITEMS(const int32_t, column->offsets);
    for (size_t row = column->length - count; !column->validity.failed && row < last; row++) {
        bits[row / 8] &= (unsigned char)~((offsets[row] == offsets[row + 1]) << row % 8);
    }
}

/* An upper bound on a column's bytes. With many columns, the window's size is too much for each. */
static size_t most_bytes(const splitter *self, size_t field)
{
    if (self->window.size * self->parser->schema.child_count <= 2 << 20) {
        return self->window.size;
    }
    size_t size = 0;
    for (size_t row = 0; row < self->row_count; row++) {
        size += field_of(self->window.data, self->rows[row], field).size;
    }
    return size;
}

static void copy_column(const splitter *self, size_t field, fw_column *column)
{
    const size_t count = self->row_count;
    const char *text = self->window.data;
    size_t size = column->values.size;
    size_t most = most_bytes(self, field);
    column->offsets.failed |= size + most > INT32_MAX;
    int32_t *ends = fw_buffer_extend(&column->offsets, count * sizeof *ends);
    if (!fw_buffer_reserve(&column->values, most) || column->offsets.failed ||
        column->values.failed) {
        return;
    }
    char *out = column->values.data;
    bool any_empty = false;
    for (size_t row = 0; row < count; row++) {
        fw_text value = field_of(text, self->rows[row], field);
        size_t copied = 0;
        do { /* both sides have padding */
            memcpy(out + size + copied, value.data + copied, COPY_STEP);
            copied += COPY_STEP;
        } while (copied < value.size);
        size += value.size;
        ends[row] = (int32_t)size;
        any_empty |= value.size == 0;
    }
    column->values.size = size;
    column->length += count;
    if (any_empty && !self->rules->keeps_empty) {
        mark_nulls(column, count);
    }
}

static void copy_rows(const splitter *self, fw_column *rows)
{
    for (size_t i = 0; i < rows->child_count; i++) {
        fw_column *column = &rows->children[i];
        size_t field = i - self->rules->tagged;
        size_t first_row = column->length;
        if (column->type == FW_NULL) {
            continue;
        }
        if (self->rules->as_list) {
            copy_lists(self, column);
        } else if (self->rules->tagged && i == 0) {
            for (size_t row = 0; row < self->row_count; row++) {
                fw_parser_append_text(self->parser, column, self->tag);
            }
        } else if (self->is_utf8 || column->type == FW_BYTES) {
            copy_column(self, field, column);
        } else {
            for (size_t row = 0; row < self->row_count; row++) {
                append_field(self, column, field_of(self->window.data, self->rows[row], field));
            }
        }
        if (self->parser->settings.decimal_comma) {
            fw_rewrite_decimal_commas(column, first_row);
        }
    }
}

bool fw_parse_delimited(const fw_parser *parser, fw_block *block, fw_batch *batch, fw_error *error)
{
    splitter self;
    self.parser = parser;
    self.rules = parser->state;
    const char *slash = parser->settings.tag_path ? nullptr : strrchr(block->path, '/');
    self.tag = fw_text_of(slash ? slash + 1 : block->path);
    const char sought[] = {self.rules->delimiter, '\n', self.rules->as_pig ? '\r' : '\n'};
    for (fw_text rest = block->bytes; fw_next_window(&rest, &self.window);) {
        uint32_t *marks = fw_buffer_scratch(
            &block->scratch, (self.window.size + FW_MARK_SLACK) * sizeof *marks, error);
        if (!marks) {
            return false;
        }
        fw_find_marks(self.window, sought, parser->cpu, marks);
        self.is_utf8 = fw_utf8_is_valid(self.window);
        self.next_mark = marks;
        for (self.next_start = 0; self.next_start < self.window.size;) {
            if (!gather_rows(&self, block, batch, error)) {
                return false;
            }
            copy_rows(&self, &batch->rows);
        }
    }
    return true;
}
