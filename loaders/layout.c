#include "loaders/layout.h"

#include "core/memory.h"
#include "loaders/decimal_comma.h"
#include "loaders/formats.h"
#include "loaders/lines.h"

enum {
    MOST_LINES = 200,
    MOST_SURVEYED = 50,
    MOST_TITLE_LINES = 20,
    LONGEST_NAME = 40,
    ENOUGH_LINES = 8
};

typedef struct {
    fw_text text;
    size_t number; /* from 0, counting blank lines */
    size_t field_count;
    size_t used_count;   /* up to the last field that is not empty */
    size_t filled_count; /* fields that are not empty */
} record;

typedef struct {
    char delimiter;
    bool quoting;
    size_t count;
    record records[MOST_LINES];
} table;

/* The size of the field at the start of `text`, which ends at the delimiter or a newline. */
static size_t field_size(fw_text text, char delimiter, bool quoting)
{
    size_t size = 0;
    if (quoting && text.size && text.data[0] == '"') {
        for (bool inside = false; size < text.size && (inside || text.data[size] == '"'); size++) {
            inside ^= text.data[size] == '"';
        }
    }
    while (size < text.size && text.data[size] != delimiter && text.data[size] != '\n') {
        size++;
    }
    return size;
}

static bool is_quoted(fw_text field)
{
    return field.size >= 2 && field.data[0] == '"' && field.data[field.size - 1] == '"';
}

bool fw_next_field(fw_text *rest, char delimiter, bool quoting, fw_text *field)
{
    if (!rest->data) {
        return false;
    }
    size_t size = field_size(*rest, delimiter, quoting);
    *field = fw_text_trim((fw_text){rest->data, size});
    if (is_quoted(*field)) {
        *field = fw_text_trim((fw_text){field->data + 1, field->size - 2});
    }
    *rest = size < rest->size ? fw_text_after(*rest, size + 1) : (fw_text){};
    return true;
}

static fw_text field_at(const table *self, size_t row, size_t index)
{
    fw_text rest = self->records[row].text;
    fw_text field = {"", 0};
    for (size_t i = 0; i <= index; i++) {
        if (!fw_next_field(&rest, self->delimiter, self->quoting, &field)) {
            return (fw_text){"", 0};
        }
    }
    return field;
}

static record next_record(const table *self, fw_text *rest)
{
    *rest = fw_without_byte_order_mark(*rest);
    record found = {.text = {rest->data, 0}};
    for (bool more = true; more;) {
        fw_text field = {rest->data, field_size(*rest, self->delimiter, self->quoting)};
        found.field_count++;
        if (fw_text_trim(field).size) {
            found.filled_count++;
            found.used_count = found.field_count;
        }
        found.text = fw_text_between(found.text.data, field.data + field.size);
        more = field.size < rest->size && rest->data[field.size] != '\n';
        *rest = fw_text_after(*rest, FW_MIN(field.size + 1, rest->size));
    }
    while (found.text.size && found.text.data[found.text.size - 1] == '\r') {
        found.text.size--;
    }
    return found;
}

static void split(table *self, fw_text head)
{
    for (size_t number = 0; head.size && self->count < MOST_LINES;) {
        record found = next_record(self, &head);
        found.number = number;
        number += 1 + fw_count_newlines(found.text);
        if (found.filled_count) {
            self->records[self->count++] = found;
        }
    }
}

/* The commonest number of fields, and the greater of equally common ones. */
static size_t usual_width(const table *self, size_t *regular)
{
    size_t width = 1;
    *regular = 0;
    for (size_t i = 0; i < self->count; i++) {
        size_t candidate = self->records[i].field_count;
        size_t count = 0;
        for (size_t j = 0; j < self->count; j++) {
            count += self->records[j].field_count == candidate;
        }
        if (count > *regular || (count == *regular && candidate > width)) {
            width = candidate;
            *regular = count;
        }
    }
    return width;
}

static bool has_known_name(const table *self, size_t row, const fw_input_settings *settings)
{
    fw_text rest = self->records[row].text;
    for (fw_text field; fw_next_field(&rest, self->delimiter, self->quoting, &field);) {
        bool is_text = self->records[row].used_count == 1 &&
                       fw_text_equal_folded(field, FW_TEXT_LITERAL("text"));
        if (is_text || fw_known_name(field, settings)) {
            return true;
        }
    }
    return false;
}

static bool is_number(fw_text field)
{
    double value;
    return fw_parse_double(field, &value);
}

static size_t count_spaces(fw_text field)
{
    size_t count = 0;
    for (size_t i = 0; i < field.size; i++) {
        count += field.data[i] == ' ';
    }
    return count;
}

/* What the rows from `first` on hold in one column. */
typedef struct {
    size_t distinct, filled, numbers, with_spaces;
    size_t local, surely_local; /* see loaders/decimal_comma.h */
    size_t plain;               /* numbers that are not local */
    size_t with_points;         /* of those */
} contents;

static contents survey_column(const table *self, size_t first, size_t column)
{
    contents found = {};
    fw_text seen[MOST_LINES];
    for (size_t row = first; row < self->count; row++) {
        fw_text field = field_at(self, row, column);
        size_t match = 0;
        while (match < found.distinct && !fw_text_equal(seen[match], field)) {
            match++;
        }
        seen[match] = field;
        found.distinct += match == found.distinct;
        found.filled += field.size > 0;
        found.numbers += is_number(field);
        fw_locality locality = fw_judge_number(field);
        bool is_plain = locality == FW_NOT_LOCAL && is_number(field);
        found.local += locality != FW_NOT_LOCAL;
        found.surely_local += locality == FW_SURELY_LOCAL;
        found.plain += is_plain;
        found.with_points += is_plain && memchr(field.data, '.', field.size);
        found.with_spaces += count_spaces(field) > 0;
    }
    return found;
}

static bool recurs(const table *self, size_t row, size_t column)
{
    fw_text value = field_at(self, row, column);
    for (size_t later = row + 1; value.size && later < self->count; later++) {
        if (fw_text_equal(value, field_at(self, later, column))) {
            return true;
        }
    }
    return false;
}

/* Whether a field is, or ends in, a word that often names a column of labels or of texts. */
static bool is_usual_name(fw_text field)
{
    fw_text words = FW_TEXT_LITERAL(
        "author body category class comment content description emotion genre intent label labels "
        "lang language message polarity query question rating review sentence sentiment subject "
        "tag target text title topic tweet type utterance");
    size_t start = field.size;
    while (start && fw_is_letter(field.data[start - 1])) {
        start--;
    }
    bool found = false;
    for (fw_text word; !found && fw_text_next_item(&words, ' ', &word);) {
        found = fw_text_equal_folded(word, fw_text_after(field, start));
    }
    return found;
}

/* Whether a row with no known name is a header all the same. A wider table is of no use without
 * one. With two columns, one of them must show it: a word above numbers, or a value that stands
 * alone above a few that repeat. Less will do for one who `is_wary` of a false class: a usual name,
 * or one word above phrases. */
static bool seems_header(const table *self, size_t row, size_t width, bool is_wary)
{
    fw_text rest = self->records[row].text;
    for (fw_text field; fw_next_field(&rest, self->delimiter, self->quoting, &field);) {
        if (is_number(field) ||
            (width <= 2 && (field.size > LONGEST_NAME || count_spaces(field) > 2))) {
            return false;
        }
    }
    size_t below = self->count - row - 1;
    for (size_t column = 0; column < FW_MIN(width, MOST_SURVEYED); column++) {
        if (recurs(self, row, column)) {
            return false;
        }
    }
    for (size_t column = 0; width == 2 && below && column < width; column++) {
        contents rows = survey_column(self, row + 1, column);
        if (rows.numbers == below || (below >= ENOUGH_LINES && rows.distinct * 4 <= below)) {
            return true;
        }
        fw_text name = field_at(self, row, column);
        bool is_word_above_phrases = !count_spaces(name) && rows.with_spaces * 4 > below * 3;
        if (is_wary && (is_usual_name(name) || (below > 1 && is_word_above_phrases))) {
            return true;
        }
    }
    return width > 2 || (width == 2 && is_usual_name(field_at(self, row, 0)) &&
                         is_usual_name(field_at(self, row, 1)));
}

/* The header's row, or self->count. */
static size_t find_header(const table *self, const fw_input_settings *settings, fw_layout *layout)
{
    if (settings->header == FW_HEADER_NO) {
        return self->count;
    }
    size_t fullest = 0;
    size_t first_full = self->count;
    for (size_t row = 0; row < FW_MIN(self->count, MOST_TITLE_LINES); row++) {
        const record *line = &self->records[row];
        if (line->filled_count <= fullest) {
            continue;
        }
        /* A title that happens to be a column's name is still only a title. */
        bool is_narrow = line->used_count == 1 && layout->width > 1 && row + 1 < self->count &&
                         has_known_name(self, row + 1, settings);
        if (!is_narrow && has_known_name(self, row, settings)) {
            layout->header_is_known = true;
            return row;
        }
        fullest = line->filled_count;
        first_full = first_full == self->count && fullest * 2 > layout->width ? row : first_full;
    }
    bool seems = first_full < self->count &&
                 seems_header(self, first_full, layout->width, settings->labels_required);
    if (settings->header == FW_HEADER_YES) {
        return seems && layout->width > 2 ? first_full : 0;
    }
    /* Given names replace a header only where it is certainly one. */
    return seems && !settings->columns ? first_full : self->count;
}

static bool repeats_given_names(const table *self, const fw_input_settings *settings)
{
    fw_text names = fw_text_of(settings->columns);
    size_t index = 0;
    for (fw_text name; fw_text_next_item(&names, ',', &name); index++) {
        if (!fw_text_equal_folded(fw_text_trim(name), field_at(self, 0, index))) {
            return false;
        }
    }
    return true;
}

static bool label_is_second(const table *self)
{
    contents first = survey_column(self, 0, 0);
    contents second = survey_column(self, 0, 1);
    if ((first.with_spaces * 2 > self->count) != (second.with_spaces * 2 > self->count) &&
        (first.with_spaces < second.with_spaces || second.distinct <= first.distinct)) {
        return first.with_spaces > second.with_spaces;
    }
    return second.distinct * 2 <= first.distinct;
}

/* Some column of numbers must have a sure decimal comma. None may have a decimal point, nor read
 * only as 1.234 does, for then it may have been pasted in from elsewhere. */
static bool has_decimal_commas(const table *self, size_t first, size_t width)
{
    bool found = false;
    for (size_t column = 0; column < FW_MIN(width, MOST_SURVEYED); column++) {
        contents rows = survey_column(self, first, column);
        bool is_numeric = (rows.plain + rows.local) * 2 > rows.filled;
        if (is_numeric && (rows.with_points || (rows.numbers > rows.plain && !rows.surely_local))) {
            return false;
        }
        found |= is_numeric && rows.surely_local;
    }
    return found;
}

static void judge_headerless(const table *self, fw_layout *layout)
{
    size_t used = 0;
    layout->is_quoted = self->count > 0;
    for (size_t row = 0; row < self->count; row++) {
        used = FW_MAX(used, self->records[row].used_count);
        layout->is_quoted &= is_quoted(self->records[row].text);
    }
    layout->width = used == 2 ? FW_MIN(layout->width, used) : layout->width;
    if (layout->width == 2) {
        layout->label_is_second = label_is_second(self);
        layout->starts_with_title = self->count > ENOUGH_LINES && !layout->label_is_second &&
                                    self->records[0].used_count == 1 && !recurs(self, 0, 0) &&
                                    survey_column(self, 1, 0).distinct * 4 <= self->count;
    }
}

fw_layout fw_layout_judge(fw_text head, char delimiter, bool quoting,
                          const fw_input_settings *settings)
{
    table self = {.delimiter = delimiter, .quoting = quoting};
    split(&self, head);
    fw_layout layout = {.delimiter = delimiter, .lines = self.count};
    layout.width = usual_width(&self, &layout.regular_lines);
    bool repeats = self.count && settings->columns && settings->header != FW_HEADER_NO &&
                   repeats_given_names(&self, settings);
    size_t row = repeats ? 0 : find_header(&self, settings, &layout);
    layout.has_header = row < self.count;
    if (layout.has_header) {
        const record *header = &self.records[row];
        layout.header = header->text;
        layout.title_lines = header->number;
        layout.is_quoted = header->text.data[0] == '"';
        layout.width = header->field_count;
    } else {
        judge_headerless(&self, &layout);
    }
    /* Beside one column of text, "1,3" is more likely two labels than a number. */
    layout.has_decimal_commas =
        (delimiter == ';' || (delimiter != ',' && layout.width > 2)) &&
        has_decimal_commas(&self, layout.has_header ? row + 1 : 0, layout.width);
    return layout;
}
